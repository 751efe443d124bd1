#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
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

/// Every step from this one on repeats work that was done before, and must not allocate.
inline constexpr int first_steady_step = 40;
inline constexpr int steps = 60;

std::span<const Scene> scenes();

/// The same, from a shared library that was compiled for another processor.
std::span<const Scene> plugin_scenes();

}  // namespace engine
