#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <throng/core/budget.hpp>
#include <throng/core/context.hpp>
#include <throng/core/result.hpp>
#include <throng/core/simd.hpp>
#include <throng/spatial/domain.hpp>
#include <throng/spatial/nearest.hpp>
#include <throng/spatial/probe.hpp>
#include <throng/spatial/tree_builder.hpp>
#include <throng/spatial/tree_search.hpp>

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
      : domain_(domain), context_(context), current_(context), next_(context) {}

  /// Copies the points in. It cancels any build that was begun.
  Result<> build(std::span<const Point> points) {
    THRONG_TRY(load(points, current_));
    current_.builder.build(current_.tree, context_.executor);
    building_ = false;
    return {};
  }

  /// Copies the points in, for `advance` to build. Until that is done, queries and edits still go
  /// to the earlier points.
  Result<> begin_build(std::span<const Point> points) {
    THRONG_TRY(load(points, next_));
    building_ = true;
    return {};
  }

  [[nodiscard]] bool building() const { return building_; }

  /// Goes on with a build that was begun, on this thread.
  Progress advance(Budget budget = {}) {
    Meter meter(budget);
    while (building_ && !next_.builder.done() && meter.allow()) {
      meter.charge(next_.builder.advance(next_.tree));
    }
    if (building_ && next_.builder.done()) {
      std::swap(current_, next_);
      building_ = false;
    }
    return meter.progress(!building_);
  }

  /// The points that are not erased.
  [[nodiscard]] std::size_t size() const { return current_.size; }
  [[nodiscard]] const Domain<Dim, T>& domain() const { return domain_; }

  [[nodiscard]] bool contains(std::uint32_t index) const {
    const Tree& tree = current_.tree;
    if (index >= tree.point_seats.size()) {
      return false;
    }
    const std::uint32_t seat = tree.point_seats[index];
    return tree.leaves[seat / Tree::fan].least_label[seat % Tree::fan] == index;
  }

  /// Hides a point from queries, for less than the cost of one. Returns false if it was not there.
  bool erase(std::uint32_t index) {
    if (!contains(index)) {
      return false;
    }
    current_.tree.remove(current_.tree.point_seats[index]);
    --current_.size;
    return true;
  }

  /// Brings an erased point back. Returns false if it was not erased.
  bool reinstate(std::uint32_t index) {
    if (index >= current_.tree.point_seats.size() || contains(index)) {
      return false;
    }
    const std::uint32_t seat = current_.tree.point_seats[index];
    current_.tree.put(seat, current_.builder.points().point(seat), index);
    ++current_.size;
    return true;
  }

  /// The nearest point, if there is one.
  Result<std::optional<Neighbor<T>>> nearest(const Point& center,
                                             const NearestOptions<T>& options = {}) const {
    THRONG_TRY(detail::validate_query(center, options.max_distance));
    Neighbor<T> best;
    const auto found = options.accept ? find<detail::OneAccepted>(center, {&best, 1}, options)
                                      : find<detail::OneBest>(center, {&best, 1}, options);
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
  using Tree = detail::BoxTree<Dim, T>;

  struct Contents {
    Tree tree;
    detail::TreeBuilder<Dim, T> builder;  ///< It keeps the points that are erased.
    std::size_t size = 0;

    explicit Contents(const Context& context) : tree(context), builder(context) {}
  };

  Result<> load(std::span<const Point> points, Contents& into) const {
    THRONG_TRY(detail::validate_points(points));
    into.size = points.size();
    into.tree.point_seats.resize(points.size());
    into.builder.begin(into.tree, points.size());
    const auto columns = into.builder.points();
    for (std::uint32_t index = 0; index < points.size(); ++index) {
      columns.set(index, domain_.wrap(points[index]), index);
    }
    return {};
  }

  template <template <class, class> class Best>
  std::span<Neighbor<T>> find(const Point& center, std::span<Neighbor<T>> room,
                              const NearestOptions<T>& options) const {
    if (size() == 0 || room.empty()) {
      return {};
    }
    const Point wrapped = domain_.wrap(center);
    const T limit = measure_limit<M>(options.max_distance);
    const auto kernel = [&]<class Probe, class Isa>(std::type_identity<Probe>, Isa) THRONG_KERNEL {
      Best<T, Isa> best(room, limit, options.accept);
      detail::search_tree<Isa>(current_.tree, Probe(domain_, wrapped), best);
      return best.finish();
    };
    const auto found = room.first(detail::dispatch_probe<M>(context_.simd, domain_, kernel));
    for (Neighbor<T>& neighbor : found) {
      neighbor.distance = M::distance(neighbor.distance);
    }
    return found;
  }

  Domain<Dim, T> domain_;
  Context context_;
  Contents current_;
  Contents next_;
  bool building_ = false;
};

}  // namespace throng
