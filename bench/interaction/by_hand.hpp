#pragma once

// The three standard models as loops written for them alone: the speed that a general library can
// hope to approach. Each runs a whole model, set-up included, and returns its outcome.

#include <cstdint>

namespace by_hand {

/// With `squares`, birds see 13 squares instead of a disc. Returns the mean velocity's length.
double flocking(int birds, float side, float sight, bool squares, std::uint64_t seed);

/// Returns the number of moves.
double schelling(int side, int agents, int radius, int wanted, std::uint64_t seed);

/// Returns the number of sheep.
double wolf_sheep(int side, int sheep, int wolves, int regrowth, float fertility,
                  std::uint64_t seed);

}  // namespace by_hand
