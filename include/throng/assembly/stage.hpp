#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <vector>
#include <throng/assembly/agents.hpp>
#include <throng/assembly/growth.hpp>
#include <throng/assembly/matcher.hpp>
#include <throng/assembly/options.hpp>
#include <throng/assembly/parking.hpp>
#include <throng/assembly/site.hpp>
#include <throng/core/function_ref.hpp>

namespace throng::detail::assembly {

/// An ensemble's policies, with their types erased. `match` is empty for `NearestPort`.
struct Policies {
  FunctionRef<SlicedWork(const PortMatching&)> match;
  FunctionRef<void(GrowthSite&)> rule;
};

/// What the last trigger asked for.
struct Trigger {
  AssembleOptions how;
  bool growth = false;
  double seed_chance = 0;
  std::uint64_t number = 0;  ///< Counts the triggers.

  [[nodiscard]] bool outward() const { return how.order == BuildOrder::outward; }
  void serialize(auto& archive) {
    archive(how.flight, how.order, how.when_taken, growth, seed_chance, number);
  }
};

enum class Purpose : std::uint8_t { scatter = 1, seeding, rule, parking };

/// What planning and docking share. It never moves, since its parts and the plan refer to it.
template <class Point>
struct Stage {
  Context context;
  Policies policies;
  EnsembleOptions options;
  Trigger trigger;
  Pose anchor;
  Agents<Point> agents;
  Site<Point> site;
  Clusters<Point> clusters;
  Parking<Point> parking;

  Stage(const Policies& chosen, const Context& lent)
      : context(lent),
        policies(chosen),
        agents(lent.memory),
        site(lent),
        clusters(site, lent.memory),
        parking(lent) {}
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  [[nodiscard]] bool short_sighted() const { return !std::isinf(options.vicinity); }

  [[nodiscard]] Random random(std::uint64_t key, Purpose purpose) const {
    return Random(options.seed, trigger.number, key, static_cast<std::uint64_t>(purpose));
  }

  /// Of an agent that is docked there.
  [[nodiscard]] Rotation orientation_at(std::uint32_t port) const {
    const auto normals = site.shape.normals();
    return normals.empty() ? anchor.rotation : anchor.rotation * Rotation::facing(normals[port]);
  }

  void apply_rule(std::uint32_t port) {
    BasicGrowthSite<Point> docked(clusters, port, random(port, Purpose::rule));
    policies.rule(docked);
  }

  void clear_site() {
    site.clear();
    clusters.reset(options.size);
    parking.reset(options.size);
  }
};

}  // namespace throng::detail::assembly
