#pragma once

// A tree of boxes that takes new points, in the manner of Guttman's R-tree. A point goes down to
// the nearest leaf. A full leaf or node is split, so all leaves stay equally deep and no edit costs
// more than a few visits to each level. Those that empty are used again.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <throng/spatial/box_tree.hpp>
#include <throng/spatial/column_order.hpp>
#include <throng/spatial/frontier.hpp>
#include <throng/spatial/probe.hpp>

namespace throng::detail::assembly {

template <int Dim, class T>
class ChangingTree {
 public:
  using Tree = BoxTree<Dim, T>;

  Tree tree;

  explicit ChangingTree(const Context& context) : tree(context) {}

  [[nodiscard]] bool empty() const { return tree.height == 0; }

  /// Drops all leaves and nodes.
  void uproot() {
    tree.leaves.clear();
    tree.nodes.clear();
    tree.leaf_seats.clear();
    tree.node_seats.clear();
    tree.height = 0;
    spare_leaf_ = spare_node_ = none;
  }

  /// The tree has a `point_seats` for the label.
  void insert(std::uint32_t label, const Vec<T, Dim>& point) {
    if (empty()) {
      tree.root = make<Node>();
      tree.height = 1;
      tree.template adopt<Leaf>(tree.root * fan, make<Leaf>());
    }
    std::uint32_t seat = seat_for(point);
    if (seat % fan == 0 && tree.leaves[seat / fan].least_label[0] != no_point) {
      split<Leaf>(seat / fan);
      return insert(label, point);
    }
    tree.point_seats[label] = seat;
    tree.put(seat, point, label);
  }

  void remove(std::uint32_t seat) {
    tree.remove(seat);
    if (std::uint32_t above = tree.leaf_seats[seat / fan]; vacant(above)) {
      tree.leaf_seats[seat / fan] = std::exchange(spare_leaf_, seat / fan);
      for (std::uint32_t node = above / fan; node != tree.root; node = above / fan) {
        above = tree.node_seats[node];
        if (!vacant(above)) {
          return;
        }
        tree.node_seats[node] = std::exchange(spare_node_, node);
      }
      const auto& labels = tree.nodes[tree.root].least_label;
      if (std::ranges::count(labels, no_point) == fan) {
        uproot();
      }
    }
  }

 private:
  using Leaf = typename Tree::Leaf;
  using Node = typename Tree::Node;
  using Lanes = std::array<std::uint32_t, Tree::fan>;
  static constexpr std::uint32_t fan = Tree::fan;
  static constexpr std::uint32_t none = Tree::no_seat;
  static constexpr std::size_t least_share = 4;  ///< Of the lanes, for each side of a split.

  template <class Part>
  static constexpr bool is_leaf = std::same_as<Part, Leaf>;

  template <class Part>
  auto& parts() {
    if constexpr (is_leaf<Part>) {
      return tree.leaves;
    } else {
      return tree.nodes;
    }
  }
  template <class Part>
  auto& seats() {
    return is_leaf<Part> ? tree.leaf_seats : tree.node_seats;
  }

  [[nodiscard]] bool vacant(std::uint32_t seat) const {
    return tree.nodes[seat / fan].least_label[seat % fan] == no_point;
  }

  /// An empty one, with no seat yet.
  template <class Part>
  std::uint32_t make() {
    std::uint32_t& spare = is_leaf<Part> ? spare_leaf_ : spare_node_;
    if (spare == none) {
      spare = static_cast<std::uint32_t>(parts<Part>().size());
      parts<Part>().emplace_back();
      seats<Part>().push_back(none);
    }
    const std::uint32_t made = spare;
    spare = std::exchange(seats<Part>()[made], none);
    Tree::vacate_from(parts<Part>()[made], 0);
    return made;
  }

  /// A vacant seat in the nearest leaf, or its first if it has none.
  [[nodiscard]] std::uint32_t seat_for(const Vec<T, Dim>& point) const {
    return simd::dispatch(tree.simd, [&]<class Isa>(Isa) THRONG_KERNEL {
      using Reals = simd::Pack<T, Isa>;
      using Labels = simd::Pack<std::uint32_t, Isa>;
      const Probe<Dim, Reals, Euclidean, false> probe({}, point);
      std::uint32_t below = tree.root;
      for (std::size_t level = 0; level < tree.height; ++level) {
        const Node& node = tree.nodes[below];
        Frontier<Reals> children;
        children.fill([&](std::size_t lane) THRONG_KERNEL {
          return probe.to_boxes(&node.low[lane], &node.high[lane], fan);
        });
        below = node.child[children.take_least()];
      }
      std::uint32_t vacancies = 0;
      for (std::size_t lane = 0; lane < fan; lane += Labels::size) {
        vacancies |= (Labels::load(&tree.leaves[below].least_label[lane]) == no_point).bits()
                     << lane;
      }
      return below * fan + static_cast<std::uint32_t>(std::countr_zero(vacancies)) % fan;
    });
  }

  /// A vacant seat beside a leaf or a node. To find one it may split their parent, or add a root.
  template <class Part>
  std::uint32_t seat_beside(std::uint32_t part, std::size_t level) {
    if (seats<Part>()[part] == none) {
      tree.root = make<Node>();
      ++tree.height;
      tree.template adopt<Part>(tree.root * fan, part);
    }
    const std::uint32_t parent = seats<Part>()[part] / fan;
    for (std::uint32_t seat = parent * fan; seat < (parent + 1) * fan; ++seat) {
      if (vacant(seat)) {
        return seat;
      }
    }
    split<Node>(parent, level + 1);
    return seat_beside<Part>(part, level);
  }

  /// Moves some lanes of a full leaf or node to a new one. Leaves are level 0.
  template <class Part>
  void split(std::uint32_t full, std::size_t level = 0) {
    const std::uint32_t seat = seat_beside<Part>(full, level);
    const std::uint32_t made = make<Part>();
    Part& from = parts<Part>()[full];
    Part& to = parts<Part>()[made];
    const std::uint32_t moved = lanes_to_move(from);
    to = from;
    for (std::uint32_t lane = 0; lane < fan; ++lane) {
      const bool moves = ((moved >> lane) & 1U) != 0;
      const std::uint32_t now = (moves ? made : full) * fan + lane;
      if constexpr (is_leaf<Part>) {
        tree.point_seats[from.least_label[lane]] = now;
      } else {
        (level == 1 ? tree.leaf_seats : tree.node_seats)[from.child[lane]] = now;
      }
      (moves ? from : to).vacate(lane);
    }
    tree.template adopt<Part>(seats<Part>()[full], full);
    tree.template adopt<Part>(seat, made);
  }

  /// A leaf is halved across its widest axis.
  static std::uint32_t lanes_to_move(const Leaf& leaf) {
    PointBox<Dim, T> box = box_at(leaf, 0);
    for (std::size_t lane = 1; lane < fan; ++lane) {
      box.include(box_at(leaf, lane));
    }
    return lanes_from(sorted_along(leaf, box.widest_axis()), fan / 2);
  }

  /// A node is cut where the two boxes have the shortest sides, which keeps them from overlapping.
  static std::uint32_t lanes_to_move(const Node& node) {
    std::uint32_t best = 0;
    T least = std::numeric_limits<T>::infinity();
    for (std::size_t axis = 0; axis < Dim; ++axis) {
      const Lanes lanes = sorted_along(node, axis);
      std::array<T, fan + 1> sides{};  // of both boxes, by the lanes before the cut
      PointBox<Dim, T> before = box_at(node, lanes.front());
      PointBox<Dim, T> after = box_at(node, lanes.back());
      for (std::size_t count = 1; count <= fan - least_share; ++count) {
        before.include(box_at(node, lanes[count - 1]));
        after.include(box_at(node, lanes[fan - count]));
        sides[count] += before.sum_of_sides();
        sides[fan - count] += after.sum_of_sides();
      }
      for (std::size_t cut = least_share; cut <= fan - least_share; ++cut) {
        if (sides[cut] < least) {
          least = sides[cut];
          best = lanes_from(lanes, cut);
        }
      }
    }
    return best;
  }

  static PointBox<Dim, T> box_at(const auto& part, std::size_t lane) {
    PointBox<Dim, T> box;
    for_axes<Dim>([&](auto axis) {
      box.low[axis] = part.low[axis * fan + lane];
      box.high[axis] = part.highs()[axis * fan + lane];
    });
    return box;
  }

  /// By their middles. Counting needs no branch.
  static Lanes sorted_along(const auto& part, std::size_t axis) {
    std::array<T, fan> keys;
    for (std::size_t lane = 0; lane < fan; ++lane) {
      keys[lane] = part.low[axis * fan + lane] + part.highs()[axis * fan + lane];
    }
    Lanes lanes;
    Lanes equals{};
    for (std::uint32_t lane = 0; lane < fan; ++lane) {
      std::uint32_t below = 0;
      for (const T key : keys) {
        below += key < keys[lane] ? 1U : 0U;
      }
      lanes[below + equals[below]++] = lane;
    }
    return lanes;
  }

  static std::uint32_t lanes_from(const Lanes& lanes, std::size_t cut) {
    std::uint32_t bits = 0;
    for (; cut < fan; ++cut) {
      bits |= 1U << lanes[cut];
    }
    return bits;
  }

  std::uint32_t spare_leaf_ = none;  ///< The spare ones are linked through their seats.
  std::uint32_t spare_node_ = none;
};

}  // namespace throng::detail::assembly
