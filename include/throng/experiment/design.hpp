#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>
#include <throng/core/math.hpp>
#include <throng/core/result.hpp>
#include <throng/core/uniform_stream.hpp>
#include <throng/experiment/csv.hpp>

namespace throng {

/// What a parameter or a measure can be: a number, a truth value or text.
class SweepValue {
 public:
  using Held = std::variant<std::int64_t, std::uint64_t, float, double, bool, std::string>;

  SweepValue(bool value) : held_(value) {}
  SweepValue(float value) : held_(value) {}
  SweepValue(double value) : held_(value) {}
  SweepValue(std::signed_integral auto value) : held_(std::int64_t{value}) {}
  SweepValue(std::unsigned_integral auto value) : held_(std::uint64_t{value}) {}
  template <std::convertible_to<std::string_view> Text>
  SweepValue(const Text& text) : held_(std::string(std::string_view(text))) {}

  [[nodiscard]] const Held& held() const { return held_; }

  /// Appends its cell, and a comma.
  void append_to(std::string& row) const {
    std::visit([&](const auto& value) { detail::csv::append_cells(row, value); }, held_);
  }

 private:
  Held held_;
};

/// A parameter that takes each of its values in turn.
struct SweepAxis {
  std::string name;
  std::vector<SweepValue> values;
};

enum class SweepScale : std::uint8_t {
  linear,
  logarithmic,  ///< As many points in each decade.
  whole,        ///< Whole numbers, both ends included.
};

struct SweepRange {
  std::string name;
  double low = 0;
  double high = 1;
  SweepScale scale = SweepScale::linear;
};

/// Cuts every range into `points` equal strata, and samples each stratum once.
struct LatinHypercube {
  int points = 0;
  std::vector<SweepRange> ranges{};
};

/// Everything that decides a sweep's table. Each point of the grid meets each of the hypercube.
struct Sweep {
  std::vector<SweepAxis> grid{};
  LatinHypercube hypercube{};
  std::vector<std::string> measures{};  ///< The names of the values that a run records.
  int replicates = 1;
  std::int64_t steps = 100;  ///< The most that a run takes.
  std::int64_t every = 1;    ///< Steps between rows; 0 for the last row alone.
  std::uint64_t seed = 0;
  std::string version{};  ///< Of the model and its fixed inputs. Another version does not resume.

  static constexpr std::size_t max_runs = 10'000'000;
  static constexpr std::size_t max_samples = 50'000'000;  ///< A hypercube's points times ranges.
};

namespace detail::sweep {

/// A valid sweep, laid out as numbered runs. Replicates vary fastest, then the hypercube's points,
/// then the grid's axes from the last.
template <class = void>
class BasicDesign {
 public:
  /// Borrows the sweep.
  static Result<BasicDesign> create(const Sweep& sweep) {
    BasicDesign design(sweep);
    THRONG_TRY(design.name_columns());
    THRONG_TRY(design.count_runs());
    for (const SweepRange& range : sweep.hypercube.ranges) {
      THRONG_TRY(design.sample(range));
    }
    return design;
  }

  [[nodiscard]] const Sweep& sweep() const { return *sweep_; }
  [[nodiscard]] std::size_t runs() const { return runs_; }
  [[nodiscard]] std::size_t replicates() const {
    return static_cast<std::size_t>(sweep_->replicates);
  }
  [[nodiscard]] std::span<const std::string_view> parameters() const { return parameters_; }
  [[nodiscard]] const std::string& header() const { return header_; }

  /// In the order of `parameters`.
  [[nodiscard]] std::vector<SweepValue> values_at(std::size_t point) const {
    std::vector<SweepValue> values;
    std::size_t period = runs_ / replicates();
    for (const SweepAxis& axis : sweep_->grid) {
      period /= axis.values.size();
      values.push_back(axis.values[point / period % axis.values.size()]);
    }
    for (const std::vector<double>& samples : samples_) {
      values.emplace_back(samples[point % samples.size()]);
    }
    return values;
  }

  /// A permutation of 48-bit numbers, so no two runs share a seed, and a reader that holds numbers
  /// as doubles or in 15 digits keeps it whole.
  [[nodiscard]] std::uint64_t seed_of(std::size_t run) const {
    constexpr std::uint64_t mask = (std::uint64_t{1} << 48U) - 1;
    UniformStream keys(sweep_->seed);
    std::uint64_t seed = run;
    for (int round = 0; round < 3; ++round) {
      seed = ((seed + keys.bits()) * 0xBF58476D1CE4E5B9) & mask;
      seed ^= seed >> 24U;
    }
    return seed;
  }

  /// Lines of "setting: value". Two sweeps give the same table if these are equal.
  [[nodiscard]] std::string settings() const {
    std::string text;
    const auto line = [&](std::string_view name, const auto&... values) {
      (text += name) += ": ";
      csv::append_cells(text, values...);
      text.back() = '\n';
    };
    text += "columns: " + header_;
    line("replicates", sweep_->replicates);
    line("steps", sweep_->steps);
    line("every", sweep_->every);
    line("seed", sweep_->seed);
    line("version", sweep_->version);
    for (const SweepAxis& axis : sweep_->grid) {
      text += axis.name + ": ";
      for (const SweepValue& value : axis.values) {
        // 0.1F and 0.1 have the same digits in a cell, but give other results.
        const float* narrow = std::get_if<float>(&value.held());
        (narrow == nullptr ? value : SweepValue(double{*narrow})).append_to(text);
      }
      text.back() = '\n';
    }
    line("hypercube points", sweep_->hypercube.points);
    for (const SweepRange& range : sweep_->hypercube.ranges) {
      line(range.name, range.low, range.high, static_cast<int>(range.scale));
    }
    return text;
  }

 private:
  explicit BasicDesign(const Sweep& sweep) : sweep_(&sweep) {}

  Result<> name_columns() {
    for (const SweepAxis& axis : sweep_->grid) {
      parameters_.emplace_back(axis.name);
    }
    for (const SweepRange& range : sweep_->hypercube.ranges) {
      parameters_.emplace_back(range.name);
    }
    std::vector<std::string_view> columns{"run", "point", "replicate", "seed"};
    columns.insert(columns.end(), parameters_.begin(), parameters_.end());
    columns.emplace_back("step");
    columns.insert(columns.end(), sweep_->measures.begin(), sweep_->measures.end());
    columns.insert(columns.end(), {"ok", "error"});
    for (const std::string_view name : columns) {
      if (name.empty()) {
        return Error{ErrorCode::invalid_argument, "a parameter or a measure has no name"};
      }
      csv::append_cells(header_, name);
    }
    header_.back() = '\n';
    std::sort(columns.begin(), columns.end());
    if (const auto twice = std::adjacent_find(columns.begin(), columns.end());
        twice != columns.end()) {
      return Error{ErrorCode::invalid_argument, "two columns would be named '", excerpt(*twice),
                   "' (run, point, replicate, seed, step, ok and error are the table's own)"};
    }
    return {};
  }

  Result<> count_runs() {
    const Sweep& sweep = *sweep_;
    if (sweep.replicates < 1) {
      return Error{ErrorCode::invalid_argument, "replicates must be at least 1, not ",
                   sweep.replicates};
    }
    if (sweep.steps < 0 || sweep.every < 0) {
      return Error{ErrorCode::invalid_argument, "steps and every must not be negative"};
    }
    const auto& [points, ranges] = sweep.hypercube;
    if (points < 0 || (points == 0) != ranges.empty()) {
      return Error{ErrorCode::invalid_argument,
                   "a hypercube needs both points and ranges; this has ", points, " and ",
                   ranges.size()};
    }
    double runs = static_cast<double>(sweep.replicates) * (std::max)(points, 1);
    for (const SweepAxis& axis : sweep.grid) {
      if (axis.values.empty()) {
        return Error{ErrorCode::invalid_argument, "parameter '", excerpt(axis.name),
                     "' has no values"};
      }
      runs *= static_cast<double>(axis.values.size());
    }
    if (runs > Sweep::max_runs) {
      return Error{ErrorCode::limit_exceeded, "the sweep has ", runs, " runs, and the limit is ",
                   Sweep::max_runs};
    }
    if (points > 0 && ranges.size() > Sweep::max_samples / static_cast<std::size_t>(points)) {
      return Error{ErrorCode::limit_exceeded,
                   "a hypercube's points times its ranges may be at most ", Sweep::max_samples};
    }
    runs_ = static_cast<std::size_t>(runs);
    return {};
  }

  static Result<> validate(const SweepRange& range) {
    const auto refuse = [&](std::string_view rule) {
      return Error{ErrorCode::invalid_argument,
                   "range '",
                   excerpt(range.name),
                   "' from ",
                   range.low,
                   " to ",
                   range.high,
                   ": ",
                   rule};
    };
    if (!std::isfinite(range.high - range.low) || range.low > range.high) {
      return refuse("its ends must be finite and in order");
    }
    if (range.scale == SweepScale::logarithmic && range.low <= 0) {
      return refuse("a logarithmic scale must be above zero");
    }
    if (range.scale == SweepScale::whole &&
        (range.low != std::floor(range.low) || range.high != std::floor(range.high))) {
      return refuse("its ends must be whole numbers");
    }
    return {};
  }

  static double value_along(const SweepRange& range, double share) {
    if (range.scale == SweepScale::whole) {
      return range.low + std::floor(share * (range.high - range.low + 1));
    }
    const auto between = [&](double low, double high) {
      const double offset = share * (high - low);
      return low + offset;
    };
    return range.scale == SweepScale::linear
               ? between(range.low, range.high)
               : math::exp(between(math::log(range.low), math::log(range.high)));
  }

  Result<> sample(const SweepRange& range) {
    THRONG_TRY(validate(range));
    UniformStream random(sweep_->seed, 0, samples_.size(), 1);
    auto& samples = samples_.emplace_back(static_cast<std::size_t>(sweep_->hypercube.points));
    std::iota(samples.begin(), samples.end(), 0.0);
    random.shuffle(samples);
    for (double& value : samples) {
      const double share = (value + random.uniform()) / sweep_->hypercube.points;
      value = std::clamp(value_along(range, share), range.low, range.high);
    }
    return {};
  }

  const Sweep* sweep_;
  std::size_t runs_ = 0;
  std::vector<std::string_view> parameters_;
  std::vector<std::vector<double>> samples_;  ///< For each range, its value at each point.
  std::string header_;
};

using Design = BasicDesign<>;

}  // namespace detail::sweep
}  // namespace throng
