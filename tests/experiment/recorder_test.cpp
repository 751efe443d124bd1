#include <throng/core/random.hpp>
#include <throng/experiment/replay_page.hpp>
#include "support/support.hpp"

namespace {

namespace replay = throng::detail::replay;

/// Agents that jump at random, so that no frame helps to guess the next.
auto jumpers(int count, throng::Random& random) {
  return [count, &random](throng::Sketch& sketch) {
    for (int id = 0; id < count; ++id) {
      sketch.agent({"jumper"}, id, random.in_ball<float, 3>()).state("luck", random.uniform());
    }
  };
}

replay::Frame random_frame(throng::Random& random) {
  replay::Frame frame;
  for (std::uint32_t look = random.below(2U); look < 3; look += 1 + random.below(2U)) {
    replay::Table& table = frame.emplace_back(look, std::pmr::get_default_resource());
    table.rows = random.below(30U);
    table.notes.assign(look, random.uniform());
    for (std::int64_t id = 0; look > 0 && table.ids.size() < table.rows;) {
      table.ids.push_back(id += random.below(3));
    }
    for (std::uint32_t name = random.below(2U); name < 3; ++name) {
      const std::int64_t reach = name == 0 ? std::int64_t{1} << 48 : name - 1;
      for (std::int64_t& code : table.add_column(name, -random.below(2)).codes) {
        code = random.between(-reach, reach);
      }
    }
  }
  return frame;
}

TEST_CASE(
    "a layer is clear below a given low and full above a given high, whatever else it holds") {
  const auto levels = [](const throng::LayerStyle& style) {
    replay::Table table(0, std::pmr::get_default_resource());
    replay::fill_layer(table, 3, 1, [](int x, int /*y*/) { return 1 + x; }, style);
    return std::vector(table.columns[0].codes.begin(), table.columns[0].codes.end());
  };
  using Levels = std::vector<std::int64_t>;
  CHECK(levels({}) == Levels{1, 128, 255});
  CHECK(levels({.low = 5}) == Levels{1, 1, 1});
  CHECK(levels({.high = 0.5}) == Levels{255, 255, 255});
  CHECK(levels({.high = -1}) == Levels{255, 255, 255});
}

TEST_CASE("one agent far away costs the others no precision, nor does a crowd that is far away") {
  for (const double origin : {0.0, 1e18}) {
    const double gap = origin == 0 ? 1 : 0x1p20;
    replay::Draft draft(0, std::pmr::get_default_resource());
    draft.most = 1000;
    draft.size = 1;
    for (std::uint64_t id = 0; id < 200; ++id) {
      draft.add_row(id);
      draft.points.push_back(
          {id == 199 ? 1e40 : origin + static_cast<double>(id) * gap * 32, 0, 0});
    }
    const replay::Table table = draft.finish(200);
    const replay::Column& xs = table.columns[0];
    CHECK(std::ldexp(static_cast<double>(xs.codes[100] - xs.codes[0]), xs.unit) ==
          doctest::Approx(3200 * gap).epsilon(0.01));
    CHECK(xs.codes[199] > xs.codes[198]);
  }
}

}  // namespace

TEST_CASE("frames read back as they were written") {
  throng::Random random(5);
  replay::Frame before;
  for (int round = 0; round < 300; ++round) {
    replay::Frame frame = random_frame(random);
    std::pmr::string bytes;
    replay::FrameWriter(bytes).write(frame, before);
    CHECK(std::ranges::equal(replay::FrameReader(bytes).read(before), frame, [](auto& a, auto& b) {
      return a.look == b.look && a.ids == b.ids && a.notes == b.notes &&
             std::ranges::equal(a.columns, b.columns, [](auto& x, auto& y) {
               return x.name == y.name && x.unit == y.unit && x.codes == y.codes;
             });
    }));
    before = std::move(frame);
  }
}

TEST_CASE("a long run stays within its size, fills most of it, and ends on its last step") {
  throng::Random random;
  throng::Recorder recorder({.max_bytes = 100'000});
  for (int step = 0; step <= 99'999; ++step) {
    recorder.record(jumpers(100, random));
  }
  recorder.finish(jumpers(100, random));
  recorder.finish(jumpers(100, random));
  const auto json = recorder.json();
  CHECK(json.size() <= 100'000);
  CHECK(json.size() > 45'000);
  CHECK(json.find(R"("step":99999,)") == json.rfind(R"("step":)"));
  CHECK(recorder.frames() == static_cast<std::size_t>(99'999 / recorder.stride() + 2));
}

TEST_CASE("texts of dropped frames are dropped too") {
  throng::Recorder recorder({.max_bytes = 50'000});
  for (int step = 0; step < 5000; ++step) {
    recorder.record([&](throng::Sketch& sketch) {
      sketch.agent({"poet"}, 0, {0, 0})
          .state("verse", std::to_string(step) + std::string(1000, 'a'));
    });
  }
  CHECK(recorder.json().size() <= 50'000);
  CHECK(recorder.frames() > 15);
}

TEST_CASE("a crowd that stands still costs next to nothing after its first frame") {
  throng::Recorder recorder;
  std::size_t first = 0;
  for (int step = 0; step < 10; ++step) {
    throng::Random same;
    recorder.record(jumpers(5000, same));
    first = step == 0 ? recorder.json().size() : first;
  }
  CHECK(recorder.json().size() < first + 3000);
}

TEST_CASE("a crowd past the limit is sampled") {
  const auto bytes_for = [](int count) {
    throng::Random random;
    throng::Recorder recorder({.max_agents = 1000});
    recorder.record(jumpers(count, random));
    return static_cast<double>(recorder.json().size());
  };
  CHECK(bytes_for(16'000) == doctest::Approx(bytes_for(1000)).epsilon(0.2));
}

TEST_CASE("a recorder uses only its own memory, and none for a step that it skips") {
  test::CountingResource memory;
  throng::Random random;
  const auto draw = [&](throng::Sketch& sketch) {
    jumpers(10, random)(sketch);
    sketch.place({"a name too long for a small string"}, 0, {1, 1})
        .state("name", "so is this piece of text");
    sketch.layer({"heat"}, {600, 2}, [](int x, int y) { return x + y; });
    sketch.link({"sees"}, 0, 1);
  };
  const std::size_t before = test::heap_allocations();
  throng::Recorder recorder({.max_frames = 4}, {.memory = &memory});
  for (int step = 0; step <= 64; ++step) {
    recorder.record(draw);
  }
  const std::size_t allocations = memory.allocations;
  recorder.record(draw);
  const std::size_t after = test::heap_allocations();
  CHECK(memory.allocations == allocations);
  CHECK(after == before);
}
