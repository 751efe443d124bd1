#include "pursuit/draw.hpp"
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

namespace pursuit {
namespace {

using example::Color;
using example::Picture;
using example::Spot;
namespace colors = example::colors;

/// A scent, drawn to fit a square, under two lines of text and over a legend.
struct Board {
  static constexpr int margin = 20;
  static constexpr int top = 76;

  float scale;
  Picture picture;

  Board(const throng::Scent& scent, int side, const std::string& title, const std::string& note)
      : scale(static_cast<float>(side) / static_cast<float>(scent.map().size().maxCoeff())),
        picture(side + 2 * margin, top + pixels(scent.map().size().y()) + 48) {
    picture.text({margin, 14}, title);
    picture.text({margin, 42}, note, colors::gray);
    // Cells behind a ghost are much farther than these, and come out dark.
    const double range = scent.map().size().sum() * 0.75;
    double farthest = 1;
    for_each_pixel(scent.map(), [&](int, int, const Vec2i& cell) {
      const double distance = scent.distance(cell);
      farthest = std::isinf(distance) ? farthest : std::max(farthest, distance);
    });
    farthest = scale > 10 ? std::min(farthest, range) : farthest;
    for_each_pixel(scent.map(), [&](int x, int y, const Vec2i& cell) {
      const Color heat =
          colors::heat(static_cast<float>(0.9 * (1 - scent.distance(cell) / farthest)));
      picture.pixel(margin + x, top + y, scent.map().open(cell) ? heat : colors::slate);
    });
  }

  [[nodiscard]] int pixels(int cells) const {
    return std::max(static_cast<int>(static_cast<float>(cells) * scale), 1);
  }

  void for_each_pixel(const GridMap& map, const auto& use) const {
    const auto cell = [&](int pixel) {
      return static_cast<int>(static_cast<float>(pixel) / scale);
    };
    for (int y = 0; y < pixels(map.size().y()); ++y) {
      for (int x = 0; x < pixels(map.size().x()); ++x) {
        use(x, y, Vec2i(cell(x), cell(y)));
      }
    }
  }

  [[nodiscard]] Spot spot(const Vec2i& cell, float aside = 0) const {
    const throng::Vec2f at = (cell.cast<float>().array() + 0.5F + aside) * scale;
    return {margin + at.x(), top + at.y()};
  }

  void token(const Vec2i& cell, Color color, float radius) {
    picture.disc(spot(cell), radius + 1.5F, colors::night);
    picture.disc(spot(cell), radius, color);
  }

  void legend(const std::vector<example::LegendEntry>& entries) {
    int left = margin;
    for (const auto& entry : entries) {
      picture.legend({left, picture.height() - 32}, {entry});
      left += 40 + 12 * static_cast<int>(entry.label.size());
    }
  }
};

}  // namespace

Picture draw_routes(const GridMap& map, std::span<const throng::Scenario> scenarios,
                    const Routes& routes) {
  throng::Scent scent = throng::Scent::create(map).value();
  const bool has_goal = scent.add_goal({.cell = scenarios.back().goal}).ok();
  scent.update();
  std::array<char, 100> note{};
  std::snprintf(note.data(), note.size(), "%d of %zu starts arrived, on paths %.3f times optimal",
                routes.reached, scenarios.size(), routes.length_ratio());
  Board board(scent, 900, "One flood of scent leads every pursuer to the target", note.data());
  const float size = std::clamp(board.scale / 4, 2.5F, 7.0F);
  const std::size_t stride = scenarios.size() / 60 + 1;
  for (std::size_t number = 0; number < scenarios.size(); number += stride) {
    Vec2i at = scenarios[number].start;
    const auto draw = [&](const Vec2i& to) {
      board.picture.line(board.spot(std::exchange(at, to)), board.spot(to), colors::white,
                         size / 2.5F);
    };
    scent.trace(scenarios[number].start, draw).value();
  }
  for (std::size_t number = 0; number < scenarios.size(); number += stride) {
    board.token(scenarios[number].start, colors::teal, size + 1);
  }
  if (has_goal) {
    board.token(scenarios.back().goal, colors::green, size + 6);
  }
  board.legend({{"target", colors::green},
                {"some of the starts", colors::teal},
                {"strong scent", colors::heat(0.85F)},
                {"faint scent", colors::heat(0.2F)},
                {"wall", colors::slate}});
  return board.picture;
}

Picture draw_chase(const Chase& chase, const std::string& title, const std::string& record) {
  constexpr std::array ghost_colors{colors::teal, colors::blue, colors::green, colors::white};
  constexpr std::size_t moves_shown = 45;
  Board board(chase.scent(), 682, title, record);
  const float size = std::max(board.scale * 0.4F, 4.0F);
  const auto draw_trail = [&](const Trail& trail, Color color, float aside) {
    for (std::size_t at = trail.size() - std::min(trail.size() - 1, moves_shown); at < trail.size();
         ++at) {
      board.picture.line(board.spot(trail[at - 1], aside), board.spot(trail[at], aside), color,
                         size / 3.5F);
    }
  };
  const auto& trails = chase.ghost_trails();
  for (std::size_t ghost = 0; ghost < trails.size(); ++ghost) {
    draw_trail(trails[ghost], ghost_colors[ghost % 4],
               static_cast<float>(ghost % 4) * 0.18F - 0.27F);
  }
  for (std::size_t ghost = 0; ghost < trails.size(); ++ghost) {
    board.token(trails[ghost].back(), ghost_colors[ghost % 4], size);
  }
  board.token(chase.evader_trail().back(), colors::red, size * (chase.caught() ? 0.6F : 1));
  board.legend({{chase.caught() ? "evader, caught" : "evader, free", colors::red},
                {"ghosts and their routes", colors::teal},
                {"scent", colors::heat(0.85F)}});
  return board.picture;
}

Picture side_by_side(const Picture& left, const Picture& right) {
  Picture both(left.width() + right.width(), left.height());
  both.paste(left, 0, 0);
  both.paste(right, left.width(), 0);
  return both;
}

}  // namespace pursuit
