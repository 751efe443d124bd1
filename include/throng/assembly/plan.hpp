#pragma once

// From a trigger to each agent's first port. A plan works on a copy of the agents' positions, and
// sets up the site, which nothing else reads until the plan is done. Its pieces do not depend on
// the budget, so a restored plan catches up by doing as many pieces again.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>
#include <throng/assembly/grouping.hpp>
#include <throng/assembly/nearest_for_all.hpp>
#include <throng/assembly/stage.hpp>
#include <throng/core/budget.hpp>
#include <throng/core/late.hpp>

namespace throng::detail::assembly {

template <class Point>
class Plan {
 public:
  LateVector<EnsembleAgentId, Point> agents;  ///< Those that were able at the trigger.
  std::pmr::vector<std::uint32_t> port_of;    ///< The answer for each, or `nobody`.
  std::pmr::vector<Point> places;             ///< Where that port is.

  explicit Plan(Stage<Point>& stage)
      : agents(stage.context.memory),
        port_of(stage.context.memory),
        places(stage.context.memory),
        stage_(&stage),
        starts_(stage.context.memory) {}

  [[nodiscard]] const Context& context() const { return stage_->context; }

  void cancel() { work_ = {}; }

  void begin() {
    const Agents<Point>& all = stage_->agents;
    const PoseAxes anchor(stage_->anchor);
    agents.clear();
    starts_.clear();
    agents.reserve(all.size());
    starts_.reserve(all.size());
    for (std::size_t slot = 0; slot < all.size(); ++slot) {
      if (all.activities()[slot] != AgentActivity::knocked_out) {
        agents.push_back(all.ids[slot]);
        starts_.push_back(anchor.to_local(all.positions[slot]));
      }
    }
    pieces_ = 0;
    work_ = run();
  }

  /// Returns whether the plan is done.
  bool advance(Meter& meter) {
    for (; !work_.done() && meter.allow(); ++pieces_) {
      meter.charge(work_.advance());
    }
    return work_.done();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(agents, starts_, pieces_);
    if constexpr (Archive::loading) {
      const auto usable = [](const Point& start) { return in_range(start, max_reached); };
      archive.require(agents.size() == starts_.size() && std::ranges::all_of(starts_, usable),
                      "its plan is not consistent");
    }
  }

  /// After loading.
  void catch_up() {
    work_ = run();
    for (std::uint64_t piece = 0; piece < pieces_ && !work_.done(); ++piece) {
      work_.advance();
    }
  }

 private:
  using Item = ItemOf<Point>;
  using Scalar = typename Point::Scalar;
  using Numbers = std::pmr::vector<std::uint32_t>;

  /// What growth makes room for, so that no later step has to move its arrays.
  static constexpr std::size_t ports_for_each_agent = 3;

  SlicedWork run() {
    Site<Point>& site = stage_->site;
    co_yield fill_sliced(context(), port_of, agents.size(), [](std::size_t) { return nobody; });
    if (stage_->trigger.growth) {
      co_yield plant_seeds();
      co_yield choose_nearest();
    } else {
      co_yield plan_shape();
    }
    site.fresh.clear();
    co_yield site.make_searchable();
    co_yield fill_sliced(context(), places, agents.size(), [&](std::size_t agent) {
      return port_of[agent] == nobody ? starts_[agent] : site.positions()[port_of[agent]];
    });
  }

  /// Seeds are all placed before any opens a port, so that none loses its cell to a port.
  SlicedWork plant_seeds() {
    stage_->clusters.make_room(ports_for_each_agent * agents.size());
    co_yield for_each_sliced(context(), agents.size(), 8, [&](std::size_t agent) {
      const std::uint32_t index = agents[agent].index;
      if (stage_->random(index, Purpose::seeding).chance(stage_->trigger.seed_chance)) {
        port_of[agent] = stage_->clusters.found(starts_[agent], index);
      }
    });
    co_yield for_each_sliced(context(), stage_->site.size(), 300, [&](std::size_t port) {
      stage_->apply_rule(static_cast<std::uint32_t>(port));
    });
  }

  SlicedWork plan_shape() {
    Site<Point>& site = stage_->site;
    co_yield stage_->parking.avoid(site.positions());
    co_yield offer_ports();
    if (stage_->policies.match) {
      co_yield match();
    } else if (stage_->trigger.how.flight == Flight::together && !stage_->trigger.outward()) {
      co_yield claim_nearest();
    } else {
      co_yield choose_nearest();
    }
  }

  /// The state that a shape's ports start in.
  [[nodiscard]] PortState offered() const {
    return stage_->trigger.outward() ? PortState::dormant : PortState::open;
  }

  SlicedWork offer_ports() {
    Site<Point>& site = stage_->site;
    const std::size_t count = site.shape.size();
    std::pmr::vector<bool> held_back(count, false, context().memory);
    if (agents.size() < count) {
      co_yield order_reserve();
      site.reserve.resize(count - agents.size());
      co_yield for_each_sliced(context(), site.reserve.size(), 2,
                               [&](std::size_t at) { held_back[site.reserve[at]] = true; });
    }
    site.make_room(count);
    co_yield for_each_sliced(context(), count, 2, [&](std::size_t port) {
      site.add(held_back[port] ? PortState::closed : offered());
    });
  }

  /// Puts all ports in the reserve, so that any number from its end are evenly spread: they are
  /// ordered by place, and then taken in van der Corput's sequence of halves, quarters, eighths.
  SlicedWork order_reserve() {
    Site<Point>& site = stage_->site;
    const auto ports = site.positions();
    std::pmr::vector<Item> items(context().memory);
    co_yield fill_sliced(context(), items, ports.size(), [&](std::size_t port) {
      return Item{ports[port], static_cast<std::uint32_t>(port)};
    });
    co_yield group(context(), std::span(items), 1);
    const std::uint64_t marks = std::bit_ceil(ports.size());
    std::uint64_t mark = 0;
    std::size_t left = ports.size();
    site.reserve.resize(left);
    co_yield for_each_sliced(context(), static_cast<std::size_t>(marks), 16, [&](std::size_t) {
      Item& item = items[static_cast<std::size_t>(mark * ports.size() / marks)];
      if (item.index != nobody) {
        site.reserve[--left] = std::exchange(item.index, nobody);
      }
      for (std::uint64_t bit = marks / 2; bit != 0 && ((mark ^= bit) & bit) == 0;) {
        bit /= 2;  // adds one, with the carry running from the highest bit down
      }
    });
  }

  /// For the agents that have no port yet.
  SlicedWork choose_nearest() {
    const Site<Point>& site = stage_->site;
    PointColumns<3, Scalar> ports(context().memory);
    ColumnOrder<3, Scalar> choosing(context());
    ports.reset(site.count(offered()));
    choosing.reset(agents.size() - site.count(PortState::occupied));
    co_yield list_sliced(context(), site.positions(), ports.view(),
                         [&](std::uint32_t port) { return site.state(port) == offered(); });
    co_yield list_sliced(context(), std::span<const Point>(starts_), choosing.points(),
                         [&](std::uint32_t agent) { return port_of[agent] == nobody; });
    if (choosing.size() > 0 && ports.size() > 0) {
      co_yield find_nearest_for_all(context(), choosing, ports, stage_->options.vicinity, port_of);
      co_yield ports.size() + choosing.size();  // for giving their memory back
    }
  }

  /// For all to arrive together, none may find its port taken. Each search pays for what it visits,
  /// which from the middle of a shell is every port.
  SlicedWork claim_nearest() {
    Site<Point>& site = stage_->site;
    co_yield site.make_searchable();
    const auto units = [&] { return 4 * site.index_of(PortState::open).visits(); };
    for (std::size_t agent = 0; agent < agents.size();) {
      const std::uint64_t before = units();
      for (; agent < agents.size() && units() - before < 65536; ++agent) {
        assign(agent, site.nearest(PortState::open, starts_[agent], stage_->options.vicinity));
      }
      co_yield units() - before;
    }
  }

  /// Hands the matcher the offered ports, and the agents that see any of them.
  SlicedWork match() {
    Site<Point>& site = stage_->site;
    if (stage_->short_sighted()) {
      co_yield choose_nearest();
    }
    Subset seeing(context().memory);
    co_yield seeing.take(context(), starts_, [&](std::size_t agent) {
      return std::exchange(port_of[agent], nobody) != nobody || !stage_->short_sighted();
    });
    Subset ports(context().memory);
    co_yield ports.take(context(), site.positions(), [&](std::size_t port) {
      return site.state(static_cast<std::uint32_t>(port)) == offered();
    });
    if (seeing.points.empty()) {
      co_return;
    }
    Numbers answer(seeing.points.size(), nobody, context().memory);
    const PortMatching task{seeing.points, ports.points, answer, context()};
    co_yield stage_->policies.match(task);
    co_yield for_each_sliced(context(), answer.size(), 40, [&](std::size_t at) {
      if (answer[at] < ports.numbers.size()) {
        assign(seeing.numbers[at], ports.numbers[answer[at]]);
      }
    });
  }

  void assign(std::size_t agent, std::uint32_t port) {
    if (port != nobody && stage_->site.state(port) == offered()) {
      port_of[agent] = port;
      if (offered() == PortState::open) {
        stage_->site.set(port, PortState::claimed, agents[agent].index);
      }
    }
  }

  /// Some of a list of points, and their places in it.
  struct Subset {
    std::pmr::vector<Point> points;
    Numbers numbers;

    explicit Subset(std::pmr::memory_resource* memory) : points(memory), numbers(memory) {}

    SlicedWork take(const Context& context, std::span<const Point> all, auto wanted) {
      points.reserve(all.size());
      numbers.reserve(all.size());
      return for_each_sliced(context, all.size(), 4, [this, all, wanted](std::size_t at) {
        if (wanted(at)) {
          points.push_back(all[at]);
          numbers.push_back(static_cast<std::uint32_t>(at));
        }
      });
    }
  };

  Stage<Point>* stage_;
  std::pmr::vector<Point> starts_;  ///< In the anchor's frame.
  std::uint64_t pieces_ = 0;
  SlicedWork work_;
};

}  // namespace throng::detail::assembly
