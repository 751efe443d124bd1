#pragma once

// Finds the agents of one family on a lattice. Each cell heads a circular list, so that a move
// takes no branch, and has a byte that counts it. A family of cells needs neither.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/core/context.hpp>
#include <throng/core/random.hpp>
#include <throng/interaction/hits.hpp>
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
  static constexpr std::uint32_t uncounted = UINT32_MAX;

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

  LatticeIndex(const LatticeDomain<Dim>& domain, bool cells, const Context& context)
      : domain_(domain),
        cell_count_(domain.cells()),
        margin_(counts_squares ? 3 * static_cast<std::size_t>(domain.size()[0]) : 0),
        of_cells_(cells),
        wraps_(domain.wraps(0) || domain.wraps(1)),
        links_(context.memory),
        counts_(context.memory) {}

  void build(std::span<const Place> members, std::span<const Point> positions) {
    tag_ = members.empty() ? tag_ : place_of(family_of(members[0]), 0);
    if (of_cells_) {
      fullest_ = 1;
      return;
    }
    counts_.assign(2 * margin_ + cell_count_ + sizeof(std::uint64_t), Count{});
    links_.resize(cell_count_ + positions.size());
    for (std::uint32_t cell = 0; cell < cell_count_; ++cell) {
      links_[cell] = {cell, cell, cell};
    }
    for (const Place place : members) {
      insert(place, positions[slot_of(place)]);
    }
  }

  static bool outgrown(std::size_t /*living*/) { return false; }

  void insert(Place place, const Point& point) {
    tag_ = place - slot_of(place);
    if (node_of(place) >= links_.size()) {
      resize_out_of_line(links_, 2 * std::size_t{node_of(place)} - cell_count_ + 1);
    }
    link(node_of(place), domain_.number_of(point));
  }

  void erase(Place place) {
    const Link gone = links_[node_of(place)];
    links_[gone.previous].next = gone.next;
    links_[gone.next].previous = gone.previous;
    counts_[margin_ + gone.cell] = static_cast<Count>(count_in(gone.cell) - 1);
  }

  [[nodiscard]] bool nudge(Place place, const Point& point) const {
    return links_[node_of(place)].cell == domain_.number_of(point);
  }

  void move(Place place, const Point& point) {
    erase(place);
    link(node_of(place), domain_.number_of(point));
  }

  [[nodiscard]] bool vacant(std::uint32_t cell) const {
    return fullest_ < countless ? count_in(cell) == 0 : links_[cell].next == cell;
  }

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

  /// How many are in range, if rows of counts can be added a word at a time; else `uncounted`.
  [[nodiscard]] std::uint32_t quick_count(const Point& center, double radius) const {
    if constexpr (counts_squares) {
      // Seven rows of seven counts up to 5 add up to less than a byte holds.
      if (!of_cells_ && fullest_ <= 5 && radius < 4) {
        return count_square(center, static_cast<int>(radius));
      }
    }
    return uncounted;
  }

  static double close_range() { return 1; }

  [[nodiscard]] bool covers_all(const Point& /*center*/, double radius) const {
    return radius >= domain_.size().maxCoeff();
  }

  [[nodiscard]] Lottery lottery(const Point& center, double radius) const {
    if (radius < 2 || fullest_ >= countless) {
      return {};
    }
    const Window window = window_at(center, radius);
    const int cells = (window.high - window.low + Point::Ones()).prod();
    return {window, static_cast<double>(cells) * fullest_, static_cast<std::size_t>(cells) / 4};
  }

  Place draw(const Lottery& lottery, Random& random) const {
    Point at = lottery.window.center;
    for (int axis = 0; axis < Dim; ++axis) {
      at[axis] += random.between(lottery.window.low[axis], lottery.window.high[axis]);
    }
    std::uint32_t node = domain_.number_of(domain_.confine(at));
    if (of_cells_) {
      return tag_ + node;
    }
    const std::uint32_t rank = random.below(fullest_);
    if (rank >= count_in(node)) {
      return no_place;
    }
    for (std::uint32_t hop = 0; hop <= rank; ++hop) {
      node = links_[node].next;
    }
    return place_at(node);
  }

  /// A uniform agent of one cell, or `no_place`.
  [[nodiscard]] Place draw_in_cell(const Point& point, Random random) const {
    const std::uint32_t cell = domain_.number_of(point);
    if (of_cells_) {
      return tag_ + cell;
    }
    std::uint32_t chosen = links_[cell].next;
    if (chosen == cell) {
      return no_place;
    }
    for (std::uint32_t node = links_[chosen].next, seen = 1; node != cell;
         node = links_[node].next) {
      chosen = random.below(++seen) == 0 ? node : chosen;
    }
    return place_at(chosen);
  }

  /// Visits the agents in the reverse of an order in which `build` reproduces this index.
  void unwind(const auto& visit) const {
    for (std::uint32_t cell = 0; cell < cell_count_; ++cell) {
      if (of_cells_) {
        visit(tag_ + cell);
      } else {
        for (std::uint32_t node = links_[cell].next; node != cell; node = links_[node].next) {
          visit(place_at(node));
        }
      }
    }
  }

  template <class Archive>
  void transfer(Archive& archive, std::span<const Place> members,
                std::span<const Point> positions) {
    archive(fullest_);
    if constexpr (Archive::loading) {
      build(members, positions);
    }
  }

  void prefetch_seat(Place place) const {
    if (!of_cells_) {
      prefetch(&links_[node_of(place)]);
    }
  }

  void prefetch_cell(Place place) const {
    if (!of_cells_) {
      prefetch(&counts_[margin_ + links_[node_of(place)].cell]);
    }
  }

 private:
  static constexpr bool counts_squares = Dim == 2 && std::same_as<M, Chebyshev>;

  /// Not a character type, whose stores would make the compiler reload everything.
  enum class Count : std::uint8_t {};
  /// Once a cell has held this many, the counts are no longer used.
  static constexpr std::uint32_t countless = 255;

  /// The cells' nodes come first, and then one for each slot.
  struct Link {
    std::uint32_t next = 0;
    std::uint32_t previous = 0;
    std::uint32_t cell = 0;
  };

  [[nodiscard]] std::uint32_t node_of(Place place) const { return cell_count_ + slot_of(place); }
  [[nodiscard]] Place place_at(std::uint32_t node) const { return tag_ + (node - cell_count_); }
  [[nodiscard]] std::uint32_t count_in(std::uint32_t cell) const {
    return static_cast<std::uint32_t>(counts_[margin_ + cell]);
  }

  void link(std::uint32_t node, std::uint32_t cell) {
    const std::uint32_t first = std::exchange(links_[cell].next, node);
    links_[first].previous = node;
    links_[node] = {first, cell, cell};
    fullest_ = (std::max)(fullest_, count_in(cell) + 1);
    counts_[margin_ + cell] = static_cast<Count>(count_in(cell) + 1);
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
    for (std::uint32_t node = links_[cell].next; node != cell; node = links_[node].next) {
      add(place_at(node));
    }
  }

  [[nodiscard]] std::uint32_t count_square(const Point& center, int reach) const {
    const int width = domain_.size()[0];
    const int left = (std::max)(center[0] - reach, 0);
    const int columns = (std::min)(center[0] + reach + 1, width) - left;
    if (wraps_ &&
        (columns <= 2 * reach || center[1] < reach || center[1] + reach >= domain_.size()[1])) {
      return uncounted;
    }
    const std::ptrdiff_t pitch = width;
    const Count* const middle = counts_.data() + margin_ + center[1] * pitch + left;
    const auto row = [&](std::ptrdiff_t down) {
      std::uint64_t word = 0;
      std::memcpy(&word, middle + down * pitch, sizeof word);
      return word;
    };
    std::uint64_t sums = row(0);
    for (int apart = 1; apart <= reach; ++apart) {
      sums += row(-apart) + row(apart);
    }
    return static_cast<std::uint32_t>(((sums << (64 - 8 * columns)) * 0x0101010101010101) >> 56U);
  }

  LatticeDomain<Dim> domain_;
  std::uint32_t cell_count_;
  std::size_t margin_;  ///< Empty rows before and after the counts.
  bool of_cells_;
  bool wraps_;
  Place tag_ = 0;              ///< The family's first place.
  std::uint32_t fullest_ = 0;  ///< No cell has ever held more.
  std::pmr::vector<Link> links_;
  std::pmr::vector<Count> counts_;
};

}  // namespace throng::detail::ioda
