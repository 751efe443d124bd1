#pragma once

// Cells as pandas, R and spreadsheets all read them: RFC 4180, UTF-8, whatever the locale.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <throng/core/text.hpp>
#include <throng/experiment/utf8.hpp>

namespace throng::detail::csv {

inline bool is_among(std::initializer_list<std::string_view> words, std::string_view text) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return equal_ignoring_case(word, text); });
}

inline bool is_month(std::string_view word) {
  const auto months = {"january", "february", "march",     "april",   "may",      "june",
                       "july",    "august",   "september", "october", "november", "december"};
  return word.size() >= 3 && std::any_of(months.begin(), months.end(), [&](std::string_view name) {
           return equal_ignoring_case(name.substr(0, word.size()), word);
         });
}

/// Such as "007", "1e5", "0x1F", "3/4", "5 PM", "50%" or "1-Mar": digits, marks, and only such
/// words as numbers and dates have.
inline bool looks_like_number_or_date(std::string_view text) {
  constexpr std::string_view signs = "0123456789+-.,/:%$() ";
  if (text.find_first_of(signs.substr(0, 10)) == std::string_view::npos) {
    return false;
  }
  for (std::size_t at = text.find_first_not_of(signs); at != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(signs, at) - at);
    const bool suffix =
        at > 0 &&
        is_among({"a", "am", "p", "pm", "d", "e", "i", "t", "z", "#IND", "#INF", "#QNAN"}, word);
    if (!suffix && !is_month(word)) {
      return equal_ignoring_case(text.substr(0, 2), "0x");
    }
    at = text.find_first_not_of(signs, at + word.size());
  }
  return true;
}

/// Whether a reader would take the text for a formula, a number, a date, a truth value or a gap.
inline bool is_misread(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix((std::min)(text.find_first_not_of(blanks), text.size()));
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
  return text.find_first_of("=+-@'") == 0 || text == "None" || text == "T" || text == "F" ||
         looks_like_number_or_date(text) ||
         is_among({"NA", "N/A", "<NA>", "NaN", "NULL", "Inf", "infinity", "TRUE", "FALSE", "#N/A",
                   "#NA", "#N/A N/A"},
                  text);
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
