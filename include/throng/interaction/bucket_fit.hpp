#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <throng/interaction/entity.hpp>
#include <throng/spatial/cell_layout.hpp>
#include <throng/spatial/domain.hpp>

namespace throng::detail::ioda {

/// The few numbers from which a `BucketIndex` lays out its cells, and when to choose them again.
template <int Dim, class T>
struct BucketFit {
  using Point = Vec<T, Dim>;
  static constexpr std::uint32_t most_in_one_cell = 512;
  static constexpr std::uint32_t agents_in_a_cell = 8;
  static constexpr std::uint32_t lifetime = 256;
  static constexpr T least_width = static_cast<T>(1e-12);

  std::array<Point, 2> corners{Point::Zero(), Point::Zero()};
  T width = 1;
  std::uint32_t members = 0;
  std::uint32_t chunks = 0;
  std::uint32_t age = 0;  ///< In steps.

  static BucketFit around(const Domain<Dim, T>& domain, std::span<const Place> places,
                          std::span<const Point> positions) {
    BucketFit fit;
    fit.members = static_cast<std::uint32_t>(places.size());
    for (int axis = 0; axis < Dim && !places.empty(); ++axis) {
      fit.span_bulk(domain, axis, places, positions);
    }
    const Point extent = fit.corners[1] - fit.corners[0];
    fit.width = extent.maxCoeff();
    const auto cells = [&] {
      double product = 1;
      for (int axis = 0; axis < Dim; ++axis) {
        product *= (std::max)(1.0, static_cast<double>(extent[axis] / fit.width));
      }
      return product;
    };
    while (fit.width > least_width && cells() * agents_in_a_cell < fit.members) {
      fit.width *= static_cast<T>(0.95);
    }
    fit.width = (std::max)(fit.width, least_width);
    return fit;
  }

  [[nodiscard]] CellLayout<Dim, T> layout(const Domain<Dim, T>& domain) const {
    if (members <= most_in_one_cell) {
      return {};
    }
    return {domain, corners, width, 7 * std::size_t{members} / (4 * agents_in_a_cell)};
  }

  bool outgrown(std::size_t living, std::size_t chunks_now) {
    return ++age >= lifetime || living > 2 * std::size_t{members} + 16 ||
           2 * living + 16 < members || chunks_now > chunks + chunks / 4;
  }

  [[nodiscard]] bool plausible(std::size_t extent) const {
    return members <= extent && width > 0 && std::isfinite(width) &&
           Domain<Dim, T>::validate(corners[0]) && Domain<Dim, T>::validate(corners[1]);
  }

  void serialize(auto& archive) { archive(corners, width, members, chunks, age); }

 private:
  /// Spans all but the outliers along one axis, from a sample.
  void span_bulk(const Domain<Dim, T>& domain, int axis, std::span<const Place> places,
                 std::span<const Point> positions) {
    std::array<T, 256> sample{};
    const std::size_t count = (std::min)(sample.size(), places.size() / 8 + 1);
    for (std::size_t pick = 0; pick < count; ++pick) {
      sample[pick] = positions[slot_of(places[pick * places.size() / count])][axis];
    }
    std::sort(sample.data(), sample.data() + count);
    const T low = sample[count / 32];
    const T high = sample[count - 1 - count / 32];
    const T margin =
        2 * (high - low) > domain.period()[axis] ? domain.period()[axis] : (high - low) / 16;
    const T limit = Domain<Dim, T>::max_coordinate;
    // The high end of a periodic axis would wrap to the low one.
    const T last = std::nextafter(domain.high()[axis], domain.low()[axis]);
    corners[0][axis] = (std::max)({low - margin, domain.low()[axis], -limit});
    corners[1][axis] = (std::max)((std::min)({high + margin, last, limit}), corners[0][axis]);
  }
};

}  // namespace throng::detail::ioda
