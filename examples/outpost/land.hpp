#pragma once

// The ground: crags, the line of the wall, and the places to work.

#include <array>
#include <cstdlib>
#include <vector>
#include <throng/assembly/ports.hpp>
#include <throng/diffusion/grid_map.hpp>

namespace outpost {

using namespace throng;

inline const Vec2i extent(80, 50);
inline const Vec2f keep(40, 25);
inline const std::array<Vec2f, 2> gates{{{29, 25}, {51, 25}}};
inline const std::array<Vec2f, 4> towers{{{33, 19}, {47, 19}, {33, 31}, {47, 31}}};
inline const std::array<Vec2f, 3> quarries{{{11, 24}, {69, 37}, {62, 6}}};
/// Where raids come from.
inline const std::array<Vec2f, 4> passes{{{40, 2}, {26, 47}, {77, 18}, {47, 47}}};

inline GridMap crags() {
  constexpr std::array<std::array<int, 4>, 8> boxes{{{16, 14, 18, 33},
                                                     {7, 14, 18, 16},
                                                     {61, 29, 63, 43},
                                                     {61, 29, 73, 31},
                                                     {55, 3, 57, 11},
                                                     {55, 10, 68, 12},
                                                     {25, 5, 30, 8},
                                                     {8, 40, 16, 43}}};
  GridMap map = GridMap::create(extent).value();
  for (const auto& [left, top, right, bottom] : boxes) {
    for (int y = top; y <= bottom; ++y) {
      for (int x = left; x <= right; ++x) {
        map.set_wall({x, y}, (x != left && x != right) || (y != top && y != bottom)).value();
      }
    }
  }
  return map;
}

/// An octagon around the keep, two bricks thick, with a gate to the west and one to the east.
inline Ports rampart() {
  std::vector<Vec3f> bricks;
  for (int y = -11; y <= 11; ++y) {
    for (int x = -14; x <= 14; ++x) {
      const int out =
          std::max({std::abs(x) - 14, std::abs(y) - 11, std::abs(x) + std::abs(y) - 20});
      if (out <= 0 && out >= -1 && std::abs(y) > 1) {
        bricks.emplace_back(Vec3i(x, y, 0).cast<float>());
      }
    }
  }
  return Ports::create({.positions = bricks, .spacing = 1, .lattice = true}).value();
}

}  // namespace outpost
