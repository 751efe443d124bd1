#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <throng/experiment/sketch_point.hpp>

namespace throng {

enum class Glyph : std::uint8_t {
  disc,   ///< A ball in 3D.
  cube,   ///< A square in 2D.
  arrow,  ///< Points along its heading, or else the way it moves.
  diamond,
  ring,
};

/// One entry of a replay's legend. Of the looks with one name, the first is the one that counts,
/// but for its size, which may change from frame to frame.
struct Look {
  std::string_view name;
  std::uint32_t color = 0x5A96F5;  ///< 0xRRGGBB.
  Glyph glyph = Glyph::disc;
  float size = 0;  ///< Across, in world units; 0 fits it to the crowd.
  float opacity = 1;
  int trail = 0;        ///< Frames of its path to show behind an agent, up to 24.
  bool glides = true;   ///< Moves smoothly between frames; otherwise jumps.
  bool hidden = false;  ///< Until its legend entry is clicked.
};

/// Where a layer lies in the xy-plane, and how its values become colors.
struct LayerStyle {
  SketchPoint corner{0, 0};  ///< Where cell (0, 0) begins.
  double cell = 1;           ///< The side of a cell.
  /// The values at which it is clear and full; by default each frame's least and greatest.
  double low = std::numeric_limits<double>::quiet_NaN();
  double high = std::numeric_limits<double>::quiet_NaN();
  bool logarithmic = false;
  bool heat = false;      ///< From violet to yellow, in place of the look's color.
  bool smooth = true;     ///< Blends between cells. Turn it off for walls and tiles.
  bool constant = false;  ///< The first frame's values serve for all, and are not read again.
};

}  // namespace throng
