#pragma once

#include <deque>
#include <vector>
#include "common/picture.hpp"
#include "sims/household.hpp"

namespace sims {

/// By need, and then for none.
inline constexpr std::array need_colors{example::colors::teal,  example::colors::orange,
                                        example::colors::blue,  example::colors::pink,
                                        example::colors::green, example::colors::gray};

/// All the sims, in each of the last minutes.
using Diary = std::deque<std::vector<Sim>>;

/// The house with the last day's walks, a layer for each need, and each sim's day.
example::Picture draw(const Household& household, const Diary& diary);

}  // namespace sims
