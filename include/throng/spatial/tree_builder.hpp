#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <throng/core/context.hpp>
#include <throng/spatial/box_tree.hpp>
#include <throng/spatial/column_order.hpp>

namespace throng::detail {

/// Fills a tree with points in k-d order, at once or a piece at a time. The tree must have a
/// `point_seats` for each label. Afterwards a point's seat is its place in `points()`.
template <int Dim, class T>
class TreeBuilder {
 public:
  using Tree = BoxTree<Dim, T>;

  explicit TreeBuilder(const Context& context) : order_(context) {}

  /// Makes places for this many points, which the caller must then set.
  void begin(Tree& tree, std::size_t count) {
    order_.reset(count);
    next_ = {0, count};
    tree.leaves.resize(groups_of(count));
    tree.leaf_seats.resize(tree.leaves.size());
    std::size_t nodes = 0;
    for (std::size_t level = groups_of(tree.leaves.size()); level > 1; level = groups_of(level)) {
      nodes += level;
    }
    tree.nodes.resize(nodes + 1);
    tree.node_seats.resize(nodes + 1);
  }

  [[nodiscard]] ColumnView<Dim, T> points() const { return order_.points(); }
  [[nodiscard]] bool done() const { return next_.count == 0; }

  /// Does the next piece, and returns its cost in budget units.
  std::uint64_t advance(Tree& tree) {
    const std::size_t count = next_.count;
    if (count > piece) {
      next_.count = order_.halve(next_);
      return count / 2;
    }
    fill_part(tree, next_);
    const std::size_t first = next_.end();
    next_ = {first, (std::min)(first & (0 - first), order_.size() - first)};
    if (done()) {
      join_parts(tree);
    }
    return 3 * count;
  }

  /// Does it all, in place of `advance`.
  void build(Tree& tree, ExecutorRef executor) {
    const std::size_t share = (std::max)(std::bit_floor(order_.size() / 8), piece);
    order_.order(next_, share);
    parallel_for(executor, order_.size(), share,
                 [&](std::size_t first, std::size_t end, std::size_t) {
                   for (; first < end; first += share) {
                     fill_part(tree, {first, (std::min)(share, end - first)});
                   }
                 });
    if (order_.size() > 0) {
      join_parts(tree);
    }
    next_ = {};
  }

 private:
  static constexpr std::uint32_t fan = Tree::fan;
  static constexpr std::size_t piece = 4096;

  static std::size_t groups_of(std::size_t count) { return (count + fan - 1) / fan; }

  /// Orders a run, and makes its leaves and the nodes just above them.
  void fill_part(Tree& tree, PointRun run) {
    order_.order(run, fan);
    const auto all = points();
    for (auto seat = static_cast<std::uint32_t>(run.first); seat < run.end(); ++seat) {
      tree.point_seats[all.labels[seat]] = seat;
    }
    for (auto leaf = static_cast<std::uint32_t>(run.first / fan); leaf * fan < run.end(); ++leaf) {
      const auto lanes = tree.leaves[leaf].view();
      for_axes<Dim>(
          [&](auto axis) { std::copy_n(all.along(axis) + leaf * fan, fan, lanes.along(axis)); });
      std::copy_n(all.labels + leaf * fan, fan, lanes.labels);
      tree.template adopt<typename Tree::Leaf>(leaf, leaf);
    }
  }

  /// Makes the higher nodes, level by level, and empties the spare lanes of each level's last.
  static void join_parts(Tree& tree) {
    std::uint32_t first = 0;
    std::size_t children = tree.leaves.size();
    for (tree.height = 1;; ++tree.height) {
      const auto count = static_cast<std::uint32_t>(groups_of(children));
      Tree::vacate_from(tree.nodes[first + count - 1], children - (count - 1) * fan);
      if (count == 1) {
        break;
      }
      for (std::uint32_t node = 0; node < count; ++node) {
        tree.template adopt<typename Tree::Node>((first + count) * fan + node, first + node);
      }
      first += count;
      children = count;
    }
    tree.root = first;
    tree.node_seats[first] = Tree::no_seat;
  }

  ColumnOrder<Dim, T> order_;
  PointRun next_;  ///< Depth first: all before it are in leaves.
};

}  // namespace throng::detail
