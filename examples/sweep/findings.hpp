#pragma once

#include <string>
#include <vector>
#include "common/picture.hpp"

namespace study {

/// A value and its 95% confidence interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

struct Finding {
  double lambda = 1;
  int chases = 0;
  Estimate ticks;   ///< The mean, in which an escape counts as the limit.
  Estimate caught;  ///< The share of chases.
};

/// One finding for each lambda in the sweep's table, from the greatest.
std::vector<Finding> summarize(const std::string& table);
std::string summary_table(const std::vector<Finding>& findings);
example::Picture draw_chart(const std::vector<Finding>& findings, int tick_limit);

inline std::string power_of_two(long power) {
  return power == 0 ? "1" : "2^" + std::to_string(power);
}

}  // namespace study
