#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace throng::detail::utf8 {

/// The length of the well-formed UTF-8 character that `text` starts with, or 0.
inline std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t at) {
    return at < text.size() ? unsigned{static_cast<unsigned char>(text[at])} : 0U;
  };
  const unsigned lead = byte(0);
  if (lead < 0x80) {
    return lead == 0 ? 0 : 1;
  }
  const std::size_t length = lead < 0xE0 ? 2 : (lead < 0xF0 ? 3 : 4);
  unsigned code = lead & (0x7FU >> length);
  for (std::size_t at = 1; at < length; ++at) {
    if ((byte(at) & 0xC0U) != 0x80) {
      return 0;
    }
    code = code << 6U | (byte(at) & 0x3FU);
  }
  constexpr std::array<unsigned, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code < 0xE000;
  return lead >= 0xC2 && lead <= 0xF4 && code >= least[length] && code <= 0x10FFFF && !surrogate
             ? length
             : 0;
}

/// Passes U+FFFD for a zero byte and for each byte that is not UTF-8, such as the end of a message
/// that was cut short. One of those would make a reader refuse the whole file.
void for_each_character(std::string_view text, const auto& fn) {
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    fn(length == 0 ? "\xEF\xBF\xBD" : text.substr(0, length));
    text.remove_prefix(length == 0 ? 1 : length);
  }
}

}  // namespace throng::detail::utf8
