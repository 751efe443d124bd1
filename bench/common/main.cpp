#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <optional>
#include <vector>
#include <throng/core/simd/level.hpp>
#include "common/bench.hpp"

namespace {

struct Contender {
  std::vector<double> milliseconds;
  std::optional<double> answer;

  [[nodiscard]] double median() const {
    auto sorted = milliseconds;
    std::ranges::sort(sorted);
    return (sorted[sorted.size() / 2] + sorted[(sorted.size() - 1) / 2]) / 2;
  }
};

/// Prints the usual lines, and keeps each contender's times for the table.
class RatioReporter : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration || run.iterations == 0) {
        continue;
      }
      const std::string& name = run.run_name.function_name;
      const auto slash = name.rfind('/');
      Contender& contender = cases_[name.substr(0, slash)][name.substr(slash + 1)];
      contender.milliseconds.push_back(1e3 * run.real_accumulated_time /
                                       static_cast<double>(run.iterations));
      if (const auto answer = run.counters.find("answer"); answer != run.counters.end()) {
        contender.answer = answer->second.value;
      }
    }
  }

  /// Returns false if any contender's answer differs from ours.
  [[nodiscard]] bool print_table() const {
    if (cases_.empty()) {
      return true;
    }
    bool agreed = true;
    std::printf("\n| %-52s | %10s | %-26s | %10s | %8s |\n|---|--:|---|--:|--:|\n", "case",
                "throng ms", "against", "its ms", "ratio");
    for (const auto& [name, contenders] : cases_) {
      const auto ours = contenders.find("throng");
      if (ours == contenders.end()) {
        continue;
      }
      const double time = ours->second.median();
      if (contenders.size() == 1) {
        std::printf("| %-52s | %10.4g | %-26s | %10s | %8s |\n", name.c_str(), time, "", "", "");
      }
      for (const auto& [peer, theirs] : contenders) {
        if (peer != ours->first) {
          const bool same = agree(ours->second.answer, theirs.answer);
          std::printf("| %-52s | %10.4g | %-26s | %10.4g | %7.2fx |%s\n", name.c_str(), time,
                      peer.c_str(), theirs.median(), theirs.median() / time,
                      same ? "" : " ANSWERS DIFFER");
          agreed &= same;
        }
      }
    }
    return agreed;
  }

 private:
  static bool agree(std::optional<double> a, std::optional<double> b) {
    return !a || !b || std::abs(*a - *b) <= 1e-4 * std::abs(*a);
  }

  std::map<std::string, std::map<std::string, Contender>> cases_;
};

}  // namespace

benchmark::internal::Benchmark* bench::add(const std::string& name, const std::string& contender,
                                           Body body) {
  return benchmark::RegisterBenchmark((name + '/' + contender).c_str(), std::move(body))
      ->Unit(benchmark::kMillisecond)
      ->UseRealTime();
}

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
    return 2;
  }
  benchmark::AddCustomContext("SIMD level", std::string(name_of(throng::supported_simd_level())));
  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return reporter.print_table() ? 0 : 1;
}
