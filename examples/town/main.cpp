// A freezing city over several days, after the Frostpunk talk. Its rules are in rules.json.

#include <algorithm>
#include "chronicle.hpp"
#include "city.hpp"
#include "common/app.hpp"
#include "rules.hpp"

int main(int argc, char** argv) {
  int population = 2000;
  int days = 5;
  std::string path = EXAMPLE_DIR "/rules.json";
  example::App app("town", "Citizens of a freezing city eat, work, heal, protest and die.");
  app.option("--citizens", population, "How many live there at first", 1, 1'000'000);
  app.option("--days", days, "Days to run, unless --steps (of five minutes) is given", 1, 1000);
  app.file("--rules", path, "Activities, places and trees, in JSON");
  app.parse(argc, argv);

  const town::Rules rules = town::read_rules(path);
  town::City city(rules, population, app.seed(), app.context());
  town::Chronicle chronicle;
  const example::Replay replay(app,
                               {.title = "A freezing city",
                                .up = throng::UpAxis::minus_y,
                                .zoom = 1.4F,
                                .steps_per_second = 12},
                               [&](throng::Sketch& sketch) { town::sketch_city(sketch, city); });
  const int steps = app.steps() > 0 ? app.steps() : days * 24 * town::City::steps_per_hour;
  for (int step = 0; step < steps; ++step) {
    app.step([&] { city.step(); });
    chronicle.record(city);
    app.progress(step + 1, steps);
  }

  app.write("town.png", chronicle.picture(city).png());
  app.write("town.csv", chronicle.csv());
  app.report("without_target", std::ranges::count_if(city.citizens, [&](const auto& citizen) {
               const auto target = city.targeting().target(citizen.id);
               return !target || !target->activity;
             }));
  app.report("home_changes", city.ledger.home_and_job_changes[0]);
  app.report("job_changes", city.ledger.home_and_job_changes[1]);
  app.report("homes_built", city.ledger.homes_built);
  app.report("protesters", city.ledger.protesters);
  app.report("deaths", city.ledger.deaths);
  app.report("burials", city.ledger.burials);
  return app.finish(city.society.state_hash());
}
