#pragma once

#include <memory_resource>
#include <type_traits>
#include <utility>

namespace throng::detail {

/// Owns an object of any type, in a memory resource, at an address that never changes.
/// A `unique_ptr` would bring in <memory>, which no module needs otherwise.
class ErasedObject {
 public:
  template <class T>
  ErasedObject(T&& object, std::pmr::memory_resource* memory)
      : ErasedObject(memory, std::in_place_type<std::remove_cvref_t<T>>, std::forward<T>(object)) {}

  template <class T, class... Arguments>
  ErasedObject(std::pmr::memory_resource* memory, std::in_place_type_t<T> /*type*/,
               Arguments&&... arguments) {
    auto* box =
        Allocator(memory).new_object<Box<T>>(std::in_place, std::forward<Arguments>(arguments)...);
    held_ = {box, &box->value, memory, [](const Held& held) {
               Allocator(held.memory).delete_object(static_cast<Box<T>*>(held.box));
             }};
  }

  ErasedObject(ErasedObject&& other) noexcept : held_(std::exchange(other.held_, {})) {}
  ErasedObject& operator=(ErasedObject&& other) noexcept {
    ErasedObject taken(std::move(other));
    std::swap(held_, taken.held_);
    return *this;
  }
  ~ErasedObject() {
    if (held_.box != nullptr) {
      held_.destroy(held_);
    }
  }

  [[nodiscard]] void* get() const { return held_.value; }

 private:
  using Allocator = std::pmr::polymorphic_allocator<>;

  /// Keeps the allocator from being passed on to the object's constructor.
  template <class T>
  struct Box {
    template <class... Arguments>
    explicit Box(std::in_place_t /*tag*/, Arguments&&... arguments)
        : value(std::forward<Arguments>(arguments)...) {}

    T value;
  };

  struct Held {
    void* box;
    void* value;
    std::pmr::memory_resource* memory;
    void (*destroy)(const Held&);
  };

  Held held_{};
};

}  // namespace throng::detail
