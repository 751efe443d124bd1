#pragma once

// IODA's step (Kubera, Mathieu and Picault): everyone updates; everyone becomes operative; then
// each source in turn performs one interaction from its highest level that offers a choice.

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/interaction/perception.hpp>
#include <throng/interaction/selection.hpp>

namespace throng {
namespace detail::ioda {

/// Who goes before the shuffled rest: some agents, or else whole families one after another.
struct TurnOrder {
  std::span<const EntityId> agents{};
  std::span<const std::size_t> families{};
};

/// Returns the stream, moved on. As a copy, it stays in a register meanwhile.
template <class Places>
THRONG_FLATTEN_APART Random shuffle_places(Places places, Random random) {
  random.shuffle(places);
  return random;
}

template <class Cast>
void commit(Cast& cast, Place source, const Choice<typename Cast::Space>& choice) {
  cast.retire(source);
  for (const Place target : choice.lines[0].exclusive ? choice.targets : std::span<const Place>{}) {
    cast.retire(target);
  }
  ++cast.performed[choice.lines[0].key.interaction];
  choice.for_each_line([&](const auto& line, std::span<const Place> targets) {
    cast.report(line, source, targets);
    line.perform(cast, cast.hits, line, source, targets, nullptr);
  });
}

/// One turn at a level of any shape.
template <class Cast, class Space = typename Cast::Space>
const Place* take_turn(Stage<Space>& stage, const Level<Space>& level, const Place* next,
                       const Place* /*end*/) {
  if (stage.standing_of(*next) == Standing::operative) {
    stage.hits.top = 0;
    if (const auto choice = Selector<Space>(stage, stage.hits, *next).choose(level)) {
      commit(static_cast<Cast&>(stage), *next, choice);
    } else if (level.lower) {
      level.lower->turns(stage, *level.lower, next, next + 1);
    }
  }
  return next + 1;
}

/// Tells the observer of everything in a source's halo.
template <class Cast>
void report_perception(Cast& cast, Place source) {
  cast.watching = true;
  Cast::FamilyList::for_each([&]<class S>(Of<S>) {
    if (family_of(source) == Cast::template number<S>) {
      Cast::FamilyList::for_each([&](auto family) {
        for (const auto other : Perception<Cast, S>(cast, cast.hits, source).neighbors(family)) {
          cast.observer.perceived(cast.id_of(source), other.id());
        }
      });
    }
  });
  cast.watching = false;
}

template <class Cast>
class SequentialScheduler {
  using Space = typename Cast::Space;
  using Routines = std::span<const Routine<Space>>;
  using FamilySet = std::uint64_t;
  using Skip = typename Binding<Space>::Skip;
  static constexpr bool watched = SeesPerceptions<typename Cast::Observer>;

 public:
  static constexpr bool takes_orders = true;

  explicit SequentialScheduler(const Context& context) : order_(context.memory) {}

  void update(Cast& cast, const Plan<Space>& plan) {
    Random random = cast.stream(Purpose::update_order);
    run(cast, {plan.updates, Standing::alive, random}, ~FamilySet{0}, {});
  }

  void act(Cast& cast, const Plan<Space>& plan, const TurnOrder& order) {
    Random random = cast.stream(Purpose::turn_order);
    const Phase phase{plan.actions, Standing::operative, random};
    FamilySet waiting = ~FamilySet{0};
    for (const std::size_t family : order.families) {
      run(cast, phase, waiting & FamilySet{1} << family, {});
      waiting &= ~(FamilySet{1} << family);
    }
    run(cast, phase, waiting, order.agents);
  }

 private:
  struct Phase {
    Routines routines;
    Standing needs;
    Random& random;
  };

  static constexpr std::size_t most_in_cache = 30'000;

  static void for_each_with_lines(const Phase& phase, FamilySet set, const auto& fn) {
    for (std::size_t family = 0; family < phase.routines.size(); ++family) {
      if ((set >> family & 1U) != 0 && phase.routines[family].top) {
        fn(family, phase.routines[family]);
      }
    }
  }

  /// Runs a set of families, shuffled together unless no order could change the outcome.
  void run(Cast& cast, const Phase& phase, FamilySet set, std::span<const EntityId> leaders) {
    bool self_contained = leaders.empty();
    for_each_with_lines(phase, set, [&](std::size_t, const Routine<Space>& routine) {
      self_contained &= routine.self_contained;
    });
    if (!self_contained) {
      take(cast, phase, line_up(cast, phase, set, leaders, true), shared_skip(phase, set));
      return;
    }
    for_each_with_lines(phase, set, [&](std::size_t family, const Routine<Space>& routine) {
      const Level<Space>& level = *routine.top;
      if (level.is_only_line() && !ObserverPolicy<typename Cast::Observer>) {
        level.lines[0].sweep(cast, phase.needs);
      } else {
        take(cast, phase, line_up(cast, phase, FamilySet{1} << family, {}, false));
      }
    });
  }

  /// The trigger of the only line of every family in a set, if they can share its code.
  static Skip shared_skip(const Phase& phase, FamilySet set) {
    Skip skip = nullptr;
    bool shared = !watched;
    for_each_with_lines(phase, set, [&](std::size_t, const Routine<Space>& routine) {
      const Level<Space>& level = *routine.top;
      const Skip own = level.is_only_line() ? level.lines[0].skip_idle : nullptr;
      shared &= own != nullptr && (skip == nullptr || own == skip);
      skip = own;
    });
    return shared ? skip : nullptr;
  }

  std::span<const Place> line_up(Cast& cast, const Phase& phase, FamilySet set,
                                 std::span<const EntityId> leaders, bool shuffled) {
    std::size_t most = leaders.size();
    for_each_with_lines(phase, set, [&](std::size_t family, const Routine<Space>&) {
      most += cast.populations[family].extent();
    });
    order_.resize((std::max)(order_.size(), most));
    // Leaders stand down while the rest are listed, so that nobody is listed twice.
    Place* end = order_.data();
    for (const EntityId id : leaders) {
      if (phase.routines[id.family()].top && cast.standing_of(id.index) == Standing::operative) {
        cast.standing_of(id.index) = Standing::alive;
        *end++ = id.index;
      }
    }
    Place* const rest = end;
    for_each_with_lines(phase, set, [&](std::size_t family, const Routine<Space>&) {
      end = cast.populations[family].enlist(phase.needs, end);
    });
    for (const Place leader : std::span(order_.data(), rest)) {
      cast.standing_of(leader) = Standing::operative;
    }
    if (shuffled) {
      phase.random = shuffle_places(std::span(rest, end), phase.random);
    }
    return {order_.data(), end};
  }

  static void take(Cast& cast, const Phase& phase, std::span<const Place> order,
                   Skip skip_idle = nullptr) {
    const Routine<Space>* const routines = phase.routines.data();
    const Place* next = order.data();
    const Place* const end = next + order.size();
    const auto take_up_to = [&](const Place* last) {
      const Level<Space>& level = *routines[family_of(*next)].top;
      next = level.turns(cast, level, next, last);
    };
    while (skip_idle && (next = skip_idle(cast, next, end)) != end) {
      take_up_to(next + 1);
    }
    while (next != end && order.size() <= most_in_cache && !watched) {
      take_up_to(end);
    }
    while (next != end) {
      look_ahead(cast, phase, {next, end});
      if constexpr (watched) {
        if (phase.needs == Standing::operative && cast.standing_of(*next) == phase.needs) {
          report_perception(cast, *next);
        }
      }
      take_up_to(next + 1);
    }
  }

  /// A shuffled order jumps about in memory, but it is known in advance. Each of two stages
  /// fetches what the next reads.
  THRONG_FLATTEN_APART static void look_ahead(Cast& cast, const Phase& phase,
                                              std::span<const Place> coming) {
    if (coming.size() <= 8) {
      return;
    }
    Cast::FamilyList::for_each([&]<class F>(Of<F>) {
      if (family_of(coming[8]) == Cast::template number<F>) {
        cast.template prefetch_agent<F>(slot_of(coming[8]));
      }
    });
    if (cast.home_of(coming[8]).indexed) {
      cast.home_of(coming[8]).index.prefetch_seat(coming[8]);
    }
    const auto& home = cast.home_of(coming[4]);
    if (!home.is_alive(slot_of(coming[4]))) {
      return;
    }
    if (home.indexed) {
      home.index.prefetch_cell(coming[4]);
    }
    for (const Level<Space>* level = phase.routines[family_of(coming[4])].top; level;
         level = level->lower) {
      if (level->lines[0].anticipate) {
        level->lines[0].anticipate(cast, coming[4]);
      }
    }
  }

  std::pmr::vector<Place> order_;
};

}  // namespace detail::ioda

/// Sources take turns, and each perceives what those before it did.
struct Sequential {
  template <class Cast>
  using Scheduler = detail::ioda::SequentialScheduler<Cast>;
  static constexpr bool is_schedule = true;
};

/// `Sequential` or `Simultaneous`.
template <class S>
concept SchedulePolicy = S::is_schedule;

}  // namespace throng
