#pragma once

#include <deque>
#include <vector>
#include "common/picture.hpp"
#include "sims/household.hpp"

namespace sims {

/// All the sims, in each of the last minutes.
using Diary = std::deque<std::vector<Sim>>;

/// The house with the last day's walks, a layer for each need, and each sim's day.
example::Picture draw(const Household& household, const Diary& diary);

}  // namespace sims
