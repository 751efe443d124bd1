#pragma once

// The cells of a lattice that hold no agent, families of cells apart.

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/interaction/cast.hpp>

namespace throng::detail::ioda {

template <class Cast>
class Vacancies {
  using Point = typename Cast::Point;

 public:
  explicit Vacancies(Cast& cast) : cast_(cast) {
    for_each_mobile([&](auto& population) { cast.ensure_counts(population, cast.hits); });
  }

  /// A uniform one, if there is any. Only a lattice that is all but full is gone through.
  std::optional<Point> draw(Random& random) const {
    Point cell;
    for (std::uint32_t pairs = cast_.domain.cells(); pairs > 0; --pairs) {
      const std::uint64_t bits = random.bits();
      if (finds(static_cast<std::uint32_t>(bits), cell) ||
          finds(static_cast<std::uint32_t>(bits >> 32U), cell)) {
        return cell;
      }
    }
    const std::uint32_t number = seek(cast_, split(random));
    return number == no_cell ? std::nullopt : std::optional(cast_.domain.cell_at(number));
  }

 private:
  static constexpr std::uint32_t no_cell = UINT32_MAX;

  void for_each_mobile(const auto& fn) const {
    Cast::FamilyList::for_each([&]<class F>(Of<F>) {
      if constexpr (!CellFamily<F>) {
        fn(cast_.template population<F>());
      }
    });
  }

  [[nodiscard]] bool is_empty(const Point& cell) const {
    const std::size_t spot = cast_.populations[0].index.counts.spot_of(cell);
    std::uint32_t held = 0;
    bool exact = true;
    for_each_mobile([&](const auto& population) {
      held |= population.index.counts.at(spot);
      exact &= population.index.counts.exact();
    });
    return exact ? held == 0 : held == 0 && is_unlisted(cast_, cast_.domain.number_of(cell));
  }

  [[nodiscard]] bool finds(std::uint32_t bits, Point& cell) const {
    return cast_.domain.pick_cell(bits, cell) && is_empty(cell);
  }

  /// A count of 0 may stand for 256.
  THRONG_NOINLINE static bool is_unlisted(Cast& cast, std::uint32_t cell) {
    bool unlisted = true;
    Vacancies(cast).for_each_mobile([&](auto& population) {
      cast.ensure_index(population, cast.hits);
      unlisted &= population.index.vacant(cell);
    });
    return unlisted;
  }

  THRONG_NOINLINE static std::uint32_t seek(Cast& cast, Random random) {
    const Vacancies vacancies(cast);
    std::uint32_t chosen = no_cell;
    for (std::uint32_t cell = 0, seen = 0; cell < cast.domain.cells(); ++cell) {
      if (vacancies.is_empty(cast.domain.cell_at(cell)) && random.below(++seen) == 0) {
        chosen = cell;
      }
    }
    return chosen;
  }

  Cast& cast_;
};

/// All of them. It builds no counts, and so leaves no trace.
template <class Cast, class Point = typename Cast::Point>
THRONG_FLATTEN_APART std::pmr::vector<Point> list_vacancies(const Cast& cast) {
  std::pmr::vector<std::uint8_t> empty(cast.domain.cells(), 1, cast.context.memory);
  for (const auto& population : cast.populations) {
    for (std::uint32_t slot = 0; !population.of_cells && slot < population.extent(); ++slot) {
      if (population.is_alive(slot)) {
        empty[cast.domain.number_of(population.positions[slot])] = 0;
      }
    }
  }
  std::pmr::vector<Point> cells(empty.size(), cast.context.memory);
  std::size_t found = 0;
  for (Point cell = Point::Zero(); const std::uint8_t is_empty : empty) {
    cells[found] = cell;
    found += is_empty;
    cell = cast.domain.cell_after(cell);
  }
  cells.resize(found);
  return cells;
}

}  // namespace throng::detail::ioda
