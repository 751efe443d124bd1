#pragma once

// Offers a collector from nearest.hpp the points of a tree that can beat it: depth first, nearest
// child first. Each choice of a child waits on a long chain of instructions, and is often
// mispredicted. So where offers are cheap, only the first few leaves are chosen, for a bound. The
// other leaves within it are listed and offered in a row, up to 256 at a time.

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
    const std::size_t bottom = Best::cheap_offers && tree_.height > 1 ? 1 : 0;
    const Node* node = &tree_.nodes[tree_.root];
    for (std::size_t level = tree_.height - 1;; --level) {
      if (level == bottom) {
        level == 0 ? search_leaves(*node) : search_twigs(*node);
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

  /// A twig is a node whose children are leaves.
  THRONG_KERNEL void search_leaves(const Node& twig) {
    Children leaves = children_of(twig);
    if constexpr (Best::cheap_offers) {
      if (leaves.narrow(best_.bound())) {
        offer(twig.child[leaves.take_least()]);
        for (leaves.narrow(best_.tighten()); !leaves.empty();) {
          offer(twig.child[leaves.take_any()]);
        }
        best_.tighten();
      }
    } else {
      while (leaves.narrow(best_.bound())) {
        offer(twig.child[leaves.take_nearest()]);
      }
    }
  }

  THRONG_KERNEL void search_twigs(const Node& node) {
    if constexpr (Best::cheap_offers) {
      Children twigs = children_of(node);
      if (!std::exchange(bounded_, true)) {
        search_leaves(tree_.nodes[node.child[twigs.take_nearest()]]);
      }
      if (!twigs.narrow(best_.bound())) {
        return;
      }
      std::array<std::uint32_t, Tree::fan * Tree::fan> leaves;
      std::size_t count = 0;
      for (; !twigs.empty(); ++visits_) {
        const Node& twig = tree_.nodes[node.child[twigs.take_any()]];
        for (std::size_t lane = 0; lane < Tree::fan; lane += Reals::size) {
          count += compress_labels<T, Isa>(&twig.child[lane], to_boxes(twig, lane) <= best_.bound(),
                                           &leaves[count]);
        }
      }
      for (std::size_t at = 0; at < count; ++at) {
        offer(leaves[at]);
      }
      best_.tighten();
    }
  }

  const Tree& tree_;
  const Probe& probe_;
  Best& best_;
  std::size_t visits_ = 0;
  bool bounded_ = false;
};

/// The tree must have been built. Returns how many nodes and leaves it visited.
template <class Isa, int Dim, class T, class Probe, class Best>
THRONG_KERNEL inline std::size_t search_tree(const BoxTree<Dim, T>& tree, const Probe& probe,
                                             Best& best) {
  return TreeSearch<Isa, Dim, T, Probe, Best>(tree, probe, best).run();
}

}  // namespace throng::detail
