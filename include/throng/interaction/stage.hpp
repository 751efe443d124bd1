#pragma once

// The part of a world that depends on its space alone, and so is compiled once for each space.

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <vector>
#include <throng/core/context.hpp>
#include <throng/core/fixed_step.hpp>
#include <throng/core/random.hpp>
#include <throng/core/result.hpp>
#include <throng/interaction/hits.hpp>
#include <throng/interaction/population.hpp>
#include <throng/interaction/space.hpp>

namespace throng::detail::ioda {

/// What a stream of random numbers is for.
enum class Purpose : std::uint8_t { update_order, turn_order, choice, action, host };

/// A new stream, for one draw of this one.
inline Random split(Random& random) {
  random.skip(1);
  return random.fork(0);
}

THRONG_NOINLINE inline Error stale(EntityId id) {
  return {ErrorCode::stale_id, "agent ",           id.slot(),     " of family ",
          id.family(),         " and generation ", id.generation, " is dead or never existed"};
}

inline Error too_many() {
  return {ErrorCode::limit_exceeded, "a family has at most ", max_slots, " agents"};
}

inline Error fixed_cell() { return {ErrorCode::invalid_argument, "a cell cannot move or die"}; }

template <class Space>
struct Stage {
  using Point = typename Space::Point;
  using Real = typename Space::Real;

  typename Space::Shape domain;
  typename Space::Ruler ruler;
  Context context;
  std::uint64_t seed;
  FixedStep clock;
  std::uint64_t steps = 0;
  Random host_random;
  std::pmr::vector<Population<Space>> populations;
  std::pmr::vector<LifeEvent> births;
  std::pmr::vector<LifeEvent> deaths;
  Hits<Real> hits;
  bool watching = false;       ///< Searches are an onlooker's, and must leave no trace.
  std::optional<Error> fault;  ///< The first request of this step that was refused.

  Stage(const typename Space::Shape& shape, std::uint64_t world_seed, const FixedStep& fixed_step,
        const Context& lent)
      : domain(shape),
        ruler(shape),
        context(lent),
        seed(world_seed),
        clock(fixed_step),
        host_random(stream(Purpose::host)),
        populations(lent.memory),
        births(lent.memory),
        deaths(lent.memory),
        hits(lent.memory) {}

  [[nodiscard]] Random stream(Purpose purpose) const {
    return Random(seed, steps, 0, static_cast<std::uint64_t>(purpose));
  }

  Population<Space>& home_of(Place place) { return populations[family_of(place)]; }
  [[nodiscard]] const Population<Space>& home_of(Place place) const {
    return populations[family_of(place)];
  }

  Standing& standing_of(Place place) { return home_of(place).standings[slot_of(place)]; }
  [[nodiscard]] const Point& position_of(Place place) const {
    return home_of(place).positions[slot_of(place)];
  }
  [[nodiscard]] EntityId id_of(Place place) const { return home_of(place).id_at(slot_of(place)); }

  [[nodiscard]] bool knows(EntityId id) const {
    return id.family() < populations.size() && home_of(id.index).knows(id);
  }
  [[nodiscard]] bool alive(EntityId id) const {
    return knows(id) && home_of(id.index).is_alive(id.slot());
  }

  /// Records a refusal. A worker thread leaves that to the turn's second, serial try.
  THRONG_NOINLINE void refuse(Hits<Real>& scratch, const Error& error) {
    if (scratch.frozen) {
      scratch.spoiled = true;
    } else if (!fault && !watching) {
      fault = error.at("step ", steps);
    }
  }

  /// Why an agent could not be put somewhere.
  THRONG_NOINLINE static Error place_refusal(const Point& position) {
    if constexpr (!Space::has_cells) {
      THRONG_TRY(Space::Shape::validate(position));
    }
    return too_many();
  }

  THRONG_NOINLINE void refuse_place(Hits<Real>& scratch, const Point& position,
                                    std::string_view deed, std::string_view family) {
    refuse(scratch, place_refusal(position).at(deed, family));
  }

  THRONG_NOINLINE void refuse_stale(Hits<Real>& scratch, EntityId id) {
    refuse(scratch, stale(id));
  }

  void begin_step(bool remember_positions) {
    hits.trim(0);
    for (auto& population : populations) {
      if (population.indexed) {
        population.refit_index();
      }
      const bool remembered = remember_positions && !population.of_cells;
      population.previous.assign(
          population.positions.begin(),
          population.positions.begin() + (remembered ? population.extent() : 0));
    }
  }

  [[nodiscard]] Vec<Real, Space::dimensions> interpolated(Place place) const {
    const auto& previous = home_of(place).previous;
    const Point& now = position_of(place);
    const Point& before = slot_of(place) < previous.size() ? previous[slot_of(place)] : now;
    const Vec<Real, Space::dimensions> back = ruler.offset(now, before).template cast<Real>();
    const Vec<Real, Space::dimensions> lag = back * static_cast<Real>(1 - clock.alpha());
    if constexpr (Space::has_cells) {
      return now.template cast<Real>() + lag;
    } else {
      return domain.confine(now + lag);
    }
  }

  void kill(Population<Space>& population, EntityId id) {
    population.remove(id.slot());
    push(deaths, {id, population.host_at(id.slot())});
  }

  THRONG_NOINLINE void kill(EntityId id) {
    if (alive(id)) {
      home_of(id.index).of_cells ? refuse(hits, fixed_cell()) : kill(home_of(id.index), id);
    }
  }

  /// Whether the family has an index, which is built on the first search.
  bool ensure_index(Population<Space>& population, Hits<Real>& scratch) {
    if (!population.indexed && may_build(scratch)) [[unlikely]] {
      population.build_index();
    }
    return population.indexed;
  }

  bool ensure_counts(Population<Space>& population, Hits<Real>& scratch)
    requires Space::has_cells
  {
    if (!population.counted && may_build(scratch)) [[unlikely]] {
      population.build_counts();
    }
    return population.counted;
  }

 private:
  bool may_build(Hits<Real>& scratch) const {
    scratch.spoiled |= scratch.frozen;
    return !watching && !scratch.frozen;
  }
};

}  // namespace throng::detail::ioda
