#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <throng/core/id.hpp>
#include <throng/core/random.hpp>

namespace throng {

/// One agent's run of a tree.
using MindId = Id<struct MindTag>;

enum class Outcome : std::uint8_t { failure, success, running };

/// The state or perception of agents that need none.
struct Nothing {
  friend constexpr bool operator==(Nothing, Nothing) = default;
};

namespace detail {

class TreeMachine;
template <class>
class BasicMinds;

inline constexpr double never = std::numeric_limits<double>::infinity();

/// The part of a turn that does not depend on the user's types.
class TurnBase {
 public:
  [[nodiscard]] MindId mind() const { return ids_->at(index_); }
  [[nodiscard]] std::uint64_t handle() const { return handles_[index_]; }
  /// Simulated seconds.
  [[nodiscard]] double now() const { return now_; }
  /// The `value` of the node that named this leaf.
  [[nodiscard]] double argument() const { return argument_; }
  /// Whether this action returned `running` the last time, and is now going on.
  [[nodiscard]] bool resumed() const { return resumed_; }

  /// A new stream at each call, fixed by the seed, the tick and the agent.
  [[nodiscard]] Random random() const { return Random(seed_, tick_, index_, draws_++); }

  /// `return turn.sleep(5);` calls this action again in 5 seconds, or sooner if the agent wakes.
  /// With 0, at the next tick.
  Outcome sleep(double seconds) {
    wake_by(deadline(seconds > 0 ? seconds : 0));
    return Outcome::running;
  }

 protected:
  [[nodiscard]] std::uint32_t index() const { return index_; }

 private:
  friend TreeMachine;
  template <class>
  friend class BasicMinds;

  /// A hair early, since ten steps of 0.1 add up to just under 1.
  [[nodiscard]] double deadline(double seconds) const { return now_ + seconds * (1 - 1e-9); }
  void wake_by(double time) { wake_at_ = (std::min)(wake_at_, time); }

  const IdPool<MindTag>* ids_ = nullptr;
  const std::uint64_t* handles_ = nullptr;
  std::uint64_t seed_ = 0;
  std::uint64_t tick_ = 0;
  double now_ = 0;
  double argument_ = 0;
  double wake_at_ = never;
  std::uint32_t index_ = 0;
  mutable std::uint32_t draws_ = 0;
  bool resumed_ = false;
};

template <class State, class Perception>
struct Inner {
  State state{};
  Perception perception{};
};

}  // namespace detail

/// What a leaf is given. A condition gets it const, and so cannot write the state.
template <class State = Nothing, class Perception = Nothing>
class Turn : public detail::TurnBase {
 public:
  explicit Turn(detail::Inner<State, Perception>* agents) : agents_(agents) {}

  [[nodiscard]] State& state() { return agents_[index()].state; }
  [[nodiscard]] const State& state() const { return agents_[index()].state; }
  [[nodiscard]] const Perception& perception() const { return agents_[index()].perception; }

 private:
  detail::Inner<State, Perception>* agents_;
};

}  // namespace throng
