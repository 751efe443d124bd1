// What happens from step to step, and from hour to hour.

#include <algorithm>
#include <cmath>
#include "city.hpp"
#include "common/app.hpp"

namespace town {
using example::must;

void City::step() {
  if (steps_ % steps_per_hour == 0) {
    pass_hour();
  }
  ++steps_;
  must(town_.set_positions(positions));
  must(society.step(1.0 / steps_per_hour), rules_.path);
  finish_jobs();
  perform();
}

void City::pass_hour() {
  // Nights are colder, and a storm comes on the third day of every five.
  const double storm = std::max(0.0, 1 - std::abs(std::fmod(hour(), 120) - 66) / 16);
  ledger.temperature = -28 - 6 * throng::math::cos(hour() * 0.2618) - 42 * storm;
  const double clock = std::fmod(hour(), 24);
  const bool night = clock < 6 || clock >= 22;
  run_economy();
  direct_events();
  must(town_.set(town_.variable("temperature"), ledger.temperature));
  must(town_.set(town_.variable("night"), night ? 1 : 0));
  must(town_.set(town_.variable("coal"), ledger.coal));
  must(town_.set(town_.variable("food"), ledger.food));
  const double in_cycle = std::fmod(hour(), 72);
  for (Citizen& citizen : citizens) {
    if (town_.is_dead(citizen.id)) {
      continue;
    }
    const bool away = town_.has(citizen.id, hunter_) && in_cycle >= 7 && in_cycle < 55;
    must(town_.set_label(citizen.id, away_, away));
    age(citizen);
    must(society.perceive(citizen.id,
                          {night, clock >= 8 && clock < 18, town_.has(citizen.id, sick_), away}));
  }
  audit_assignments();
}

/// Output follows from who is assigned, never from who has arrived, so the player can count on it.
void City::run_economy() {
  for (const Place& place : places) {
    const auto staff = static_cast<double>(town_.assigned(place.poi).size());
    if (town_.is_active(place.poi)) {
      ledger.coal += place.kind == Kind::mine ? 0.17 * staff : 0;
      ledger.wood += place.kind == Kind::sawmill ? 0.05 * staff : 0;
      ledger.food += place.kind == Kind::frostland && std::fmod(hour(), 72) == 55 ? 70 * staff : 0;
    }
  }
  const auto living = static_cast<double>(std::ssize(citizens) - ledger.deaths);
  ledger.coal = std::max(ledger.coal + living * 0.0018 * ledger.temperature, 0.0);
  ledger.food = std::max(ledger.food - living * 0.03, 0.0);
  for (; ledger.wood >= 24; ledger.wood -= 24) {
    build(Kind::site, next_plot());
  }
}

void City::direct_events() {
  if (hour() == protest_hour) {
    throng::SceneOptions scene{.handle = places.size()};
    for (const throng::Space& space : blueprints_[static_cast<std::size_t>(Kind::protest)].spaces) {
      scene.roles.push_back({space});
    }
    protest_ = must(town_.begin_scene(scene));
    places.push_back({Kind::protest, protest_, {0, 0}});
  } else if (hour() == protest_hour + 3) {
    ledger.protesters = static_cast<int>(town_.occupants(protest_).size());
    must(town_.remove_poi(protest_));
  }
}

/// The cold makes people ill, the homeless most. In a ward they mend, and elsewhere they worsen.
void City::age(Citizen& citizen) {
  const PoiId poi = town_.target(citizen.id)->poi;
  const bool treated = poi && places[town_.view(poi)->handle].kind == Kind::ward;
  const double chill = (-ledger.temperature - 20) * (ledger.coal > 0 ? 1 : 3);
  if (citizen.illness > 0) {
    citizen.illness += treated ? -0.03F : 0.025F;
  } else if (random_.chance(chill * (citizen.home_and_job[0] ? 2.4e-4 : 6e-4))) {
    citizen.illness = random_.uniform(0.25F, 0.8F);
  }
  must(town_.set_label(citizen.id, sick_, citizen.illness > 0));
  must(town_.set_severity(citizen.id, std::max(citizen.illness, 0.F)));
  if (citizen.illness >= 1) {
    must(town_.kill(citizen.id));
    build(Kind::corpse, positions[citizen.id.index]).body = citizen.id;
    ++ledger.deaths;
  }
}

void City::finish_jobs() {
  for (const std::size_t handle : std::exchange(finished_, {})) {
    const Place place = places[handle];
    must(town_.remove_poi(std::exchange(places[handle].poi, {})));
    if (place.kind == Kind::corpse) {
      const int row = ledger.burials / 12;
      const Vec2f plot(static_cast<float>(ledger.burials++ % 12), static_cast<float>(row));
      const Place& grave = build(Kind::grave, cemetery_ + plot * 3.5F);
      must(town_.assign(place.body, grave.poi), rules_.path);
      positions[place.body.index] = grave.position;
    } else {
      build(Kind::home, place.position);
      ++ledger.homes_built;
    }
  }
}

/// The engine's part: it acts out each errand, and hands its ticket back.
void City::perform() {
  for (const auto& aborted : society.plans().aborted()) {
    citizens[AgentId::from_bits(aborted.handle).index].errand.reset();
  }
  for (const auto& started : society.plans().started()) {
    citizens[AgentId::from_bits(started.handle).index].errand = started;
  }
  const float stride = std::max(radius, 100.F) / steps_per_hour;
  for (Citizen& citizen : citizens) {
    if (!citizen.errand || town_.is_dead(citizen.id)) {
      continue;
    }
    Errand& errand = citizen.errand->action;
    Vec2f& position = positions[citizen.id.index];
    if (throng::length(errand.to - position) > stride) {
      position += throng::normalized(errand.to - position) * stride;
      continue;
    }
    position = errand.to;
    errand.hours -= 1.0 / steps_per_hour;
    if (errand.hours <= 0) {
      must(society.complete(citizen.errand->ticket));
      citizen.errand.reset();
    }
  }
}

void City::audit_assignments() {
  for (Citizen& citizen : citizens) {
    for (std::size_t which = 0; which < 2; ++which) {
      if (const PoiId now = town_.assignment(citizen.id, sleep_and_work_[which])->poi) {
        const PoiId before = std::exchange(citizen.home_and_job[which], now);
        ledger.home_and_job_changes[which] += before && before != now ? 1 : 0;
      }
    }
  }
}

}  // namespace town
