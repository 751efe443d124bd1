#pragma once

// The rules by which docked agents open ports: the three of Truman and von Mammen's Figure 3.

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <throng/assembly/clusters.hpp>
#include <throng/assembly/points.hpp>
#include <throng/core/random.hpp>

namespace throng {

/// The cell where an agent has just docked, as a growth rule sees it.
template <class Point>
class BasicGrowthSite {
 public:
  using Cell = detail::assembly::WithScalar<int, Point>;

  BasicGrowthSite(detail::assembly::Clusters<Point>& clusters, std::uint32_t port, Random random)
      : clusters_(&clusters),
        cell_(clusters.cell_of(port)),
        cluster_(clusters.cluster_of(port)),
        random_(random) {
    clusters.mark_built(port);
  }

  /// The offsets to the six neighbors: +x, -x, +y, -y, +z, -z.
  [[nodiscard]] static std::array<Cell, 6> sides() {
    return {{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
  }

  /// Counted from the anchor, in agent sizes.
  [[nodiscard]] Cell cell() const { return cell_.template cast<int>(); }
  /// Clusters are numbered from 0, one for each seed agent.
  [[nodiscard]] std::uint32_t cluster() const { return cluster_; }
  [[nodiscard]] bool occupied(const Cell& offset) const {
    return clusters_->occupied(cell_ + offset.template cast<float>());
  }
  /// A stream for this docking alone.
  [[nodiscard]] Random& random() { return random_; }

  /// Opens a port in another cell, unless that is occupied or has one open.
  void open(const Cell& offset) {
    clusters_->open(cell_ + offset.template cast<float>(), cluster_);
  }
  /// Closes this cluster's open ports, except for `kept` of them, drawn at random.
  void close_all_but(std::size_t kept) { clusters_->close_all_but(kept, cluster_, random_); }

 private:
  detail::assembly::Clusters<Point>* clusters_;
  Point cell_;
  std::uint32_t cluster_;
  Random random_;
};

using GrowthSite = BasicGrowthSite<Vec3f>;

/// Called for each seed agent and each agent that docks. It must depend on the site alone.
template <class R>
concept GrowthRule = std::invocable<const R&, GrowthSite&>;

/// Ports on each vacant side: clusters grow in every direction.
struct AllSides {
  void operator()(auto& site) const {
    for (const auto& side : site.sides()) {
      site.open(side);
    }
  }
};

/// Ports in the xy-plane: clusters grow into flat platforms.
struct Planar {
  void operator()(auto& site) const {
    for (const auto& side : site.sides()) {
      if (side.z() == 0) {
        site.open(side);
      }
    }
  }
};

/// The ports of a cluster's newest agent, and one older one: clusters grow into winding strands.
struct MostRecent {
  void operator()(auto& site) const {
    site.close_all_but(1);
    AllSides{}(site);
  }
};

}  // namespace throng
