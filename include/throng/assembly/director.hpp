#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <throng/assembly/docking.hpp>
#include <throng/assembly/plan.hpp>
#include <throng/assembly/stage.hpp>

namespace throng::detail::assembly {

/// Takes an ensemble through its phases. Its callers have checked what they pass.
template <class Point>
class Director {
 public:
  Stage<Point> stage;

  Director(const Policies& policies, const Context& context)
      : stage(policies, context), plan_(stage), docking_(stage) {}

  void scatter(const EnsembleOptions& options) {
    stage.options = options;
    stage.clear_site();
    const Point corner = Point(options.box) / 2;
    const Random random = stage.random(0, Purpose::scatter);
    stage.agents.reserve(static_cast<std::size_t>(options.agents));
    for (std::uint64_t agent = 0; std::cmp_less(agent, options.agents); ++agent) {
      stage.agents.add(random.fork(agent).in_box(Point(-corner), corner), agent);
    }
  }

  [[nodiscard]] AssemblyPhase phase() const { return phase_; }
  /// Whether the site is there to be read.
  [[nodiscard]] bool published() const { return phase_ > AssemblyPhase::planning; }
  [[nodiscard]] std::span<const AssemblyEvent> events() const {
    return std::span(docking_.events).first(static_cast<std::size_t>(reported_));
  }

  void release(AssemblyPhase next) {
    plan_.cancel();
    docking_.stand_down();
    stage.clear_site();
    phase_ = next;
  }

  void trigger(const BasicPorts<Point>& shape, const Pose& anchor, Trigger wanted) {
    release(AssemblyPhase::planning);
    wanted.number = stage.trigger.number + 1;
    stage.trigger = wanted;
    stage.site.shape = shape;
    stage.anchor = anchor;
    plan_.begin();
  }

  void set_anchor(const Pose& anchor) {
    moved_ |= anchor != stage.anchor;
    turned_ |= anchor.rotation != stage.anchor.rotation;
    stage.anchor = anchor;
  }

  void set_speed(float speed) {
    docking_.stretch_flight(double{stage.options.speed} / speed);
    stage.options.speed = speed;
  }

  void note_agents_moved() { moved_ = true; }

  /// Puts a new or revived agent to work.
  void employ(std::size_t slot) {
    docking_.withdraw(slot, AgentActivity::idle);
    if (phase_ != AssemblyPhase::idle) {
      docking_.enlist(slot);
    }
  }

  void knock_out(std::size_t slot) { docking_.withdraw(slot, AgentActivity::knocked_out); }

  /// The step that ends a plan moves nothing, so no step pays for both.
  Progress step(double seconds, Budget budget) {
    auto& events = docking_.events;
    events.erase(events.begin(), events.begin() + static_cast<std::ptrdiff_t>(reported_));
    Meter meter(budget);
    if (published()) {
      docking_.step(seconds, std::exchange(moved_, false));
      if (std::exchange(turned_, false)) {
        turn_docked();
      }
      judge();
    } else if (phase_ == AssemblyPhase::planning && plan_.advance(meter) && can_publish(meter)) {
      docking_.publish(plan_);
      phase_ = AssemblyPhase::assembling;
    }
    reported_ = events.size();
    return meter.progress(phase_ != AssemblyPhase::planning);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(stage.options, stage.trigger, stage.anchor, phase_, moved_, turned_, reported_,
            stage.agents, docking_);
    if (phase_ != AssemblyPhase::idle) {
      archive(stage.site.shape);
    }
    if constexpr (Archive::loading) {
      if (!archive.require(archive.ok() && usable(), "its settings are out of range")) {
        return;
      }
      stage.clear_site();
    }
    if (phase_ == AssemblyPhase::planning) {
      archive(plan_);
    } else if (published()) {
      archive(stage.site);
      if (stage.trigger.growth) {
        archive(stage.clusters);
      }
    }
    if constexpr (Archive::loading) {
      archive.require(archive.ok() && ports_exist(), "an agent's port does not exist");
    }
  }

  /// After loading, makes again what was not saved.
  void catch_up() {
    if (phase_ == AssemblyPhase::planning) {
      plan_.catch_up();
    } else if (published()) {
      stage.site.make_searchable().finish();
      if (!stage.trigger.growth) {
        stage.parking.avoid(stage.site.positions()).finish();
      }
      docking_.catch_up();
    }
  }

 private:
  /// Publishing cannot be sliced, so a large plan's waits for a step of its own.
  bool can_publish(Meter& meter) const {
    meter.charge(4 * std::uint64_t{stage.agents.size()});
    return meter.allow();
  }

  void turn_docked() {
    Agents<Point>& agents = stage.agents;
    if (agents.count(AgentActivity::docked) == 0) {
      return;
    }
    parallel_for(stage.context.executor, agents.size(), 16384,
                 [&](std::size_t slot, std::size_t end, std::size_t) {
                   const auto activities = agents.activities();
                   const std::span orientations(agents.orientations);
                   const Rotation upright = stage.anchor.rotation;
                   const bool tilted = !stage.site.shape.normals().empty();
                   for (; slot < end; ++slot) {
                     if (activities[slot] == AgentActivity::docked) {
                       orientations[slot] =
                           tilted ? stage.orientation_at(agents.ports[slot]) : upright;
                     }
                   }
                 });
  }

  [[nodiscard]] AssemblyPhase phase_now() const {
    const Site<Point>& site = stage.site;
    const bool growth = stage.trigger.growth;
    const std::size_t wanted = growth ? stage.agents.able() : site.size() - site.reserve.size();
    if (growth && site.size() == 0) {
      return AssemblyPhase::no_seed;
    }
    if (wanted > 0 && site.count(PortState::occupied) == wanted) {
      return AssemblyPhase::complete;
    }
    if (docking_.under_way()) {
      return AssemblyPhase::assembling;
    }
    return growth && site.count(PortState::open) == 0 ? AssemblyPhase::no_open_port
                                                      : AssemblyPhase::stalled;
  }

  /// A shape that is damaged and repaired within one step completes again.
  void judge() {
    const AssemblyPhase before = std::exchange(phase_, phase_now());
    const bool rebuilt =
        !docking_.events.empty() && docking_.events.back().kind == AssemblyEvent::Kind::docked;
    if (phase_ == AssemblyPhase::complete && (before != phase_ || rebuilt)) {
      docking_.events.push_back({.kind = AssemblyEvent::Kind::completed});
      if (stage.trigger.outward() && !stage.short_sighted()) {
        docking_.clear_the_shape();
      }
    } else if (phase_ > AssemblyPhase::complete && before != phase_) {
      docking_.events.push_back({.kind = AssemblyEvent::Kind::halted});
    }
  }

  [[nodiscard]] bool usable() const {
    const bool has_shape = phase_ != AssemblyPhase::idle && !stage.trigger.growth;
    return validate(stage.options).ok() && validate(stage.anchor).ok() &&
           phase_ <= AssemblyPhase::no_open_port && reported_ <= docking_.events.size() &&
           has_shape == (stage.site.shape.size() > 0);
  }

  [[nodiscard]] bool ports_exist() const {
    for (std::size_t slot = 0; slot < stage.agents.size(); ++slot) {
      const AgentActivity activity = stage.agents.activities()[slot];
      const std::uint32_t port = stage.agents.ports[slot];
      const bool needs_one = activity == AgentActivity::flying || activity == AgentActivity::docked;
      if (port >= stage.site.size() && (needs_one || port != nobody)) {
        return false;
      }
    }
    return true;
  }

  Plan<Point> plan_;
  Docking<Point> docking_;
  AssemblyPhase phase_ = AssemblyPhase::idle;
  bool moved_ = false;          ///< The anchor, or an agent, by the host since the last step.
  bool turned_ = false;         ///< The anchor.
  std::uint64_t reported_ = 0;  ///< The events past this many wait for the next step.
};

}  // namespace throng::detail::assembly
