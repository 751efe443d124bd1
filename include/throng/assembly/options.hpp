#pragma once

// What a host tells an ensemble, and what it hears back.

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <throng/assembly/pose.hpp>
#include <throng/core/id.hpp>

namespace throng {

using EnsembleAgentId = Id<struct EnsembleAgentTag>;

struct EnsembleOptions {
  static constexpr std::int32_t max_agents = 1 << 24;

  std::int32_t agents = 1000;
  Vec3f box{10, 10, 10};  ///< The sides of the box, around the origin, they start in.
  float size = 0.1F;      ///< An agent's side, for growing and for resting apart.
  float speed = 1;        ///< World units per second.
  float vicinity = std::numeric_limits<float>::infinity();  ///< How far an agent sees ports.
  float widening = 0;  ///< What the vicinity gains each second after a trigger; at 0, agents wait.
  std::uint64_t planning_units = 1'000'000;  ///< A step's default budget: a few milliseconds.
  std::int32_t choices_per_step = 8192;      ///< More agents than this choose again a step later.
  std::uint64_t seed = 0;

  void serialize(auto& archive) {
    archive(agents, box, size, speed, vicinity, widening, planning_units, choices_per_step, seed);
  }
};

/// What an agent does on finding its port taken.
enum class WhenTaken : std::uint8_t {
  choose_another,  ///< The nearest that is free and unclaimed, which it then claims.
  stop,            ///< It rests to the side until the next trigger.
};

enum class Flight : std::uint8_t {
  constant_speed,  ///< The paper's.
  together,        ///< The agent with the longest way sets the time, and all arrive at once.
};

enum class BuildOrder : std::uint8_t {
  at_once,
  outward,  ///< From the port nearest the anchor; a port opens when a neighbor has docked.
};

struct AssembleOptions {
  Flight flight = Flight::constant_speed;
  BuildOrder order = BuildOrder::at_once;
  WhenTaken when_taken = WhenTaken::choose_another;
};

struct GrowOptions {
  double seed_chance = 0.01;  ///< The probability that an agent starts stationary.
  WhenTaken when_taken = WhenTaken::choose_another;
};

enum class AgentActivity : std::uint8_t {
  idle,      ///< It has no task, or sees no port, and stays where it is.
  choosing,  ///< It will look for a port in the next step.
  flying,    ///< To a port.
  docked,
  waiting,  ///< At, or on its way to, a resting place near the shape, until a port opens.
  stopped,  ///< The same, until the next trigger.
  knocked_out,
};

enum class AssemblyPhase : std::uint8_t {
  idle,  ///< Nothing was triggered.
  planning,
  assembling,
  complete,      ///< A shape's ports are all filled, or in growth every agent has docked.
  stalled,       ///< Ports are open, but no agent is left that can see and take one.
  no_seed,       ///< Growth could not start: no agent became stationary.
  no_open_port,  ///< Growth has agents left, but no port for them.
};

[[nodiscard]] constexpr std::string_view name_of(AssemblyPhase phase) {
  constexpr std::array<std::string_view, 7> names{"idle",    "planning", "assembling",  "complete",
                                                  "stalled", "no seed",  "no open port"};
  return names[static_cast<std::size_t>(phase)];
}

struct AssemblyEvent {
  enum class Kind : std::uint8_t {
    docked,
    undocked,
    completed,  ///< The phase became `complete`.
    halted,     ///< The phase became `stalled`, `no_seed` or `no_open_port`.
  };

  Kind kind = Kind::docked;
  std::uint32_t port = 0;  ///< For `docked` and `undocked`, as are the agent and its handle.
  EnsembleAgentId agent{};
  std::uint64_t handle = 0;

  void serialize(auto& archive) { archive(kind, port, agent, handle); }
};

namespace detail::assembly {

inline Result<> validate(const EnsembleOptions& options) {
  if (options.agents < 0 || options.agents > EnsembleOptions::max_agents) {
    return Error{options.agents < 0 ? ErrorCode::invalid_argument : ErrorCode::limit_exceeded,
                 "agents must be from 0 to ", EnsembleOptions::max_agents, ", not ",
                 options.agents};
  }
  if (!in_range(options.box) || options.box.x() < 0 || options.box.y() < 0 || options.box.z() < 0) {
    return Error{ErrorCode::invalid_argument, "each side of the box must be from 0 to 1e15"};
  }
  THRONG_TRY(validate_length("size", options.size));
  THRONG_TRY(validate_length("speed", options.speed));
  if (!(options.vicinity >= 0)) {
    return Error{ErrorCode::invalid_argument, "vicinity must be at least 0, not ",
                 options.vicinity};
  }
  if (options.widening != 0) {
    THRONG_TRY(validate_length("widening, unless 0,", options.widening));
  }
  if (options.choices_per_step < 1) {
    return Error{ErrorCode::invalid_argument, "choices_per_step must be at least 1, not ",
                 options.choices_per_step};
  }
  return {};
}

}  // namespace detail::assembly
}  // namespace throng
