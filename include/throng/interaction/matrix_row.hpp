#pragma once

// Cuts one row of a matrix file into fields, whatever editor or spreadsheet wrote it.

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <throng/core/text.hpp>

namespace throng::detail::ioda {

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Bytes outside ASCII count as letters, so that they never start a comment.
constexpr bool is_letter(char letter) {
  return (lower_case(letter) >= 'a' && lower_case(letter) <= 'z') ||
         static_cast<unsigned char>(letter) >= 0x80;
}

class Row {
 public:
  /// A sign, the six fields of the longest line, and one too many.
  static constexpr std::size_t max_fields = 8;

  explicit Row(std::string_view text) : text_(text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      quoted_ ^= text[at] == '"';
      commas_separate_ |= text[at] == ',' && !quoted_ && !between_digits(at);
    }
    quoted_ = false;
    for (std::size_t at = 0; at < text.size() && size_ < max_fields;) {
      at = read_field(skip_gaps(at));
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Empty past the last field.
  std::string_view operator[](std::size_t field) const {
    return field < size_ ? fields_[field] : std::string_view{};
  }

  /// Whether the row is blank, a ruler, or a comment that does not start with a bare semicolon.
  [[nodiscard]] bool holds_no_rule() const {
    const auto is_word = [](char letter) { return is_letter(letter) || is_digit(letter); };
    if (size_ == 0 || quoted_semicolon_first_ ||
        std::none_of(text_.begin(), text_.end(), is_word)) {
      return true;
    }
    const char first = fields_[0].front();
    return !is_word(first) && first != '+' && first != '-';
  }

  /// A semicolon in front is a comment's mark, or the end of an empty cell.
  [[nodiscard]] bool starts_with_semicolon() const { return semicolon_first_; }

  /// Whether it reads as a spreadsheet's cells with semicolons between them.
  [[nodiscard]] bool has_semicolon_cells() const {
    const bool padded_rule = text_.ends_with(';') && parse_number<double>((*this)[2]);
    return padded_rule || (size_ > 1 && semicolon_gaps_ >= (std::min)(size_ - 1, std::size_t{2}) &&
                           after_semicolon(1));
  }

  [[nodiscard]] bool has_semicolons() const { return semicolon_gaps_ > 0; }

  /// The field and the next as one text, if they are digits with only a comma between them.
  [[nodiscard]] std::optional<std::string_view> split_number(std::size_t field) const {
    if (field + 1 >= size_ ||
        offset_of(field + 1) != offset_of(field) + fields_[field].size() + 1 ||
        text_[offset_of(field + 1) - 1] != ',' || !between_digits(offset_of(field + 1) - 1)) {
      return std::nullopt;
    }
    return text_.substr(offset_of(field), fields_[field].size() + 1 + fields_[field + 1].size());
  }

  /// Takes a leading `+` or `-` off the row, and returns whether it was `-`.
  bool take_sign() {
    const char sign = fields_[0].front();
    if (sign == '+' || sign == '-') {
      fields_[0].remove_prefix(1);
    }
    if (fields_[0].empty()) {
      std::copy(fields_.begin() + 1, fields_.end(), fields_.begin());
      --size_;
    }
    return sign == '-';
  }

 private:
  [[nodiscard]] std::size_t offset_of(std::size_t field) const {
    return static_cast<std::size_t>(fields_[field].data() - text_.data());
  }

  [[nodiscard]] bool after_semicolon(std::size_t field) const {
    return text_.find(';', offset_of(field - 1)) < offset_of(field);
  }

  [[nodiscard]] bool between_digits(std::size_t at) const {
    return at > 0 && at + 1 < text_.size() && is_digit(text_[at - 1]) && is_digit(text_[at + 1]);
  }

  /// The length of the separator or quote that starts here, or 0.
  [[nodiscard]] std::size_t gap_at(std::size_t at) const {
    // A no-break space, a byte order mark, and curly quotes.
    for (const std::string_view wide : {"\xC2\xA0", "\xEF\xBB\xBF", "\xE2\x80\x9C", "\xE2\x80\x9D",
                                        "\xE2\x80\x98", "\xE2\x80\x99"}) {
      if (text_.substr(at).starts_with(wide)) {
        return wide.size();
      }
    }
    if (text_[at] == ',') {
      return between_digits(at) && (quoted_ || !commas_separate_) ? 0 : 1;
    }
    constexpr std::string_view gaps = " \t\f\v\x1A;()\"'";
    return gaps.find(text_[at]) == std::string_view::npos ? 0 : 1;
  }

  std::size_t skip_gaps(std::size_t at) {
    bool semicolon = false;
    for (; at < text_.size() && gap_at(at) > 0; at += gap_at(at)) {
      quoted_ ^= text_[at] == '"';
      semicolon |= text_[at] == ';';
      quoted_semicolon_first_ |= size_ == 0 && quoted_ && text_[at] == ';';
    }
    semicolon_first_ |= semicolon && size_ == 0;
    semicolon_gaps_ += semicolon && size_ > 0 && at < text_.size() ? 1U : 0U;
    return at;
  }

  std::size_t read_field(std::size_t begin) {
    std::size_t end = begin;
    while (end < text_.size() && gap_at(end) == 0) {
      ++end;
    }
    if (end > begin) {
      fields_[size_++] = text_.substr(begin, end - begin);
    }
    return end;
  }

  std::string_view text_;
  std::array<std::string_view, max_fields> fields_{};
  std::size_t size_ = 0;
  std::size_t semicolon_gaps_ = 0;
  bool quoted_ = false;
  bool commas_separate_ = false;
  bool semicolon_first_ = false;
  bool quoted_semicolon_first_ = false;
};

}  // namespace throng::detail::ioda
