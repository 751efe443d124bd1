#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace example {

/// In pixels, from the top left.
struct Spot {
  float x = 0;
  float y = 0;

  Spot() = default;
  Spot(auto across, auto down) : x(static_cast<float>(across)), y(static_cast<float>(down)) {}
};

struct Color {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  float opacity = 1;

  [[nodiscard]] Color faded(float share) const { return {red, green, blue, opacity * share}; }
  /// `share` of the way to the other color.
  [[nodiscard]] Color toward(Color other, float share) const;
};

namespace colors {
inline constexpr Color night{16, 20, 30};
inline constexpr Color slate{58, 66, 84};
inline constexpr Color gray{140, 148, 164};
inline constexpr Color white{236, 239, 244};
inline constexpr Color red{240, 90, 84};
inline constexpr Color orange{245, 158, 66};
inline constexpr Color yellow{244, 216, 90};
inline constexpr Color green{104, 204, 124};
inline constexpr Color teal{72, 200, 200};
inline constexpr Color blue{90, 150, 245};
inline constexpr Color purple{178, 124, 240};
inline constexpr Color pink{240, 130, 190};

/// From dark at 0 to bright at 1.
Color heat(float level);
}  // namespace colors

struct LegendEntry {
  std::string label;
  Color color;
};

/// A picture to draw on. Whatever falls outside it is left out.
class Picture {
 public:
  Picture(int width, int height, Color background = colors::night);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }

  void pixel(int x, int y, Color color);
  void box(Spot corner, Spot opposite, Color color);
  void disc(Spot center, float radius, Color color);
  void ring(Spot center, float radius, Color color, float thickness = 1);
  void line(Spot from, Spot to, Color color, float thickness = 1);
  void triangle(Spot a, Spot b, Spot c, Color color);
  /// ASCII, about `6 * scale` pixels a letter and `12 * scale` a line.
  void text(Spot corner, std::string_view words, Color color = colors::white, int scale = 2);
  /// A column of colored labels.
  void legend(Spot corner, const std::vector<LegendEntry>& entries);
  void paste(const Picture& other, int left, int top);

  /// The bytes of a PNG file.
  [[nodiscard]] std::string png() const;

 private:
  /// Paints each pixel in a box by the share of it that `coverage(x, y)` gives.
  void paint(Spot low, Spot high, Color color, const auto& coverage);

  int width_;
  int height_;
  std::vector<std::uint8_t> rgb_;
};

}  // namespace example
