// The ensemble's nearest-port rules, written directly on nanoflann, in two ways. Its own dynamic
// index only marks removed points, and slows down as they pile up. The faster way is a static tree
// that skips closed ports, and is built again when skipping them has cost as much as that would.

#include <deque>
#include <numeric>
#include "assembly/workloads.hpp"
#include "common/bench.hpp"

// Its dynamic index copies trees before their boxes are set.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <nanoflann.hpp>
#pragma GCC diagnostic pop

namespace bench::assembly {
namespace {

struct Cloud {
  std::vector<Vec3f> points;

  [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
  [[nodiscard]] float kdtree_get_pt(std::size_t at, std::size_t axis) const {
    return points[at].data()[axis];
  }
  static bool kdtree_get_bbox(auto& /*box*/) { return false; }
};

using Metric = nanoflann::L2_Simple_Adaptor<float, Cloud>;

class DynamicPorts {
 public:
  explicit DynamicPorts(const std::vector<Vec3f>& ports) : cloud_{ports}, tree_(3, cloud_, {16}) {}

  void close(std::uint32_t port) { tree_.removePoint(port); }

  std::uint32_t nearest(const Vec3f& center) {
    std::uint32_t port = 0;
    float measure = 0;
    nanoflann::KNNResultSet<float, std::uint32_t> best(1);
    best.init(&port, &measure);
    tree_.findNeighbors(best, center.data(), {});
    return port;
  }

 private:
  Cloud cloud_;
  nanoflann::KDTreeSingleIndexDynamicAdaptor<Metric, Cloud, 3> tree_;
};

class RebuiltPorts {
 public:
  explicit RebuiltPorts(const std::vector<Vec3f>& ports)
      : cloud_{ports}, ids_(ports.size()), open_(ports.size(), 1), tree_(3, cloud_, {16}) {
    std::iota(ids_.begin(), ids_.end(), 0);
  }

  void close(std::uint32_t port) { open_[port] = 0; }

  std::uint32_t nearest(const Vec3f& center) {
    if (skipped_ > skips_per_build * ids_.size()) {
      rebuild();
    }
    Nearest best{this};
    tree_.findNeighbors(best, center.data(), {});
    return best.id;
  }

 private:
  static constexpr std::size_t skips_per_build = 8;  ///< For each point; 4 to 16 are fastest.

  // NOLINTBEGIN(readability-identifier-naming): nanoflann's names
  struct Nearest {
    RebuiltPorts* ports;
    float measure = 1e30F;
    std::uint32_t id = 0;

    bool addPoint(float other, std::uint32_t at) {
      if (ports->open_[ports->ids_[at]] == 0) {
        ++ports->skipped_;
      } else if (other < measure) {
        measure = other;
        id = ports->ids_[at];
      }
      return true;
    }
    [[nodiscard]] float worstDist() const { return measure; }
    static bool full() { return true; }
  };
  // NOLINTEND(readability-identifier-naming)

  void rebuild() {
    std::size_t kept = 0;
    for (std::size_t at = 0; at < ids_.size(); ++at) {
      cloud_.points[kept] = cloud_.points[at];
      ids_[kept] = ids_[at];
      kept += open_[ids_[at]];
    }
    cloud_.points.resize(kept);
    ids_.resize(kept);
    skipped_ = 0;
    tree_.buildIndex();
  }

  Cloud cloud_;
  std::vector<std::uint32_t> ids_;
  std::vector<std::uint8_t> open_;
  std::size_t skipped_ = 0;
  nanoflann::KDTreeSingleIndexAdaptor<Metric, Cloud, 3> tree_;
};

/// Returns the number that docked.
template <class OpenPorts>
std::size_t assemble_on_nanoflann(std::vector<Vec3f> agents, const std::vector<Vec3f>& ports) {
  OpenPorts open(ports);
  std::vector<std::uint8_t> occupied(ports.size());
  std::vector<std::uint32_t> port_of(agents.size());
  std::vector<Vec3f> goals(agents.size());
  std::vector<std::uint32_t> flying;
  std::deque<std::uint32_t> choosing;
  const auto send = [&](std::uint32_t agent) {
    port_of[agent] = open.nearest(agents[agent]);
    goals[agent] = ports[port_of[agent]];
    flying.push_back(agent);
  };
  for (std::uint32_t agent = 0; agent < agents.size(); ++agent) {
    send(agent);
  }
  std::size_t docked = 0;
  while (docked < ports.size()) {
    std::erase_if(flying, [&](std::uint32_t agent) {
      const Vec3f way = goals[agent] - agents[agent];
      if (const float distance = way.norm(); distance > speed * frame) {
        agents[agent] += way * (speed * frame / distance);
        return false;
      }
      agents[agent] = goals[agent];
      if (std::exchange(occupied[port_of[agent]], 1) == 0) {
        open.close(port_of[agent]);
        ++docked;
      } else {
        choosing.push_back(agent);
      }
      return true;
    });
    for (int left = 8192; left > 0 && !choosing.empty(); --left, choosing.pop_front()) {
      send(choosing.front());
      open.close(port_of[choosing.front()]);
    }
  }
  return docked;
}

const Cases nanoflann_cases([] {
  for_each_assembly([](const std::string& title, const std::string& shape, std::size_t count) {
    const auto add_way = [&](const std::string& name, auto assemble) {
      add(title, name, [=](benchmark::State& state) {
        const auto agents = in_box(count, 1);
        const auto ports = shape_named(shape, count);
        for (auto _ : state) {
          state.counters["answer"] = static_cast<double>(assemble(agents, ports));
        }
      });
    };
    add_way("nanoflann, rebuilt", assemble_on_nanoflann<RebuiltPorts>);
    add_way("nanoflann, dynamic", assemble_on_nanoflann<DynamicPorts>);
  });
});

}  // namespace
}  // namespace bench::assembly
