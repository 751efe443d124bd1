#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>
#include <throng/core/result.hpp>
#include <throng/experiment/design.hpp>
#include <throng/experiment/run_log.hpp>

namespace throng {

template <class = void>
class BasicSweepRun;
using SweepRun = BasicSweepRun<>;

/// Makes a fresh model from the run's seed and parameters, steps it, and records its measures.
/// It fails the run by returning an error or by throwing. Several threads may call it at once.
template <class M>
concept SweepModel = std::invocable<const M&, SweepRun&> &&
                     (std::is_void_v<std::invoke_result_t<const M&, SweepRun&>> ||
                      std::convertible_to<std::invoke_result_t<const M&, SweepRun&>, Result<>>);

namespace detail::sweep {

template <SweepModel Model>
Record perform(const Design& design, std::size_t index, const Model& model);

/// `held` as a `T`, if it is of that kind and, for whole numbers, exactly one.
template <class T, class Held>
std::optional<T> convert(const Held& held) {
  if constexpr (std::same_as<Held, std::string> != !std::is_arithmetic_v<T> ||
                std::same_as<Held, bool> != std::same_as<T, bool>) {
    return std::nullopt;
  } else if constexpr (!std::integral<T> || std::same_as<T, bool>) {
    return static_cast<T>(held);
  } else if constexpr (std::integral<Held>) {
    return std::in_range<T>(held) ? std::optional(static_cast<T>(held)) : std::nullopt;
  } else {
    const double limit = std::ldexp(1.0, std::numeric_limits<T>::digits);
    const bool fits =
        held == std::floor(held) && held < limit && held >= (std::is_signed_v<T> ? -limit : 0);
    return fits ? std::optional(static_cast<T>(held)) : std::nullopt;
  }
}

}  // namespace detail::sweep

/// One run of a sweep, as its model sees it.
template <class>
class BasicSweepRun {
 public:
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] std::size_t point() const { return index_ / design_->replicates(); }
  [[nodiscard]] std::size_t replicate() const { return index_ % design_->replicates(); }
  /// No other run of the sweep has it.
  [[nodiscard]] std::uint64_t seed() const { return design_->seed_of(index_); }

  /// A parameter, as a number, `bool` or string. An unknown name or another type fails the run,
  /// and gives `T{}`.
  template <class T = double>
    requires std::is_arithmetic_v<T> || std::constructible_from<T, const std::string&>
  T get(std::string_view name) {
    const auto names = design_->parameters();
    const auto place =
        static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
    if (place == names.size()) {
      fail({ErrorCode::not_found, "the sweep has no parameter '", name, "'"});
      return T{};
    }
    const auto as_wanted = [](const auto& held) { return detail::sweep::convert<T>(held); };
    const std::optional<T> value = std::visit(as_wanted, parameters_[place].held());
    if (!value) {
      fail({ErrorCode::invalid_argument, "parameter '", name, "' does not fit the type asked for"});
    }
    return value.value_or(T{});
  }

  /// Takes the measures at the current step, from step 0, and returns whether another step is due:
  /// `while (run.record(model.size())) model.step();`. The last call always makes a row.
  template <std::convertible_to<SweepValue>... Values>
  bool record(const Values&... values) {
    if (sizeof...(values) != sweep().measures.size()) {
      fail({ErrorCode::invalid_argument, "the run records ", sizeof...(values),
            " values, and the sweep names ", sweep().measures.size(), " measures"});
    }
    if (error_) {
      return false;
    }
    if (is_due(latest_step_)) {
      keep_latest();
    }
    latest_step_ = next_step_++;
    latest_.clear();
    (latest_.emplace_back(values), ...);
    return latest_step_ < sweep().steps;
  }

  /// The same loop for measures that are dear: `measure()`, which returns a tuple, is called only
  /// for steps that make a row. `step()` may return false to end the run after that step.
  template <std::invocable Step, std::invocable Measure>
  void simulate(Step&& step, Measure&& measure) {
    for (bool going = true; !error_;) {
      going &= next_step_ < sweep().steps;
      if (!going || is_due(next_step_)) {
        std::apply([&](const auto&... values) { this->record(values...); }, measure());
      } else {
        ++next_step_;
      }
      if (!going || error_) {
        return;
      }
      if constexpr (std::is_void_v<std::invoke_result_t<Step>>) {
        step();
      } else {
        going = static_cast<bool>(step());
      }
    }
  }

  /// Marks the run as failed. The first error is the one that the table shows.
  void fail(const Error& error) { fail_with(error.message()); }

 private:
  template <SweepModel Model>
  friend detail::sweep::Record detail::sweep::perform(const detail::sweep::Design&, std::size_t,
                                                      const Model&);

  BasicSweepRun(const detail::sweep::Design& design, std::size_t index)
      : design_(&design), index_(index), parameters_(design.values_at(point())) {}

  [[nodiscard]] const Sweep& sweep() const { return design_->sweep(); }
  [[nodiscard]] bool is_due(std::int64_t step) const {
    return step >= 0 && sweep().every > 0 && step % sweep().every == 0;
  }

  void fail_with(std::string_view message) {
    if (!error_) {
      error_ = message.empty() ? "failed" : message;
    }
  }

  void keep_latest() {
    detail::csv::append_cells(kept_, latest_step_);
    for (const SweepValue& value : latest_) {
      value.append_to(kept_);
    }
    row_ends_.push_back(kept_.size());
  }

  /// A run that recorded nothing has one row, with gaps for its step and measures.
  detail::sweep::Record finish() {
    if (latest_step_ < 0) {
      fail_with("the run recorded nothing");
      kept_.assign(sweep().measures.size() + 1, ',');
      row_ends_.push_back(kept_.size());
    } else {
      keep_latest();
    }
    return {table_lines(), error_.value_or("")};
  }

  [[nodiscard]] std::string table_lines() const {
    namespace csv = detail::csv;
    std::string front;
    csv::append_cells(front, index_, point(), replicate(), seed());
    for (const SweepValue& value : parameters_) {
      value.append_to(front);
    }
    std::string back;
    csv::append_cells(back, !error_);
    if (error_) {
      csv::append(back, *error_);
    }
    back += '\n';
    std::string text;
    text.reserve(kept_.size() + row_ends_.size() * (front.size() + back.size()));
    std::size_t start = 0;
    for (const std::size_t end : row_ends_) {
      text.append(front).append(kept_, start, end - start).append(back);
      start = end;
    }
    return text;
  }

  const detail::sweep::Design* design_;
  std::size_t index_;
  std::vector<SweepValue> parameters_;
  std::string kept_;  ///< The step and the measures of each row, as cells.
  std::vector<std::size_t> row_ends_;
  std::vector<SweepValue> latest_;  ///< Overwritten by the next step's, unless its own is due.
  std::int64_t latest_step_ = -1;
  std::int64_t next_step_ = 0;
  std::optional<std::string> error_;
};

template <SweepModel Model>
detail::sweep::Record detail::sweep::perform(const Design& design, std::size_t index,
                                             const Model& model) {
  SweepRun run(design, index);
  const auto call = [&] {
    if constexpr (std::is_void_v<std::invoke_result_t<const Model&, SweepRun&>>) {
      model(run);
    } else if (const Result<> outcome = model(run); !outcome) {
      run.fail(outcome.error());
    }
  };
#ifdef __cpp_exceptions
  try {
    call();
  } catch (const std::exception& exception) {
    run.fail_with(exception.what());
  } catch (...) {
    run.fail_with("the model threw something that is not a std::exception");
  }
#else
  call();
#endif
  return run.finish();
}

}  // namespace throng
