#pragma once

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <locale>
#include <optional>
#include <string>
#include <throng/experiment/files.hpp>

namespace throng::detail::sweep {

struct Failures {
  std::size_t count = 0;
  std::string first{};  ///< On one line.
};

/// The note beside a finished table, in lines of "name: value".
struct Receipt {
  std::uintmax_t bytes = 0;  ///< Of the table.
  std::size_t runs = 0;
  Failures failures{};
  std::string settings{};

  [[nodiscard]] std::string text() const {
    return "bytes: " + std::to_string(bytes) + "\nruns: " + std::to_string(runs) +
           "\nfailed: " + std::to_string(failures.count) + "\nfirst: " + failures.first + '\n' +
           settings;
  }

  static std::optional<Receipt> read(const files::Path& path) {
    std::ifstream file(path, std::ios::binary);
    file.imbue(std::locale::classic());
    Receipt receipt;
    std::string name;
    file >> name >> receipt.bytes >> name >> receipt.runs >> name >> receipt.failures.count >> name;
    if (!std::getline(file.ignore(), receipt.failures.first)) {
      return std::nullopt;
    }
    for (char letter = 0; file.get(letter);) {
      receipt.settings += letter;
    }
    return receipt;
  }
};

}  // namespace throng::detail::sweep
