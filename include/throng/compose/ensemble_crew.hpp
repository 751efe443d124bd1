#pragma once

// An ensemble as one agent of a town: targeting chooses its POI, and it takes the shape wanted
// there.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <throng/assembly/ensemble.hpp>
#include <throng/core/late.hpp>
#include <throng/core/snapshot.hpp>
#include <throng/targeting.hpp>

namespace throng {

/// What an ensemble builds at a POI.
struct Blueprint {
  const Ports* shape = nullptr;
  Pose anchor{};
  AssembleOptions how{};
  /// The POI whose own variable says how much is built. By default the town's variable does.
  PoiId reports_to{};
};

/// Gives the blueprint for a POI. It is asked in every step, so that the anchor can follow the POI;
/// the rest counts only when the ensemble is given that POI.
template <class B>
concept BlueprintPolicy = requires(const B& blueprint_of, const SpaceView& poi) {
  { blueprint_of(poi) } -> std::convertible_to<Blueprint>;
};

/// One shape for every POI, anchored at (x, y, 0).
struct SameShape {
  const Ports* shape = nullptr;
  AssembleOptions how{};

  Blueprint operator()(const SpaceView& poi) const {
    return {shape, {.position = {poi.position.x(), poi.position.y(), 0}}, how};
  }
};

/// Has an ensemble serve the POI that an agent is targeted to.
class EnsembleCrew {
 public:
  /// `built` is kept at the share of the shape's ports that are filled, for POIs' conditions. It
  /// goes back to 0 when the ensemble leaves.
  EnsembleCrew(AgentId agent, Variable built) : agent_(agent), built_(built) {}

  /// Call this after `Targeting::update` and before `Ensemble::step`. With a new POI the ensemble
  /// assembles there, and with none it is released. The agent moves to the POI once any have
  /// docked.
  template <class Matcher, class Rule, BlueprintPolicy B>
  Result<> serve(detail::Late<Targeting, B>& town, Ensemble<Matcher, Rule>& ensemble,
                 const B& blueprint_of) {
    if (town.name(built_).empty()) {
      return Error{ErrorCode::stale_id, "the crew's variable was never named"};
    }
    const PoiId poi = town.contains(agent_) ? town.target(agent_)->poi : PoiId{};
    if (!poi) {
      if (!state_.poi) {
        return {};
      }
      ensemble.release();
      return move_on(town, {});
    }
    const SpaceView place = *town.view(poi);
    const Blueprint plan = blueprint_of(place);
    if (plan.shape == nullptr) {
      return Error{ErrorCode::invalid_argument, "the blueprint for POI ", poi.index,
                   " has no shape"};
    }
    if (poi != state_.poi) {
      THRONG_TRY(ensemble.assemble(*plan.shape, plan.anchor, plan.how));
      return move_on(town, {poi, plan.reports_to, static_cast<std::uint32_t>(plan.shape->size())});
    }
    THRONG_TRY(ensemble.set_anchor(plan.anchor));
    const std::size_t docked =
        (std::min<std::size_t>)(ensemble.count(AgentActivity::docked), state_.ports);
    if (docked > 0) {
      THRONG_TRY(town.set_position(agent_, place.position));
    }
    if (docked == state_.docked) {
      return {};
    }
    state_.docked = static_cast<std::uint32_t>(docked);
    return report(town);
  }

  [[nodiscard]] AgentId agent() const { return agent_; }
  /// As of the last `serve`; a default id if there is none.
  [[nodiscard]] PoiId poi() const { return state_.poi; }
  /// From 0 to 1.
  [[nodiscard]] double built() const {
    return state_.ports == 0 ? 0 : static_cast<double>(state_.docked) / state_.ports;
  }

  /// Save the town and the ensemble beside it. The agent and the variable belong to the program.
  [[nodiscard]] Snapshot save(
      std::pmr::memory_resource* memory = std::pmr::get_default_resource()) const {
    return save_snapshot(format, state_, memory);
  }
  [[nodiscard]] std::uint64_t state_hash() const { return hash_state(format, state_); }

  Result<> restore(std::span<const std::byte> bytes) {
    State loaded;
    THRONG_TRY(load_snapshot(format, bytes, loaded));
    if (loaded.docked > loaded.ports) {
      return Error{ErrorCode::malformed, "the crew's snapshot has more agents docked than ports"};
    }
    state_ = loaded;
    return {};
  }

 private:
  static constexpr SnapshotFormat format{.kind = "ensemble crew", .version = 1};

  struct State {
    PoiId poi{};
    PoiId reports_to{};
    std::uint32_t ports = 0;
    std::uint32_t docked = 0;

    void serialize(auto& archive) { archive(poi, reports_to, ports, docked); }
  };

  Result<> report(auto& town) const {
    if (!state_.reports_to) {
      return state_.poi ? town.set(built_, built()) : Result<>();
    }
    return town.contains(state_.reports_to) ? town.set(state_.reports_to, built_, built())
                                            : Result<>();
  }

  Result<> move_on(auto& town, const State& next) {
    state_.docked = 0;
    THRONG_TRY(report(town));
    state_ = next;
    return report(town);
  }

  AgentId agent_;
  Variable built_;
  State state_;
};

}  // namespace throng
