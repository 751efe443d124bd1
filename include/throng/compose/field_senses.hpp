#pragma once

// A field as a score and as a halo. A halo is made from an agent's state, which holds no pointers,
// so it names the score that holds the field.

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>
#include <throng/compose/placed_field.hpp>
#include <throng/interaction/entity.hpp>

namespace throng {

/// A score: the field where the target stands. Derive a type, list it in the
/// world's `Scores`, and set its `field` through `world.get`.
template <AnyField F = Field<>>
struct FieldScore : PlacedField<const F> {
  double weight = 1;  ///< Multiplies the score: at -1, `BEST` takes the lowest.

  double operator()(EntityId /*source*/, auto target, const auto& view) const {
    return weight * sense(view, view.position(target));
  }

  /// The value at a position, without the weight. What cannot be read fails the step, and is 0.
  template <FixedVector V>
  [[nodiscard]] double sense(const auto& view, const V& position) const {
    const auto value = this->value_at(position);
    if (!value) [[unlikely]] {
      view.fail(value.error().at("sensing a field"));
      return 0;
    }
    return *value;
  }
};

template <class S>
concept NamedFieldScore =
    NamedType<S> && AnyField<std::remove_pointer_t<decltype(S::field)>> && requires { S::weight; };

/// Perceives those who stand where the field is from `low` to `high`: in the light, or out of the
/// smoke.
template <NamedFieldScore Score>
struct FieldHalo {
  double radius = std::numeric_limits<double>::infinity();
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool sees(const auto& view, auto other) const {
    const double value = view.get(of<Score>).sense(view, view.position(other));
    return value >= low && value <= high;
  }
};

/// Perceives those to whom the field's integral along the line of sight stays at most `depth`. In
/// an even fog of density d, that is as far as `depth / d` world units.
template <NamedFieldScore Score>
struct FogHalo {
  /// A line is sampled once in each cell width, up to this many times.
  static constexpr double max_samples = 4096;

  double radius = std::numeric_limits<double>::infinity();
  double depth = 1;

  [[nodiscard]] bool sees(const auto& view, auto other) const {
    const Score& fog = view.get(of<Score>);
    const auto eye = view.position().template cast<double>().eval();
    const auto way = view.offset_to(other).template cast<double>().eval();
    const double span = length(way);
    const double cells = std::ceil(span / fog.frame.cell);
    const double samples = cells >= 1 ? (std::min)(cells, max_samples) : 1;
    double sum = 0;
    for (int sample = 0; sample < static_cast<int>(samples); ++sample) {
      const auto part = (way * ((sample + 0.5) / samples)).eval();
      sum += fog.sense(view, eye + part);
      if (!(sum * span <= depth * samples)) {
        return false;
      }
    }
    return true;
  }
};

}  // namespace throng
