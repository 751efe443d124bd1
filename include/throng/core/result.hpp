#pragma once

#include <cstdlib>
#include <new>
#include <type_traits>
#include <utility>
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

struct Nothing {};

[[noreturn]] THRONG_COLD inline void give_up(const char* reason) {
  THRONG_LAST_WORDS(reason);
  std::abort();
}

}  // namespace detail

/// A value, or the error that prevented it. Reading the one that it does not hold aborts with
/// the error's message, in every build type.
template <class T = void>
class [[nodiscard]] Result {
  using Value = std::conditional_t<std::is_void_v<T>, detail::Nothing, T>;

 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): `return {}` would zero the room for the error
  Result()
    requires std::is_void_v<T>
      : value_() {}
  Result(const Value& value) : value_(value) {}
  Result(Value&& value) : value_(std::move(value)) {}
  Result(const Error& error) : error_(error), ok_(false) {}

  Result(const Result& other)
    requires std::is_copy_constructible_v<Value>
  {
    take(other);
  }
  Result(Result&& other) noexcept { take(std::move(other)); }
  Result& operator=(Result other) noexcept {
    release();
    take(std::move(other));
    return *this;
  }
  ~Result() { release(); }

  [[nodiscard]] bool ok() const { return ok_; }
  explicit operator bool() const { return ok(); }
  [[nodiscard]] const Error& error() const {
    if (ok_) {
      detail::give_up("error() was called on a Result that holds a value");
    }
    return error_;
  }

  /// Also the short way to say that a call cannot fail: `field.pin(cell, 1).value();`
  Value& value() & {
    insist();
    return value_;
  }
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  const Value& value() const& {
    insist();
    return value_;
  }
  Value value() && { return std::move(value()); }

  Value& operator*() & { return value(); }
  const Value& operator*() const& { return value(); }
  Value operator*() && { return std::move(value()); }
  Value* operator->() { return &value(); }
  const Value* operator->() const { return &value(); }

 private:
  template <class Other>
  void take(Other&& other) {
    ok_ = other.ok_;
    if (ok_) {
      ::new (&value_) Value(std::forward<Other>(other).value_);
    } else {
      ::new (&error_) Error(other.error_);
    }
  }

  void insist() const {
    if (!ok_) [[unlikely]] {
      detail::give_up(error_.c_str());
    }
  }

  void release() {
    if (ok_) {
      value_.~Value();
    }
  }

  // A std::variant would take far longer to compile, for each `T`.
  union {
    Value value_;
    Error error_;
  };
  bool ok_ = true;
};

}  // namespace throng
