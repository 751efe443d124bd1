#pragma once

// After Truman and von Mammen, "Interactive Self-Assembling Agent Ensembles".

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <throng/assembly/director.hpp>
#include <throng/core/erased_object.hpp>
#include <throng/core/late.hpp>
#include <throng/core/snapshot.hpp>

namespace throng {

/// Agents that fly to ports and dock, to build a shape, cover a surface or grow into clusters.
/// Its spans are parallel, one element for each agent, and last until it is next changed.
template <PortMatcher Matcher = NearestPort, GrowthRule Rule = AllSides>
class Ensemble {
 public:
  /// Scatters the agents in their box. Their handles count up from 0.
  static Result<Ensemble> create(const EnsembleOptions& options = {}, const Context& context = {}) {
    return create(options, Matcher{}, Rule{}, context);
  }

  /// The same, for policies that have parameters. These are not saved in snapshots.
  static Result<Ensemble> create(const EnsembleOptions& options, const Matcher& matcher,
                                 const Rule& rule, const Context& context = {}) {
    THRONG_TRY(detail::assembly::validate(options));
    Ensemble ensemble(matcher, rule, context);
    ensemble.director().scatter(options);
    return ensemble;
  }

  /// Undocks all agents and plans another shape, at any moment. They hold still until the plan is
  /// done. The ports are copied.
  Result<> assemble(const Ports& shape, const Pose& anchor = {}, const AssembleOptions& how = {}) {
    THRONG_TRY(Ports::validate_size(shape.size()));
    THRONG_TRY(validate_anchor(anchor));
    director().trigger(shape, anchor, {.how = how});
    return {};
  }

  /// Undocks all agents, and has them grow clusters on a lattice of their own size.
  Result<> grow(const GrowOptions& how = {}, const Pose& anchor = {}) {
    if (!(how.seed_chance >= 0 && how.seed_chance <= 1)) {
      return Error{ErrorCode::invalid_argument, "seed_chance must be from 0 to 1, not ",
                   how.seed_chance};
    }
    THRONG_TRY(validate_anchor(anchor));
    const PoseAxes axes(anchor);
    const float limit = detail::assembly::max_cells_out * options().size;
    for (std::size_t slot = 0; slot < size(); ++slot) {
      if (!detail::assembly::in_range(axes.to_local(positions()[slot]), limit)) {
        return Error{ErrorCode::limit_exceeded, "agent ", ids()[slot].index,
                     " is more than 2^20 agent sizes from the anchor"};
      }
    }
    director().trigger(
        Ports(stage().context), anchor,
        {.how = {.when_taken = how.when_taken}, .growth = true, .seed_chance = how.seed_chance});
    return {};
  }

  /// Undocks all agents, and leaves them idle where they are.
  void release() { director().release(AssemblyPhase::idle); }

  /// Plans, within `EnsembleOptions::planning_units`, or else lets that much time pass.
  Result<Progress> step(double seconds) {
    return step(seconds, Budget::units(options().planning_units));
  }

  /// The progress is that of the planning: it is done whenever there is none.
  Result<Progress> step(double seconds, Budget planning) {
    if (!(seconds >= 0) || std::isinf(seconds)) {
      return Error{ErrorCode::invalid_argument, "a step cannot last ", seconds, " seconds"};
    }
    return director().step(seconds, planning);
  }

  /// Ports, and the agents that are docked or rest near them, follow in the next step.
  Result<> set_anchor(const Pose& anchor) {
    THRONG_TRY(validate_anchor(anchor));
    director().set_anchor(anchor);
    return {};
  }

  Result<> set_speed(float speed) {
    THRONG_TRY(detail::assembly::validate_length("speed", speed));
    director().set_speed(speed);
    return {};
  }

  /// Agents that are docked or at rest near the shape go back to their places in the next step.
  Result<> set_positions(std::span<const Vec3f> all) {
    if (all.size() != size()) {
      return Error{ErrorCode::invalid_argument,
                   "there are ",
                   size(),
                   " agents but ",
                   all.size(),
                   " positions"};
    }
    for (std::size_t slot = 0; slot < all.size(); ++slot) {
      if (!detail::assembly::in_range(all[slot])) {
        return detail::assembly::validate(all[slot]).error().at("position ", slot);
      }
    }
    std::copy(all.begin(), all.end(), director().stage.agents.positions.begin());
    director().note_agents_moved();
    return {};
  }

  Result<> set_position(EnsembleAgentId agent, const Vec3f& position) {
    THRONG_TRY(detail::assembly::validate(position));
    return edit(agent, [&](std::size_t slot) {
      director().stage.agents.positions[slot] = position;
      director().note_agents_moved();
    });
  }

  Result<> set_handle(EnsembleAgentId agent, std::uint64_t handle) {
    return edit(agent, [&](std::size_t slot) { director().stage.agents.handles[slot] = handle; });
  }

  /// The agent goes at the end of the spans, and joins in any assembly.
  Result<EnsembleAgentId> add_agent(const Vec3f& position, std::uint64_t handle = 0) {
    THRONG_TRY(detail::assembly::validate(position));
    if (size() >= EnsembleOptions::max_agents) {
      return Error{ErrorCode::limit_exceeded, "an ensemble holds at most ", size(), " agents"};
    }
    director().employ(director().stage.agents.add(position, handle));
    return ids().back();
  }

  /// The last agent takes its place in the spans.
  Result<> remove_agent(EnsembleAgentId agent) {
    return edit(agent, [&](std::size_t slot) {
      director().knock_out(slot);
      director().stage.agents.remove(slot);
    });
  }

  /// The agent leaves its port to others, and does nothing until it is revived.
  Result<> knock_out(EnsembleAgentId agent) {
    return edit(agent, [&](std::size_t slot) { director().knock_out(slot); });
  }

  /// Does nothing to an agent that is not knocked out.
  Result<> revive(EnsembleAgentId agent) {
    return edit(agent, [&](std::size_t slot) {
      if (activities()[slot] == AgentActivity::knocked_out) {
        director().employ(slot);
      }
    });
  }

  [[nodiscard]] std::size_t size() const { return agents().size(); }
  [[nodiscard]] std::span<const Vec3f> positions() const {
    return std::span(agents().positions).first(size());
  }
  /// An agent takes its port's when it docks, and keeps it until it docks again.
  [[nodiscard]] std::span<const Rotation> orientations() const { return agents().orientations; }
  [[nodiscard]] std::span<const AgentActivity> activities() const { return agents().activities(); }
  [[nodiscard]] std::span<const EnsembleAgentId> ids() const { return agents().ids; }
  [[nodiscard]] std::span<const std::uint64_t> handles() const { return agents().handles; }

  /// An agent's place in the spans.
  [[nodiscard]] Result<std::size_t> slot_of(EnsembleAgentId agent) const {
    THRONG_TRY(agents().pool().require(agent, "agent"));
    return std::size_t{agents().slot_of(agent.index)};
  }

  /// The index of the port that the agent in a slot flies to or is docked at, if any.
  [[nodiscard]] std::optional<std::uint32_t> port_at(std::size_t slot) const {
    const bool has_one = slot < size() && (activities()[slot] == AgentActivity::flying ||
                                           activities()[slot] == AgentActivity::docked);
    return has_one ? std::optional(agents().ports[slot]) : std::nullopt;
  }

  /// In the anchor's frame, by index: the shape's, or all that growth has ever opened. None while
  /// idle or planning.
  [[nodiscard]] std::span<const Vec3f> port_positions() const {
    return state().director.published() ? stage().site.positions() : std::span<const Vec3f>{};
  }

  /// Whether an agent that arrived there now would dock.
  [[nodiscard]] bool is_open(std::size_t port) const {
    return port < port_positions().size() && stage().site.vacant(static_cast<std::uint32_t>(port));
  }

  /// The ports that are open, filled or yet to open: not those that thinning or a rule closed.
  [[nodiscard]] std::size_t port_count() const {
    const std::size_t all = port_positions().size();
    return all == 0 ? 0 : all - stage().site.count(detail::assembly::PortState::closed);
  }

  [[nodiscard]] std::size_t count(AgentActivity activity) const { return agents().count(activity); }
  /// As of the last step or trigger.
  [[nodiscard]] AssemblyPhase phase() const { return state().director.phase(); }
  /// Whether it is planning or assembling.
  [[nodiscard]] bool busy() const {
    return phase() == AssemblyPhase::planning || phase() == AssemblyPhase::assembling;
  }
  /// What happened in the last step and in the edits before it, in order. A port is one of the
  /// shape that it happened in.
  [[nodiscard]] std::span<const AssemblyEvent> events() const { return state().director.events(); }
  [[nodiscard]] const Pose& anchor() const { return stage().anchor; }
  [[nodiscard]] const EnsembleOptions& options() const { return stage().options; }

  [[nodiscard]] Snapshot save(
      std::pmr::memory_resource* memory = std::pmr::get_default_resource()) const {
    return save_snapshot(format, state().director, memory);
  }
  [[nodiscard]] std::uint64_t state_hash() const { return hash_state(format, state().director); }

  /// If a plan was under way, this does its work again, up to the same point.
  Result<> restore(std::span<const std::byte> bytes) {
    Ensemble loaded(state().match.matcher, state().rule, stage().context);
    THRONG_TRY(load_snapshot(format, bytes, loaded.director()));
    loaded.director().catch_up();
    *this = std::move(loaded);
    return {};
  }

 private:
  static constexpr SnapshotFormat format{.kind = "ensemble", .version = 1};

  /// Makes sliced work of any matcher.
  struct Match {
    Matcher matcher;

    SlicedWork operator()(const PortMatching& task) const {
      if constexpr (std::is_invocable_r_v<SlicedWork, const Matcher&, const PortMatching&>) {
        return matcher(task);
      } else if constexpr (!std::same_as<Matcher, NearestPort>) {
        matcher(task);
      }
      return {};
    }
  };

  struct State {
    Match match;
    Rule rule;
    detail::Late<detail::assembly::Director<Vec3f>, Matcher> director;

    State(const Matcher& matcher, const Rule& growth_rule, const Context& context)
        : match{matcher}, rule(growth_rule), director(policies(), context) {}

    [[nodiscard]] detail::assembly::Policies policies() const {
      if constexpr (std::same_as<Matcher, NearestPort>) {
        return {{}, rule};
      } else {
        return {match, rule};
      }
    }
  };

  Ensemble(const Matcher& matcher, const Rule& rule, const Context& context)
      : state_(context.memory, std::in_place_type<State>, matcher, rule, context) {}

  static Result<> validate_anchor(const Pose& anchor) {
    const auto valid = detail::assembly::validate(anchor);
    return valid ? valid : valid.error().at("the anchor");
  }

  Result<> edit(EnsembleAgentId agent, const auto& change) {
    const auto slot = slot_of(agent);
    THRONG_TRY(slot);
    change(*slot);
    return {};
  }

  [[nodiscard]] State& state() const { return *static_cast<State*>(state_.get()); }
  auto& director() { return state().director; }
  [[nodiscard]] const auto& stage() const { return state().director.stage; }
  [[nodiscard]] const auto& agents() const { return stage().agents; }

  detail::ErasedObject state_;  ///< A `State`, which points into itself and so never moves.
};

}  // namespace throng
