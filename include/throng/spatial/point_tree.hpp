#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>
#include <throng/core/context.hpp>
#include <throng/core/result.hpp>
#include <throng/core/simd.hpp>
#include <throng/spatial/domain.hpp>
#include <throng/spatial/frontier.hpp>
#include <throng/spatial/kd_order.hpp>
#include <throng/spatial/nearest.hpp>
#include <throng/spatial/probe.hpp>

namespace throng {

/// Finds the nearest points, however far away and however clustered they are. Of points with
/// equal measures, the lowest index wins. Queries may run on many threads at once.
///
/// It is a k-d tree flattened to 16 children a node, so that one visit measures 16 boxes at once.
template <int Dim, std::floating_point T = float, Metric M = Euclidean>
class PointTree {
 public:
  using Point = Vec<T, Dim>;

  explicit PointTree(const Domain<Dim, T>& domain = {}, const Context& context = {})
      : domain_(domain),
        context_(context),
        items_(context.memory),
        positions_(context.memory),
        leaves_(context.memory),
        nodes_(context.memory) {}

  /// Copies the points in.
  Result<> build(std::span<const Point> points) {
    THRONG_TRY(detail::validate_points(points));
    order(points);
    fill_leaves();
    fill_nodes();
    size_ = points.size();
    return {};
  }

  /// The points that are not erased.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Domain<Dim, T>& domain() const { return domain_; }

  [[nodiscard]] bool contains(std::uint32_t index) const {
    return index < positions_.size() &&
           leaves_[positions_[index] / fan].least_index[positions_[index] % fan] != nobody;
  }

  /// Hides a point from queries, at the cost of about one. Returns false if it was not there.
  bool erase(std::uint32_t index) {
    if (!contains(index)) {
      return false;
    }
    set_point(positions_[index], Point::Constant(nan), nobody);
    refit_above(positions_[index]);
    --size_;
    return true;
  }

  /// Brings an erased point back. Returns false if it was not erased.
  bool reinstate(std::uint32_t index) {
    if (index >= positions_.size() || contains(index)) {
      return false;
    }
    set_point(positions_[index], items_[positions_[index]].point, index);
    refit_above(positions_[index]);
    ++size_;
    return true;
  }

  /// The nearest point, if there is one.
  Result<std::optional<Neighbor<T>>> nearest(const Point& center,
                                             const NearestOptions<T>& options = {}) const {
    THRONG_TRY(detail::validate_query(center, options.max_distance));
    Neighbor<T> best;
    const auto found = find<detail::OneBest>(center, std::span(&best, 1), options);
    return found.empty() ? std::nullopt : std::optional(best);
  }

  /// Fills `out` with the nearest points, nearest first, and returns the part that it filled.
  Result<std::span<Neighbor<T>>> k_nearest(const Point& center, std::span<Neighbor<T>> out,
                                           const NearestOptions<T>& options = {}) const {
    THRONG_TRY(detail::validate_query(center, options.max_distance));
    return out.size() <= detail::most_few_best ? find<detail::FewBest>(center, out, options)
                                               : find<detail::ManyBest>(center, out, options);
  }

 private:
  using Item = detail::IndexedPoint<Dim, T>;
  using Accept = FunctionRef<bool(std::uint32_t)>;
  static constexpr std::size_t fan = 16;
  static constexpr std::size_t max_height = 8;
  static constexpr std::uint32_t nobody = detail::no_point;
  static constexpr T infinity = std::numeric_limits<T>::infinity();
  static constexpr T nan = std::numeric_limits<T>::quiet_NaN();

  /// Children's coordinates: all the x, then all the y.
  using Coordinates = std::array<T, Dim * fan>;

  /// Missing points are NaN, with the index `nobody`.
  struct alignas(64) Leaf {
    Coordinates low;
    std::array<std::uint32_t, fan> least_index;
  };

  /// Each child's box, which is inside out if it is empty, and the lowest index under it, which
  /// keeps ties from being searched in full.
  struct Node : Leaf {
    Coordinates high;
  };

  void order(std::span<const Point> points) {
    items_.resize(points.size());
    for (std::uint32_t index = 0; index < points.size(); ++index) {
      items_[index] = {domain_.wrap(points[index]), index};
    }
    const std::span items(items_);
    const std::size_t share = (std::max)(std::bit_floor(items.size() / 8), std::size_t{2048});
    detail::kd_order(items, share);
    parallel_for(context_.executor, items.size(), share,
                 [&](std::size_t begin, std::size_t end, std::size_t) {
                   for (; begin < end; begin += share) {
                     detail::kd_order(items.subspan(begin, (std::min)(share, end - begin)), fan);
                   }
                 });
  }

  void set_point(std::size_t position, const Point& point, std::uint32_t index) {
    Leaf& leaf = leaves_[position / fan];
    leaf.least_index[position % fan] = index;
    detail::for_axes<Dim>(
        [&](auto axis) { leaf.low[axis * fan + position % fan] = point.data()[axis]; });
  }

  void fill_leaves() {
    positions_.resize(items_.size());
    leaves_.resize(items_.size() / fan + 1);
    for (std::uint32_t position = 0; position < items_.size(); ++position) {
      positions_[items_[position].index] = position;
      set_point(position, items_[position].point, items_[position].index);
    }
    for (std::size_t position = items_.size(); position < leaves_.size() * fan; ++position) {
      set_point(position, Point::Constant(nan), nobody);
    }
  }

  /// Level 0 is just above the leaves, and the last level is the root alone.
  void fill_nodes() {
    Node empty{};
    empty.low.fill(infinity);
    empty.high.fill(-infinity);
    empty.least_index.fill(nobody);
    nodes_.clear();
    height_ = 0;
    for (std::size_t children = leaves_.size(); height_ == 0 || children > 1; ++height_) {
      const std::size_t parents = (children + fan - 1) / fan;
      level_starts_[height_] = nodes_.size();
      nodes_.resize(nodes_.size() + parents, empty);
      for (std::size_t child = 0; child < children; ++child) {
        refit(height_, child);
      }
      children = parents;
    }
  }

  /// Updates what a node of this level knows of one child. Returns whether that changed.
  bool refit(std::size_t level, std::size_t child) {
    const Node* node = level == 0 ? nullptr : &nodes_[level_starts_[level - 1] + child];
    const Leaf& below = node == nullptr ? leaves_[child] : static_cast<const Leaf&>(*node);
    const Coordinates& highs = node == nullptr ? below.low : node->high;
    Node& parent = nodes_[level_starts_[level] + child / fan];
    const std::size_t lane = child % fan;
    const std::uint32_t least =
        *std::min_element(below.least_index.begin(), below.least_index.end());
    bool changed = std::exchange(parent.least_index[lane], least) != least;
    for (std::size_t row = 0; row < Dim * fan; row += fan) {
      T low = infinity;
      T high = -infinity;
      for (std::size_t at = row; at < row + fan; ++at) {
        low = simd::minimum(below.low[at], low);
        high = simd::maximum(highs[at], high);
      }
      changed |= std::exchange(parent.low[row + lane], low) != low;
      changed |= std::exchange(parent.high[row + lane], high) != high;
    }
    return changed;
  }

  void refit_above(std::size_t position) {
    std::size_t child = position / fan;
    for (std::size_t level = 0; level < height_ && refit(level, child); ++level) {
      child /= fan;
    }
  }

  template <template <class, class> class Best>
  std::span<Neighbor<T>> find(const Point& center, std::span<Neighbor<T>> room,
                              const NearestOptions<T>& options) const {
    if (size_ == 0 || room.empty()) {
      return {};
    }
    const Point wrapped = domain_.wrap(center);
    const T limit = measure_limit<M>(options.max_distance);
    const auto kernel = [&]<class Probe, class Isa>(std::type_identity<Probe>, Isa) THRONG_KERNEL {
      Best<T, Isa> best(room, limit);
      search<Isa>(Probe(domain_, wrapped), options.accept, best);
      return best.finish();
    };
    const auto found = room.first(detail::dispatch_probe<M>(context_.simd, domain_, kernel));
    for (Neighbor<T>& neighbor : found) {
      neighbor.distance = M::distance(neighbor.distance);
    }
    return found;
  }

  template <class Isa, class Probe, class Best>
  THRONG_KERNEL void search_leaf(const Leaf& leaf, const Probe& probe, Accept accept,
                                 Best& best) const {
    detail::Frontier<simd::Pack<T, Isa>, fan> points;
    points.fill([&](std::size_t lane)
                    THRONG_KERNEL { return probe.to_points(&leaf.low[lane], fan); });
    const auto neighbor = [&](std::size_t lane) {
      return Neighbor<T>{leaf.least_index[lane], points.measure(lane)};
    };
    if constexpr (std::same_as<Best, detail::OneBest<T, Isa>>) {
      while (points.narrow(best.worst().distance)) {
        if (const auto next = neighbor(points.take_nearest()); !accept || accept(next.index)) {
          best.offer(next);
        }
      }
    } else {
      std::array<Neighbor<T>, fan> batch;
      std::size_t count = 0;
      for (points.narrow(best.worst().distance); !points.empty();) {
        batch[count] = neighbor(points.take_any());
        count += !accept || accept(batch[count].index) ? 1U : 0U;
      }
      best.offer(std::span(batch).first(count));
    }
  }

  /// Depth first, nearest child first.
  template <class Isa, class Probe, class Best>
  THRONG_KERNEL void search(const Probe& probe, Accept accept, Best& best) const {
    std::array<detail::Frontier<simd::Pack<T, Isa>, fan>, max_height> frontiers;
    std::size_t level = height_ - 1;
    std::size_t place = 0;  // of the current node within its level
    for (bool entering = true; level < height_;) {
      const Node& node = nodes_[level_starts_[level] + place];
      auto& frontier = frontiers[level];
      if (std::exchange(entering, false)) {
        frontier.fill([&](std::size_t lane) THRONG_KERNEL {
          return probe.to_boxes(&node.low[lane], &node.high[lane], fan);
        });
      }
      if (!frontier.narrow(best.worst().distance)) {
        ++level;
        place /= fan;
        continue;
      }
      const std::size_t lane = frontier.take_nearest();
      if (!detail::nearer(Neighbor<T>{node.least_index[lane], frontier.measure(lane)},
                          best.worst())) {
        continue;
      }
      if (level == 0) {
        search_leaf<Isa>(leaves_[place * fan + lane], probe, accept, best);
      } else {
        --level;
        place = place * fan + lane;
        entering = true;
      }
    }
  }

  Domain<Dim, T> domain_;
  Context context_;
  std::pmr::vector<Item> items_;               ///< In leaf order.
  std::pmr::vector<std::uint32_t> positions_;  ///< Of each index in `items_`.
  std::pmr::vector<Leaf> leaves_;
  std::pmr::vector<Node> nodes_;
  std::array<std::size_t, max_height> level_starts_{};
  std::size_t height_ = 0;
  std::size_t size_ = 0;
};

}  // namespace throng
