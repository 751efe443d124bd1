#pragma once

// What a sketch collects, before it is sorted and rounded into a frame.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>
#include <throng/core/name_table.hpp>
#include <throng/core/uniform_stream.hpp>
#include <throng/experiment/frame_codec.hpp>
#include <throng/experiment/look.hpp>

namespace throng::detail::replay {

enum class Role : std::uint8_t { agent, place, link, interaction, target, line, layer, plot };

/// The columns that the page knows by number. A user's states are numbered after them.
enum Builtin : std::uint32_t {
  x,
  y,
  z,
  end_x,
  end_y,
  end_z,
  heading_x,
  heading_y,
  heading_z,
  tint,
  other,
  occupancy,
  capacity,
  level,
  first_state
};

/// A state's code is four times its payload, plus its kind.
enum StateKind : std::int64_t { missing, whole, real, text };

using Point = std::array<double, 3>;

/// Looks, state names and texts are stored once for a recording.
template <class = void>
struct BasicVocabulary {
  explicit BasicVocabulary(std::pmr::memory_resource* memory)
      : keys(memory), looks(memory), states(memory), texts(memory) {}

  NameTable keys;  ///< Each look's role, as one byte, and then its name.
  std::pmr::vector<Look> looks;
  NameTable states;
  NameTable texts;
  std::size_t text_bytes = 0;
  std::uint32_t first_frames_looks = 0;
  bool solid = false;  ///< Some position had three coordinates.

  [[nodiscard]] Role role_of(std::uint32_t look) const { return static_cast<Role>(keys[look][0]); }
  [[nodiscard]] std::string_view name_of(std::uint32_t look) const { return keys[look].substr(1); }

  /// Whole numbers are exact below 2^46. Others keep 14 bits, which is four digits.
  static std::int64_t code_of(double number) {
    if (number == std::floor(number) && std::abs(number) < 0x1p46) {
      return 4 * static_cast<std::int64_t>(number) + whole;
    }
    const std::uint64_t bits =
        std::isnan(number) ? 0x7FF8ULL << 48U : std::bit_cast<std::uint64_t>(number);
    return 4 * static_cast<std::int64_t>(((bits >> 37U) + 1) / 2) + real;
  }

  std::int64_t code_of(std::string_view words) {
    const std::uint32_t known = texts.size();
    const std::uint32_t number = texts.intern(words);
    text_bytes += number == known ? words.size() + 3 : 0;
    return 4 * std::int64_t{number} + text;
  }
};

using Vocabulary = BasicVocabulary<>;

/// One look's rows, in the order in which they were given.
template <class = void>
struct BasicDraft {
  BasicDraft(std::uint32_t look, std::pmr::memory_resource* memory)
      : table(look, memory), points(memory), ends(memory) {}

  Table table;  ///< Its columns may be short, where the last rows lack a value.
  std::pmr::vector<Point> points;
  std::pmr::vector<Point> ends;  ///< Of lines.
  double size = 0;
  std::uint64_t most = 1;
  std::uint64_t offered = 0;

  /// Ids too long for the page are hashed.
  static std::int64_t short_id(std::uint64_t id) {
    return static_cast<std::int64_t>(id >> 47U == 0 ? id : UniformStream(id).bits() >> 17U);
  }

  /// Past `most` rows, only a share of the ids is taken: the same ones in every frame.
  std::optional<std::size_t> add_row(std::uint64_t id) {
    table.sample *= ++offered > most * table.sample ? 2U : 1U;
    if (!is_sampled(short_id(id))) {
      return std::nullopt;
    }
    table.ids.push_back(short_id(id));
    return table.ids.size() - 1;
  }

  void set(std::size_t row, std::uint32_t name, std::int64_t code) {
    const auto found = std::find_if(table.columns.begin(), table.columns.end(),
                                    [&](const Column& column) { return column.name == name; });
    Codes& codes = (found == table.columns.end() ? table.add_column(name) : *found).codes;
    codes.resize((std::max)(codes.size(), row + 1));
    codes[row] = code;
  }

  /// Sorts by id, and rounds coordinates to 1/32 of the size, or 1/2048 of the scene if finer.
  [[nodiscard]] Table finish(double scene) const {
    const double precision = size > 0 ? (std::min)(size / 32, scene / 2048) : scene / 2048;
    Table done(table.look, table.memory());
    done.notes.assign(points.empty() ? 0 : 1, size);
    const auto order = choose_rows();
    done.sample = table.sample;
    done.rows = static_cast<std::uint32_t>(order.size());
    for (const auto& [id, row] : order) {
      done.ids.push_back(id);
    }
    for (const Column& column : table.columns) {
      std::int64_t* code = done.add_column(column.name).codes.data();
      for (const auto& [id, row] : order) {
        *code++ = row < column.codes.size() ? column.codes[row] : 0;
      }
    }
    add_coordinates(done, x, points, order, precision);
    add_coordinates(done, end_x, ends, order, precision);
    return done;
  }

 private:
  static constexpr double max_code = 0x1p46;
  using Place = std::pair<std::int64_t, std::size_t>;  ///< An id, and its row.

  [[nodiscard]] bool is_sampled(std::int64_t id) const {
    return table.sample == 1 ||
           (UniformStream().fork(static_cast<std::uint64_t>(id)).bits() & (table.sample - 1)) == 0;
  }

  [[nodiscard]] std::pmr::vector<Place> choose_rows() const {
    std::pmr::vector<Place> order(table.memory());
    for (std::size_t row = 0; row < table.ids.size(); ++row) {
      if (is_sampled(table.ids[row])) {
        order.emplace_back(table.ids[row], row);
      }
    }
    if (!std::is_sorted(order.begin(), order.end())) {
      std::sort(order.begin(), order.end());
    }
    return order;
  }

  /// The greatest coordinate that must be kept. Strays, which would cost the others their
  /// precision, are left beyond it.
  static double reach_of(std::span<const Point> points, double precision,
                         std::pmr::memory_resource* memory) {
    const auto size_of = [](const Point& point) {
      return (std::max)({std::abs(point[0]), std::abs(point[1]), std::abs(point[2])});
    };
    double farthest = 0;
    for (const Point& point : points) {
      farthest = (std::max)(farthest, size_of(point));
    }
    if (farthest <= precision * max_code) {
      return farthest;
    }
    std::pmr::vector<double> sizes(points.size(), memory);
    std::transform(points.begin(), points.end(), sizes.begin(), size_of);
    const auto middle = sizes.begin() + std::ssize(sizes) / 2;
    std::nth_element(sizes.begin(), middle, sizes.end());
    return (std::min)(farthest, *middle * 1024);
  }

  static void add_coordinates(Table& done, std::uint32_t first, std::span<const Point> from,
                              std::span<const Place> order, double precision) {
    const int unit = std::ilogb(
        (std::max)({precision, reach_of(from, precision, done.memory()) / max_code, 1e-300}));
    const double scale = std::ldexp(1.0, -unit);
    for (std::uint32_t axis = 0; axis < 3 && !from.empty(); ++axis) {
      std::int64_t* code = done.add_column(first + axis, unit).codes.data();
      for (const auto& [id, row] : order) {
        *code++ = std::llround(std::clamp(from[row][axis] * scale, -2 * max_code, 2 * max_code));
      }
    }
  }
};

using Draft = BasicDraft<>;

/// The box that a camera should show.
template <class = void>
struct BasicBounds {
  Point low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void include(const Point& point) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = (std::min)(low[axis], point[axis]);
      high[axis] = (std::max)(high[axis], point[axis]);
    }
  }

  [[nodiscard]] double extent() const {
    return (std::max)({high[0] - low[0], high[1] - low[1], high[2] - low[2], 0.0});
  }

  /// Leaves out strays: points farther from the middle 98% than that is wide.
  void include_crowd(const std::pmr::vector<Point>& points) {
    BasicBounds middle;
    std::pmr::vector<double> values(points.get_allocator());
    for (std::size_t axis = 0; axis < 3 && !points.empty(); ++axis) {
      values.clear();
      for (std::size_t row = 0; row < points.size(); row += points.size() / 512 + 1) {
        values.push_back(points[row][axis]);
      }
      std::sort(values.begin(), values.end());
      middle.low[axis] = values[values.size() / 100];
      middle.high[axis] = values[values.size() - 1 - values.size() / 100];
    }
    const double margin = middle.extent();
    for (const Point& point : points) {
      const auto close = [&](std::size_t axis) {
        return point[axis] >= middle.low[axis] - margin &&
               point[axis] <= middle.high[axis] + margin;
      };
      if (close(0) && close(1) && close(2)) {
        include(point);
      }
    }
  }
};

using Bounds = BasicBounds<>;

}  // namespace throng::detail::replay
