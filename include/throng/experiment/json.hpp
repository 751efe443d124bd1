#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <memory_resource>
#include <string>
#include <string_view>
#include <type_traits>
#include <throng/experiment/utf8.hpp>

namespace throng::detail::replay {

/// Writes compact JSON. Every value is followed by a comma, which `close` takes back.
class JsonWriter {
 public:
  explicit JsonWriter(std::pmr::string& out) : out_(&out) {}

  void value(std::string_view words) {
    *out_ += '"';
    utf8::for_each_character(words, [&](std::string_view letter) {
      const auto byte = static_cast<unsigned char>(letter[0]);
      if (byte < ' ' || byte == '"' || byte == '\\') {
        constexpr std::string_view digits = "0123456789abcdef";
        out_->append("\\u00").append({digits[byte / 16], digits[byte % 16]});
      } else {
        *out_ += letter;
      }
    });
    *out_ += "\",";
  }

  /// Truth values are 0 and 1, and what is not finite is null.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  void value(Number number) {
    std::array<char, 48> digits{};
    char* end = std::to_chars(digits.data(), digits.data() + digits.size(), +number).ptr;
    *out_ +=
        std::isfinite(static_cast<double>(number)) ? std::string_view(digits.data(), end) : "null";
    *out_ += ',';
  }

  void base64(std::string_view bytes) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    *out_ += '"';
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
      std::size_t group = 0;
      for (std::size_t byte = at; byte < at + 3; ++byte) {
        group = group * 256 + (byte < bytes.size() ? static_cast<unsigned char>(bytes[byte]) : 0U);
      }
      for (std::size_t digit = 0; digit < 4; ++digit) {
        *out_ += at + digit <= bytes.size() ? digits[(group >> (18 - 6 * digit)) % 64] : '=';
      }
    }
    *out_ += "\",";
  }

  JsonWriter& key(std::string_view name) {
    value(name);
    out_->back() = ':';
    return *this;
  }

  /// Names and values in turn.
  void fields(std::string_view name, const auto& first, const auto&... more) {
    key(name).value(first);
    if constexpr (sizeof...(more) > 0) {
      fields(more...);
    }
  }

  void open(char bracket) { *out_ += bracket; }

  void close(char bracket) {
    if (out_->back() == ',') {
      out_->pop_back();
    }
    out_->append({bracket, ','});
  }

  /// An array, filled by `write(index)`.
  template <class Index>
  void array(Index count, const auto& write) {
    open('[');
    for (Index index = 0; index < count; ++index) {
      write(index);
    }
    close(']');
  }

  /// Members that another writer wrote.
  void paste(std::string_view json) { *out_ += json; }

 private:
  std::pmr::string* out_;
};

}  // namespace throng::detail::replay
