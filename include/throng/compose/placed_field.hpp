#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <throng/compose/grid_frame.hpp>
#include <throng/core/result.hpp>
#include <throng/core/simd.hpp>
#include <throng/diffusion/field.hpp>
#include <throng/diffusion/sampling.hpp>

namespace throng {
namespace detail {

template <class F>
inline constexpr bool is_field = false;
template <class T, Stencil S, class Rule>
inline constexpr bool is_field<Field<T, S, Rule>> = true;

/// The cell whose center is nearest. Past an edge that does not wrap, that is one on the edge.
template <class T, Stencil S, class Rule>
Vec<int, S::dim> nearest_cell(const Field<T, S, Rule>& field, Vec<double, S::dim> place) {
  const auto confine = [&](int axis, double index) {
    const double size = field.size()[axis];
    if (field.edges()[static_cast<std::size_t>(axis)] != Edge::wrap) {
      return std::clamp(index, 0.0, size - 1);
    }
    const double rest = std::fmod(index, size);
    return rest < 0 ? rest + size : rest;
  };
  if constexpr (S::staggered) {
    // The nearest center is in one of the two rows that are nearest.
    const auto nearest_in = [&](double row) {
      row = field.edges()[1] == Edge::wrap ? row : confine(1, row);
      const double shift = std::fmod(row, 2) == 0 ? 0 : 0.5;
      double column = std::floor(place[0] - shift + 0.5);
      column = field.edges()[0] == Edge::wrap ? column : confine(0, column);
      const Vec2d gap = place - Vec2d(column + shift, row * row_spacing<S>);
      return std::pair(squared_length(gap), Vec2d(column, row));
    };
    double above = std::floor(place[1] / row_spacing<S>);
    if (field.edges()[1] != Edge::wrap) {
      above = (std::max)((std::min)(above, field.size()[1] - 2.0), 0.0);
    }
    const auto first = nearest_in(above);
    const auto second = nearest_in(above + 1);
    place = first.first <= second.first ? first.second : second.second;
  }
  Vec<int, S::dim> cell;
  for (int axis = 0; axis < S::dim; ++axis) {
    cell[axis] = static_cast<int>(confine(axis, std::floor(place[axis] + 0.5)));
  }
  return cell;
}

}  // namespace detail

/// A `Field` of any scalar, stencil and rule, or a const one.
template <class F>
concept AnyField = detail::is_field<std::remove_const_t<F>>;

/// One layer of a field that it does not own, read and written at positions in the world.
template <AnyField F = Field<>>
struct PlacedField {
  using Scalar = typename F::Scalar;

  F* field = nullptr;
  int layer = 0;
  GridFrame<F::dim> frame{};

  /// Interpolated, as `sample` does.
  template <FixedVector V>
  THRONG_NOINLINE Result<Scalar> value_at(const V& position) const {
    THRONG_TRY(validate());
    return sample(*field, frame.to_grid(position).template cast<Scalar>(), layer);
  }

  /// Adds to the nearest cell. If that is a wall, the amount is lost.
  template <FixedVector V>
    requires(!std::is_const_v<F>)
  THRONG_NOINLINE Result<> add_at(const V& position, Scalar amount) const {
    THRONG_TRY(validate());
    const auto place = frame.to_grid(position);
    if (!is_finite(place)) {
      return Error{ErrorCode::invalid_argument, "a position must be finite"};
    }
    return field->add(detail::nearest_cell(*field, place), amount, layer);
  }

  Result<> validate() const {
    if (field == nullptr) [[unlikely]] {
      return Error{ErrorCode::invalid_state, "no field was given: set `field` before the step"};
    }
    return frame.validate();
  }
};

}  // namespace throng
