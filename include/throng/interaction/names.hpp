#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <throng/core/result.hpp>
#include <throng/core/text.hpp>
#include <throng/interaction/matrix_row.hpp>

namespace throng::detail::ioda {

using Names = std::span<const std::string_view>;

/// Levenshtein's distance, ignoring case, over as much of each text as an error would quote.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::array<std::size_t, 64> row{};
  b = b.substr(0, row.size() - 1);
  for (std::size_t j = 0; j <= b.size(); ++j) {
    row[j] = j;
  }
  for (const char letter : excerpt(a)) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t swap = diagonal + (lower_case(letter) == lower_case(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = (std::min)({swap, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row[b.size()];
}

/// The position of a name, in any letter case, or an error that suggests the closest.
inline Result<std::size_t> find_name(Names names, std::string_view name, std::string_view noun) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (equal_ignoring_case(names[index], name)) {
      return index;
    }
  }
  const Error unknown{ErrorCode::not_found, "there is no ", noun, " '", excerpt(name), "'"};
  if (names.empty()) {
    return unknown;
  }
  std::string_view closest;
  std::size_t least = SIZE_MAX;
  for (const std::string_view known : names) {
    if (const std::size_t distance = edit_distance(name, known); distance < least) {
      closest = known;
      least = distance;
    }
  }
  return Error{ErrorCode::not_found, unknown.message(), "; did you mean '", closest, "'?"};
}

/// Whether a matrix file can spell each name and tell it from the others.
constexpr bool are_usable_names(const auto& names) {
  const auto in_word = [](char letter) {
    return is_letter(letter) || is_digit(letter) || letter == '_' || letter == '-' || letter == '?';
  };
  return std::ranges::all_of(names, [&](std::string_view name) {
    const auto same = [&](std::string_view other) { return equal_ignoring_case(name, other); };
    return !name.empty() && is_letter(name[0]) && std::ranges::all_of(name, in_word) &&
           !same("nobody") && !same("UPDATE") && std::ranges::count_if(names, same) == 1;
  });
}

}  // namespace throng::detail::ioda
