#pragma once

// A target selector prices agents for spaces. Each update places as many as it can, and among the
// ways to do that takes the cheapest. (Czerwonka, "Simulating a freezing society", Frostpunk.)

#include <cmath>
#include <concepts>
#include <cstdint>
#include <span>
#include <throng/core/vec.hpp>
#include <throng/targeting/definitions.hpp>
#include <throng/targeting/index_set.hpp>

namespace throng {

struct SpaceView {
  PoiId poi;
  std::int32_t space = 0;
  Vec2f position{0, 0};
  std::uint64_t handle = 0;
};

/// An agent as it was when the round began.
struct AgentView {
  AgentId id;
  std::uint64_t handle = 0;
  Vec2f position{0, 0};
  float severity = 0;
  HouseholdId household{};
  Target target{};
  Target assignment{};  ///< In the activity being solved; without a POI if there is none.
  const detail::targeting::IndexSet* labels = nullptr;

  [[nodiscard]] bool has(Label label) const { return labels->contains(label.index); }

  [[nodiscard]] double distance_to(const SpaceView& space) const {
    const double across = double{space.position.x()} - double{position.x()};
    const double down = double{space.position.y()} - double{position.y()};
    const double first = across * across;
    const double second = down * down;
    return std::sqrt(first + second);
  }
};

/// Prices an agent for a space that admits it. Lower is better; infinity forbids the pair. `cost`
/// must be pure: it is asked several times, and from all the executor's threads at once.
///
/// A selector may also have:
/// - `static constexpr bool assigns = true`: whoever it places is assigned there for good;
/// - `static constexpr bool keeps_households = true`, beside `assigns`;
/// - `bool pins(const AgentView&) const`: a holder whom rebalancing must leave alone;
/// - `exact_costs`: see `LazySelector`.
template <class S>
concept TargetSelector =
    std::move_constructible<S> &&
    requires(const S& selector, const AgentView& agent, const SpaceView& space) {
      { selector.cost(agent, space) } -> std::convertible_to<double>;
      { S::rebalances } -> std::convertible_to<bool>;
    };

struct Pairing {
  AgentView agent;
  SpaceView space;
};

/// For dear costs, such as paths on a navmesh. Its `cost` is a cheap lower bound, and
/// `exact_costs` is asked, in batches and from one thread, only about pairs that look best.
template <class S>
concept LazySelector = TargetSelector<S> && requires(const S& selector, std::span<double> costs,
                                                     std::span<const Pairing> pairs) {
  selector.exact_costs(pairs, costs);
};

/// Least total distance. Whoever has a seat keeps it.
struct Nearest {
  static constexpr bool rebalances = false;

  static double cost(const AgentView& agent, const SpaceView& space) {
    return agent.distance_to(space);
  }
};

/// For jobs and homes. The assigned go to their own seat, which is kept while they are away. The
/// others are placed by distance, and are assigned from then on.
struct PersistentAssignment {
  static constexpr bool rebalances = false;
  static constexpr bool assigns = true;

  static double cost(const AgentView& agent, const SpaceView& space) {
    const bool own = agent.assignment.poi == space.poi && agent.assignment.space == space.space;
    return own ? 0 : agent.distance_to(space);
  }
};

/// As `PersistentAssignment`, but a household is assigned to one POI, all at once, or not at all.
struct Households : PersistentAssignment {
  static constexpr bool keeps_households = true;
};

/// The almost cured keep their beds; then the gravely ill come first; then distance decides.
struct MedicalTreatment {
  static constexpr bool rebalances = true;

  float almost_cured = 0.2F;  ///< Severity at or below this.
  float gravely_ill = 0.7F;   ///< Severity at or above this.
  double precedence = 1e6;    ///< What being gravely ill is worth: more than any detour.

  [[nodiscard]] bool pins(const AgentView& agent) const { return agent.severity <= almost_cured; }
  [[nodiscard]] double bias(const AgentView& agent) const {
    return agent.severity >= gravely_ill ? -precedence : 0;
  }
  [[nodiscard]] double cost(const AgentView& agent, const SpaceView& space) const {
    return agent.distance_to(space) + bias(agent);
  }
};

}  // namespace throng
