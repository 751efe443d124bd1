// replays FOLDER: pages of made-up scenes, in which every position and state follows a formula.

#include <throng/core/random.hpp>
#include <throng/experiment/replay_page.hpp>

namespace {

using throng::Glyph;
using throng::Sketch;

void save(const std::filesystem::path& path, const throng::RecorderOptions& options, int steps,
          void (*scene)(Sketch&, int)) {
  throng::Recorder recorder(options);
  int step = 0;
  const auto draw = [&](Sketch& sketch) { scene(sketch, step); };
  for (recorder.record(draw); step < steps; recorder.record(draw)) {
    ++step;
  }
  recorder.finish(draw);
  throng::save_replay(path, recorder).value();
}

/// A red walker crosses a map toward an inn, past a green guard.
void village(Sketch& sketch, int step) {
  sketch.layer({"warmth"}, {20, 10}, [](int x, int /*y*/) { return 10 * x; }, {.heat = true});
  const auto gate = [step](int x, int /*y*/) { return x == 10 && step == 0; };
  sketch.layer({"gate", 0x0000FF}, {20, 10}, gate, {.smooth = false, .constant = true});
  sketch.place({"inn", 0xF5B942, Glyph::cube, 2}, 1, {17, 2}, step / 25, 4).state("name", "Swan");
  sketch.agent({"walker", 0xFF0000, Glyph::cube, 1}, 1, {2 + step / 8.0, 2})
      .state("coins", 123456789 + step)
      .state("weight", 0.0001234)
      .state("mood", step < 50 ? "calm" : "tired");
  sketch.agent({"guard", 0x00FF00, Glyph::arrow, 1}, UINT64_MAX, {4, 8}).heading({0, 1});
  sketch.agent({"guard"}, 3, {std::nan(""), 0});
  sketch.target({"bound for", 0xFFFFFF}, 1, 1);
  sketch.link({"sees", 0x00FFFF}, UINT64_MAX, 1);
  sketch.interaction({"hails", 0xFF00FF}, UINT64_MAX, 1);
  sketch.plot({"coins"}, step);
}

/// Agents come, go and change looks, out of order and far from the origin.
void churn(Sketch& sketch, int step) {
  for (int id = step / 10 + 40; id >= step / 10; --id) {
    sketch
        .agent({(id + step / 50) % 3 == 0 ? "a" : "b", 0x5A96F5, Glyph::disc, 1}, 7 * id,
               {1e9 + id, -step / 4.0 + id % 5})
        .state("sum", id - step)
        .state("word", "w" + std::to_string(step + id % 2));
  }
}

constexpr std::string_view hostile = "</script><!--<img src=x onerror=alert(1)>\"\\&amp;\n\xFF";

void names(Sketch& sketch, int /*step*/) {
  sketch.agent({hostile}, 1, {0, 0}).state(hostile, hostile);
  sketch.caption(hostile);
}

/// 20,000 cubes gather into a block.
void crowd(Sketch& sketch, int step) {
  for (int id = 0; id < 20'000; ++id) {
    const throng::Vec3d port = throng::Vec3i(id % 40, id / 40 % 25, id / 1000).cast<double>();
    const double away = (std::max)(1 - step / (30.0 + id % 30), 0.0);
    const throng::Vec3d offset =
        throng::Random(static_cast<std::uint64_t>(id)).in_ball<double, 3>();
    sketch.agent({away > 0 ? "mobile" : "docked", away > 0 ? 0x5A96F5U : 0xF5B942U, Glyph::cube, 1},
                 id, port + 60 * away * offset);
  }
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::filesystem::path folder = argv[1];
  save(folder / "village.html", {.title = "Village", .steps_per_second = 10}, 100, village);
  save(folder / "churn.html", {.max_frames = 100}, 1001, churn);
  save(folder / "names.html", {.title = hostile}, 0, names);
  save(folder / "empty.html", {}, 3, [](Sketch& /*sketch*/, int /*step*/) {});
  save(folder / "sample.html", {.max_agents = 3000}, 1, crowd);
  save(folder / "crowd.html", {.title = "Crowd"}, 60, crowd);
}
