#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/diffusion.hpp>
#include "support/support.hpp"

namespace test {

/// The equation as a plain loop over one layer, with no tiles, packs or margins.
template <class T, class S>
struct PlainField {
  using Cell = throng::Vec<int, S::dim>;

  struct Place {
    throng::Wall wall = throng::Wall::none;
    T lambda = 1;
    T feed = 0;
    bool pinned = false;
  };

  throng::FieldOptions<S> options;
  std::vector<T> values = std::vector<T>(static_cast<std::size_t>(options.size.prod()));
  std::vector<Place> places = std::vector<Place>(values.size());

  [[nodiscard]] Cell cell_at(std::size_t index) const {
    Cell cell;
    for (int axis = 0, rest = static_cast<int>(index); axis < S::dim;
         rest /= options.size[axis++]) {
      cell[axis] = rest % options.size[axis];
    }
    return cell;
  }

  /// A neighbor's value, and whether it exchanges with the cell.
  [[nodiscard]] std::pair<T, bool> neighbor(const Cell& cell, throng::StencilOffset offset) const {
    const std::array<int, 3> move{offset.x, offset.y, offset.z};
    int index = 0;
    bool absorbed = false;
    for (std::size_t axis = S::dim; axis-- > 0;) {
      const int size = options.size.data()[axis];
      const int at = cell.data()[axis] + move[axis];
      if ((at < 0 || at >= size) && options.edges[axis] == throng::Edge::reflect) {
        return {0, false};
      }
      absorbed |= (at < 0 || at >= size) && options.edges[axis] == throng::Edge::absorb;
      index = index * size + (at + size) % size;
    }
    const auto at = static_cast<std::size_t>(index);
    return absorbed ? std::pair(T{0}, true)
                    : std::pair(values[at], places[at].wall != throng::Wall::insulate);
  }

  [[nodiscard]] T imbalance(std::size_t index) const {
    const Cell cell = cell_at(index);
    const auto offsets = S::offsets(cell[1] % 2 == 1);
    std::array<T, 8> around{};
    std::array<T, 2> links{};
    for (std::size_t which = 0; which < offsets.size(); ++which) {
      const auto [value, linked] = neighbor(cell, offsets[which]);
      around[which] = value;
      links[which / 4] += linked ? T{1} : T{0};
    }
    const auto ring = [&](std::size_t first) {
      const T kept = links[first / 4] * values[index];
      return ((around[first] + around[first + 1]) + (around[first + 2] + around[first + 3])) - kept;
    };
    return ring(0) + ring(4);
  }

  void step(int count) {
    const double load = options.each.diffusion * S::size;
    const int parts = load > 2 ? 4 : load > 1 ? 2 : 1;
    const auto root = [&](auto x) {
      return parts == 1 ? x : parts == 2 ? std::sqrt(x) : std::sqrt(std::sqrt(x));
    };
    const auto flushed = [&](T x) {
      const double least = std::max(options.each.negligible, sizeof(T) == 4 ? 0x1p-80 : 0x1p-900);
      return std::abs(x) < static_cast<T>(least) ? T{0} : x;
    };
    for (std::vector<T> next = values; count > 0; --count) {
      for (int part = 0; part < parts; ++part, values.swap(next)) {
        for (std::size_t index = 0; index < values.size(); ++index) {
          const Place& place = places[index];
          const T flow = static_cast<T>(options.each.diffusion / parts) * imbalance(index);
          const T kept =
              flushed((values[index] + flow) * static_cast<T>(root(options.each.decay))) *
              root(place.lambda);
          const T value = place.pinned ? place.feed : kept + place.feed / static_cast<T>(parts);
          next[index] = place.wall == throng::Wall::none ? flushed(value) : 0;
        }
      }
    }
  }

  /// Makes one random edit of a cell, here and in each of the fields.
  void edit(throng::Random& random, auto& fields, unsigned wall_kinds) {
    const std::size_t index = random.below(values.size());
    const Cell cell = cell_at(index);
    const T amount = random.uniform(T{-1}, T{2});
    const int kind = random.below(7);
    const auto wall = std::array{throng::Wall::none, throng::Wall::absorb,
                                 throng::Wall::insulate}[random.below(wall_kinds)];
    Place& place = places[index];
    const auto in_all = [&](const auto& call) {
      for (auto& field : fields) {
        call(field).value();
      }
    };
    if (kind == 0) {
      place = {place.wall, place.lambda, values[index] = amount, true};
      in_all([&](auto& field) { return field.pin(cell, amount); });
    } else if (kind == 1) {
      place = {place.wall, place.lambda, amount, false};
      in_all([&](auto& field) { return field.set_emission(cell, amount); });
    } else if (kind == 2) {
      place.lambda = (amount + 1) / 2;
      in_all([&](auto& field) { return field.set_lambda(cell, place.lambda); });
    } else if (kind < 5) {
      values[index] += amount;
      in_all([&](auto& field) { return field.add(cell, amount); });
    } else {
      place.wall = wall;
      in_all([&](auto& field) { return field.set_wall(cell, wall); });
    }
    values[index] = place.wall == throng::Wall::none ? values[index] : 0;
  }

  [[nodiscard]] bool same_bits(const throng::Field<T, S>& field) const {
    const auto view = field.values().value();
    const auto width = static_cast<std::size_t>(view.cols());
    for (std::size_t at = 0; at < values.size(); at += width) {
      if (std::memcmp(&values[at], &view.coeffRef(static_cast<int>(at / width), 0),
                      width * sizeof(T)) != 0) {
        return false;
      }
    }
    return true;
  }
};

}  // namespace test
