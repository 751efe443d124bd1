#pragma once

// The map and scenario files of Nathan Sturtevant's Moving AI pathfinding benchmarks.

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <string_view>
#include <vector>
#include <throng/core/result.hpp>
#include <throng/core/text.hpp>
#include <throng/diffusion/grid_map.hpp>

namespace throng {

/// One line of a `.scen` file.
struct Scenario {
  Vec2i start;
  Vec2i goal;
  double optimal_length = 0;  ///< With diagonals of sqrt(2), and no corner cut.
  std::uint32_t line = 0;
};

namespace detail::moving_ai {

inline constexpr std::string_view blanks = " \t";

inline std::string_view trim(std::string_view text) {
  text.remove_prefix((std::min)(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Takes the last word off trimmed text.
inline std::string_view pop_word(std::string_view& text) {
  const std::size_t start = text.find_last_of(blanks) + 1;
  const std::string_view word = text.substr(start);
  text = trim(text.substr(0, start));
  return word;
}

/// The next line that is not blank, trimmed.
std::optional<std::string_view> next_line(auto& lines) {
  while (const auto line = lines.next()) {
    if (const std::string_view text = trim(*line); !text.empty()) {
      return text;
    }
  }
  return std::nullopt;
}

template <MessagePart... Parts>
Error malformed(const Lines& lines, const Parts&... parts) {
  return Error{ErrorCode::malformed, parts...}.at("line ", lines.number());
}

Result<Vec2i> read_header(auto& lines) {
  std::array<std::optional<int>, 2> sides;
  while (const auto line = next_line(lines)) {
    if (equal_ignoring_case(*line, "map")) {
      if (!sides[0] || !sides[1]) {
        return malformed(lines, "the header has no ", sides[0] ? "height" : "width");
      }
      return Vec2i(*sides[0], *sides[1]);
    }
    std::string_view key = *line;
    const std::string_view word = pop_word(key);
    const bool width = equal_ignoring_case(key, "width");
    if (width || equal_ignoring_case(key, "height")) {
      auto& side = sides[width ? 0 : 1];
      if (side) {
        return malformed(lines, "the ", key, " is given twice");
      }
      side = parse_number<int>(word);
      if (!side || *side < 1 || *side > max_grid_side) {
        return malformed(lines, "the ", key, " must be a whole number from 1 to ", max_grid_side,
                         ", not '", excerpt(word), "'");
      }
    } else if (!equal_ignoring_case(key, "type") || !equal_ignoring_case(word, "octile")) {
      return malformed(lines, "expected 'type octile', 'height N', 'width N' or 'map', not '",
                       excerpt(*line), "'");
    }
  }
  return Error{ErrorCode::malformed, "there is no 'map' line, so this is not a Moving AI map"};
}

/// Checks the rows, and gives each to `use`.
Result<> read_rows(auto lines, const Vec2i& size, const auto& use) {
  const OtherLetters unknown(".GS@OTW");
  for (int y = 0; y < size.y(); ++y) {
    const auto row = next_line(lines);
    if (!row) {
      return Error{ErrorCode::malformed, "the map ends after ", y, " of its ", size.y(), " rows"};
    }
    if (const auto odd = std::find_if(row->begin(), row->end(), unknown); odd != row->end()) {
      return malformed(lines, "cell ", odd - row->begin(), " of row ", y,
                       " is none of . G S @ O T W");
    }
    if (row->size() != static_cast<std::size_t>(size.x())) {
      return malformed(lines, "row ", y, " has ", row->size(), " cells, but the width is ",
                       size.x());
    }
    use(y, *row);
  }
  if (next_line(lines)) {
    return malformed(lines, "there are more rows than the height of ", size.y());
  }
  return {};
}

/// From the right, since a map's name may hold spaces.
Result<Scenario> read_scenario(std::string_view rest, const auto& map_size) {
  constexpr std::array<std::string_view, 7> names{"width",  "height", "start x",       "start y",
                                                  "goal x", "goal y", "optimal length"};
  std::array<std::string_view, 7> words;
  for (std::size_t field = words.size(); field-- > 0;) {
    words[field] = pop_word(rest);
  }
  if (rest.find_first_of(blanks) == std::string_view::npos) {
    return Error{ErrorCode::malformed,
                 "expected nine fields, apart by tabs or spaces: bucket, map, width, height, "
                 "start x, start y, goal x, goal y and optimal length"};
  }
  std::array<double, 7> numbers{};
  for (std::size_t field = 0; field < words.size(); ++field) {
    const bool whole = field + 1 < words.size();
    numbers[field] = whole ? parse_number<int>(words[field]).value_or(-1)
                           : parse_number<double>(words[field]).value_or(-1);
    if (!(numbers[field] >= 0) || std::isinf(numbers[field])) {
      return Error{ErrorCode::malformed,  "the ",
                   names[field],          " must be a ",
                   whole ? "whole " : "", "number, 0 or more, not '",
                   excerpt(words[field]), "'"};
    }
  }
  const auto pair = [&](std::size_t first) {
    return Vec2i(static_cast<int>(numbers[first]), static_cast<int>(numbers[first + 1]));
  };
  if (pair(0) != map_size) {
    return Error{ErrorCode::malformed, "it is for a map of ",
                 pair(0).x(),          " by ",
                 pair(0).y(),          ", not ",
                 map_size.x(),         " by ",
                 map_size.y()};
  }
  THRONG_TRY(require_in_grid(pair(2), map_size));
  THRONG_TRY(require_in_grid(pair(4), map_size));
  return Scenario{.start = pair(2), .goal = pair(4), .optimal_length = numbers[6]};
}

}  // namespace detail::moving_ai

/// Reads the text of a `.map` file. Letters that are not in `open` are walls: by default `@`, `O`,
/// trees (`T`) and water (`W`). For boats, pass "W".
template <std::convertible_to<std::string_view> Text>
Result<GridMap> read_map(const Text& text, std::string_view open = ".GS",
                         std::pmr::memory_resource* memory = std::pmr::get_default_resource()) {
  using namespace detail::moving_ai;
  auto lines = detail::Lines::open(text);
  THRONG_TRY(lines);
  const auto size = read_header(*lines);
  THRONG_TRY(size);
  THRONG_TRY(detail::GridLayout::validate(detail::to_site(*size, 1)));
  // First without keeping them, so that a false header takes no memory.
  THRONG_TRY(read_rows(*lines, *size, [](int, std::string_view) {}));
  GridMap map = GridMap::create(*size, memory).value();
  const detail::OtherLetters wall(open);
  THRONG_TRY(read_rows(*lines, *size, [&](int y, std::string_view row) {
    std::transform(row.begin(), row.end(), &map.walls()[map.index({0, y})], wall);
  }));
  return map;
}

/// Reads the text of a `.scen` file that was made for a map of this size.
template <std::convertible_to<std::string_view> Text>
Result<std::pmr::vector<Scenario>> read_scenarios(
    const Text& text, const Vec2i& map_size,
    std::pmr::memory_resource* memory = std::pmr::get_default_resource()) {
  using namespace detail::moving_ai;
  auto lines = detail::Lines::open(text);
  THRONG_TRY(lines);
  std::string_view key = next_line(*lines).value_or("");
  const auto version = detail::parse_number<double>(pop_word(key));
  if (!detail::equal_ignoring_case(key, "version") || version != 1.0) {
    return Error{ErrorCode::malformed,
                 "it does not start with 'version 1', so this is not a Moving AI scenario file"};
  }
  std::pmr::vector<Scenario> scenarios(memory);
  while (const auto line = next_line(*lines)) {
    const auto scenario = read_scenario(*line, map_size);
    if (!scenario) {
      return scenario.error().at("line ", lines->number());
    }
    scenarios.push_back(*scenario);
    scenarios.back().line = static_cast<std::uint32_t>(lines->number());
  }
  return scenarios;
}

}  // namespace throng
