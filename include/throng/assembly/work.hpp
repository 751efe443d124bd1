#pragma once

#include <algorithm>
#include <concepts>
#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory_resource>
#include <span>
#include <utility>
#include <throng/core/context.hpp>

/// GCC takes a frame's `operator new` template and its `operator delete` for a mismatched pair,
/// unless it sees through the first.
#ifdef __GNUC__
#define THRONG_FRAME_ALLOCATOR __attribute__((always_inline))
#else
#define THRONG_FRAME_ALLOCATOR
#endif

namespace throng {

/// A coroutine that does long work a piece at a time. `co_yield units` ends a piece that cost that
/// many budget units, and `co_yield other_work()` does all of that one's pieces. Its frame comes
/// from the first parameter that is a `Context` or has a `context()`.
class [[nodiscard]] SlicedWork {
 public:
  struct Promise {
    std::uint64_t units = 0;
    SlicedWork* inner = nullptr;

    SlicedWork get_return_object() { return SlicedWork(Handle::from_promise(*this)); }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    static void return_void() {}
    static void unhandled_exception() { std::abort(); }

    std::suspend_always yield_value(std::uint64_t cost) {
      units = cost;
      return {};
    }
    std::suspend_always yield_value(SlicedWork&& work) {
      inner = &work;
      return {};
    }

    /// The resource is kept behind the frame.
    THRONG_FRAME_ALLOCATOR static void* operator new(std::size_t size, const auto&... parameters) {
      Owner owner{memory_of(parameters...)};
      auto* frame = static_cast<std::byte*>(owner.memory->allocate(size + sizeof owner));
      std::memcpy(frame + size, &owner, sizeof owner);
      return frame;
    }
    static void operator delete(void* frame, std::size_t size) {
      Owner owner{};
      std::memcpy(&owner, static_cast<std::byte*>(frame) + size, sizeof owner);
      owner.memory->deallocate(frame, size + sizeof owner);
    }
  };
  using promise_type = Promise;

  SlicedWork() = default;
  SlicedWork(SlicedWork&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  SlicedWork& operator=(SlicedWork other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~SlicedWork() {
    if (handle_) {
      handle_.destroy();
    }
  }

  [[nodiscard]] bool done() const { return !handle_ || handle_.done(); }

  /// Does the next piece of work that is not done, and returns its cost.
  std::uint64_t advance() {
    Promise& promise = handle_.promise();
    if (promise.inner == nullptr || promise.inner->done()) {
      promise = {};
      handle_.resume();
    }
    const bool delegates = promise.inner != nullptr && !promise.inner->done();
    return delegates ? promise.inner->advance() : promise.units;
  }

  void finish() {
    while (!done()) {
      advance();
    }
  }

 private:
  using Handle = std::coroutine_handle<Promise>;
  struct Owner {
    std::pmr::memory_resource* memory;
  };

  explicit SlicedWork(Handle handle) : handle_(handle) {}

  template <class First, class... Rest>
  static std::pmr::memory_resource* memory_of(const First& first, const Rest&... rest) {
    if constexpr (std::same_as<First, Context>) {
      return first.memory;
    } else if constexpr (requires { first.context().memory; }) {
      return first.context().memory;
    } else {
      static_assert(sizeof...(Rest) > 0, "sliced work needs a Context among its parameters");
      return memory_of(rest...);
    }
  }

  Handle handle_;
};

namespace detail::assembly {

inline constexpr std::uint32_t nobody = UINT32_MAX;

/// Calls `fn(index)` for each index below `count`, at `cost` units each.
template <class Fn>
SlicedWork for_each_sliced(const Context& /*context*/, std::size_t count, std::uint64_t cost,
                           Fn fn) {
  const std::size_t slice = 65536 / static_cast<std::size_t>(cost) + 1;
  for (std::size_t begin = 0; begin < count; begin += slice) {
    const std::size_t end = (std::min)(begin + slice, count);
    for (std::size_t index = begin; index < end; ++index) {
      fn(index);
    }
    co_yield (end - begin) * cost;
  }
}

/// Makes `values` hold `fn(index)` for each index below `count`.
template <class Values, class Fn>
SlicedWork fill_sliced(const Context& context, Values& values, std::size_t count, Fn fn) {
  values.clear();
  values.reserve(count);
  return for_each_sliced(context, count, 4,
                         [&values, fn](std::size_t index) { values.push_back(fn(index)); });
}

/// Sets the first places of some columns to the points that are `wanted(index)`, labeled by index.
template <class Point, class Columns, class Wanted>
SlicedWork list_sliced(const Context& context, std::span<const Point> points, Columns columns,
                       Wanted wanted) {
  return for_each_sliced(context, points.size(), 1,
                         [=, listed = std::size_t{0}](std::size_t at) mutable {
                           if (const auto index = static_cast<std::uint32_t>(at); wanted(index)) {
                             columns.set(listed++, points[at], index);
                           }
                         });
}

}  // namespace detail::assembly
}  // namespace throng
