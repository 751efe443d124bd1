#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <throng/core/context.hpp>
#include <throng/core/result.hpp>

namespace throng {
template <class>
class BasicSketch;
using Sketch = BasicSketch<void>;
struct RecorderOptions;
}  // namespace throng

namespace example {

/// Says what was wrong with the input, on stderr, and exits with code 2.
[[noreturn]] void fail(std::string_view message);

/// The value of a call that the example cannot go on without. `place` names its input.
template <class T>
auto must(throng::Result<T> result, const std::string& place = "") {
  if (!result) {
    fail((place.empty() ? "" : place + ": ") + result.error().c_str());
  }
  return std::move(result).value();
}

/// A whole file, of at most 1 GiB.
std::string read_file(const std::filesystem::path& path);

/// What every example shares: its options, its progress line, its files and its JSON summary.
class App {
 public:
  /// `steps` is the default of `--steps`; 0 stands for "until done".
  App(const std::string& name, const std::string& description, int steps = 0);
  ~App();

  // The example's own options. Each variable holds its default, and after `parse` its value.
  void option(const std::string& flag, int& value, const std::string& help, int low, int high);
  void option(const std::string& flag, double& value, const std::string& help, double low,
              double high);
  void choice(const std::string& flag, std::string& value, const std::string& help,
              const std::vector<std::string>& allowed);
  void file(const std::string& flag, std::string& path, const std::string& help);
  void files(const std::string& flag, std::vector<std::string>& paths, const std::string& help);

  /// Exits after `--help` or a bad option.
  void parse(int argc, char** argv);

  [[nodiscard]] std::uint64_t seed() const;
  [[nodiscard]] int steps() const;
  /// Lends the pool that `--threads` asked for.
  [[nodiscard]] throng::Context context() const;

  /// Runs one step, and counts its time toward `step_ms`.
  void step(const auto& fn) {
    const auto start = std::chrono::steady_clock::now();
    fn();
    count_steps(1, std::chrono::steady_clock::now() - start);
    record();
  }

  /// Counts steps that were taken some other way.
  void count_steps(std::int64_t count, std::chrono::duration<double, std::milli> time);

  /// Shows progress, if stderr is a terminal.
  void progress(double done, double total);

  /// The path of a file in the `--out` folder, which the summary then lists.
  [[nodiscard]] std::filesystem::path output(const std::string& name) const;
  /// Writes a file there.
  void write(const std::string& name, std::string_view bytes) const;

  /// Adds to the summary. A slash in the key nests: "performed/Fire".
  template <class Value>
  void report(const std::string& key, const Value& value) {
    if constexpr (std::is_integral_v<Value>) {
      set(key, static_cast<std::int64_t>(value));
    } else {
      set(key, value);
    }
  }

  /// Writes the replay, prints the summary, and returns the exit code.
  int finish(std::uint64_t state_hash);

 private:
  friend class Replay;
  std::size_t begin_scene(const throng::RecorderOptions& options,
                          std::function<void(throng::Sketch&)> draw);
  [[nodiscard]] bool recording() const;
  void record();
  void end_scene(std::size_t scene);
  void write_replay();

  void set(const std::string& key, std::int64_t value);
  void set(const std::string& key, double value);
  void set(const std::string& key, std::string_view value);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace example
