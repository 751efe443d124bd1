#pragma once

// A sweep and a recording. They have files, not snapshots, so they are no scenes.

#include <cstddef>
#include <cstdint>
#include <string>
#include <throng/core/executor.hpp>

namespace engine {

inline constexpr std::size_t sweep_runs = 12;

struct SweepOutcome {
  std::uint64_t hash = 0;  ///< Of the table; 0 if the sweep was refused.
  std::size_t performed = 0;
};

/// Runs the sweep to its end, in a copy of a folder, or in an empty one if none is named.
SweepOutcome sweep_from(const std::string& folder, throng::ExecutorRef executor);

/// Does the first of that many shards, in a folder that is not there yet.
void leave_sweep(const std::string& folder, std::size_t shards);

std::uint64_t recording_hash();

}  // namespace engine
