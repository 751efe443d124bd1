#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>
#include <throng/interaction/entity.hpp>
#include <throng/spatial/domain.hpp>
#include <throng/spatial/probe.hpp>

namespace throng {

/// The shape of a grid world, whose cells run from 0 to `size() - 1`. The default is one cell.
template <int Dim>
  requires(Dim == 2 || Dim == 3)
class LatticeDomain {
 public:
  using Point = Vec<int, Dim>;
  using Boundaries = std::array<Boundary, std::size_t{Dim}>;
  static constexpr std::size_t max_cells = detail::ioda::max_slots;

  LatticeDomain() { boundaries_.fill(Boundary::bounded); }

  static Result<LatticeDomain> create(const Boundaries& boundaries, const Point& size) {
    LatticeDomain domain;
    domain.boundaries_ = boundaries;
    domain.size_ = size;
    double cells = 1;
    for (int axis = 0; axis < Dim; ++axis) {
      const Boundary boundary = boundaries[static_cast<std::size_t>(axis)];
      if (size[axis] < 1 || (boundary != Boundary::bounded && boundary != Boundary::periodic)) {
        return Error{ErrorCode::invalid_argument, "axis ", axis,
                     " of a lattice must be bounded or periodic, and at least 1 cell long"};
      }
      cells *= size[axis];
    }
    if (cells > max_cells) {
      return Error{ErrorCode::limit_exceeded, "a lattice has at most ", max_cells, " cells, not ",
                   cells};
    }
    domain.unfair_ = (0 - domain.cells()) % domain.cells();
    return domain;
  }

  static Result<LatticeDomain> bounded(const Point& size) {
    return create(LatticeDomain().boundaries_, size);
  }
  static Result<LatticeDomain> periodic(const Point& size) {
    Boundaries boundaries{};
    boundaries.fill(Boundary::periodic);
    return create(boundaries, size);
  }

  [[nodiscard]] const Point& size() const { return size_; }
  [[nodiscard]] bool wraps(std::size_t axis) const {
    return boundaries_[axis] == Boundary::periodic;
  }
  [[nodiscard]] std::uint32_t cells() const { return number_of(size_ - Point::Ones()) + 1; }

  /// Cells are numbered with x running fastest.
  [[nodiscard]] std::uint32_t number_of(const Point& cell) const {
    int row = cell[1];
    if constexpr (Dim == 3) {
      row += cell[2] * size_[1];
    }
    return static_cast<std::uint32_t>(row * size_[0] + cell[0]);
  }

  [[nodiscard]] Point cell_at(std::uint32_t number) const {
    Point cell;
    for (int axis = 0; axis < Dim; ++axis) {
      cell[axis] = static_cast<int>(number % static_cast<std::uint32_t>(size_[axis]));
      number /= static_cast<std::uint32_t>(size_[axis]);
    }
    return cell;
  }

  /// Makes 32 random bits a uniform cell, or returns false for the few that would spoil that. It is
  /// Lemire's method for the number of cells, done an axis at a time, which needs no division.
  bool pick_cell(std::uint32_t bits, Point& cell) const {
    detail::for_axes<Dim>([&](auto axis) {
      const auto scaled = std::uint64_t{bits} * static_cast<std::uint32_t>(size_.data()[axis]);
      cell.data()[axis] = static_cast<int>(scaled >> 32U);
      bits = static_cast<std::uint32_t>(scaled);
    });
    return bits >= unfair_;
  }

  /// The cell with the next number.
  [[nodiscard]] Point cell_after(Point cell) const {
    bool carry = true;
    detail::for_axes<Dim>([&](auto axis) {
      int& at = cell.data()[axis];
      carry = carry && ++at == size_.data()[axis];
      at = carry ? 0 : at;
    });
    return cell;
  }

  /// Where a move to `point` ends: wrapped on periodic axes, and stopped at walls.
  [[nodiscard]] Point confine(Point point) const {
    detail::for_axes<Dim>([&](auto axis) {
      int& at = point.data()[axis];
      const int length = size_.data()[axis];
      if (static_cast<unsigned>(at) >= static_cast<unsigned>(length)) [[unlikely]] {
        at = wraps(axis) ? (at % length + length) % length : std::clamp(at, 0, length - 1);
      }
    });
    return point;
  }

  /// The shortest move between two cells of the lattice.
  [[nodiscard]] Point offset(const Point& from, const Point& to) const {
    Point move = to - from;
    detail::for_axes<Dim>([&](auto axis) {
      int& gap = move.data()[axis];
      const int length = size_.data()[axis];
      if (wraps(axis) && 2 * std::abs(gap) > length) {
        gap += gap < 0 ? length : -length;
      }
    });
    return move;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(boundaries_, size_);
    if constexpr (Archive::loading) {
      const auto loaded = create(boundaries_, size_);
      *this = archive.require(loaded.ok(), "its lattice is not valid") ? *loaded : LatticeDomain();
    }
  }

 private:
  Boundaries boundaries_{};
  Point size_ = Point::Ones();
  std::uint32_t unfair_ = 0;  ///< 2^32 modulo the number of cells.
};

}  // namespace throng
