#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>
#include <throng/diffusion/grid_layout.hpp>
#include <throng/diffusion/stencil.hpp>

namespace throng {

/// The largest magnitude that a field takes in, and at which amplified values stop growing.
template <std::floating_point T>
inline constexpr T max_field_value = static_cast<T>(sizeof(T) == 4 ? 1e30 : 1e300);
inline constexpr double max_field_lambda = 1e6;
inline constexpr int max_field_layers = 1024;

struct LayerOptions {
  double diffusion = 0.125;  ///< D, from 0 to 0.5. Above 1 / neighbors, a step takes sub-steps.
  double decay = 1;          ///< The share of each value that a step keeps, from 0 to 1.
  /// Smaller magnitudes become zero; never less than 2^-80 in float or 2^-900 in double. Raising it
  /// lets faded regions sleep sooner.
  double negligible = 0;

  void serialize(auto& archive) { archive(diffusion, decay, negligible); }
};

template <Stencil S = Square4>
struct FieldOptions {
  Vec<int, S::dim> size = Vec<int, S::dim>::Zero();  ///< In cells, x first.
  std::array<Edge, S::dim> edges{};                  ///< For each axis.
  std::int32_t layers = 0;                           ///< 0 stands for as many as the rule couples.
  LayerOptions each{};                               ///< What every layer starts with.
};

/// NetLogo's `diffuse`: a patch gives `share` of its value to its eight neighbors in equal parts,
/// and keeps the parts of those that are missing.
inline FieldOptions<Square8> netlogo_diffuse(const Vec2i& size, double share,
                                             std::array<Edge, 2> edges = {Edge::wrap, Edge::wrap}) {
  return {.size = size, .edges = edges, .each = {.diffusion = share / 8}};
}

/// NetLogo's `diffuse4`: the same with four neighbors.
inline FieldOptions<Square4> netlogo_diffuse4(const Vec2i& size, double share,
                                              std::array<Edge, 2> edges = {Edge::wrap,
                                                                           Edge::wrap}) {
  return {.size = size, .edges = edges, .each = {.diffusion = share / 4}};
}

namespace detail {

template <class T>
Result<> require_between(T value, std::type_identity_t<T> low, std::type_identity_t<T> high,
                         std::string_view name) {
  if (value >= low && value <= high) [[likely]] {
    return {};
  }
  return Error{
      ErrorCode::invalid_argument, name, " must be from ", low, " to ", high, ", not ", value};
}

inline Result<> validate(const LayerOptions& options) {
  THRONG_TRY(require_between(options.diffusion, 0, 0.5, "diffusion"));
  THRONG_TRY(require_between(options.decay, 0, 1, "decay"));
  return require_between(options.negligible, 0, 1e30, "negligible");
}

template <Stencil S>
Result<> validate(const FieldOptions<S>& options, int coupled) {
  const GridSite extent = to_site(options.size, 1);
  THRONG_TRY(GridLayout::validate(extent));
  for (const Edge edge : options.edges) {
    if (edge > Edge::wrap) {
      return Error{ErrorCode::invalid_argument, "an edge is of no known kind"};
    }
  }
  if (S::staggered && options.edges[1] == Edge::wrap && options.size[1] % 2 != 0) {
    return Error{ErrorCode::invalid_argument,
                 "a hex grid that wraps in y needs an even height, not ", options.size[1]};
  }
  THRONG_TRY(require_between(options.layers, 1, max_field_layers, "layers"));
  if (options.layers % coupled != 0) {
    return Error{ErrorCode::invalid_argument, "the rule couples ", coupled,
                 " layers, so their number cannot be ", options.layers};
  }
  if (static_cast<std::int64_t>(GridLayout(extent).plane_size()) * options.layers >
      4 * max_grid_cells) {
    return Error{ErrorCode::limit_exceeded, options.layers,
                 " layers of this size are past the limit of ", 4 * max_grid_cells, " values"};
  }
  return validate(options.each);
}

}  // namespace detail
}  // namespace throng
