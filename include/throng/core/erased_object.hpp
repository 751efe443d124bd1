#pragma once

#include <memory>
#include <memory_resource>
#include <utility>

namespace throng::detail {

/// Owns an object of any type, in a memory resource, at an address that never changes.
class ErasedObject {
 public:
  template <class T>
  ErasedObject(T object, std::pmr::memory_resource* memory)
      : object_(Allocator(memory).new_object<Box<T>>(Box<T>{std::move(object)}),
                {memory,
                 [](void* box, std::pmr::memory_resource* from) {
                   Allocator(from).delete_object(static_cast<Box<T>*>(box));
                 }}),
        value_(&static_cast<Box<T>*>(object_.get())->value) {}

  [[nodiscard]] void* get() const { return value_; }

 private:
  using Allocator = std::pmr::polymorphic_allocator<>;

  /// Keeps the allocator from being passed on to the object's constructor.
  template <class T>
  struct Box {
    T value;
  };

  struct Deleter {
    std::pmr::memory_resource* memory;
    void (*destroy)(void*, std::pmr::memory_resource*);
    void operator()(void* box) const { destroy(box, memory); }
  };

  std::unique_ptr<void, Deleter> object_;
  void* value_;
};

}  // namespace throng::detail
