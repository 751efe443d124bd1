#pragma once

#include <concepts>
#include <cstdlib>
#include <type_traits>
#include <utility>
#include <variant>
#include <throng/core/assert.hpp>
#include <throng/core/error.hpp>

/// Returns the error of a failed `Result` from the enclosing function.
#define THRONG_TRY(...)                                            \
  do {                                                             \
    if (const auto& throng_tried = (__VA_ARGS__); !throng_tried) { \
      return throng_tried.error();                                 \
    }                                                              \
  } while (false)

namespace throng {
namespace detail {

template <class T>
T& held_or_abort(T* held) {
  THRONG_ASSERT(held != nullptr && "a Result was read as what it does not hold");
  if (held == nullptr) [[unlikely]] {
    std::abort();
  }
  return *held;
}

}  // namespace detail

/// A value, or the error that prevented it. Reading the one that it does not hold aborts, in
/// every build type.
template <class T = void>
class [[nodiscard]] Result {
  using Value = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): `return {}` would zero the room for the error
  Result()
    requires std::is_void_v<T>
  {}
  Result(const Value& value) : held_(std::in_place_index<0>, value) {}
  Result(Value&& value) : held_(std::in_place_index<0>, std::move(value)) {}
  Result(const Error& error) : held_(std::in_place_index<1>, error) {}

  [[nodiscard]] bool ok() const { return held_.index() == 0; }
  explicit operator bool() const { return ok(); }
  [[nodiscard]] const Error& error() const { return detail::held_or_abort(std::get_if<1>(&held_)); }

  /// Also the short way to say that a call cannot fail: `field.pin(cell, 1).value();`
  Value& value() & { return detail::held_or_abort(std::get_if<0>(&held_)); }
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  const Value& value() const& { return detail::held_or_abort(std::get_if<0>(&held_)); }
  Value value() && { return std::move(value()); }

  Value& operator*() & { return value(); }
  const Value& operator*() const& { return value(); }
  Value operator*() && { return std::move(value()); }
  Value* operator->() { return &value(); }
  const Value* operator->() const { return &value(); }

 private:
  std::variant<Value, Error> held_;
};

}  // namespace throng
