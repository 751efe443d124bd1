#pragma once

// A tree of boxes around labeled points. A node has 16 lanes, so that one visit measures 16 boxes
// at once, and all leaves are equally deep. A "seat" is 16 times a leaf's or a node's number, plus
// one of its lanes.

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <throng/core/context.hpp>
#include <throng/core/simd.hpp>
#include <throng/spatial/point_columns.hpp>

namespace throng::detail {

template <int Dim, class T>
struct BoxTree {
  static constexpr std::uint32_t fan = 16;
  static constexpr std::size_t max_height = 24;
  static constexpr std::uint32_t no_seat = UINT32_MAX;
  static constexpr T infinity = std::numeric_limits<T>::infinity();

  /// All the x, then all the y.
  using Coordinates = std::array<T, Dim * fan>;

  /// An empty lane is NaN, with the label `no_point`.
  struct alignas(64) Leaf {
    Coordinates low;
    std::array<std::uint32_t, fan> least_label;

    [[nodiscard]] const Coordinates& highs() const { return low; }
    [[nodiscard]] ColumnView<Dim, T> view() { return {low.data(), least_label.data(), fan}; }

    void vacate(std::size_t lane) {
      least_label[lane] = no_point;
      for_axes<Dim>(
          [&](auto axis) { low[axis * fan + lane] = std::numeric_limits<T>::quiet_NaN(); });
    }
  };

  /// Each child's box, and the lowest label under it, which keeps ties from being searched in
  /// full. An empty lane's box is inside out, and its label is `no_point`.
  struct alignas(64) Node {
    Coordinates low;
    Coordinates high;
    std::array<std::uint32_t, fan> child;
    std::array<std::uint32_t, fan> least_label;

    [[nodiscard]] const Coordinates& highs() const { return high; }

    void vacate(std::size_t lane) {
      least_label[lane] = no_point;
      child[lane] = 0;
      for_axes<Dim>([&](auto axis) {
        low[axis * fan + lane] = infinity;
        high[axis * fan + lane] = -infinity;
      });
    }
  };

  SimdLevel simd;
  UnfilledVector<Leaf> leaves;
  UnfilledVector<Node> nodes;
  UnfilledVector<std::uint32_t> point_seats;  ///< By label, in a leaf.
  UnfilledVector<std::uint32_t> leaf_seats;   ///< In a node.
  UnfilledVector<std::uint32_t> node_seats;   ///< In a node; `no_seat` for the root.
  std::uint32_t root = 0;
  std::size_t height = 0;  ///< The levels of nodes.

  explicit BoxTree(const Context& context)
      : simd(context.simd),
        leaves(context.memory),
        nodes(context.memory),
        point_seats(context.memory),
        leaf_seats(context.memory),
        node_seats(context.memory) {}

  void put(std::uint32_t seat, const Vec<T, Dim>& point, std::uint32_t label) {
    leaves[seat / fan].view().set(seat % fan, point, label);
    for (seat = leaf_seats[seat / fan]; seat != no_seat && widen(seat, point, label);) {
      seat = node_seats[seat / fan];
    }
  }

  void remove(std::uint32_t seat) {
    simd::dispatch(simd, [&]<class Isa>(Isa) THRONG_KERNEL {
      Leaf& leaf = leaves[seat / fan];
      std::uint32_t above = leaf_seats[seat / fan];
      bool changed = fit<Isa>(above, leaf, seat % fan);
      leaf.vacate(seat % fan);
      while (changed && above / fan != root) {
        const Node& node = nodes[above / fan];
        above = node_seats[above / fan];
        changed = fit<Isa>(above, node);
      }
    });
  }

  /// Seats a leaf or a node in a node.
  template <class Child>
  void adopt(std::uint32_t seat, std::uint32_t child) {
    constexpr bool is_leaf = std::same_as<Child, Leaf>;
    nodes[seat / fan].child[seat % fan] = child;
    (is_leaf ? leaf_seats : node_seats)[child] = seat;
    simd::dispatch(simd, [&]<class Isa>(Isa) THRONG_KERNEL {
      if constexpr (is_leaf) {
        fit<Isa>(seat, leaves[child]);
      } else {
        fit<Isa>(seat, nodes[child]);
      }
    });
  }

  /// Empties the lanes from `lane` on.
  static void vacate_from(auto& part, std::size_t lane) {
    for (; lane < fan; ++lane) {
      part.vacate(lane);
    }
  }

 private:
  /// Returns whether the seat's box or label changed.
  bool widen(std::uint32_t seat, const Vec<T, Dim>& point, std::uint32_t label) {
    Node& node = nodes[seat / fan];
    std::uint32_t& least = node.least_label[seat % fan];
    bool changed = label < least;
    least = simd::minimum(label, least);
    for_axes<Dim>([&](auto axis) {
      const T along = point.data()[axis];
      T& low = node.low[axis * fan + seat % fan];
      T& high = node.high[axis * fan + seat % fan];
      changed |= along < low;
      changed |= along > high;
      low = simd::minimum(along, low);
      high = simd::maximum(along, high);
    });
    return changed;
  }

  /// Fits a seat's box and label to its child, less one lane. Returns whether they changed.
  template <class Isa, class Child>
  THRONG_KERNEL bool fit(std::uint32_t seat, const Child& child, std::uint32_t left_out = fan) {
    using Reals = simd::Pack<T, Isa>;
    using Labels = simd::Pack<std::uint32_t, Isa>;
    const std::uint32_t lanes = ~(1U << left_out);
    Node& parent = nodes[seat / fan];
    bool changed = false;
    const auto update = [&](auto& field, auto value) {
      changed |= field != value;
      field = value;
    };
    for_axes<Dim>([&](auto axis) THRONG_KERNEL {
      Reals low = infinity;
      Reals high = -infinity;
      for (std::size_t lane = 0; lane < fan; lane += Reals::size) {
        const auto counted = Reals::Mask::from_bits(lanes >> lane);
        low = select(counted, minimum(Reals::load(&child.low[axis * fan + lane]), low), low);
        high = select(counted, maximum(Reals::load(&child.highs()[axis * fan + lane]), high), high);
      }
      update(parent.low[axis * fan + seat % fan], low.least());
      update(parent.high[axis * fan + seat % fan], high.greatest());
    });
    Labels least = no_point;
    for (std::size_t lane = 0; lane < fan; lane += Labels::size) {
      least = select(Labels::Mask::from_bits(lanes >> lane),
                     minimum(Labels::load(&child.least_label[lane]), least), least);
    }
    update(parent.least_label[seat % fan], least.least());
    return changed;
  }
};

}  // namespace throng::detail
