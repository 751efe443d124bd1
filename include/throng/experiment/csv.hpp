#pragma once

// Cells as pandas, R and spreadsheets all read them: RFC 4180, UTF-8, whatever the locale.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <throng/core/text.hpp>
#include <throng/experiment/utf8.hpp>

namespace throng::detail::csv {

/// Such as "007", "1e5", "3/4", "12:30", "50%" or "Mar-1".
inline bool looks_like_number_or_date(std::string_view text) {
  constexpr std::array<std::string_view, 12> months{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  constexpr std::string_view digits = "0123456789";
  const std::size_t first_digit = text.find_first_of(digits);
  if (first_digit == std::string_view::npos) {
    return false;
  }
  const std::string_view word = text.substr(0, text.find_first_of("0123456789 -/"));
  const bool month =
      word.size() >= 3 && std::any_of(months.begin(), months.end(), [&](std::string_view name) {
        return equal_ignoring_case(name.substr(0, word.size()), word);
      });
  return text.find_first_not_of("0123456789+-.,/:%$()eET ", month ? word.size() : 0) ==
         std::string_view::npos;
}

/// Whether a reader would take the text for a formula, a number, a date, a truth value or a gap.
inline bool is_misread(std::string_view text) {
  text.remove_prefix((std::min)(text.find_first_not_of(" \t\r\n"), text.size()));
  constexpr std::array<std::string_view, 12> words{"NA",    "N/A",  "<NA>",     "NaN",
                                                   "NULL",  "Inf",  "infinity", "TRUE",
                                                   "FALSE", "#N/A", "#NA",      "#N/A N/A"};
  return text.find_first_of("=+-@'") == 0 || text == "None" || looks_like_number_or_date(text) ||
         std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return equal_ignoring_case(word, text); });
}

/// Quoted, and behind an apostrophe if it would be misread. Bytes that are not UTF-8 become U+FFFD.
inline void append(std::string& out, std::string_view text) {
  out += is_misread(text) ? "\"'" : "\"";
  utf8::for_each_character(
      text, [&](std::string_view letter) { out += letter == "\"" ? "\"\"" : letter; });
  out += '"';
}

/// The shortest digits that read back as the same number.
template <class Number>
  requires std::is_arithmetic_v<Number>
void append(std::string& out, Number number) {
  if constexpr (std::same_as<Number, bool>) {
    out += number ? "TRUE" : "FALSE";
  } else if (std::isnan(static_cast<double>(number))) {
    out += "NaN";
  } else if (std::isinf(static_cast<double>(number))) {
    out += number > 0 ? "Inf" : "-Inf";
  } else {
    std::array<char, 48> digits{};
    out.append(digits.data(),
               std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  }
}

/// Each value, and a comma after it.
void append_cells(std::string& out, const auto&... values) {
  ((append(out, values), out += ','), ...);
}

}  // namespace throng::detail::csv
