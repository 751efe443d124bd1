#pragma once

#include <cstdint>
#include <throng/core/id.hpp>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>
#include <throng/diffusion/field_options.hpp>

namespace throng {

struct ScentOptions {
  double diffusion = 0.25;  ///< D, from 1/16 to 1/4.
  double decay = 0.5;       ///< The share of the scent that a step keeps, from 1/16 to 0.95.

  void serialize(auto& archive) { archive(diffusion, decay); }
};

/// Lambdas for the cells that agents stand on.
namespace cover {
/// A pursuer hides the scent, so those behind it take another way if there is one.
inline constexpr double hiding = 0x1p-64;
/// A member of a crowd is worth a detour of one cell.
inline constexpr double crowding = 0.125;
}  // namespace cover

inline constexpr double max_goal_strength = 1e5;

using ScentGoalId = Id<struct ScentGoalTag>;

struct ScentGoal {
  Vec2i cell{0, 0};
  /// In cells: climbers walk this much farther for it than for a goal of strength 0.
  double strength = 0;
  /// Whether it adds its scent in every step. Otherwise its cell is pinned at no less than that.
  bool emitting = false;

  void serialize(auto& archive) { archive(cell, strength, emitting); }
};

enum class Climb : std::uint8_t {
  moving,
  arrived,      ///< On a goal, with nothing better beside it.
  unreachable,  ///< No goal can be reached from here.
  stuck,        ///< The scent is out of date here, until the next flood.
  too_far,      ///< A goal can be reached, but at a cost of over five million cells.
};

/// Where a climber goes. Unless it is `moving`, that is where it stands.
struct ScentMove {
  Vec2i to;
  Climb outcome;
};

namespace detail {

inline Result<> validate(const ScentOptions& options) {
  THRONG_TRY(require_between(options.diffusion, 1.0 / 16, 0.25, "a scent's diffusion"));
  return require_between(options.decay, 1.0 / 16, 0.95, "a scent's decay");
}

}  // namespace detail
}  // namespace throng
