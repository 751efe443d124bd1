#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>
#include "engine/scene.hpp"

namespace fuzz {

/// A reader, and valid inputs to start from.
struct Target {
  std::function<std::vector<std::string>()> seeds;
  std::function<void(std::string_view)> read;
};

/// Makes a target known by its name, from a static initializer.
struct Listed {
  Listed(const char* name, Target target);
};

/// Its inputs are snapshots. Each gets valid checksums, is restored into the scenes of its kind,
/// and is played on for a few steps. The seeds are what the scenes save.
Target snapshots_of(std::vector<engine::Scene> scenes);

/// Reports a finding unless the claim holds.
void require(bool holds, const char* claim);

/// For calls that a forged state may well refuse.
void attempt(const auto&... /*results*/) {}

/// The text of a file, by its path from the top of the repository.
std::string source_file(std::string_view path);

}  // namespace fuzz
