#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <utility>
#include <vector>
#include <throng/assembly/lattice.hpp>
#include <throng/assembly/site.hpp>
#include <throng/core/late.hpp>
#include <throng/core/random.hpp>

namespace throng::detail::assembly {

/// Floats still tell neighbors apart this many cells from the anchor.
inline constexpr float max_cells_out = 0x1p20F;

/// Growth's bookkeeping. All clusters share one lattice with at most one port in a cell, so those
/// that meet cannot overlap. Each cluster keeps a list of the ports that it has opened.
template <class Point>
class Clusters {
 public:
  Clusters(Site<Point>& site, std::pmr::memory_resource* memory)
      : site_(&site), lattice_(memory), members_(memory), newest_(memory), older_(memory) {}

  void reset(float side) {
    lattice_.reset(side);
    members_.clear();
    newest_.clear();
  }

  void make_room(std::size_t ports) {
    site_->make_room(ports);
    members_.reserve(ports);
  }

  [[nodiscard]] Point cell_of(std::uint32_t port) const {
    return lattice_.cell_at(site_->positions()[port]);
  }
  [[nodiscard]] std::uint32_t cluster_of(std::uint32_t port) const {
    return members_[port].cluster;
  }
  [[nodiscard]] bool occupied(const Point& cell) const {
    const std::uint32_t port = lattice_.find(cell);
    return port != nobody && site_->state(port) == PortState::occupied;
  }

  /// Starts a cluster in the cell that holds a point. Returns its port; `nobody` if it is taken.
  std::uint32_t found(const Point& point, std::uint32_t agent) {
    const std::uint32_t port = closed_port_in(lattice_.cell_at(point));
    if (port != nobody) {
      members_[port].cluster = static_cast<std::uint32_t>(newest_.size());
      newest_.push_back(nobody);
      site_->set(port, PortState::occupied, agent);
    }
    return port;
  }

  /// From now on no rule closes this port, so it is repaired if its agent leaves.
  void mark_built(std::uint32_t port) { members_[port].built = true; }

  void open(const Point& cell, std::uint32_t cluster) {
    if (const std::uint32_t port = closed_port_in(cell); port != nobody) {
      site_->open(port);
      enlist(port, cluster);
    }
  }

  void close_all_but(std::size_t kept, std::uint32_t cluster, Random& random) {
    older_.clear();
    for (std::uint32_t port = std::exchange(newest_[cluster], nobody); port != nobody;
         port = std::exchange(members_[port].next, nobody)) {
      if (!members_[port].built) {
        older_.push_back(port);
      }
    }
    for (std::size_t at = 0; at < older_.size(); ++at) {
      if (at < kept) {
        std::swap(older_[at], older_[at + random.below(older_.size() - at)]);
        enlist(older_[at], cluster);
      } else {
        site_->set(older_[at], PortState::closed);
      }
    }
  }

  /// The site is loaded, and this is reset, first.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(members_, newest_);
    if constexpr (Archive::loading) {
      archive.require(archive.ok() && adopt_loaded(), "its clusters are not consistent");
    }
  }

 private:
  struct Member {
    std::uint32_t cluster = 0;
    std::uint32_t next = nobody;  ///< The port that its cluster opened before it.
    bool built = false;

    void serialize(auto& archive) { archive(cluster, next, built); }
  };

  /// Makes the port if the cell has none. `nobody` if it has one that is not closed.
  std::uint32_t closed_port_in(const Point& cell) {
    const Point center = cell * lattice_.side();
    if (!in_range(cell, max_cells_out) || !in_range(center)) {
      return nobody;
    }
    std::uint32_t& port = lattice_.note(cell);
    if (port == nobody) {
      port = site_->grow_closed(center);
      members_.emplace_back();
    }
    return site_->state(port) == PortState::closed ? port : nobody;
  }

  void enlist(std::uint32_t port, std::uint32_t cluster) {
    members_[port].cluster = cluster;
    members_[port].next = std::exchange(newest_[cluster], port);
  }

  bool adopt_loaded() {
    LateVector<bool, Point> linked(members_.size(), false, members_.get_allocator());
    const auto link_once = [&](std::uint32_t port) {
      const bool valid = port < linked.size() && !linked[port];
      if (valid) {
        linked[port] = true;
      }
      return valid || port == nobody;
    };
    bool valid = members_.size() == site_->size() && std::ranges::all_of(newest_, link_once);
    for (std::uint32_t port = 0; valid && port < members_.size(); ++port) {
      valid = members_[port].cluster < newest_.size() && link_once(members_[port].next) &&
              in_range(cell_of(port), max_cells_out);
      lattice_.note(cell_of(port)) = port;
    }
    return valid;
  }

  Site<Point>* site_;
  Lattice<Point> lattice_;                  ///< Notes each cell's port.
  std::pmr::vector<Member> members_;        ///< By port.
  std::pmr::vector<std::uint32_t> newest_;  ///< By cluster.
  std::pmr::vector<std::uint32_t> older_;
};

}  // namespace throng::detail::assembly
