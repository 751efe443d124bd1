#pragma once

// What the library's text readers share. None of it depends on the locale.

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <throng/core/result.hpp>

namespace throng::detail {

/// The lines of UTF-8 text, ended by LF, CRLF or CR.
class Lines {
 public:
  static Result<Lines> open(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) {
      return Error{ErrorCode::malformed,
                   "the text holds zero bytes, so it is UTF-16 or binary: save it as UTF-8"};
    }
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    return Lines(text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
  }

  std::optional<std::string_view> next() {
    if (rest_.empty()) {
      return std::nullopt;
    }
    const std::string_view line(rest_.begin(), std::find_if(rest_.begin(), rest_.end(), ends_line));
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : (std::min)(rest_.size(), std::size_t{1}));
    ++number_;
    return line;
  }

  /// The number of the line last returned, from 1.
  [[nodiscard]] std::size_t number() const { return number_; }

 private:
  explicit Lines(std::string_view text) : rest_(text) {}
  static bool ends_line(char letter) { return letter == '\n' || letter == '\r'; }

  std::string_view rest_;
  std::size_t number_ = 0;
};

/// The number that the whole of `text` spells, if it does.
template <std::integral Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const char* last = text.data() + text.size();
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the end is passed too
  const auto [end, error] = std::from_chars(text.data(), last, number);
  return error == std::errc{} && end == last ? std::optional(number) : std::nullopt;
}

/// Finite decimal numbers only. By a stream, since libc++ before 20 has no `from_chars` for these.
template <std::floating_point Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.find_first_not_of("0123456789+-.eE") != std::string_view::npos) {
    return std::nullopt;
  }
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());  // streams declare it; <locale> is slow to compile
  Number number{};
  return stream >> number && stream.eof() ? std::optional(number) : std::nullopt;
}

constexpr char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower_case(x) == lower_case(y); });
}

}  // namespace throng::detail
