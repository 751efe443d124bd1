// The space battle of "The Galaxian Project" (Mathieu and Picault, 2013), run from its matrix.

#include "chart.hpp"
#include "common/app.hpp"
#include "replay.hpp"

namespace {

using namespace galaxian;

template <class Schedule>
int fight(example::App& app, int ships, const std::string& matrix) {
  auto battle = deploy<Schedule, PerformanceLog>(ships, app.seed(), app.context());
  example::must(battle.matrix().load(example::read_file(matrix)), matrix);

  const example::Replay replay(
      app, {.title = "Galaxian", .up = UpAxis::z, .yaw = 14, .pitch = 44, .steps_per_second = 20},
      [&](Sketch& sketch) { sketch_battle(sketch, battle); });
  Chart chart(battle.domain());
  for (int left = app.steps() - 1; left >= 0; --left) {
    app.step([&] { example::must(battle.step()); });
    app.progress(app.steps() - left, app.steps());
    if (left < Chart::trail_steps) {
      chart.trace(battle, 1 - static_cast<float>(left) / Chart::trail_steps);
    }
  }

  app.write("battle.png", chart.finish(battle).png());
  app.write("matrix.txt", battle.matrix().table());
  Tactics::for_each([&]<class I>(Of<I>) {
    app.report("performed/" + std::string(I::name), battle.template performed<I>());
  });
  Fleet::for_each([&]<class F>(Of<F>) {
    app.report("population/" + std::string(F::name), battle.template population<F>());
  });
  return app.finish(battle.state_hash());
}

}  // namespace

int main(int argc, char** argv) {
  example::App app("galaxian", "A space battle that an interaction matrix directs", 2000);
  int ships = usual_ships;
  std::string matrix = EXAMPLE_DIR "/battle.matrix";
  std::string schedule = "simultaneous";
  app.option("--ships", ships, "Ships on both sides; the arena grows with them", 20, 4'000'000);
  app.file("--matrix", matrix, "A matrix file to use in place of the paper's");
  app.choice("--schedule", schedule, "Whether ships choose in parallel or take turns",
             {"simultaneous", "sequential"});
  app.parse(argc, argv);
  return schedule == "sequential" ? fight<Sequential>(app, ships, matrix)
                                  : fight<Simultaneous>(app, ships, matrix);
}
