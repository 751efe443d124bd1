#pragma once

// Finds the agents of one family on a lattice. Each cell heads a doubly linked list, and all lists
// end in one spare node, so that a move takes no branch. A family of cells needs no lists.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/core/context.hpp>
#include <throng/core/random.hpp>
#include <throng/interaction/hits.hpp>
#include <throng/interaction/lattice_counts.hpp>
#include <throng/interaction/lattice_domain.hpp>
#include <throng/spatial/metric.hpp>

namespace throng::detail::ioda {

/// The measure of a move, in the order in which the SIMD probes add it up.
template <Metric M, class Real, class T, int Dim>
Real measure_of(const Vec<T, Dim>& move) {
  const auto term = [&](int axis) { return M::term(static_cast<Real>(std::abs(move[axis]))); };
  const Real planar = M::combine(term(0), term(1));
  if constexpr (Dim == 3) {
    return M::combine(planar, term(2));
  } else {
    return planar;
  }
}

template <int Dim, Metric M>
class LatticeIndex {
 public:
  using Point = Vec<int, Dim>;

  /// The moves from a center that stay on the lattice and reach no cell twice.
  struct Window {
    Point center = Point::Zero();
    Point low = Point::Zero();
    Point high = Point::Zero();
  };

  struct Lottery {
    Window window{};
    double tickets = 0;
    std::size_t draws = 0;
  };

  /// Kept apart from the lists, since many models need only one of the two.
  LatticeCounts<Dim> counts;

  LatticeIndex(const LatticeDomain<Dim>& domain, bool cells, const Context& context)
      : counts(domain, context.memory),
        domain_(domain),
        end_(domain.cells()),
        of_cells_(cells),
        wraps_(domain.wraps(0) || domain.wraps(1)),
        links_(context.memory) {}

  void build(std::span<const Place> members, std::span<const Point> positions) {
    tag_ = members.empty() ? tag_ : place_of(family_of(members[0]), 0);
    if (!of_cells_) {
      links_.assign(end_ + 2 * (positions.size() + 1), end_);
      for (const Place place : members) {
        insert(place, positions[slot_of(place)]);
      }
    }
  }

  static bool outgrown(std::size_t /*living*/) { return false; }

  void insert(Place place, const Point& point) {
    if (node_of(place) >= links_.size()) [[unlikely]] {
      resize_out_of_line(links_, 2 * std::size_t{node_of(place)} - end_);
    }
    tag_ = place - slot_of(place);
    link(node_of(place), domain_.number_of(point));
  }

  void erase(Place place) {
    const Node next = links_[node_of(place)];
    const Node previous = links_[node_of(place) + std::size_t{1}];
    links_[previous] = next;
    links_[next + std::size_t{1}] = previous;
  }

  void move(Place place, const Point& point) {
    const Node cell = domain_.number_of(point);
    erase(place);
    link(node_of(place), cell);
  }

  [[nodiscard]] bool vacant(std::uint32_t cell) const { return links_[cell] == end_; }

  /// Whether visiting the cells in range beats visiting every slot.
  [[nodiscard]] bool helps(double radius, std::size_t extent) const {
    const double side = 2 * radius + 1;
    return of_cells_ || side * side * (Dim == 3 ? side : 1) <= static_cast<double>(extent + 25);
  }

  THRONG_FLATTEN_APART void list(const Point& center, double radius, Place skip, bool /*measured*/,
                                 Hits<double>& hits) const {
    if (radius < 1) {
      list_cell(domain_.number_of(center), 0, skip, hits);
      return;
    }
    const Window window = window_at(center, radius);
    const double limit = measure_limit<M>(radius);
    Point move = window.low;
    for (int z = Dim == 3 ? window.low[Dim - 1] : 0; z <= (Dim == 3 ? window.high[Dim - 1] : 0);
         ++z) {
      move[Dim - 1] = z;
      for (move[1] = window.low[1]; move[1] <= window.high[1]; ++move[1]) {
        list_row(window, move, limit, skip, hits);
      }
    }
  }

  /// Whether a `Square` gives the number in range, if the counts are kept and their sums fit.
  [[nodiscard]] bool is_square(const Point& center, double radius) const {
    constexpr int widest = LatticeCounts<Dim>::widest_reach;
    if (Dim != 2 || !std::same_as<M, Chebyshev> || !(radius >= 1 && radius < widest + 1)) {
      return false;
    }
    const int reach = static_cast<int>(radius);
    const auto clear = [&](int axis) {
      return center[axis] >= reach && center[axis] + reach < domain_.size()[axis];
    };
    return !wraps_ || (clear(0) && clear(1));
  }

  [[nodiscard]] bool wraps() const { return wraps_; }

  /// Whether `lottery` reads the counts.
  [[nodiscard]] bool draws_by_counts(double radius) const { return !of_cells_ && radius >= 2; }

  static double close_range() { return 1; }

  [[nodiscard]] bool covers_all(const Point& /*center*/, double radius) const {
    return radius >= domain_.size().maxCoeff();
  }

  [[nodiscard]] Lottery lottery(const Point& center, double radius) const {
    if (radius < 2 || !counts.exact()) {
      return {};
    }
    const Window window = window_at(center, radius);
    const int cells = (window.high - window.low + Point::Ones()).prod();
    const std::uint32_t fullest = of_cells_ ? 1 : counts.fullest;
    return {window, static_cast<double>(cells) * fullest, static_cast<std::size_t>(cells) / 4};
  }

  Place draw(const Lottery& lottery, Random& random) const {
    Point at = lottery.window.center;
    for (int axis = 0; axis < Dim; ++axis) {
      at[axis] += random.between(lottery.window.low[axis], lottery.window.high[axis]);
    }
    at = domain_.confine(at);
    Node node = domain_.number_of(at);
    if (of_cells_) {
      return tag_ + node;
    }
    const std::uint32_t rank = random.below(counts.fullest);
    if (rank >= counts.at(counts.spot_of(at))) {
      return no_place;
    }
    for (std::uint32_t hop = 0; hop <= rank; ++hop) {
      node = links_[node];
    }
    return place_at(node);
  }

  /// A uniform agent of one cell, or `no_place`.
  [[nodiscard]] Place draw_in_cell(const Point& point, Random& random) const {
    const std::uint32_t cell = domain_.number_of(point);
    if (of_cells_) {
      return tag_ + cell;
    }
    Node chosen = links_[cell];
    if (chosen == end_) {
      return no_place;
    }
    for (Node node = links_[chosen], seen = 1; node != end_; node = links_[node]) {
      chosen = random.below(++seen) == 0 ? node : chosen;
    }
    return place_at(chosen);
  }

  /// Visits the agents in the reverse of an order in which `build` reproduces this index.
  void unwind(const auto& visit) const {
    for (std::uint32_t cell = 0; cell < end_; ++cell) {
      if (of_cells_) {
        visit(tag_ + cell);
      } else {
        for (Node node = links_[cell]; node != end_; node = links_[node]) {
          visit(place_at(node));
        }
      }
    }
  }

  void prefetch_seat(Place place) const {
    if (!of_cells_) {
      prefetch(&links_[node_of(place)]);
    }
  }

  void prefetch_cell(Place place) const {
    if (!of_cells_) {
      prefetch(&links_[links_[node_of(place) + std::size_t{1}]]);
    }
  }

 private:
  /// A place in `links_`, which holds each cell's first node, then `end_`, then a node for each
  /// slot. A node is two entries: the next node, and the node or cell before.
  using Node = std::uint32_t;

  [[nodiscard]] Node node_of(Place place) const { return end_ + 2 * (slot_of(place) + 1); }
  [[nodiscard]] Place place_at(Node node) const { return tag_ + (node - end_) / 2 - 1; }

  void link(Node node, Node cell) {
    const Node first = std::exchange(links_[cell], node);
    links_[first + std::size_t{1}] = node;
    links_[node] = first;
    links_[node + std::size_t{1}] = cell;
  }

  [[nodiscard]] Window window_at(const Point& center, double radius) const {
    const int reach = static_cast<int>((std::min)(radius, double{max_slots}));
    Window window{center};
    for_axes<Dim>([&](auto axis) {
      const int length = domain_.size().data()[axis];
      const int before = domain_.wraps(axis) ? (length - 1) / 2 : center.data()[axis];
      window.low.data()[axis] = -(std::min)(reach, before);
      window.high.data()[axis] = (std::min)(reach, length - 1 - before);
    });
    return window;
  }

  void list_row(const Window& window, Point move, double limit, Place skip,
                Hits<double>& hits) const {
    move[0] = window.low[0];
    const Point start = domain_.confine(window.center + move);
    const std::uint32_t row = domain_.number_of(start) - static_cast<std::uint32_t>(start[0]);
    for (int x = start[0]; move[0] <= window.high[0]; ++move[0]) {
      if (const auto measure = measure_of<M, double>(move); measure <= limit) {
        list_cell(row + static_cast<std::uint32_t>(x), measure, skip, hits);
      }
      x = x + 1 == domain_.size()[0] ? 0 : x + 1;
    }
  }

  void list_cell(std::uint32_t cell, double measure, Place skip, Hits<double>& hits) const {
    const auto add = [&](Place place) {
      if (place != skip) {
        hits.push(place, measure);
      }
    };
    if (of_cells_) {
      add(tag_ + cell);
      return;
    }
    for (Node node = links_[cell]; node != end_; node = links_[node]) {
      add(place_at(node));
    }
  }

  LatticeDomain<Dim> domain_;
  Node end_;
  bool of_cells_;
  bool wraps_;
  Place tag_ = 0;  ///< The family's first place.
  std::pmr::vector<Node> links_;
};

}  // namespace throng::detail::ioda
