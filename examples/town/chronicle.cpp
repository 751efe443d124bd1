#include "chronicle.hpp"
#include <algorithm>
#include <cmath>
#include <sstream>
#include "palette.hpp"

namespace town {
namespace {
using example::Picture;
using example::Spot;

constexpr int map_size = 520;

Picture draw_map(const City& city, const std::string& title) {
  const throng::Targeting& targeting = city.targeting();
  Picture map(map_size, map_size + 30);
  const float scale = map_size / (2.5F * city.radius + 30);
  const auto spot = [&](const Vec2f& at) {
    return Spot(map_size * 0.52F + at.x() * scale, 30 + map_size * 0.52F + at.y() * scale);
  };
  for (int glow = 1; glow <= 12; ++glow) {
    const float reach = city.radius * scale * static_cast<float>(glow) / 10;
    map.disc(spot({0, 0}), reach, colors::orange.faded(city.ledger.coal > 0 ? 0.012F : 0));
  }
  map.disc(spot({0, 0}), 5 * scale, colors::yellow);
  for (const Place& place : city.places) {
    const Color color = color_of(place.kind);
    if (!targeting.contains(place.poi) || place.kind == Kind::protest) {
      continue;
    }
    const float size = place.kind == Kind::grave || place.kind == Kind::corpse ? 1.6F : 4.4F;
    const bool active = targeting.is_active(place.poi);
    map.disc(spot(place.position), size * scale, color.faded(active ? 0.2F : 0));
    map.ring(spot(place.position), size * scale, color.faded(0.4F));
  }
  for (const Citizen& citizen : city.citizens) {
    const Vec2f& at = city.positions[citizen.id.index];
    const throng::Target target = *targeting.target(citizen.id);
    const bool is_guard = target.activity == throng::Targeting::scene && target.space > 0;
    const Color color =
        is_guard ? colors::white : all_pursuits[pursuit_of(targeting, citizen.id)].color;
    if (citizen.errand && !targeting.is_dead(citizen.id)) {
      const Vec2f ahead = citizen.errand->action.to - at;
      const Vec2f trail = throng::normalized(ahead) * std::min(throng::length(ahead), 8.F);
      map.line(spot(at), spot(at - trail), color.faded(0.3F));
    }
    map.disc(spot(at), std::clamp(0.85F * scale, 0.5F, 2.5F), color);
  }
  const int hour = static_cast<int>(city.hour());
  map.text({16, 4}, "Day " + std::to_string(hour / 24 + 1) + ", " + std::to_string(hour % 24) +
                        " h: " + title);
  return map;
}

}  // namespace

void Chronicle::record(const City& city) {
  const auto step = std::lround(city.hour() * City::steps_per_hour);
  const auto is_at = [&](double hour) { return step == std::lround(hour * City::steps_per_hour); };
  if (is_at(24 + 8.5)) {
    maps_.push_back(draw_map(city, "off to work"));
  } else if (is_at(City::protest_hour + 2)) {
    maps_.push_back(draw_map(city, "the protest, and its guards"));
  } else if (is_at(96 + 14)) {
    maps_.push_back(draw_map(city, "after the storm"));
  }
  if (step % 3 == 1) {
    Sample& sample = samples_.emplace_back(Sample{city.hour(), city.ledger, {}});
    for (const Citizen& citizen : city.citizens) {
      ++sample.counts[pursuit_of(city.targeting(), citizen.id)];
    }
  }
}

std::string Chronicle::csv() const {
  std::ostringstream out;
  out << "hour,temperature,coal,food";
  for (const Pursuit& pursuit : all_pursuits) {
    out << ',' << pursuit.name;
  }
  for (const auto& [hour, ledger, counts] : samples_) {
    out << '\n' << hour << ',' << ledger.temperature << ',' << ledger.coal << ',' << ledger.food;
    for (const int count : counts) {
      out << ',' << count;
    }
  }
  out << '\n';
  return out.str();
}

void Chronicle::draw_series(Picture& picture, int population) const {
  constexpr double top = 680;
  constexpr double height = 250;
  const auto x_of = [&](std::size_t sample) {
    return 24 + 1390.0 * static_cast<double>(sample) / static_cast<double>(samples_.size());
  };
  const auto y_of = [&](std::size_t sample) {
    return top + height + 22 - (samples_[sample].ledger.temperature + 20) * 0.9;
  };
  for (std::size_t at = 0; at < samples_.size(); ++at) {
    double floor = top + height;
    for (std::size_t pursuit = 0; pursuit < pursuits; ++pursuit) {
      const double roof = floor - height * samples_[at].counts[pursuit] / population;
      picture.box({std::round(x_of(at)), roof}, {std::round(x_of(at + 1)), floor},
                  all_pursuits[pursuit].color);
      floor = roof;
    }
    picture.line({x_of(at), y_of(at == 0 ? 0 : at - 1)}, {x_of(at + 1), y_of(at)}, colors::teal, 2);
    if (at % (96 * (samples_.size() / 1500 + 1)) == 0) {
      picture.text({x_of(at), top + height + 4}, "day " + std::to_string(at / 96 + 1),
                   colors::gray);
    }
  }
  picture.text({24, top - 30}, "What everyone is doing");
  picture.text({1422, top + height + 34}, "temperature", colors::teal);
}

Picture Chronicle::picture(const City& city) const {
  Picture picture(3 * map_size, 1020);
  picture.text({24, 18},
               "A freezing city of " + std::to_string(city.citizens.size()) +
                   ": decision trees prefer, targeting assigns",
               colors::white, 3);
  int left = 0;
  for (const Picture& map : maps_) {
    picture.paste(map, std::exchange(left, left + map_size), 80);
  }
  if (maps_.size() < 3) {
    picture.paste(draw_map(city, "the end"), left, 80);
  }
  draw_series(picture, static_cast<int>(city.citizens.size()));
  std::vector<example::LegendEntry> legend;
  for (const Pursuit& pursuit : all_pursuits) {
    legend.insert(legend.begin(), {pursuit.name, pursuit.color});
  }
  picture.legend({1428, 672}, legend);
  return picture;
}

}  // namespace town
