#pragma once

// A scent in a world of interactions: agents follow it, and choose targets by it.

#include <concepts>
#include <limits>
#include <type_traits>
#include <throng/compose/grid_frame.hpp>
#include <throng/compose/stride.hpp>
#include <throng/core/late.hpp>
#include <throng/core/result.hpp>
#include <throng/diffusion/scent.hpp>
#include <throng/interaction/entity.hpp>

namespace throng {

/// A scent that it does not own, read and climbed at positions in the world.
struct PlacedScent {
  Scent* scent = nullptr;
  GridFrame<2> frame{};

  /// `Scent::distance` from the position's cell, in world units. It is infinite off the map.
  template <FixedVector V>
  Result<double> distance(const V& from) const {
    THRONG_TRY(validate());
    const auto cell = frame.cell_at(from, scent->map().size());
    return cell ? frame.cell * scent->distance(*cell) : std::numeric_limits<double>::infinity();
  }

  /// Goes at most `reach` world units up the scent, and ends at the center of a goal's cell. As
  /// with `Scent::climb`, one who is stuck asks for a flood, so this is for one thread at a time.
  template <class Use = void>
  Result<Stride> stride(const detail::Late<Vec2f, Use>& from, double reach) const {
    THRONG_TRY(validate());
    THRONG_TRY(detail::require_reach(reach));
    return detail::stride_along(
        frame, scent->map().size(), from, reach,
        [&](const auto& cell) { return scent->climb(cell).value(); },
        [&](const auto& cell) { return frame.to_world(cell); });
  }

  Result<> validate() const {
    if (scent == nullptr) [[unlikely]] {
      return Error{ErrorCode::invalid_state, "no scent was given: set `scent` before the step"};
    }
    return frame.validate();
  }
};

/// A score: minus the target's distance from the scent's goals, so `BEST` takes the one that is
/// farthest along. Derive a type, and set its `scent` through `world.get`.
struct ScentScore : PlacedScent {
  double operator()(EntityId /*source*/, auto target, const auto& view) const {
    const Result<double> way = distance(view.position(target));
    if (!way) [[unlikely]] {
      view.fail(way.error().at("sensing a scent"));
      return 0;
    }
    return -*way;
  }
};

/// A reflexive interaction: a stride up the scent. Derive a type, and set its
/// `scent` through `world.get`. It cannot be source-only.
struct FollowScent : PlacedScent {
  double reach = 1;  ///< World units in a step.

  void perform(EntityId /*source*/, auto& step) const { follow(step, reach); }

  /// For a `perform` of your own. What the scent refuses fails the step, and is `stuck`.
  template <class Step>
  Climb follow(Step& step, double at_most) const {
    static_assert(std::same_as<std::remove_cvref_t<decltype(step.position())>, Vec2f>,
                  "FollowScent needs a Continuous<2, float> world; on a lattice, use Scent::climb");
    static_assert(
        requires { step.matrix(); },
        "FollowScent may ask for a flood, so it cannot be source-only");
    const Result<Stride> way = stride(step.position(), at_most);
    if (!way) [[unlikely]] {
      step.fail(way.error().at("following a scent"));
      return Climb::stuck;
    }
    step.move_to(way->to);
    return way->outcome;
  }
};

}  // namespace throng
