#pragma once

// Least squared distance for more points than can be matched exactly, in the manner of multigrid.
// Both sides are gathered into clusters of one size, few enough to match exactly. Then, level by
// level, each cluster splits into eight, the children of a pair are paired, and sweeps match blocks
// of neighboring pairs exactly. Each sweep draws its blocks along new axes. Coarse levels settle
// what is far apart and fine ones what is near, so the sweeps that a level needs do not grow with
// its size.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>
#include <throng/assembly/block_matcher.hpp>
#include <throng/assembly/pose.hpp>
#include <throng/assembly/work.hpp>
#include <throng/core/random.hpp>

namespace throng::detail::assembly {

template <class Point>
class CoarseToFine {
  using Item = ItemOf<Point>;

 public:
  static constexpr std::size_t fewest_ports = 64;

  /// Writes the pairing's `port_of`. There are at least `fewest_ports`, and as many agents.
  static SlicedWork match(const Context& context, Pairing<Point> pairing) {
    CoarseToFine planner(context, pairing.agents, pairing.ports);
    co_yield pairing.agents.size() + pairing.ports.size();
    co_yield planner.gather_clusters();
    co_yield planner.match_coarsest();
    while (planner.cluster_ > 1) {
      co_yield planner.split_clusters();
      co_yield planner.sweep_until_settled();
    }
    co_yield planner.write_answer(pairing.port_of);
  }

  [[nodiscard]] const Context& context() const { return context_; }

 private:
  static constexpr std::uint64_t coarsest_pairs = 1500 * 1500;
  static constexpr std::size_t branching = 8;
  static constexpr std::size_t smallest_block = 32;
  static constexpr std::size_t largest_block = 2048;
  static constexpr int most_sweeps = 12;
  static constexpr double least_gain = 0.001;  ///< The share of the cost that is worth a sweep.

  /// The agents or the ports.
  struct Side {
    std::span<const Point> points;
    Spread<Point> spread;
    std::pmr::vector<Item> items;     ///< Those in clusters, cluster by cluster; then the rest.
    std::size_t clustered = 0;        ///< How many are in clusters.
    std::pmr::vector<Point> centers;  ///< Of the clusters of this level.

    Side(std::span<const Point> all, std::pmr::memory_resource* memory)
        : points(all), spread(all), items(memory), centers(memory) {}
  };

  CoarseToFine(const Context& context, std::span<const Point> agents, std::span<const Point> ports)
      : context_(context),
        agents_(agents, context.memory),
        ports_(ports, context.memory),
        square_(agents.size() == ports.size()),
        port_of_(context.memory),
        blocks_(context.memory),
        matcher_(context) {
    if (!square_) {
      agents_.spread = ports_.spread;
    }
    while (std::uint64_t{agents.size() / cluster_} * (ports.size() / cluster_) > coarsest_pairs &&
           ports.size() / cluster_ >= fewest_ports / 4) {
      cluster_ *= 2;
    }
  }

  /// Moves the `count` items with the greatest keys to the end, just before those set aside so far.
  SlicedWork set_aside(Side& side, std::size_t count, FunctionRef<float(const Point&)> key) {
    const auto items = std::span(side.items).first(side.clustered);
    co_yield for_each_sliced(context_, items.size(), 2, [&](std::size_t at) {
      items[at].point.x() = key(side.points[items[at].index]);
    });
    side.clustered -= count;
    cut_along(items, side.clustered, 0);
    co_yield 2 * items.size();
  }

  /// What does not fill a cluster waits for the finest level: the ports at one end of the shape,
  /// as many agents that lie near them, and the spare agents that are farthest from the shape.
  SlicedWork gather_clusters() {
    for (Side* side : {&agents_, &ports_}) {
      side->clustered = side->points.size();
      co_yield fill_sliced(context_, side->items, side->clustered, [side](std::size_t at) {
        return Item{side->points[at], static_cast<std::uint32_t>(at)};
      });
    }
    const std::size_t odd = ports_.points.size() % cluster_;
    const auto to_corner = [](const Point& point) { return dot(point, Point(1, 0.9F, 0.8F)); };
    co_yield set_aside(ports_, odd, to_corner);
    const Point corner = ports_.spread.standard(ports_.points[ports_.items.back().index]);
    const auto near_corner = [&](const Point& point) {
      return -length(Point(agents_.spread.standard(point) - corner));
    };
    co_yield set_aside(agents_, odd, near_corner);
    const auto far_out = [&](const Point& point) { return length(agents_.spread.standard(point)); };
    co_yield set_aside(agents_, agents_.clustered % cluster_, far_out);
    for (Side* side : {&agents_, &ports_}) {
      co_yield for_each_sliced(context_, side->items.size(), 2, [side](std::size_t at) {
        side->items[at].point = side->points[side->items[at].index] - side->spread.center;
      });
      co_yield group(context_, std::span(side->items).first(side->clustered), cluster_);
    }
  }

  SlicedWork find_centers(Side& side) {
    side.centers.clear();
    const std::size_t count = cluster_ == 1 ? side.items.size() : side.clustered / cluster_;
    side.centers.reserve(count);
    return for_each_sliced(context_, count, cluster_ + 2, [this, &side](std::size_t at) {
      Point sum = Point::Zero();
      for (const Item& item : std::span(side.items).subspan(at * cluster_, cluster_)) {
        sum += item.point;
      }
      side.centers.emplace_back(sum / static_cast<float>(cluster_));
    });
  }

  SlicedWork match_coarsest() {
    co_yield find_centers(agents_);
    co_yield find_centers(ports_);
    port_of_.resize(agents_.centers.size());
    co_yield match_exactly(context_, pairing());
  }

  SlicedWork split_clusters() {
    const std::size_t whole = cluster_;
    const std::size_t children = (std::min)(whole, branching);
    cluster_ /= children;
    for (Side* side : {&agents_, &ports_}) {
      co_yield for_each_sliced(context_, side->clustered / whole, 10 * whole, [&](std::size_t at) {
        group_now(std::span(side->items).subspan(at * whole, whole), cluster_);
      });
      co_yield find_centers(*side);
    }
    const auto parents = std::move(port_of_);
    const std::size_t spare = agents_.points.size() - ports_.points.size();
    co_yield fill_sliced(context_, port_of_, agents_.centers.size(), [&](std::size_t at) {
      if (at >= parents.size() * children) {
        return at >= ports_.clustered + spare ? static_cast<std::uint32_t>(at - spare) : nobody;
      }
      const std::uint32_t parent = parents[at / children];
      return parent == nobody ? nobody
                              : static_cast<std::uint32_t>(parent * children + at % children);
    });
    co_yield fill_sliced(context_, blocks_, port_of_.size(), [](std::size_t at) {
      return Item{Point::Zero(), static_cast<std::uint32_t>(at)};
    });
    co_yield matcher_.sweep(pairing(), blocks_, smallest_block);
  }

  /// Where the sides lie far apart, small blocks soon gain nothing that counts. Where they overlap,
  /// it takes large ones, which are then cheap to match.
  SlicedWork sweep_until_settled() {
    std::size_t block = 2 * smallest_block;
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
      const bool with_all = square_ || sweep % 2 == 0;
      co_yield draw_blocks(block, square_ || !with_all);
      co_yield matcher_.sweep(pairing(), blocks_, block);
      const auto [before, after] = matcher_.costs();
      if (with_all && (before - after <= least_gain * after || block >= blocks_.size())) {
        break;
      }
      block = (std::min)(block * 2, largest_block);
    }
  }

  /// Pairs that could trade have near midpoints. Spare agents have none, so with them every other
  /// sweep goes by the agents' own places.
  SlicedWork draw_blocks(std::size_t block, bool by_midpoint) {
    const auto turn = random_.template direction<typename Point::Scalar, 4>();
    const PoseAxes axes({.rotation = {turn[0], turn[1], turn[2], turn[3]}});
    const float weight = agents_.spread.radius / ports_.spread.radius;
    blocks_.clear();
    co_yield for_each_sliced(context_, port_of_.size(), 4, [&](std::size_t at) {
      Point key = agents_.centers[at];
      if (by_midpoint) {
        if (port_of_[at] == nobody) {
          return;
        }
        key += ports_.centers[port_of_[at]] * weight;
      }
      blocks_.push_back({axes.to_world(key), static_cast<std::uint32_t>(at)});
    });
    co_yield group(context_, std::span(blocks_), block);
  }

  Pairing<Point> pairing() { return {agents_.centers, ports_.centers, port_of_}; }

  SlicedWork write_answer(std::span<std::uint32_t> port_of) {
    return for_each_sliced(context_, port_of.size(), 4, [this, port_of](std::size_t at) {
      port_of[agents_.items[at].index] =
          port_of_[at] == nobody ? nobody : ports_.items[port_of_[at]].index;
    });
  }

  Context context_;
  Side agents_;
  Side ports_;
  bool square_;
  std::size_t cluster_ = 2;                  ///< The points in each cluster of this level.
  std::pmr::vector<std::uint32_t> port_of_;  ///< For each cluster of agents.
  std::pmr::vector<Item> blocks_;            ///< Clusters of agents, block by block.
  BlockMatcher<Point> matcher_;
  Random random_;
};

}  // namespace throng::detail::assembly
