#pragma once

// Draws the battle from above, with each ship's trail and what it is doing to whom.

#include <string>
#include <vector>
#include "battle.hpp"
#include "common/picture.hpp"

namespace galaxian {

namespace colors = example::colors;

class Chart {
 public:
  static constexpr int trail_steps = 20;

  /// Shows at most as much of the arena as the usual battle fills.
  explicit Chart(const Domain<3>& arena)
      : scale_(1260 / std::min(arena.high().x(), arena_for(usual_ships).high().x())) {}

  /// Call after each of the last steps, with a `freshness` that rises to 1.
  void trace(auto& battle, float freshness) {
    const auto trail = [&](const auto& fighters, example::Color color) {
      for (const auto fighter : fighters) {
        const Vec3f at = battle.position(fighter);
        field_.line(spot(at - 12 * fighter->heading), spot(at), color.faded(0.35F * freshness));
        if (fighter->hull <= 0) {
          field_.disc(spot(at), 14 - 8 * freshness, colors::orange.faded(0.5F * freshness));
          field_.disc(spot(at), 3, colors::yellow.faded(freshness));
        }
      }
    };
    trail(battle.template agents<WFighter>(), colors::white);
    trail(battle.template agents<BFighter>(), colors::red);
    for (const Performance& act : battle.observer().performances()) {
      const auto from = battle.position(act.source);
      const auto to = battle.position(act.target);
      for (const auto& [label, color] : links()) {
        if (from && to && act.interaction == label &&
            (freshness == 1 || label == FightBack::name)) {
          field_.line(spot(*from), spot(*to), color.faded(0.55F * freshness));
        }
      }
    }
  }

  example::Picture finish(const auto& battle) {
    draw_hulls(battle, battle.template agents<WCruiser>(), 110, colors::white);
    draw_hulls(battle, battle.template agents<BCruiser>(), -110, colors::red);
    draw_hulls(battle, battle.template agents<BFrigate>(), -60, colors::purple);
    for (const auto squad : battle.template agents<WSquad>()) {
      field_.ring(spot(battle.position(squad)), 9, colors::teal, 1.5F);
    }
    draw_fighters(battle, battle.template agents<WFighter>(), colors::white);
    draw_fighters(battle, battle.template agents<BFighter>(), colors::red);

    example::Picture page(field_.width() + 230, field_.height(),
                          colors::night.toward(colors::slate, 0.3F));
    page.paste(field_, 230, 0);
    page.text({14, 14}, "Galaxian", colors::white, 3);
    page.text({14, 56}, "step " + std::to_string(battle.steps()), colors::gray);
    page.legend({14, 110}, {{"white team", colors::white},
                            {"black team", colors::red},
                            {"frigate", colors::purple},
                            {"squad", colors::teal},
                            {"explosion", colors::orange}});
    page.text({14, 290}, "source to target", colors::gray);
    page.legend({14, 324}, links());
    return page;
  }

 private:
  static const std::vector<example::LegendEntry>& links() {
    static const std::vector<example::LegendEntry> all{
        {"Confront", colors::slate}, {"Intercept", colors::blue}, {"Engage", colors::green},
        {"Escape", colors::yellow},  {"Follow", colors::teal},    {"FightBack", colors::pink}};
    return all;
  }

  [[nodiscard]] example::Spot spot(const Vec3f& point) const {
    return {point.x() * scale_, point.y() * scale_};
  }

  void dart(const Vec3f& at, const Vec3f& ahead, example::Color color) {
    const Vec3f side(-0.5F * ahead.y(), 0.5F * ahead.x(), 0);
    field_.triangle(spot(at + ahead), spot(at - 0.4F * ahead), spot(at - 0.8F * ahead + side),
                    color);
    field_.triangle(spot(at + ahead), spot(at - 0.4F * ahead), spot(at - 0.8F * ahead - side),
                    color.toward(colors::night, 0.25F));
  }

  void draw_hulls(const auto& battle, const auto& ships, float size, example::Color color) {
    for (const auto ship : ships) {
      dart(battle.position(ship), {size, 0, 0}, color);
    }
  }

  void draw_fighters(const auto& battle, const auto& fighters, example::Color color) {
    for (const auto fighter : fighters) {
      const Vec3f level(fighter->heading.x(), fighter->heading.y(), 0);
      dart(battle.position(fighter), 20 * normalized(level), color);
    }
  }

  example::Picture field_{1260, 900};
  float scale_;
};

}  // namespace galaxian
