#pragma once

// Decide: everyone chooses in parallel, on a world that nobody writes to; a source-only choice is
//   performed there and then, on a draft of its source.
// Contest: the other choices are shuffled. A draft is dropped if an exclusive choice that comes
//   before it in the order has its source as a target.
// Publish: drafts replace their sources, in parallel.
// Commit: the other choices are checked again and performed, in order.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/core/executor.hpp>
#include <throng/interaction/sequential.hpp>

namespace throng {
namespace detail::ioda {

template <class Cast>
class SimultaneousScheduler {
  using Space = typename Cast::Space;
  using Point = typename Space::Point;
  using Fs = typename Cast::FamilyList;
  static constexpr bool reports = SeesPerformances<typename Cast::Observer>;

 public:
  static constexpr bool takes_orders = false;

  explicit SimultaneousScheduler(const Context& context)
      : updater_(context),
        drafts_(context.memory),
        ballots_(context.memory),
        workers_(context.memory),
        queue_(context.memory) {
    for (std::size_t family = 0; family < Fs::size; ++family) {
      ballots_.emplace_back(context.memory);
    }
    for (std::size_t worker = 0; worker < context.executor.workers(); ++worker) {
      workers_.emplace_back(context.memory);
    }
  }

  void update(Cast& cast, const Plan<Space>& plan) { updater_.update(cast, plan); }

  void act(Cast& cast, const Plan<Space>& plan, const TurnOrder& /*order*/) {
    prepare_workers();
    Fs::for_each([&]<class F>(Of<F>) { decide<F>(cast, plan); });
    contest(cast, plan);
    Fs::for_each([&]<class F>(Of<F>) { publish<F>(cast, plan); });
    for (const Place source : queue_) {
      cast.hits.top = 0;
      if (cast.standing_of(source) == Standing::operative) {
        if (const auto choice =
                Selector<Space>(cast, cast.hits, source).confirm(choice_of(plan, source))) {
          commit(cast, source, choice);
        }
      }
    }
  }

 private:
  static constexpr std::size_t grain = 512;

  enum class Fate : std::uint8_t { idle, undecided, queued, drafted, crossing };

  static constexpr std::uint32_t no_list = UINT32_MAX;

  /// Several targets are kept in a worker's list, after their count.
  struct Intent {
    std::uint32_t target = 0;  ///< The only one, or where the count is.
    std::uint32_t worker = no_list;
    std::uint16_t line = 0;
    std::uint16_t lines = 0;
  };

  /// One family's choices, by slot.
  struct Ballots {
    std::pmr::vector<Fate> fates;
    std::pmr::vector<Intent> intents;
    std::pmr::vector<Point> destinations;

    explicit Ballots(std::pmr::memory_resource* memory)
        : fates(memory), intents(memory), destinations(memory) {}
  };

  struct alignas(64) Worker {
    Hits<typename Space::Real> hits;
    std::pmr::vector<Place> targets;
    std::array<std::uint64_t, Cast::InteractionList::size> performed{};

    explicit Worker(std::pmr::memory_resource* memory) : hits(memory), targets(memory) {}
  };

  /// Any worker may get all the work, so each gets room for what all needed in the last step.
  void prepare_workers() {
    std::size_t hits = 4096;
    std::size_t targets = 0;
    for (const Worker& worker : workers_) {
      hits = (std::max)(hits, worker.hits.capacity());
      targets += worker.targets.size();
    }
    for (Worker& worker : workers_) {
      worker.hits.trim(hits);
      worker.targets.clear();
      if (worker.targets.capacity() < targets + targets / 4) {
        worker.targets.reserve(2 * targets);
      }
    }
  }

  /// Calls `fn(slot)` for each agent of a family that has this fate.
  void for_each_fated(std::size_t family, Fate fate, const auto& fn) {
    const std::span<const Fate> fates = ballots_[family].fates;
    for (std::size_t slot = 0; slot < fates.size(); ++slot) {
      const void* const next =
          std::memchr(&fates[slot], static_cast<int>(fate), fates.size() - slot);
      if (next == nullptr) {
        return;
      }
      slot = static_cast<std::size_t>(static_cast<const Fate*>(next) - fates.data());
      fn(static_cast<std::uint32_t>(slot));
    }
  }

  template <class F>
  void decide(Cast& cast, const Plan<Space>& plan) {
    constexpr std::size_t family = Cast::template number<F>;
    const Routine<Space>& routine = plan.actions[family];
    const std::size_t extent = routine.top ? cast.populations[family].extent() : 0;
    const std::size_t drafts = routine.source_only ? extent : 0;
    ballots_[family].fates.resize(extent);
    ballots_[family].intents.resize(extent);
    ballots_[family].destinations.resize(CellFamily<F> ? 0 : drafts);
    static_cast<Paged<F>&>(drafts_).extend_to(drafts);
    std::ranges::fill(ballots_[family].fates, Fate::undecided);
    if (extent == 0) {
      return;
    }
    decide_all(cast, family, *routine.top,
               [](SimultaneousScheduler& self, Cast& from, Place source) -> void* {
                 return &(static_cast<Paged<F>&>(self.drafts_)[slot_of(source)] =
                              from.template states_of<F>()[slot_of(source)]);
               });
  }

  using StartDraft = void* (*)(SimultaneousScheduler&, Cast&, Place);

  /// A worker that would have to allocate stops, and leaves the rest to the calling thread.
  void decide_all(Cast& cast, std::size_t family, const Level<Space>& top, StartDraft start) {
    const std::span<Fate> fates = ballots_[family].fates;
    const auto run = [&](std::size_t slot, std::size_t worker) {
      fates[slot] = decide_one(cast, top, place_of(family, slot), worker, start);
    };
    parallel_for(cast.context.executor, fates.size(), grain,
                 [&](std::size_t begin, std::size_t end, std::size_t worker) {
                   auto& hits = workers_[worker].hits;
                   hits.frozen = true;
                   for (std::size_t slot = begin; slot < end && !hits.spoiled; ++slot) {
                     run(slot, worker);
                   }
                 });
    for (Worker& worker : workers_) {
      worker.hits.frozen = false;
      worker.hits.spoiled = false;
    }
    for_each_fated(family, Fate::undecided, [&](std::uint32_t slot) { run(slot, 0); });
    if constexpr (SeesPerceptions<typename Cast::Observer>) {
      for (std::uint32_t slot = 0; slot < fates.size(); ++slot) {
        if (cast.populations[family].is_alive(slot)) {
          report_perception(cast, place_of(family, slot));
        }
      }
    }
  }

  Fate decide_one(Cast& cast, const Level<Space>& top, Place source, std::size_t worker,
                  StartDraft start) {
    if (cast.standing_of(source) != Standing::operative) {
      return Fate::idle;
    }
    auto& hits = workers_[worker].hits;
    hits.top = 0;
    Selector<Space> selector(cast, hits, source);
    Choice<Space> choice;
    for (const Level<Space>* level = &top; level && !choice; level = level->lower) {
      choice = selector.choose(*level);
    }
    if (hits.spoiled || !choice) {
      return hits.spoiled ? Fate::undecided : Fate::idle;
    }
    const bool drafted = choice.lines[0].source_only;
    if (!note(source, choice, worker, reports || !drafted)) {
      hits.spoiled = true;
    } else if (drafted) {
      Draft<Space> draft{start(*this, cast, source), cast.position_of(source)};
      choice.for_each_line([&](const Line<Space>& line, std::span<const Place> targets) {
        line.perform(cast, hits, line, source, targets, &draft);
      });
      if (auto& destinations = ballots_[family_of(source)].destinations; !destinations.empty()) {
        destinations[slot_of(source)] = draft.position;
      }
    }
    if (hits.spoiled) {
      return Fate::undecided;
    }
    return drafted ? Fate::drafted : Fate::queued;
  }

  bool note(Place source, const Choice<Space>& choice, std::size_t worker, bool with_targets) {
    Intent& intent = ballots_[family_of(source)].intents[slot_of(source)];
    intent = {choice.targets[0], no_list, static_cast<std::uint16_t>(choice.lines[0].number),
              static_cast<std::uint16_t>(choice.lines.size())};
    const auto count = static_cast<std::uint32_t>(choice.targets.size());
    if (auto& kept = workers_[worker].targets; with_targets && count > 1) {
      if (workers_[worker].hits.frozen && kept.size() + 1 + count > kept.capacity()) {
        return false;
      }
      intent.target = static_cast<std::uint32_t>(kept.size());
      intent.worker = static_cast<std::uint32_t>(worker);
      kept.push_back(count);
      kept.insert(kept.end(), choice.targets.begin(), choice.targets.end());
    }
    return true;
  }

  [[nodiscard]] Choice<Space> choice_of(const Plan<Space>& plan, Place source) const {
    const Intent& intent = ballots_[family_of(source)].intents[slot_of(source)];
    std::span<const Place> targets(&intent.target, 1);
    if (intent.worker != no_list) {
      const Place* const count = &workers_[intent.worker].targets[intent.target];
      targets = {count + 1, *count};
    }
    return {{&plan.lines[intent.line], intent.lines}, targets};
  }

  /// A draft's place among the queued choices is drawn only if it comes to matter.
  void contest(Cast& cast, const Plan<Space>& plan) {
    queue_.clear();
    // Room for everyone, so that a busy step allocates nothing.
    std::size_t slots_in_all = 0;
    for (const Ballots& ballots : ballots_) {
      slots_in_all += ballots.fates.capacity();
    }
    queue_.reserve(slots_in_all);
    for (std::size_t family = 0; family < Fs::size; ++family) {
      for_each_fated(family, Fate::queued,
                     [&](std::uint32_t slot) { queue_.push_back(place_of(family, slot)); });
    }
    const Random random = shuffle_places(std::span(queue_), cast.stream(Purpose::turn_order));
    for (std::size_t turn = 0; Cast::InteractionList::any_exclusive && turn < queue_.size();
         ++turn) {
      const Choice<Space> choice = choice_of(plan, queue_[turn]);
      for (const Place target :
           choice.lines[0].exclusive ? choice.targets : std::span<const Place>{}) {
        auto& fates = ballots_[family_of(target)].fates;
        if (!fates.empty() && fates[slot_of(target)] == Fate::drafted &&
            random.fork(target).below(queue_.size() + 1) > turn) {
          fates[slot_of(target)] = Fate::idle;
        }
      }
    }
  }

  template <class F>
  void publish(Cast& cast, const Plan<Space>& plan) {
    constexpr std::size_t family = Cast::template number<F>;
    if (!plan.actions[family].source_only) {
      return;
    }
    if constexpr (reports) {
      for_each_fated(family, Fate::drafted, [&](std::uint32_t slot) {
        const Place source = place_of(family, slot);
        choice_of(plan, source).for_each_line([&](const auto& line, auto targets) {
          cast.report(line, source, targets);
        });
      });
    }
    Ballots& ballots = ballots_[family];
    Population<Space>& population = cast.populations[family];
    const auto adopt = [&](std::uint32_t slot, Worker& worker) {
      std::swap(cast.template states_of<F>()[slot], static_cast<Paged<F>&>(drafts_)[slot]);
      cast.retire(place_of(family, slot));
      ++worker.performed[plan.lines[ballots.intents[slot].line].key.interaction];
      if (!CellFamily<F> && !population.nudge(slot, ballots.destinations[slot])) {
        ballots.fates[slot] = Fate::crossing;
      }
    };
    parallel_for(cast.context.executor, ballots.fates.size(), 8 * grain,
                 [&](std::size_t begin, std::size_t end, std::size_t worker) {
                   for (auto slot = static_cast<std::uint32_t>(begin); slot < end; ++slot) {
                     if (ballots.fates[slot] == Fate::drafted) {
                       adopt(slot, workers_[worker]);
                     }
                   }
                 });
    for_each_fated(family, Fate::crossing,
                   [&](std::uint32_t slot) { population.move(slot, ballots.destinations[slot]); });
    for (Worker& worker : workers_) {
      for (std::size_t interaction = 0; interaction < cast.performed.size(); ++interaction) {
        cast.performed[interaction] += std::exchange(worker.performed[interaction], 0);
      }
    }
  }

  SequentialScheduler<Cast> updater_;
  typename Fs::template As<StateTables> drafts_;
  std::pmr::vector<Ballots> ballots_;
  std::pmr::vector<Worker> workers_;
  std::pmr::vector<Place> queue_;
};

}  // namespace detail::ioda

/// After the updates, all sources choose at once and in parallel, on the same state.
struct Simultaneous {
  template <class Cast>
  using Scheduler = detail::ioda::SimultaneousScheduler<Cast>;
  static constexpr bool is_schedule = true;
};

}  // namespace throng
