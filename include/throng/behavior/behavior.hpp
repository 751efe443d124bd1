#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>
#include <throng/behavior/minds.hpp>
#include <throng/behavior/node.hpp>
#include <throng/behavior/tree_compiler.hpp>
#include <throng/behavior/turn.hpp>
#include <throng/core/budget.hpp>
#include <throng/core/context.hpp>
#include <throng/core/late.hpp>
#include <throng/core/result.hpp>
#include <throng/core/snapshot.hpp>

namespace throng {

struct TreeId {
  std::uint32_t index = UINT32_MAX;
  explicit constexpr operator bool() const { return index != UINT32_MAX; }
  friend constexpr bool operator==(TreeId, TreeId) = default;
};

struct EventId {
  std::uint32_t index = UINT32_MAX;
  friend constexpr bool operator==(EventId, EventId) = default;
};

/// Answers a question, and changes nothing.
template <class Fn, class T>
concept ConditionLeaf = std::predicate<Fn&, const T&>;

/// Returns an `Outcome`, or nothing if it always succeeds.
template <class Fn, class T>
concept ActionLeaf = std::same_as<std::invoke_result_t<Fn&, T&>, Outcome> ||
                     std::is_void_v<std::invoke_result_t<Fn&, T&>>;

struct BehaviorOptions {
  std::uint64_t seed = 0;
};

/// Event-driven behavior trees for many agents. An agent has a turn when it is new, when the host
/// wakes it, and when an event or a time that it waits for comes. Otherwise it costs nothing.
/// A tree that has ended starts from its root at the next turn.
template <std::semiregular State = Nothing, std::regular Perception = Nothing>
class Behavior {
 public:
  using Turn = throng::Turn<State, Perception>;

  explicit Behavior(BehaviorOptions options = {}, const Context& context = {})
      : context_(context),
        library_(context_.memory),
        agents_(options.seed, context),
        restarted_(context_.memory) {}

  Behavior(Behavior&&) noexcept = default;

  template <ConditionLeaf<Turn> Fn>
  Result<> add_condition(std::string_view name, Fn fn) {
    return add_leaf(name, {.object = detail::ErasedObject(std::move(fn), context_.memory),
                           .call =
                               [](void* object, detail::TurnBase& turn) {
                                 const auto& viewed = static_cast<const Turn&>(turn);
                                 const bool holds = (*static_cast<Fn*>(object))(viewed);
                                 return holds ? Outcome::success : Outcome::failure;
                               },
                           .is_condition = true});
  }

  /// An action that returns `running` is called again at the agent's next turn. If the tree gives
  /// it up instead, `on_halt(turn)` is called.
  template <ActionLeaf<Turn> Fn, std::invocable<Turn&> Halt = void(*)(Turn&)>
  Result<> add_action(std::string_view name, Fn fn, Halt on_halt = [](Turn&) {}) {
    using Both = std::pair<Fn, Halt>;
    return add_leaf(
        name,
        {.object = detail::ErasedObject(Both(std::move(fn), std::move(on_halt)), context_.memory),
         .call =
             [](void* object, detail::TurnBase& turn) {
               return act(static_cast<Both*>(object)->first, static_cast<Turn&>(turn));
             },
         .halt =
             [](void* object, detail::TurnBase& turn) {
               static_cast<Both*>(object)->second(static_cast<Turn&>(turn));
             }});
  }

  /// Adds a tree, or replaces the one of that name, also where it is a subtree. Agents whose tree
  /// changed are halted, start again, and are listed by `restarted`.
  Result<TreeId> define(std::string_view name, const bt::Node& root) {
    THRONG_TRY(require_rest());
    detail::TreeSource source(context_.memory);
    Programs programs(context_.memory);
    detail::Late<detail::NameTable, State> events_before(context_.memory);
    events_before = library_.event_names;
    Result<> compiled = source.read(root);
    compiled = compiled ? compile(name, source, programs) : compiled;
    if (!compiled) {
      library_.event_names = std::move(events_before);
      return compiled.error().at("tree '", detail::excerpt(name), "'");
    }
    agents_.minds.fit(library_);
    const TreeId tree{library_.tree_names.intern(name)};
    if (tree.index == library_.sources.size()) {
      library_.sources.emplace_back(context_.memory);
      library_.programs.emplace_back(context_.memory);
    }
    library_.sources[tree.index] = std::move(source);
    install(programs);
    return tree;
  }

  Result<TreeId> tree(std::string_view name) const {
    if (const auto found = library_.tree_names.find(name)) {
      return TreeId{*found};
    }
    return Error{ErrorCode::not_found, "there is no tree called '", detail::excerpt(name), "'"};
  }

  /// The event of that name, which is made if it is new.
  EventId event(std::string_view name) {
    const EventId id{library_.event_names.intern(name)};
    agents_.minds.fit(library_);
    return id;
  }

  /// Its first turn is at the next tick.
  Result<MindId> add(TreeId tree, State state = {}, std::uint64_t handle = 0) {
    THRONG_TRY(require_rest());
    THRONG_TRY(require(tree));
    const MindId mind = agents_.minds.add(tree.index, handle);
    agents_.cover();
    agents_.inners[mind.index] = {.state = std::move(state)};
    return mind;
  }

  /// Halts what it runs.
  Result<> remove(MindId mind) {
    THRONG_TRY(require_rest());
    THRONG_TRY(require(mind));
    stop(mind.index);
    agents_.minds.remove(mind);
    return {};
  }

  /// Halts what it runs, forgets its cooldowns, and starts this tree at the next tick.
  Result<> restart(MindId mind, TreeId tree) {
    THRONG_TRY(require_rest());
    THRONG_TRY(require(mind));
    THRONG_TRY(require(tree));
    stop(mind.index);
    agents_.minds.start(mind.index, tree.index);
    return {};
  }

  // Leaves may call these too, up to `perceive`.

  Result<> wake(MindId mind) {
    THRONG_TRY(require(mind));
    agents_.minds.wake(mind.index);
    return {};
  }

  void wake_all() { agents_.minds.wake_all(); }

  /// Wakes the agent if it waits for this event. Otherwise the event is lost.
  Result<> signal(MindId mind, EventId event) {
    THRONG_TRY(require(mind));
    THRONG_TRY(require(event));
    agents_.minds.signal(mind.index, event.index, library_);
    return {};
  }

  /// Wakes every agent that waits for this event.
  Result<> broadcast(EventId event) {
    THRONG_TRY(require(event));
    agents_.minds.broadcast(event.index, library_);
    return {};
  }

  /// The same two by name. One that neither a tree nor `event` has named is an error.
  Result<> signal(MindId mind, std::string_view event) {
    const auto known = known_event(event);
    return known ? signal(mind, *known) : known.error();
  }
  Result<> broadcast(std::string_view event) {
    const auto known = known_event(event);
    return known ? broadcast(*known) : known.error();
  }

  /// Wakes the agent if this differs from what it perceived before.
  Result<> perceive(MindId mind, const Perception& perception) {
    THRONG_TRY(require(mind));
    if (agents_.inners[mind.index].perception != perception) {
      agents_.inners[mind.index].perception = perception;
      agents_.minds.wake(mind.index);
    }
    return {};
  }

  /// Moves the clock on, and gives a turn to those awake. Whoever the budget leaves out goes first
  /// at the next tick.
  Result<Progress> tick(double seconds, Budget budget = {}) {
    THRONG_TRY(require_rest());
    if (!(seconds >= 0) || !std::isfinite(now() + seconds)) {
      return Error{ErrorCode::invalid_argument, "a tick cannot last ", seconds, " seconds"};
    }
    Turn turn = agents_.turn();
    in_leaf_ = true;
    const Progress progress = agents_.minds.tick(seconds, budget, library_, turn);
    in_leaf_ = false;
    return progress;
  }

  [[nodiscard]] double now() const { return agents_.minds.now(); }
  [[nodiscard]] std::size_t size() const { return agents_.minds.ids().size(); }
  [[nodiscard]] bool contains(MindId mind) const { return agents_.minds.ids().alive(mind); }
  [[nodiscard]] bool contains(TreeId tree) const { return tree.index < library_.programs.size(); }
  /// Those that the last `define` or `restore` sent back to the root, since their tree changed.
  [[nodiscard]] std::span<const MindId> restarted() const { return restarted_; }

  /// Null for a stale id, and valid until the next `add`. Writing through it wakes nobody.
  [[nodiscard]] State* state(MindId mind) {
    return contains(mind) ? &agents_.inners[mind.index].state : nullptr;
  }
  [[nodiscard]] const State* state(MindId mind) const {
    return contains(mind) ? &agents_.inners[mind.index].state : nullptr;
  }

  /// How its last turn ended; `running` before the first.
  Result<Outcome> outcome(MindId mind) const {
    THRONG_TRY(require(mind));
    const std::uint32_t place = agents_.minds[mind.index].place;
    return place >= detail::strand_idle ? Outcome::running : static_cast<Outcome>(place);
  }

  /// Fails during a call to a leaf.
  Result<> require_rest() const {
    if (in_leaf_) {
      return Error{ErrorCode::invalid_state, "a leaf cannot tick, or change the trees or agents"};
    }
    return {};
  }

  /// Holds the agents, not the trees or leaves: define those before `restore`.
  [[nodiscard]] Snapshot save() const {
    return save_snapshot(format, Saved{this}, context_.memory);
  }
  [[nodiscard]] std::uint64_t state_hash() const { return hash_state(format, Saved{this}); }

  Result<> restore(std::span<const std::byte> bytes) {
    return restore(bytes, [] { return Result<>{}; });
  }

  /// Calls `then()` once the snapshot is in place, and puts everything back if that fails.
  template <std::invocable Then>
  Result<> restore(std::span<const std::byte> bytes, const Then& then) {
    THRONG_TRY(require_rest());
    Loaded loaded{&library_, Agents(0, context_), std::pmr::vector<MindId>(context_.memory)};
    THRONG_TRY(load_snapshot(format, bytes, loaded));
    const auto trade = [&] {
      std::swap(agents_, loaded.agents);
      restarted_.swap(loaded.restarted);
    };
    trade();
    Result<> outcome = then();
    if (!outcome) {
      trade();
    }
    return outcome;
  }

 private:
  static constexpr SnapshotFormat format{.kind = "behavior", .version = 1};
  using Programs = std::pmr::vector<std::pair<std::uint32_t, detail::TreeProgram>>;

  struct Agents {
    Agents(std::uint64_t seed, const Context& context)
        : minds(seed, context), inners(context.memory) {}

    void cover() { inners.resize(minds.ids().extent()); }

    Turn turn() { return Turn(inners.data()); }

    static void transfer(auto& self, auto& archive) {
      for (std::size_t index = 0; index < self.inners.size(); ++index) {
        if (self.minds.ids().at(index)) {
          archive(self.inners[index].state, self.inners[index].perception);
        }
      }
    }

    detail::Minds minds;
    std::pmr::vector<detail::Inner<State, Perception>> inners;
  };

  struct Saved {
    const Behavior* behavior;

    void serialize(auto& archive) {
      behavior->agents_.minds.write(archive, behavior->library_);
      Agents::transfer(behavior->agents_, archive);
    }
  };

  struct Loaded {
    const detail::TreeLibrary* library;
    Agents agents;
    std::pmr::vector<MindId> restarted;

    void serialize(auto& archive) {
      agents.minds.read(archive, *library, restarted);
      agents.cover();
      Agents::transfer(agents, archive);
    }
  };

  template <class Fn>
  static Outcome act(Fn& fn, Turn& turn) {
    if constexpr (std::is_void_v<decltype(fn(turn))>) {
      fn(turn);
      return Outcome::success;
    } else {
      return fn(turn);
    }
  }

  Result<> add_leaf(std::string_view name, detail::TreeLeaf leaf) {
    if (library_.leaf_names.find(name)) {
      return Error{ErrorCode::invalid_argument, "there is already a leaf called '",
                   detail::excerpt(name), "'"};
    }
    library_.leaf_names.intern(name);
    library_.leaves.push_back(std::move(leaf));
    return {};
  }

  /// Compiles the new source, and every tree that holds the old one.
  Result<> compile(std::string_view name, const detail::TreeSource& source, Programs& programs) {
    const std::uint32_t tree = library_.tree_names.find(name).value_or(library_.tree_names.size());
    const auto add_program = [&](std::uint32_t index, const detail::TreeSource& from) -> Result<> {
      auto program = detail::TreeCompiler(library_, name, source, context_.memory).compile(from);
      THRONG_TRY(program);
      programs.emplace_back(index, std::move(*program));
      return {};
    };
    THRONG_TRY(add_program(tree, source));
    for (std::uint32_t other = 0; other < library_.programs.size(); ++other) {
      const auto& held = library_.programs[other].subtrees;
      if (std::find(held.begin(), held.end(), tree) != held.end()) {
        THRONG_TRY(add_program(other, library_.sources[other]));
      }
    }
    return {};
  }

  void install(Programs& programs) {
    restarted_.clear();
    for (auto& [tree, program] : programs) {
      if (program.fingerprint != library_.programs[tree].fingerprint) {
        for_each_mind([&, changed = tree](MindId mind) {
          if (agents_.minds[mind.index].tree == changed) {
            stop(mind.index);
            restarted_.push_back(mind);
          }
        });
        library_.programs[tree] = std::move(program);
      }
    }
    agents_.minds.fit(library_);
    for (const MindId mind : restarted_) {
      agents_.minds.start(mind.index, agents_.minds[mind.index].tree);
    }
  }

  void stop(std::uint32_t index) {
    Turn turn = agents_.turn();
    in_leaf_ = true;
    agents_.minds.stop(index, library_.programs[agents_.minds[index].tree], turn);
    in_leaf_ = false;
  }

  void for_each_mind(const auto& fn) {
    for (std::size_t index = 0; index < agents_.inners.size(); ++index) {
      if (const MindId mind = agents_.minds.ids().at(index)) {
        fn(mind);
      }
    }
  }

  Result<EventId> known_event(std::string_view name) const {
    if (const auto found = library_.event_names.find(name)) {
      return EventId{*found};
    }
    return Error{ErrorCode::not_found, "no tree names the event '", detail::excerpt(name), "'"};
  }

  Result<> require(MindId mind) const { return agents_.minds.ids().require(mind, "mind"); }

  Result<> require(TreeId tree) const {
    if (!contains(tree)) {
      return Error{ErrorCode::stale_id, "tree ", tree.index, " was never defined"};
    }
    return {};
  }

  Result<> require(EventId event) const {
    if (event.index >= library_.event_names.size()) {
      return Error{ErrorCode::stale_id, "event ", event.index, " was never named"};
    }
    return {};
  }

  Context context_;
  detail::Late<detail::TreeLibrary, State> library_;
  Agents agents_;
  detail::LateVector<MindId, State> restarted_;
  bool in_leaf_ = false;
};

}  // namespace throng
