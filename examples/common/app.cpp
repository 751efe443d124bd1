#include "common/app.hpp"
#include <CLI/CLI.hpp>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>
#include <throng/core/thread_pool.hpp>
#include <throng/experiment/replay_page.hpp>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace example {
namespace {

bool on_terminal() { return isatty(2) != 0; }

void clear_progress() {
  if (on_terminal()) {
    std::cerr << "\r\033[K";
  }
}

/// Accepts decimal numbers in a range. CLI11 alone reads "010" as octal, wraps "-1" into an
/// unsigned number, and lets NaN through.
template <class Number>
CLI::Validator between(Number low, Number high) {
  const std::string range = (std::ostringstream() << low << " to " << high).str();
  const auto accept = [=](std::string& text) -> std::string {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || *end != '\0' || !(number >= low && number <= high)) {
      return "'" + text + "' is not a " + (std::is_integral_v<Number> ? "whole " : "") +
             "number from " + range;
    }
    text = std::is_integral_v<Number> ? std::to_string(number) : text;
    return {};
  };
  return {accept, range};
}

}  // namespace

void fail(std::string_view message) {
  clear_progress();
  std::cerr << "error: " << message << '\n';
  std::exit(2);
}

std::string read_file(const std::filesystem::path& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error || size > 1U << 30U) {
    fail(path.string() + ": " + (error ? error.message() : "larger than 1 GiB"));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary)
           .read(bytes.data(), static_cast<std::streamsize>(size))) {
    fail(path.string() + ": cannot be read");
  }
  return bytes;
}

struct App::State {
  CLI::App options;
  std::uint64_t seed = 1;
  int threads = 1;
  int steps = 0;
  std::string out;
  std::optional<throng::ThreadPool> pool;
  nlohmann::ordered_json summary;
  std::int64_t steps_taken = 0;
  double milliseconds = 0;
  int percent_shown = -1;
  bool no_replay = false;
  std::vector<std::pmr::string> recordings;  ///< Of the scenes that have ended.
  std::optional<throng::Recorder> recorder;
  std::function<void(throng::Sketch&)> draw;
};

App::App(const std::string& name, const std::string& description, int steps)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.steps = steps;
  state.out = "out/" + name;
  state.summary["example"] = name;
  state.summary["description"] = description;
  state.options.name(name)->description(description);
  state.options.option_defaults()->always_capture_default();
  state.options.add_option("--seed", state.seed, "The same seed gives the same run")
      ->transform(between<std::uint64_t>(0, UINT64_MAX).description(""));
  option("--threads", state.threads, "Threads to work on", 1, throng::ThreadPool::max_workers);
  option("--steps", state.steps,
         steps == 0 ? "Stop after this many steps; 0 runs to the end" : "Steps to run", 0,
         INT32_MAX);
  state.options.add_option("--out", state.out, "Folder for pictures and other files")
      ->type_name("DIR");
  state.options.add_flag("--no-replay", state.no_replay, "Write no recording and no replay.html")
      ->default_str("");
}

App::~App() = default;

void App::option(const std::string& flag, int& value, const std::string& help, int low, int high) {
  state_->options.add_option(flag, value, help)->transform(between(low, high));
}

void App::option(const std::string& flag, double& value, const std::string& help, double low,
                 double high) {
  state_->options.add_option(flag, value, help)->transform(between(low, high));
}

void App::choice(const std::string& flag, std::string& value, const std::string& help,
                 const std::vector<std::string>& allowed) {
  state_->options.add_option(flag, value, help)->check(CLI::IsMember(allowed));
}

void App::file(const std::string& flag, std::string& path, const std::string& help) {
  state_->options.add_option(flag, path, help)->check(CLI::ExistingFile)->default_str("");
}

void App::files(const std::string& flag, std::vector<std::string>& paths, const std::string& help) {
  state_->options.add_option(flag, paths, help)->check(CLI::ExistingFile)->default_str("");
}

void App::parse(int argc, char** argv) {
  State& state = *state_;
  try {
    state.options.parse(argc, argv);
  } catch (const CLI::Success& help) {
    std::exit(state.options.exit(help));
  } catch (const CLI::ParseError& error) {
    fail(std::string(error.what()) + " (see --help)");
  }
  std::error_code error;
  std::filesystem::create_directories(state.out, error);
  if (error) {
    fail("--out " + state.out + ": " + error.message());
  }
  state.pool.emplace(static_cast<std::size_t>(state.threads));
  state.summary["seed"] = state.seed;
  state.summary["threads"] = state.threads;
}

std::uint64_t App::seed() const { return state_->seed; }
int App::steps() const { return state_->steps; }
throng::Context App::context() const { return {.executor = *state_->pool}; }

void App::count_steps(std::int64_t count, std::chrono::duration<double, std::milli> time) {
  state_->steps_taken += count;
  state_->milliseconds += time.count();
}

void App::progress(double done, double total) {
  const int percent = total > 0 ? static_cast<int>(100 * done / total) : 0;
  if (std::exchange(state_->percent_shown, percent) != percent && on_terminal()) {
    std::cerr << '\r' << state_->options.get_name() << ": " << percent << "% " << std::flush;
  }
}

std::filesystem::path App::output(const std::string& name) const {
  auto path = std::filesystem::path(state_->out) / name;
  state_->summary["files"].push_back(path.generic_string());
  return path;
}

void App::write(const std::string& name, std::string_view bytes) const {
  const auto path = output(name);
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) {
    fail(path.string() + ": cannot be written");
  }
}

std::size_t App::begin_scene(const throng::RecorderOptions& options,
                             std::function<void(throng::Sketch&)> draw) {
  State& state = *state_;
  end_scene(state.recordings.size());
  if (!state.no_replay) {
    state.recorder.emplace(options);
    state.draw = std::move(draw);
    record();
  }
  return state.recordings.size();
}

bool App::recording() const { return state_->recorder.has_value(); }

void App::record() {
  if (state_->recorder) {
    state_->recorder->record(state_->draw);
  }
}

void App::end_scene(std::size_t scene) {
  State& state = *state_;
  if (state.recorder && scene == state.recordings.size()) {
    state.recorder->finish(state.draw);
    state.recordings.push_back(state.recorder->json());
    state.recorder.reset();
  }
}

void App::write_replay() {
  end_scene(state_->recordings.size());
  const std::vector<std::string_view> scenes(state_->recordings.begin(), state_->recordings.end());
  for (std::size_t scene = 0; scene < scenes.size(); ++scene) {
    write("recording" + (scene == 0 ? "" : '-' + std::to_string(scene + 1)) + ".json",
          scenes[scene]);
  }
  if (!scenes.empty()) {
    write("replay.html", throng::replay_page(scenes));
  }
}

using Pointer = nlohmann::ordered_json::json_pointer;

void App::set(const std::string& key, std::int64_t value) {
  state_->summary[Pointer('/' + key)] = value;
}
void App::set(const std::string& key, double value) { state_->summary[Pointer('/' + key)] = value; }
void App::set(const std::string& key, std::string_view value) {
  state_->summary[Pointer('/' + key)] = value;
}

int App::finish(std::uint64_t state_hash) {
  State& state = *state_;
  write_replay();
  // As text, since most JSON readers round numbers above 2^53.
  std::array<char, 17> hash{};
  std::snprintf(hash.data(), hash.size(), "%016" PRIx64, state_hash);
  state.summary["steps"] = state.steps_taken;
  state.summary["step_ms"] =
      state.milliseconds / static_cast<double>(std::max<std::int64_t>(state.steps_taken, 1));
  state.summary["state_hash"] = hash.data();
  clear_progress();
  std::cout << state.summary.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
  return std::cout.flush() ? 0 : 1;
}

}  // namespace example
