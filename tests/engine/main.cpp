// A mock engine, with its own allocator and job system, and no exceptions or RTTI. It plays each
// scene in every way that must not matter, and holds the result to one golden hash.
//
//   engine FIXTURES            check
//   engine FIXTURES --record   write the fixtures that are missing, and print the hashes

#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>
#include <throng/core/thread_pool.hpp>
#include "experiments.hpp"
#include "golden.hpp"
#include "scene.hpp"
#include "support/host.hpp"

namespace engine {
namespace {

constexpr int fixture_step = 5;
constexpr std::size_t version_offset = 24;
int passed = 0;
int failed = 0;

void expect(bool holds, const char* subject, std::string_view claim) {
  ++(holds ? passed : failed);
  if (!holds) {
    std::printf("FAILED: %s: %s\n", subject, std::string(claim).c_str());
  }
}

void expect(bool holds, const Scene& scene, std::string_view claim) {
  expect(holds, scene.name, claim);
}

/// Counts the times that work is handed to it.
struct CountingJobs : test::ReverseExecutor {
  int calls = 0;

  void run(std::size_t count, throng::RangeTask task) {
    ++calls;
    ReverseExecutor::run(count, task);
  }
};

/// A scene's object, which lives until the end of the scope.
struct Run {
  const Scene& scene;
  void* self;

  explicit Run(const Scene& played, const throng::Context& context = {})
      : scene(played), self(played.create(context)) {}
  Run(const Run&) = delete;
  ~Run() { scene.destroy(self); }

  /// Plays the steps in [first, last), by this scene's code or by another build of it.
  void play(int first, int last, const Scene* code = nullptr) {
    for (int number = first; number < last; ++number) {
      if (const auto result = (code != nullptr ? *code : scene).step(self, number); !result) {
        expect(false, scene, result.error().message());
      }
    }
  }

  [[nodiscard]] std::uint64_t hash() const { return scene.hash(self); }
};

void check_replay(const Scene& scene, std::uint64_t golden, const throng::Context& context,
                  const std::string& way) {
  Run run(scene, context);
  run.play(0, steps);
  expect(run.hash() == golden, scene, "the golden hash holds " + way);
}

void check_contexts(const Scene& scene, std::uint64_t golden) {
  using enum throng::SimdLevel;
  for (const auto level : {baseline, avx2, avx512}) {
    check_replay(scene, golden, {.simd = level}, "at " + std::string(name_of(level)));
  }
  test::ReverseExecutor jobs;
  check_replay(scene, golden, {.executor = jobs}, "with ranges in reverse");
#ifndef __EMSCRIPTEN__
  for (const unsigned threads : {2U, 3U, 8U}) {
    throng::ThreadPool pool(threads);
    check_replay(scene, golden, {.executor = pool}, "on " + std::to_string(threads) + " threads");
  }
#endif
}

void check_services(const Scene& scene) {
  test::CountingResource memory;
  CountingJobs jobs;
  {
    Run run(scene, {.memory = &memory, .executor = jobs});
    const auto heap = test::heap_allocations();
    jobs.calls = 0;
    run.play(0, first_steady_step);
    const auto warm = memory.allocations;
    run.play(first_steady_step, steps);
    expect(test::heap_allocations() == heap, scene, "steps take nothing from the heap");
    expect(memory.allocations == warm, scene, "steady steps allocate nothing");
  }
  expect(memory.bytes_in_use == 0, scene, "all memory is given back");
  if (is_large(scene) || scene.name == std::string_view("matching")) {
    expect(jobs.calls >= 10, scene, "steps share their work among threads");
  }
}

void check_snapshot(const Scene& scene, std::uint64_t golden, int saved_at) {
  Run original(scene);
  original.play(0, saved_at);
  const auto bytes = scene.save(original.self);
  const auto saved_hash = original.hash();
  original.play(saved_at, saved_at + 7);
  expect(scene.restore(original.self, bytes).ok() && original.hash() == saved_hash, scene,
         "restoring brings back the hash");
  original.play(saved_at, steps);
  expect(original.hash() == golden, scene,
         "a run restored at step " + std::to_string(saved_at) + " goes on alike");
}

void check_refusals(const Scene& scene) {
  Run run(scene);
  const auto good = scene.save(run.self);
  run.play(0, 3);
  const auto hash = run.hash();
  auto corrupt = good;
  corrupt[corrupt.size() / 2] ^= std::byte{1};
  auto newer = good;
  newer[version_offset] = std::byte{200};
  test::reseal(newer);
  for (const auto& bad : {throng::Snapshot(good.begin(), good.end() - 9), corrupt, newer,
                          throng::save_snapshot({"other"}, 1)}) {
    expect(!scene.restore(run.self, bad) && run.hash() == hash, scene,
           "a bad snapshot changes nothing");
  }
}

std::string fixture_path(const std::string& folder, const Scene& scene, int version) {
  return folder + '/' + scene.name + ".v" + std::to_string(version) + ".snapshot";
}

int present_format(const Scene& scene) {
  return std::to_integer<int>(scene.save(Run(scene).self)[version_offset]);
}

/// The hash after the last step.
std::uint64_t play_fixture(const Scene& scene, const std::string& folder, int version) {
  std::ifstream file(fixture_path(folder, scene, version), std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  Run run(scene);
  expect(scene.restore(run.self, std::as_bytes(std::span(bytes))).ok(), scene,
         "the fixture of format " + std::to_string(version) + " opens");
  run.play(fixture_step, steps);
  return run.hash();
}

void record(const Scene& scene, const std::string& folder) {
  const std::string path = fixture_path(folder, scene, present_format(scene));
  Run run(scene);
  run.play(0, fixture_step);
  const auto bytes = scene.save(run.self);
  // A stored format is a promise, so a fixture is never replaced.
  if (!is_large(scene) && !std::ifstream(path)) {
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char*>(bytes.data()),
               static_cast<std::streamsize>(bytes.size()));
  }
  run.play(fixture_step, steps);
  std::printf("    {0x%016" PRIX64, run.hash());
  if (const auto hash = is_large(scene) ? run.hash() : play_fixture(scene, folder, 1);
      hash != run.hash()) {
    std::printf(", 0x%016" PRIX64, hash);
  }
  std::printf("},  // %s\n", scene.name);
}

void check_experiments(const std::string& fixtures) {
  test::ReverseExecutor jobs;
  for (const throng::ExecutorRef executor : {throng::ExecutorRef(), throng::ExecutorRef(jobs)}) {
    expect(sweep_from("", executor).hash == golden_table, "sweep", "the golden hash holds");
  }
  const SweepOutcome resumed = sweep_from(fixtures + "/sweep-half.v1", {});
  expect(resumed.hash == golden_table && resumed.performed == sweep_runs / 2, "sweep",
         "the format-1 journal is resumed");
  const SweepOutcome finished = sweep_from(fixtures + "/sweep-whole.v1", {});
  expect(finished.hash == golden_table && finished.performed == 0, "sweep",
         "the format-1 table is taken as finished");
  expect(recording_hash() == golden_recording, "recording", "the golden hash holds");
}

void record_experiments(const std::string& fixtures) {
  leave_sweep(fixtures + "/sweep-half.v1", 2);
  leave_sweep(fixtures + "/sweep-whole.v1", 1);
  std::printf("golden_table = 0x%016" PRIX64 "\ngolden_recording = 0x%016" PRIX64 "\n",
              sweep_from("", {}).hash, recording_hash());
}

#ifdef ENGINE_HAS_PLUGIN
void check_plugin(const Scene& scene, const Scene& plugin, std::uint64_t golden) {
  Run run(plugin);
  for (int number = 0; number < steps; ++number) {
    run.play(number, number + 1, number % 2 == 0 ? &scene : &plugin);
  }
  expect(scene.hash(run.self) == golden, scene, "the engine and a plugin can share an object");
}
#endif

}  // namespace
}  // namespace engine

int main(int argc, char** argv) {
  using namespace engine;
  if (argc < 2) {
    std::puts("usage: engine FIXTURES [--record]");
    return 2;
  }
  const bool recording = argc > 2 && std::string_view(argv[2]) == "--record";
  if (!recording && scenes().size() != std::size(golden_hashes)) {
    std::puts("engine: a scene has no golden hash");
    return 1;
  }
  for (std::size_t index = 0; index < scenes().size(); ++index) {
    const Scene& scene = scenes()[index];
    if (recording) {
      record(scene, argv[1]);
      continue;
    }
    const std::uint64_t golden = golden_hashes[index].fresh;
    check_contexts(scene, golden);
    check_services(scene);
    check_snapshot(scene, golden, fixture_step);
    if (!is_large(scene)) {
      for (const int saved_at : {0, 1, 33}) {
        check_snapshot(scene, golden, saved_at);
      }
      check_refusals(scene);
      expect(play_fixture(scene, argv[1], 1) == golden_hashes[index].from_fixture, scene,
             "the format-1 fixture holds the whole state");
      for (int version = 2; version <= present_format(scene); ++version) {
        expect(play_fixture(scene, argv[1], version) == golden, scene,
               "a later fixture holds the whole state");
      }
#ifdef ENGINE_HAS_PLUGIN
      check_plugin(scene, plugin_scenes()[index], golden);
#endif
    }
  }
  (recording ? record_experiments : check_experiments)(argv[1]);
  std::printf("engine: %d passed, %d failed\n", passed, failed);
  return failed == 0 ? 0 : 1;
}
