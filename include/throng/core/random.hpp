#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numbers>
#include <utility>
#include <throng/core/math.hpp>
#include <throng/core/result.hpp>
#include <throng/core/uniform_stream.hpp>
#include <throng/core/vec.hpp>

namespace throng {

/// A counter-based stream, keyed by (seed, step, agent, purpose), with the distributions that
/// models need. The uniform draws and `shuffle` are `UniformStream`'s.
class Random : public UniformStream {
 public:
  constexpr explicit Random(std::uint64_t seed = 0, std::uint64_t step = 0, std::uint64_t agent = 0,
                            std::uint64_t purpose = 0)
      : UniformStream(seed, step, agent, purpose) {}

  [[nodiscard]] constexpr Random fork(std::uint64_t key) const {
    return Random(UniformStream::fork(key));
  }

  /// By Marsaglia's polar method.
  double normal(double mean = 0, double deviation = 1) {
    while (true) {
      const double x = uniform(-1.0, 1.0);
      const double y = uniform(-1.0, 1.0);
      if (const double square = x * x + y * y; square != 0 && square < 1) {
        return mean + deviation * (x * std::sqrt(-2 * math::log(square) / square));
      }
    }
  }

  /// The wait until the next event, when they come at `rate` for each unit of time.
  double exponential(double rate = 1) { return (0 - math::log(1 - uniform())) / rate; }

  /// The number of events when `mean` are expected, from 0 to 1e12.
  Result<std::int64_t> poisson(double mean) {
    if (!(mean >= 0) || mean > 1e12) {
      return Error{ErrorCode::invalid_argument, "a Poisson mean must be from 0 to 1e12, not ",
                   mean};
    }
    return mean < 10 ? poisson_by_products(mean) : poisson_by_rejection(mean);
  }

  /// An index drawn in proportion to its weight; uniformly if all the weights are zero.
  template <class Weights>
    requires std::convertible_to<decltype(std::declval<const Weights&>()[0]), double>
  Result<std::size_t> weighted(const Weights& weights) {
    const auto count = static_cast<std::size_t>(std::size(weights));
    const auto weight_at = [&](std::size_t index) {
      return static_cast<double>(weights[static_cast<decltype(std::size(weights))>(index)]);
    };
    double total = 0;
    std::size_t last_positive = 0;
    for (std::size_t index = 0; index < count; ++index) {
      total += weight_at(index);
      if (weight_at(index) < 0 || !std::isfinite(total)) {
        return Error{ErrorCode::invalid_argument,
                     "weight ",
                     index,
                     " is ",
                     weight_at(index),
                     ": weights must not be negative, and their sum must be finite"};
      }
      last_positive = weight_at(index) > 0 ? index : last_positive;
    }
    if (count == 0) {
      return Error{ErrorCode::invalid_argument, "there are no weights to choose from"};
    }
    if (total == 0) {
      return below(count);
    }
    const double mark = uniform() * total;
    std::size_t chosen = 0;
    for (double sum = weight_at(0); sum <= mark && chosen < last_positive;) {
      sum += weight_at(++chosen);
    }
    return chosen;
  }

  /// Uniform in the box between two corners.
  template <FixedVector V>
  VecOf<V> in_box(const V& low, const V& high) {
    VecOf<V> point;
    for (int axis = 0; axis < V::RowsAtCompileTime; ++axis) {
      point[axis] = uniform(low[axis], high[axis]);
    }
    return point;
  }

  /// Uniform inside the unit ball, and never its center.
  template <std::floating_point T, int Dim>
  Vec<T, Dim> in_ball() {
    const Vec<T, Dim> corner = Vec<T, Dim>::Ones();
    while (true) {
      Vec<T, Dim> point = in_box(Vec<T, Dim>(-corner), corner);
      if (const T square = squared_length(point); square != 0 && square < 1) {
        return point;
      }
    }
  }

  /// A uniform unit vector.
  template <std::floating_point T, int Dim>
  Vec<T, Dim> direction() {
    return normalized(in_ball<T, Dim>());
  }

 private:
  constexpr explicit Random(UniformStream stream) : UniformStream(stream) {}

  std::int64_t poisson_by_products(double mean) {
    const double threshold = math::exp(-mean);
    std::int64_t count = 0;
    double product = uniform();
    for (; product > threshold; ++count) {
      product *= uniform();
    }
    return count;
  }

  /// The log of the probability of `count`, by Stirling's series.
  static double log_poisson(double count, double mean) {
    double shift = 0;
    double n = count + 1;
    while (n < 10) {
      shift += math::log(n / mean);
      ++n;
    }
    const double series = (1.0 / 12 - (1.0 / 360 - 1 / (1260 * n * n)) / (n * n)) / n;
    return (n - 1) * math::log(mean / n) + (n - mean) - math::log(2 * std::numbers::pi * n) / 2 -
           series + shift;
  }

  /// Hörmann's transformed rejection with squeeze (1993), with his constants.
  std::int64_t poisson_by_rejection(double mean) {
    const double b = 0.931 + 2.53 * std::sqrt(mean);
    const double a = -0.059 + 0.02483 * b;
    const double hat_scale = 1.1239 + 1.1328 / (b - 3.4);
    const double squeeze = 0.9277 - 3.6224 / (b - 2);
    while (true) {
      const double u = uniform() - 0.5;
      const double v = uniform();
      const double margin = 0.5 - std::abs(u);
      const double count = std::floor((2 * a / margin + b) * u + mean + 0.43);
      if (count < 0 || (margin < 0.013 && v > margin)) {
        continue;
      }
      if ((margin >= 0.07 && v <= squeeze) ||
          math::log(v * hat_scale / (a / (margin * margin) + b)) <= log_poisson(count, mean)) {
        return static_cast<std::int64_t>(count);
      }
    }
  }
};

}  // namespace throng
