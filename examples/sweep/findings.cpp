#include "sweep/findings.hpp"
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <sstream>
#include "common/app.hpp"

namespace study {
namespace {

constexpr double z = 1.959964;  // the normal's 97.5th percentile

/// Student's interval. His quantile is by its series in 1 / freedom, within 0.3% from 5 values.
Estimate mean_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) {
    squares += (value - mean) * (value - mean);
  }
  const double freedom = count - 1;
  const double quantile = z + (2.372272 + (2.822499 + 2.555850 / freedom) / freedom) / freedom;
  const double margin = quantile * std::sqrt(squares / freedom / count);
  return {mean, mean - margin, mean + margin};
}

/// Wilson's interval, which stays sound at 0% and 100%.
Estimate share_of(double hits, double count) {
  const double middle = (hits + z * z / 2) / (count + z * z);
  const double margin = z * std::sqrt(hits * (count - hits) / count + z * z / 4) / (count + z * z);
  return {hits / count, std::max(middle - margin, 0.0), std::min(middle + margin, 1.0)};
}

}  // namespace

std::vector<Finding> summarize(const std::string& table) {
  enum Column { run, point, replicate, seed, ghosts, lambda, step, caught, ok };
  std::map<double, std::pair<std::vector<double>, int>, std::greater<>> chases;
  std::istringstream lines(table.substr(table.find('\n') + 1));
  for (std::string line; std::getline(lines, line);) {
    std::array<std::string, ok + 1> cells;
    std::istringstream row(line);
    for (std::string& cell : cells) {
      std::getline(row, cell, ',');
    }
    if (cells[ok] == "TRUE") {
      auto& [ticks, captures] = chases[std::stod(cells[lambda])];
      ticks.push_back(std::stod(cells[step]));
      captures += cells[caught] == "TRUE" ? 1 : 0;
    }
  }
  if (chases.empty()) {
    example::fail("every run failed: see the last column of sweep.csv");
  }
  std::vector<Finding> findings;
  for (const auto& [value, outcomes] : chases) {
    const auto count = static_cast<int>(outcomes.first.size());
    findings.push_back({value, count, mean_of(outcomes.first), share_of(outcomes.second, count)});
  }
  return findings;
}

std::string summary_table(const std::vector<Finding>& findings) {
  std::ostringstream table;
  table << "lambda,chases,ticks,ticks_low,ticks_high,caught,caught_low,caught_high\n";
  for (const Finding& finding : findings) {
    table << finding.lambda << ',' << finding.chases;
    for (const Estimate& estimate : {finding.ticks, finding.caught}) {
      table << ',' << estimate.value << ',' << estimate.low << ',' << estimate.high;
    }
    table << '\n';
  }
  return table.str();
}

}  // namespace study
