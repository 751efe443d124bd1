// The three standard benchmarks of agent-based modeling, each through an interaction matrix.

#include <chrono>
#include "common/app.hpp"
#include "common/picture.hpp"
#include "models/outcomes.hpp"
#include "models/replay.hpp"

namespace {

using namespace example;

constexpr float board = 800;
constexpr float header = 76;

Picture titled(const std::string& title, const std::string& caption) {
  Picture picture(static_cast<int>(board), static_cast<int>(board + header));
  picture.text({12, 8}, title, colors::white, 3);
  picture.text({12, 48}, caption, colors::gray);
  return picture;
}

void fill_cell(Picture& picture, const throng::Vec2i& cell, int side, Color color) {
  const float pitch = board / static_cast<float>(side);
  const throng::Vec2f corner = cell.cast<float>() * pitch + throng::Vec2f(0, header);
  picture.box({corner.x(), corner.y()}, {corner.x() + pitch - 1, corner.y() + pitch - 1}, color);
}

/// Makes a world and steps it, and reports the time of both. The replay is of a second, equal run,
/// so that it takes nothing from the timed one, not even its cache.
auto run(App& app, std::string_view title, int usual_steps, const auto& create, const auto& step,
         const auto& sketch_world) {
  const auto start = std::chrono::steady_clock::now();
  auto world = create();
  const int steps = app.steps() > 0 ? app.steps() : usual_steps;
  for (int done = 0; done < steps; ++done) {
    app.step([&] { must(step(world)); });
    app.progress(done + 1, steps);
  }
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  app.report("run_ms", time.count());

  auto twin = create();
  Replay replay(app, {.title = title, .up = throng::UpAxis::minus_y},
                [&](throng::Sketch& sketch) { sketch_world(sketch, twin); });
  for (int done = 0; replay.active() && done < steps; ++done) {
    must(step(twin));
    replay.record();
  }
  return world;
}

int run_flocking(App& app, const flocking::Size& size) {
  using namespace flocking;
  const auto sky = run(
      app, "Flocking", steps, [&] { return create(size, app.seed(), app.context()); },
      [](auto& world) { return world.step(); },
      [](auto& sketch, auto& world) { sketch_flock(sketch, world); });
  app.report("alignment", alignment(sky));
  Picture picture = titled("Flocking", "birds on a torus, colored by heading");
  for (const auto bird : sky.agents<Bird>()) {
    const Vec2f at = sky.position(bird) * (board / size.side) + Vec2f(0, header);
    const Vec2f ahead = 9 * bird->velocity;
    const Vec2f back = at - ahead / 2;
    picture.triangle({at.x() + ahead.x(), at.y() + ahead.y()},
                     {back.x() - ahead.y() / 2, back.y() + ahead.x() / 2},
                     {back.x() + ahead.y() / 2, back.y() - ahead.x() / 2},
                     color_of_heading(bird->velocity));
  }
  app.write("flocking.png", picture.png());
  return app.finish(sky.state_hash());
}

int run_schelling(App& app, const schelling::Size& size) {
  using namespace schelling;
  auto city = run(
      app, "Schelling", steps, [&] { return create(size, app.seed(), app.context()); },
      [](City& world) { return world.step(); },
      [](auto& sketch, auto& world) { sketch_city(sketch, world); });
  app.report("happy", happy_share(city));
  Picture picture =
      titled("Schelling", "red and blue agents move until enough neighbors are alike");
  for (const auto red : city.agents<Red>()) {
    fill_cell(picture, city.position(red), size.side, colors::red);
  }
  for (const auto blue : city.agents<Blue>()) {
    fill_cell(picture, city.position(blue), size.side, colors::blue);
  }
  app.write("schelling.png", picture.png());
  return app.finish(city.state_hash());
}

int run_wolf_sheep(App& app, const wolf_sheep::Size& size) {
  using namespace wolf_sheep;
  const auto meadow = run(
      app, "Wolf, sheep, grass", steps, [&] { return create(size, app.seed(), app.context()); },
      step<Meadow>, [&](auto& sketch, auto& world) { sketch_meadow(sketch, world, size.side); });
  app.report("sheep", meadow.population<Sheep>());
  app.report("wolves", meadow.population<Wolf>());
  app.report("grass", grown_grass(meadow));
  Picture picture =
      titled("Wolf, sheep, grass", "red wolves, white sheep, green where grass is grown");
  for (const auto grass : meadow.agents<Grass>()) {
    fill_cell(picture, meadow.position(grass), size.side,
              colors::green.faded(grass->wait == 0 ? 0.5F : 0.08F));
  }
  const float pitch = board / static_cast<float>(size.side);
  const auto draw = [&](const auto& animals, float radius, Color color) {
    for (const auto animal : animals) {
      const Vec2i cell = meadow.position(animal);
      picture.disc({(cell.x() + 0.5) * pitch, (cell.y() + 0.5) * pitch + header}, radius * pitch,
                   color);
    }
  };
  draw(meadow.agents<Sheep>(), 0.4F, colors::white);
  draw(meadow.agents<Wolf>(), 0.3F, colors::red);
  app.write("wolf-sheep.png", picture.png());
  return app.finish(meadow.state_hash());
}

}  // namespace

int main(int argc, char** argv) {
  App app("models", "Flocking, Schelling's segregation, and wolf-sheep-grass");
  std::string model = "flocking";
  std::string size = "large";
  app.choice("--model", model, "The model to run", {"flocking", "wolf-sheep", "schelling"});
  app.choice("--size", size, "Its size", {"small", "large"});
  app.parse(argc, argv);
  const bool small = size == "small";
  if (model == "flocking") {
    return run_flocking(app, small ? flocking::small : flocking::large);
  }
  if (model == "schelling") {
    return run_schelling(app, small ? schelling::small : schelling::large);
  }
  return run_wolf_sheep(app, small ? wolf_sheep::small : wolf_sheep::large);
}
