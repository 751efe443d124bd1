#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

/// Keeps a function that runs only on failure out of the code that calls it.
#ifdef __GNUC__
#define THRONG_COLD [[gnu::cold, gnu::noinline]]
#else
#define THRONG_COLD
#endif

namespace throng {

enum class ErrorCode : std::uint8_t {
  invalid_argument,  ///< NaN, a minimum above its maximum, sizes that disagree.
  stale_id,          ///< The id names nothing, or something that was removed.
  not_found,         ///< A name that was never registered.
  malformed,         ///< A file or snapshot that cannot be read.
  limit_exceeded,    ///< A size or magnitude past a stated limit.
  infeasible,        ///< A well-formed problem that has no answer.
  invalid_state,     ///< A call that the object cannot take at this moment.
};

/// Text or a number: what an error message is joined from.
template <class T>
concept MessagePart = std::convertible_to<const T&, std::string_view> ||
                      (std::is_arithmetic_v<T> && !std::same_as<T, bool>);

/// What went wrong and where. The text lives inside the object, so failing never allocates.
class [[nodiscard]] Error {
 public:
  /// Longer messages are cut and end in "...".
  static constexpr std::size_t max_length = 380;

  /// Joins the parts: `Error{ErrorCode::invalid_argument, "row ", row, " holds NaN"}`.
  template <MessagePart... Parts>
  THRONG_COLD Error(ErrorCode code, const Parts&... parts) : code_(code) {
    (append(parts), ...);
  }

  [[nodiscard]] ErrorCode code() const { return code_; }
  [[nodiscard]] std::string_view message() const { return {text_.data(), std::size_t{length_}}; }
  [[nodiscard]] const char* c_str() const { return text_.data(); }

  /// The same error with its place in front: `error.at("line ", 7)` reads "line 7: ...".
  template <MessagePart... Parts>
  Error at(const Parts&... place) const {
    return {code_, place..., ": ", message()};
  }

 private:
  void append(std::string_view part) {
    const std::size_t room = max_length - length_;
    length_ = static_cast<std::uint16_t>(length_ + part.copy(&text_[length_], room));
    if (part.size() > room) {
      std::fill_n(&text_[max_length - 3], 3, '.');
    }
  }

  void append(const char letter) { append(std::string_view(&letter, std::size_t{1})); }

  template <class Number>
    requires std::is_arithmetic_v<Number>
  void append(Number number) {
    std::array<char, 48> digits{};
    const char* begin = digits.data();
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    append(std::string_view(begin, static_cast<std::size_t>(end - begin)));
  }

  ErrorCode code_;
  std::uint16_t length_ = 0;
  std::array<char, max_length + 1> text_{};
};

namespace detail {

/// As much of a user's text as belongs in an error message.
constexpr std::string_view excerpt(std::string_view text) { return text.substr(0, 60); }

}  // namespace detail
}  // namespace throng
