// A household in which every need is a layer of one field, and needs are served in Maslow's order.

#include <string>
#include "common/app.hpp"
#include "sims/draw.hpp"
#include "sims/household.hpp"
#include "sims/replay.hpp"

int main(int argc, char** argv) {
  using namespace sims;
  constexpr int minutes_in_a_day = 1440;
  example::App app("sims", "Sims follow layers of scent to what they need. A step is a minute.",
                   3 * minutes_in_a_day);
  int people = 4;
  app.option("--sims", people, "People in the house, which has four beds", 1, 9);
  app.parse(argc, argv);

  Household household(people, app.seed(), app.context());
  const example::Replay replay(
      app,
      {.title = "Needs as layers",
       .up = throng::UpAxis::minus_y,
       .steps_per_second = 30,
       .max_frames = 2400},
      [&](throng::Sketch& sketch) { sketch_household(sketch, household); });
  Diary diary{household.sims()};
  std::array<int, needs.size()> served{};
  std::array<int, needs.size()> desperate{};
  for (int minute = 0; minute < app.steps(); ++minute) {
    app.step([&] { household.live_a_minute(); });
    for (const Sim& sim : household.sims()) {
      for (std::size_t need = 0; need < needs.size(); ++need) {
        served[need] += sim.served && sim.wants == need ? 1 : 0;
        desperate[need] += sim.levels[need] == 1 ? 1 : 0;
      }
    }
    diary.push_back(household.sims());
    if (diary.size() > minutes_in_a_day) {
      diary.pop_front();
    }
    app.progress(minute, app.steps());
  }

  for (std::size_t need = 0; need < needs.size(); ++need) {
    app.report("served_minutes/" + std::string(needs[need].name), served[need]);
    app.report("desperate_minutes/" + std::string(needs[need].name), desperate[need]);
  }
  app.write("sims.png", draw(household, diary).png());
  return app.finish(household.state_hash());
}
