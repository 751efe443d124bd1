#pragma once

#include <type_traits>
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

  /// The rise for each world unit, as `gradient` gives it.
  template <FixedVector V>
  THRONG_NOINLINE Result<Vec<Scalar, F::dim>> gradient_at(const V& position) const {
    THRONG_TRY(validate());
    auto rise = gradient(*field, frame.to_grid(position).template cast<Scalar>(), layer);
    if (rise) {
      *rise /= static_cast<Scalar>(frame.cell);
    }
    return rise;
  }

  /// Adds to the nearest cell. If that is a wall, the amount is lost.
  template <FixedVector V>
    requires(!std::is_const_v<F>)
  THRONG_NOINLINE Result<> add_at(const V& position, Scalar amount) const {
    THRONG_TRY(validate());
    const auto cell = closest_cell(*field, frame.to_grid(position));
    THRONG_TRY(cell);
    return field->add(*cell, amount, layer);
  }

  Result<> validate() const {
    if (field == nullptr) [[unlikely]] {
      return Error{ErrorCode::invalid_state, "no field was given: set `field` before the step"};
    }
    return frame.validate();
  }
};

}  // namespace throng
