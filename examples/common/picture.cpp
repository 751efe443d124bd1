#include "common/picture.hpp"
#include <algorithm>
#include <array>
#include <cmath>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_easy_font.h>
#include <stb_image_write.h>

namespace example {

Color Color::toward(Color other, float share) const {
  const auto mix = [&](float from, float to) {
    return static_cast<std::uint8_t>(
        std::lround(from + (to - from) * std::clamp(share, 0.0F, 1.0F)));
  };
  return {mix(red, other.red), mix(green, other.green), mix(blue, other.blue), opacity};
}

Color colors::heat(float level) {
  constexpr std::array<Color, 5> stops{
      {{22, 26, 52}, {78, 42, 124}, {176, 62, 112}, {240, 134, 70}, {252, 236, 160}}};
  const float place = level > 0 ? std::min(level, 1.0F) * 4 : 0;
  const auto stop = std::min(static_cast<std::size_t>(place), std::size_t{3});
  return stops[stop].toward(stops[stop + 1], place - static_cast<float>(stop));
}

Picture::Picture(int width, int height, Color background)
    : width_(width),
      height_(height),
      rgb_(3 * static_cast<std::size_t>(width) * static_cast<std::size_t>(height)) {
  box({0, 0}, {width, height}, background);
}

void Picture::pixel(int x, int y, Color color) {
  if (x < 0 || y < 0 || x >= width_ || y >= height_) {
    return;
  }
  std::uint8_t* at = rgb_.data() + 3 * (std::ptrdiff_t{y} * width_ + x);
  const Color mixed =
      color.opacity < 1 ? Color{at[0], at[1], at[2]}.toward(color, color.opacity) : color;
  at[0] = mixed.red;
  at[1] = mixed.green;
  at[2] = mixed.blue;
}

void Picture::paint(Spot low, Spot high, Color color, const auto& coverage) {
  const auto clip = [](float value, int size) {
    return value > 0 ? static_cast<int>(std::min(value, static_cast<float>(size))) : 0;
  };
  for (int y = clip(low.y - 1, height_); y < clip(high.y + 2, height_); ++y) {
    for (int x = clip(low.x - 1, width_); x < clip(high.x + 2, width_); ++x) {
      const float share = coverage(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
      if (share > 0) {
        pixel(x, y, color.faded(std::min(share, 1.0F)));
      }
    }
  }
}

void Picture::box(Spot corner, Spot opposite, Color color) {
  const Spot low{std::min(corner.x, opposite.x), std::min(corner.y, opposite.y)};
  const Spot high{std::max(corner.x, opposite.x), std::max(corner.y, opposite.y)};
  const auto overlap = [](float middle, float from, float to) {
    return std::max(std::min(middle + 0.5F, to) - std::max(middle - 0.5F, from), 0.0F);
  };
  paint(low, high, color,
        [&](float x, float y) { return overlap(x, low.x, high.x) * overlap(y, low.y, high.y); });
}

void Picture::disc(Spot center, float radius, Color color) {
  line(center, center, color, 2 * radius);
}

void Picture::ring(Spot center, float radius, Color color, float thickness) {
  const float reach = radius + thickness;
  paint({center.x - reach, center.y - reach}, {center.x + reach, center.y + reach}, color,
        [&](float x, float y) {
          return (thickness + 1) / 2 - std::abs(std::hypot(x - center.x, y - center.y) - radius);
        });
}

void Picture::line(Spot from, Spot to, Color color, float thickness) {
  const Spot run{to.x - from.x, to.y - from.y};
  const float square = std::max(run.x * run.x + run.y * run.y, 1e-12F);
  const float half = thickness / 2;
  paint({std::min(from.x, to.x) - half, std::min(from.y, to.y) - half},
        {std::max(from.x, to.x) + half, std::max(from.y, to.y) + half}, color,
        [&](float x, float y) {
          const float along =
              std::clamp(((x - from.x) * run.x + (y - from.y) * run.y) / square, 0.0F, 1.0F);
          const Spot away{x - from.x - along * run.x, y - from.y - along * run.y};
          return half + 0.5F - std::sqrt(away.x * away.x + away.y * away.y);
        });
}

void Picture::triangle(Spot a, Spot b, Spot c, Color color) {
  paint({std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y})},
        {std::max({a.x, b.x, c.x}), std::max({a.y, b.y, c.y})}, color, [&](float x, float y) {
          const auto side = [&](Spot p, Spot q) {
            return (q.x - p.x) * (y - p.y) - (q.y - p.y) * (x - p.x);
          };
          const auto [least, most] = std::minmax({side(a, b), side(b, c), side(c, a)});
          return (least >= 0) != (most <= 0) ? 1.0F : 0.0F;
        });
}

void Picture::text(Spot corner, std::string_view words, Color color, int scale) {
  // stb_easy_font draws each stroke as a quad, and knows printable ASCII only.
  struct Vertex {
    float x, y, z;
    std::uint32_t color;
  };
  std::string ascii(words);
  std::ranges::replace_if(ascii, [](char c) { return c != '\n' && (c < ' ' || c > '~'); }, '?');
  std::vector<std::array<Vertex, 4>> quads(16 * ascii.size());
  const int bytes = static_cast<int>(quads.size() * sizeof quads[0]);
  quads.resize(static_cast<std::size_t>(
      stb_easy_font_print(0, 0, ascii.data(), nullptr, quads.data(), bytes)));
  const auto place = [&, zoom = static_cast<float>(scale)](Vertex vertex) {
    return Spot{std::round(corner.x) + vertex.x * zoom, std::round(corner.y) + vertex.y * zoom};
  };
  for (const auto& quad : quads) {
    box(place(quad[0]), place(quad[2]), color);
  }
}

void Picture::legend(Spot corner, const std::vector<LegendEntry>& entries) {
  for (const auto& [label, color] : entries) {
    disc({corner.x + 7, corner.y + 7}, 6, color);
    text({corner.x + 20, corner.y}, label);
    corner.y += 24;
  }
}

void Picture::paste(const Picture& other, int left, int top) {
  const std::uint8_t* from = other.rgb_.data();
  for (int y = 0; y < other.height_; ++y) {
    for (int x = 0; x < other.width_; ++x, from += 3) {
      pixel(left + x, top + y, {from[0], from[1], from[2]});
    }
  }
}

std::string Picture::png() const {
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(data), static_cast<std::size_t>(size));
  };
  stbi_write_png_to_func(append, &bytes, width_, height_, 3, rgb_.data(), 3 * width_);
  return bytes;
}

}  // namespace example
