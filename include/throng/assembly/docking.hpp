#pragma once

// The rules between one trigger and the next. An agent's first port may be many agents' first. If
// it finds that taken, it claims its next one, so that a crowd does not move as one from port to
// port. If it finds none, it waits and asks no more: each port that opens later calls the nearest
// waiting agent. So there are a few searches for each agent and each port, however many steps pass.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <utility>
#include <vector>
#include <throng/assembly/plan.hpp>
#include <throng/assembly/stage.hpp>
#include <throng/core/late.hpp>

namespace throng::detail::assembly {

template <class Point>
class Docking {
 public:
  LateVector<AssemblyEvent, Point> events;

  explicit Docking(Stage<Point>& stage)
      : events(stage.context.memory),
        stage_(stage),
        agents_(stage.agents),
        site_(stage.site),
        choosers_(stage.context.memory),
        waiters_(stage.context) {}

  /// Lets go of every agent, ahead of a new trigger.
  void stand_down() {
    events.reserve(events.size() + agents_.count(AgentActivity::docked));
    for (std::size_t slot = 0; slot < agents_.size(); ++slot) {
      if (agents_.activities()[slot] == AgentActivity::docked) {
        tell(AssemblyEvent::Kind::undocked, slot);
      }
    }
    agents_.stand_down();
    choosers_.clear();
    waiters_.clear();
    clock_ = {};
  }

  /// Sends the agents on their way. Those that have gone since the trigger give up their ports.
  void publish(const Plan<Point>& plan) {
    events.reserve(events.size() + agents_.size() + 1);
    choosers_.reserve(agents_.size());
    const PoseAxes anchor(stage_.anchor);
    const bool together = stage_.trigger.how.flight == Flight::together;
    float longest = 0;
    for (std::size_t at = 0; at < plan.agents.size(); ++at) {
      const std::uint32_t port = plan.port_of[at];
      const std::uint32_t slot = agents_.slot_of(plan.agents[at].index);
      if (!agents_.pool().alive(plan.agents[at]) ||
          agents_.activities()[slot] == AgentActivity::knocked_out) {
        site_.release(port, plan.agents[at].index);
      } else if (port == nobody) {
        enlist(slot);
      } else if (stage_.trigger.growth && site_.state(port) == PortState::occupied) {
        send(slot, port, plan.places[at], Drive::none);
        agents_.positions[slot] = anchor.to_world(plan.places[at]);
        attach(slot);
      } else {
        send(slot, port, plan.places[at], together ? Drive::paced : Drive::cruising);
        const Point way = anchor.to_world(plan.places[at]) - agents_.positions[slot];
        longest = (std::max)(longest, squared_length(way));
      }
    }
    clock_.until_together = together ? std::sqrt(double{longest}) / stage_.options.speed : 0;
  }

  /// Multiplies the time that those who fly together have left.
  void stretch_flight(double factor) { clock_.until_together *= factor; }

  /// Has an agent look for a port.
  void enlist(std::size_t slot) {
    agents_.set(slot, AgentActivity::choosing, Drive::none);
    choosers_.push_back(agents_.ids[slot].index);
  }

  /// Takes an agent out of its port, its claim or its wait, and gives it another activity.
  void withdraw(std::size_t slot, AgentActivity activity) {
    if (agents_.activities()[slot] == AgentActivity::docked) {
      tell(AssemblyEvent::Kind::undocked, slot);
    }
    site_.release(std::exchange(agents_.ports[slot], nobody), agents_.ids[slot].index);
    get_up(slot);
    agents_.set(slot, activity, Drive::none);
  }

  /// `moved` says whether the host has moved the anchor or agents since the last step.
  void step(double seconds, bool moved) {
    const PoseAxes anchor(stage_.anchor);
    const auto reach = static_cast<float>((std::min)(stage_.options.speed * seconds, 1e18));
    const double share = seconds < clock_.until_together ? seconds / clock_.until_together : 1;
    clock_.until_together = (std::max)(clock_.until_together - seconds, 0.0);
    clock_.elapsed += seconds;
    agents_.fly(
        {anchor, reach, static_cast<float>(share), moved}, stage_.context,
        [&](std::uint32_t port) { site_.prefetch(port); }, [&](std::size_t slot) { arrive(slot); });
    open_more_ports();
    if (stage_.short_sighted() && (moved || stage_.options.widening > 0)) {
      look_again(anchor);
    }
    serve(choosers_, [&](std::uint32_t index) { return choose(agents_.slot_of(index), anchor); });
    serve(site_.fresh, [&](std::uint32_t port) { return call_waiter(port); });
  }

  /// Whether any agent may still dock if the host does nothing.
  [[nodiscard]] bool under_way() const {
    const bool widening = stage_.short_sighted() && stage_.options.widening > 0;
    return !choosers_.empty() || !site_.fresh.empty() || needs_bridge() || agents_.any_moving() ||
           (widening && !waiters_.empty() && site_.count(PortState::open) > 0);
  }

  /// Sends those that waited beside a growing shape to the ring around it.
  void clear_the_shape() {
    for (std::size_t slot = 0; slot < agents_.size() && !waiters_.empty(); ++slot) {
      if (agents_.activities()[slot] == AgentActivity::waiting) {
        withdraw(slot, AgentActivity::idle);
        enlist(slot);
      }
    }
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(events, choosers_, clock_.elapsed, clock_.until_together, clock_.last_dock);
    if constexpr (Archive::loading) {
      archive.require(clock_.elapsed >= 0 && clock_.until_together >= 0 &&
                          in_range(clock_.last_dock, max_reached),
                      "its clock is out of range");
    }
  }

  /// After loading an assembly that is past its planning.
  void catch_up() {
    for (std::size_t slot = 0; slot < agents_.size(); ++slot) {
      if (resting(slot)) {
        stage_.parking.set_holder(agents_.goals[slot], agents_.ids[slot].index);
      }
      if (available(slot)) {
        waiters_.insert(agents_.ids[slot].index, agents_.goals[slot]);
      }
    }
  }

 private:
  static constexpr float anywhere = std::numeric_limits<float>::infinity();

  [[nodiscard]] bool resting(std::size_t slot) const {
    const AgentActivity activity = agents_.activities()[slot];
    return activity == AgentActivity::waiting || activity == AgentActivity::stopped;
  }
  [[nodiscard]] bool available(std::size_t slot) const {
    const AgentActivity activity = agents_.activities()[slot];
    return activity == AgentActivity::waiting || activity == AgentActivity::idle;
  }
  [[nodiscard]] float vicinity() const {
    const double gained = stage_.options.widening * (std::min)(clock_.elapsed, 1e20);
    return stage_.options.vicinity + static_cast<float>(gained);
  }

  void tell(AssemblyEvent::Kind kind, std::size_t slot) {
    events.push_back({kind, agents_.ports[slot], agents_.ids[slot], agents_.handles[slot]});
  }

  void send(std::size_t slot, std::uint32_t port, const Point& place, Drive drive) {
    agents_.ports[slot] = port;
    agents_.goals[slot] = place;
    agents_.set(slot, AgentActivity::flying, drive);
  }

  void attach(std::size_t slot) {
    agents_.set(slot, AgentActivity::docked, Drive::carried);
    agents_.orientations[slot] = stage_.orientation_at(agents_.ports[slot]);
    tell(AssemblyEvent::Kind::docked, slot);
  }

  void arrive(std::size_t slot) {
    const AgentActivity activity = agents_.activities()[slot];
    const std::uint32_t port = agents_.ports[slot];
    if (activity != AgentActivity::flying) {
      agents_.set(slot, activity, Drive::carried);
    } else if (site_.vacant(port)) {
      dock(slot, port);
    } else if (stage_.trigger.how.when_taken == WhenTaken::stop &&
               site_.state(port) != PortState::dormant) {
      rest(slot, AgentActivity::stopped, agents_.goals[slot]);
    } else {
      enlist(slot);
    }
  }

  void dock(std::size_t slot, std::uint32_t port) {
    const Point place = agents_.goals[slot];
    site_.set(port, PortState::occupied, agents_.ids[slot].index);
    attach(slot);
    clock_.last_dock = place;
    if (stage_.trigger.growth) {
      stage_.apply_rule(port);
      if (const std::uint32_t other = agents_.slot_of(stage_.parking.holder(place));
          other != nobody) {
        get_up(other);
        rest(other, agents_.activities()[other], place);
      }
    }
    while (site_.count(PortState::dormant) > 0 && wake_nearest(place, neighborhood())) {
    }
  }

  /// How far a docked agent wakes ports: to its faces' neighbors, if it fills a whole lattice.
  [[nodiscard]] float neighborhood() const {
    const auto all = static_cast<float>(site_.size());
    const float thinning = all / (all - static_cast<float>(site_.count(PortState::closed)));
    const bool tight = site_.shape.lattice() && site_.count(PortState::closed) == 0;
    return site_.shape.spacing() * (tight ? 1.2F : 2 * std::sqrt(thinning));
  }

  bool wake_nearest(const Point& place, float radius) {
    const std::uint32_t port = site_.nearest(PortState::dormant, place, radius);
    if (port != nobody) {
      site_.open(port);
    }
    return port != nobody;
  }

  /// At the start, and when the rest of the shape is a part that touches nothing built.
  [[nodiscard]] bool needs_bridge() const {
    return site_.count(PortState::dormant) > 0 &&
           site_.count(PortState::open) + site_.count(PortState::claimed) == 0;
  }

  void open_more_ports() {
    for (; !site_.reserve.empty() && site_.size() - site_.reserve.size() < agents_.able();
         site_.reserve.pop_back()) {
      if (site_.count(PortState::dormant) > 0) {
        site_.set(site_.reserve.back(), PortState::dormant);
      } else {
        site_.open(site_.reserve.back());
      }
    }
    if (needs_bridge()) {
      wake_nearest(clock_.last_dock, anywhere);
    }
  }

  /// Works through a queue from its front, until `handle` has done the step's share of searches.
  void serve(std::pmr::vector<std::uint32_t>& queue, const auto& handle) {
    auto next = queue.begin();
    for (int left = stage_.options.choices_per_step; next != queue.end() && left > 0; ++next) {
      left -= handle(*next) ? 1 : 0;
    }
    queue.erase(queue.begin(), next);
  }

  void claim(std::size_t slot, std::uint32_t port) {
    get_up(slot);
    site_.set(port, PortState::claimed, agents_.ids[slot].index);
    send(slot, port, site_.positions()[port], Drive::cruising);
  }

  bool claim_nearest(std::size_t slot, const Point& from) {
    const std::uint32_t port = site_.nearest(PortState::open, from, vicinity());
    if (port != nobody) {
      claim(slot, port);
    }
    return port != nobody;
  }

  bool choose(std::uint32_t slot, const PoseAxes& anchor) {
    if (slot == nobody || agents_.activities()[slot] != AgentActivity::choosing) {
      return false;
    }
    const bool turned_away = agents_.ports[slot] != nobody;
    const Point here = turned_away ? agents_.goals[slot] : anchor.to_local(agents_.positions[slot]);
    if (claim_nearest(slot, here)) {
      return true;
    }
    // From the ring, a short-sighted agent might never see a port again.
    const bool stays_close =
        stage_.trigger.growth || stage_.short_sighted() || site_.count(PortState::dormant) > 0;
    if (turned_away || !stage_.short_sighted()) {
      rest(slot, AgentActivity::waiting, stays_close ? here : stage_.parking.on_ring(here));
    } else {
      agents_.set(slot, AgentActivity::idle, Drive::none);
      wait_at(slot, here);
    }
    return true;
  }

  bool call_waiter(std::uint32_t port) {
    if (waiters_.empty() || site_.state(port) != PortState::open) {
      return false;
    }
    if (const auto index = waiters_.nearest(site_.positions()[port], vicinity()); index != nobody) {
      claim(agents_.slot_of(index), port);
    }
    return true;
  }

  /// Ports may have come into sight.
  void look_again(const PoseAxes& anchor) {
    for (std::size_t slot = 0; slot < agents_.size() && !waiters_.empty(); ++slot) {
      if (agents_.activities()[slot] == AgentActivity::idle) {
        const Point here = anchor.to_local(agents_.positions[slot]);
        if (here != agents_.goals[slot]) {
          get_up(slot);
          wait_at(slot, here);
        }
      }
      if (available(slot)) {
        claim_nearest(slot, agents_.goals[slot]);
      }
    }
  }

  void wait_at(std::size_t slot, const Point& place) {
    agents_.goals[slot] = place;
    if (available(slot)) {
      waiters_.insert(agents_.ids[slot].index, place);
    }
  }

  /// Ends an agent's wait, and frees its resting place.
  void get_up(std::size_t slot) {
    if (available(slot)) {
      waiters_.erase(agents_.ids[slot].index);
    }
    if (resting(slot)) {
      stage_.parking.set_holder(agents_.goals[slot], nobody);
    }
  }

  void rest(std::size_t slot, AgentActivity activity, const Point& wanted) {
    const std::uint32_t index = agents_.ids[slot].index;
    const Point place =
        stage_.parking.find(wanted, stage_.random(index, Purpose::parking),
                            [&](const Point& cell) { return stage_.clusters.occupied(cell); });
    stage_.parking.set_holder(place, index);
    agents_.ports[slot] = nobody;
    agents_.set(slot, activity, Drive::cruising);
    wait_at(slot, place);
  }

  struct Clock {
    double elapsed = 0;         ///< Since the plan was published.
    double until_together = 0;  ///< The time that paced agents have left.
    Point last_dock = Point::Zero();
  };

  Stage<Point>& stage_;
  Agents<Point>& agents_;
  Site<Point>& site_;
  std::pmr::vector<std::uint32_t> choosers_;  ///< Id indices, some of them stale.
  NearestSet<Point> waiters_;                 ///< The idle and the waiting, by id index.
  Clock clock_;
};

}  // namespace throng::detail::assembly
