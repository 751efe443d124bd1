#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <throng/core/context.hpp>
#include <throng/core/snapshot.hpp>

namespace engine {

/// One module as an engine drives it, behind plain functions. What the engine does in a step
/// depends only on the step's number, so the module's snapshot is the scene's whole state. A step
/// leaves budgeted work half done where the module has any.
struct Scene {
  const char* name;
  void* (*create)(const throng::Context&);
  void (*destroy)(void*);
  throng::Result<> (*step)(void*, int);
  std::uint64_t (*hash)(const void*);
  throng::Snapshot (*save)(const void*);
  throng::Result<> (*restore)(void*, std::span<const std::byte>);
};

/// `S` has a `model` and a `step(number)`, and is made from a context and the `Arguments`.
template <class S, auto... Arguments>
  requires throng::Restorable<std::remove_reference_t<decltype(S::model)>>
constexpr Scene scene_of(const char* name) {
  return {name,
          [](const throng::Context& context) -> void* { return new S(context, Arguments...); },
          [](void* self) { delete static_cast<S*>(self); },
          [](void* self, int number) { return static_cast<S*>(self)->step(number); },
          [](const void* self) { return static_cast<const S*>(self)->model.state_hash(); },
          [](const void* self) { return static_cast<const S*>(self)->model.save(); },
          [](void* self, std::span<const std::byte> bytes) {
            return static_cast<S*>(self)->model.restore(bytes);
          }};
}

/// A large scene is there to be shared among threads. A small one has its module's fixture.
inline bool is_large(const Scene& scene) {
  return std::string_view(scene.name).starts_with("large");
}

/// Every step from this one on repeats work that was done before, and must not allocate.
inline constexpr int first_steady_step = 40;
inline constexpr int steps = 60;

std::span<const Scene> scenes();

/// The same, from a shared library that was compiled for another processor.
std::span<const Scene> plugin_scenes();

}  // namespace engine
