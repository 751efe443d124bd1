#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace throng {

template <class Signature>
class FunctionRef;

/// Calls a function object that it does not own. Pass it down; do not keep it.
template <class R, class... Args>
class FunctionRef<R(Args...)> {
 public:
  FunctionRef() = default;

  template <class Fn>
    requires(!std::same_as<Fn, FunctionRef> && std::is_object_v<Fn> &&
             std::is_invocable_r_v<R, const Fn&, Args...>)
  FunctionRef(const Fn& fn)
      : object_(&fn), call_([](const void* object, Args... args) {
          return static_cast<R>((*static_cast<const Fn*>(object))(std::forward<Args>(args)...));
        }) {}

  explicit operator bool() const { return call_ != nullptr; }
  R operator()(Args... args) const { return call_(object_, std::forward<Args>(args)...); }

 private:
  const void* object_ = nullptr;
  R (*call_)(const void*, Args...) = nullptr;
};

}  // namespace throng
