#pragma once

#include <cmath>
#include <map>
#include <string>
#include "support/support.hpp"

namespace shares {

using Shares = std::map<std::string, double>;

/// Checks how often each outcome came up against its probability, to 4.5 standard deviations.
inline void check_shares(const Shares& counts, const Shares& expected, double trials) {
  for (const auto& [outcome, count] : counts) {
    CHECK_MESSAGE(expected.contains(outcome), outcome);
  }
  for (const auto& [outcome, share] : expected) {
    const double count = counts.contains(outcome) ? counts.at(outcome) : 0;
    CHECK_MESSAGE(std::abs(count - share * trials) <= 4.5 * std::sqrt(trials * share * (1 - share)),
                  outcome, " came up ", count, " times in ", trials);
  }
}

}  // namespace shares
