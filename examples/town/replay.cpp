#include "common/replay.hpp"
#include <array>
#include <cmath>
#include <cstdio>
#include "palette.hpp"

namespace town {
namespace {

void sketch_places(throng::Sketch& sketch, const City& city) {
  const throng::Targeting& targeting = city.targeting();
  for (const Place& place : city.places) {
    if (targeting.contains(place.poi)) {
      const bool tiny = place.kind == Kind::grave || place.kind == Kind::corpse;
      const bool open_air =
          place.kind == Kind::fire || place.kind == Kind::protest || place.kind == Kind::frostland;
      const auto look =
          example::look(kind_names[static_cast<std::size_t>(place.kind)], color_of(place.kind),
                        open_air ? throng::Glyph::disc : throng::Glyph::cube, tiny ? 2.5F : 7);
      sketch
          .place(look, place.poi, place.position,
                 static_cast<int>(targeting.occupants(place.poi).size()), city.seats(place.kind))
          .state("open", targeting.is_active(place.poi))
          .state("assigned", targeting.assigned(place.poi).size());
    }
  }
}

void sketch_citizens(throng::Sketch& sketch, const City& city) {
  for (const Citizen& citizen : city.citizens) {
    const auto [name, color] = all_pursuits[pursuit_of(city.targeting(), citizen.id)];
    const Vec2f& position = city.positions[citizen.id.index];
    sketch
        .agent(example::look(name, color.toward(colors::white, 0.2F), throng::Glyph::disc, 1.7F),
               citizen.id, position)
        .state("illness, %", std::lround(100 * citizen.illness))
        .state("home",
               citizen.home_and_job[0] ? std::to_string(citizen.home_and_job[0].index) : "none")
        .state("job",
               citizen.home_and_job[1] ? std::to_string(citizen.home_and_job[1].index) : "none");
    if (const auto target = city.targeting().target(citizen.id); target && target->poi) {
      sketch.target(example::look("target", example::colors::white.faded(0.6F)), citizen.id,
                    target->poi);
    }
  }
}

}  // namespace

void sketch_city(throng::Sketch& sketch, const City& city) {
  const double reach = 1.1 * city.radius;
  sketch.layer(
      example::look("the generator's glow", example::colors::orange.faded(0.3F)), {33, 33},
      [&](int x, int y) { return city.ledger.coal > 0 ? 16 - std::hypot(x - 16, y - 16) : 0; },
      {.corner = {-reach, -reach}, .cell = 2 * reach / 33, .low = 0, .high = 16});
  sketch_places(sketch, city);
  sketch_citizens(sketch, city);
  sketch.plot(example::look("temperature", example::colors::teal), city.ledger.temperature);
  sketch.plot(example::look("food", example::colors::yellow), city.ledger.food);
  const auto minutes = static_cast<int>(std::lround(60 * city.hour()));
  std::array<char, 48> time{};
  std::snprintf(time.data(), time.size(), "Day %d, %02d:%02d", minutes / 1440 + 1,
                minutes / 60 % 24, minutes % 60);
  sketch.caption(time.data());
}

}  // namespace town
