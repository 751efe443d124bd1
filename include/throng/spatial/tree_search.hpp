#pragma once

// Offers a collector from nearest.hpp the points of a tree that can beat it: depth first, nearest
// child first. Each choice of a child waits on a long chain of instructions, and is often
// mispredicted. So where offers are cheap, the lowest three levels are swept instead: one dive
// gives a bound, and all that lies within it is listed, level by level, with no choice.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <throng/core/simd.hpp>
#include <throng/spatial/box_tree.hpp>
#include <throng/spatial/frontier.hpp>
#include <throng/spatial/nearest.hpp>

namespace throng::detail {

template <class Isa, int Dim, class T, class Probe, class Best>
class TreeSearch {
  using Tree = BoxTree<Dim, T>;
  using Node = typename Tree::Node;
  using Reals = simd::Pack<T, Isa>;
  using Children = Frontier<Reals>;

 public:
  TreeSearch(const Tree& tree, const Probe& probe, Best& best)
      : tree_(tree), probe_(probe), best_(best) {}

  /// Returns how many nodes and leaves it visited.
  THRONG_KERNEL std::size_t run() {
    std::array<Children, Tree::max_height> frontiers;
    std::array<const Node*, Tree::max_height> path;
    const std::size_t bottom = Best::cheap_offers ? (std::min)(tree_.height, swept_levels) - 1 : 0;
    const Node* node = &tree_.nodes[tree_.root];
    for (std::size_t level = tree_.height - 1;; --level) {
      if (level == bottom) {
        if constexpr (Best::cheap_offers) {
          sweep(*node, level);
        } else {
          search_leaves(*node);
        }
        ++level;
      } else {
        path[level] = node;
        frontiers[level] = children_of(*node);
      }
      for (node = nullptr; node == nullptr;) {
        if (level == tree_.height) {
          return visits_;
        }
        if (frontiers[level].narrow(best_.bound())) {
          node = take_nearest(*path[level], frontiers[level]);
        } else {
          ++level;
        }
      }
    }
  }

 private:
  static constexpr std::size_t swept_levels = 3;

  /// Leaves or nodes that are yet to be visited.
  struct List {
    std::array<std::uint32_t, Tree::fan*(Tree::fan + 1)> numbers;
    std::size_t size = 0;

    /// The children in the masks that `kept(lane)` gives.
    THRONG_KERNEL void append(const Node& node, const auto& kept) {
      for (std::size_t lane = 0; lane < Tree::fan; lane += Reals::size) {
        size += compress_labels<T, Isa>(&node.child[lane], kept(lane), &numbers[size]);
      }
    }
  };

  THRONG_KERNEL Reals to_boxes(const Node& node, std::size_t lane) const {
    return probe_.to_boxes(&node.low[lane], &node.high[lane], Tree::fan);
  }

  THRONG_KERNEL Children children_of(const Node& node) {
    ++visits_;
    Children children;
    children.fill([&](std::size_t lane) THRONG_KERNEL { return to_boxes(node, lane); });
    return children;
  }

  /// None, if it can only tie with the best, and loses every tie.
  THRONG_KERNEL const Node* take_nearest(const Node& node, Children& children) const {
    const std::size_t lane = children.take_nearest();
    const bool may_win =
        children.measure(lane) < best_.bound() || node.least_label[lane] < best_.label_at_bound();
    return may_win ? &tree_.nodes[node.child[lane]] : nullptr;
  }

  THRONG_KERNEL void offer(std::uint32_t number) {
    ++visits_;
    const typename Tree::Leaf& leaf = tree_.leaves[number];
    best_.offer(leaf.least_label.data(), [&](std::size_t lane) THRONG_KERNEL {
      return probe_.to_points(&leaf.low[lane], Tree::fan);
    });
  }

  THRONG_KERNEL void search_leaves(const Node& node) {
    for (Children leaves = children_of(node); leaves.narrow(best_.bound());) {
      offer(node.child[leaves.take_nearest()]);
    }
  }

  THRONG_KERNEL void list_children(const Node& node, List& list) {
    ++visits_;
    list.append(node, [&](std::size_t lane)
                          THRONG_KERNEL { return to_boxes(node, lane) <= best_.bound(); });
  }

  /// Goes down to one leaf, and lists the children on the way that are within the bound it gives.
  template <std::size_t Level>
  THRONG_KERNEL void dive(const Node& node, std::size_t top,
                          std::array<List, swept_levels>& lists) {
    if constexpr (Level > 0) {
      if (top < Level) {
        return dive<Level - 1>(node, top, lists);
      }
    }
    Children children = children_of(node);
    const std::uint32_t nearest =
        node.child[Level > 0 ? children.take_nearest() : children.take_least()];
    if constexpr (Level > 0) {
      dive<Level - 1>(tree_.nodes[nearest], top, lists);
    } else {
      offer(nearest);
      best_.tighten();
    }
    children.narrow(best_.bound());
    lists[Level].append(node, [&](std::size_t lane) THRONG_KERNEL {
      return Reals::Mask::from_bits(children.waiting() >> lane);
    });
  }

  THRONG_KERNEL void sweep(const Node& node, std::size_t level) {
    std::array<List, swept_levels> lists;
    auto& [leaves, twigs, boughs] = lists;
    if (std::exchange(dived_, true)) {
      list_children(node, lists[level]);
    } else {
      dive<swept_levels - 1>(node, level, lists);
    }
    for (std::size_t bough = 0; bough < boughs.size; ++bough) {
      list_children(tree_.nodes[boughs.numbers[bough]], twigs);
    }
    std::size_t twig = 0;
    do {
      for (; twig < twigs.size && leaves.size < 64; ++twig) {
        list_children(tree_.nodes[twigs.numbers[twig]], leaves);
      }
      for (std::size_t leaf = 0; leaf < leaves.size; ++leaf) {
        offer(leaves.numbers[leaf]);
      }
      leaves.size = 0;
      best_.tighten();
    } while (twig < twigs.size);
  }

  const Tree& tree_;
  const Probe& probe_;
  Best& best_;
  std::size_t visits_ = 0;
  bool dived_ = false;
};

/// The tree must have been built. Returns how many nodes and leaves it visited.
template <class Isa, int Dim, class T, class Probe, class Best>
THRONG_KERNEL inline std::size_t search_tree(const BoxTree<Dim, T>& tree, const Probe& probe,
                                             Best& best) {
  return TreeSearch<Isa, Dim, T, Probe, Best>(tree, probe, best).run();
}

}  // namespace throng::detail
