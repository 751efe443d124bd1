#include "sims/draw.hpp"
#include <cmath>
#include <string>

namespace sims {
namespace {

using example::Color;
using example::Picture;
using example::Spot;
namespace colors = example::colors;

struct Plan {
  Spot corner;
  float scale;

  [[nodiscard]] Spot at(const Vec2i& cell, float inside = 0.5F) const {
    return {corner.x + (static_cast<float>(cell.x()) + inside) * scale,
            corner.y + (static_cast<float>(cell.y()) + inside) * scale};
  }

  void fill(Picture& picture, const Vec2i& size, const auto& floor_color) const {
    for (int index = 0; index < size.prod(); ++index) {
      const Vec2i cell(index % size.x(), index / size.x());
      picture.box(at(cell, 0), at(cell, 1),
                  Household::plan(cell) == '#' ? colors::slate : floor_color(cell));
    }
  }
};

std::string name_of(std::size_t sim) { return std::string(1, static_cast<char>('1' + sim)); }

void draw_house(Picture& picture, const Household& household, const Diary& diary) {
  const Plan plan{{20, 80}, 24};
  plan.fill(picture, household.air().size(), [](const Vec2i& cell) {
    const auto need = std::ranges::find(needs, Household::plan(cell), &Need::furniture);
    return need == needs.end() ? Color{26, 31, 44}
                               : need_colors[static_cast<std::size_t>(need - needs.begin())];
  });
  for (const auto& minute : diary) {
    for (const Sim& sim : minute) {
      const float lane = 0.2F + 0.15F * static_cast<float>(sim.wants);
      for (std::size_t step = 1; step < sim.walk.size(); ++step) {
        picture.line(plan.at(sim.walk[step - 1], lane), plan.at(sim.walk[step], lane),
                     need_colors[sim.wants].faded(0.7F), 2);
      }
    }
  }
  for (std::size_t who = 0; who < household.sims().size(); ++who) {
    const Sim& sim = household.sims()[who];
    const Spot center = plan.at(sim.cell);
    picture.disc(center, 14, need_colors[sim.wants]);
    picture.disc(center, 10, colors::white);
    picture.text({center.x - 5, center.y - 7}, name_of(who), colors::night);
  }
}

void draw_layers(Picture& picture, const Household& household) {
  for (std::size_t need = 0; need < 4; ++need) {
    const Plan plan{{790 + 330 * (need % 2), 106 + 240 * (need / 2)}, 10};
    const auto layer = household.air().values(Household::layer_of(need, 0)).value();
    const double peak = std::max(layer.maxCoeff(), 1e-300);
    plan.fill(picture, household.air().size(), [&](const Vec2i& cell) {
      const double level = std::max(1 + std::log(layer(cell.y(), cell.x()) / peak) / 30, 0.0);
      return colors::night.toward(need_colors[need], static_cast<float>(level * level));
    });
    picture.text({plan.corner.x, plan.corner.y - 24},
                 std::string(needs[need].name) + (need == company ? " layer of sim 1" : " layer"));
  }
}

void draw_days(Picture& picture, const Diary& diary) {
  const float width = 1380.0F / static_cast<float>(diary.size());
  for (std::size_t who = 0; who < diary[0].size(); ++who) {
    const auto top = static_cast<float>(590 + 28 * who);
    picture.text({20, top + 3}, name_of(who));
    for (std::size_t minute = 0; minute < diary.size(); ++minute) {
      const Sim& sim = diary[minute][who];
      const float left = 50 + width * static_cast<float>(minute);
      const float inset = sim.served ? 0 : 9;
      picture.box({std::floor(left), top + inset}, {std::ceil(left + width), top + 22 - inset},
                  need_colors[sim.wants]);
    }
  }
}

}  // namespace

Picture draw(const Household& household, const Diary& diary) {
  Picture picture(1450, 640 + 28 * static_cast<int>(household.sims().size()));
  picture.text({20, 14}, "Each need is a layer, and a sim climbs the one that Maslow puts first");
  picture.text(
      {20, 42},
      "Squares are beds, toilets, easels and a refrigerator. Lines are walks, colored by need.",
      colors::gray);
  draw_house(picture, household, diary);
  draw_layers(picture, household);
  picture.text({20, 558},
               "The last " + std::to_string(diary.size()) +
                   " minutes: thick while a need is served, thin while on the way or waiting",
               colors::gray);
  draw_days(picture, diary);
  for (std::size_t need = 0; need <= nothing; ++need) {
    picture.legend(
        {50 + 170 * need, picture.height() - 34},
        {{need == nothing ? "content" : std::string(needs[need].name), need_colors[need]}});
  }
  return picture;
}

}  // namespace sims
