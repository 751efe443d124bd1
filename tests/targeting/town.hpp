#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>
#include <throng/targeting.hpp>
#include "support/support.hpp"

namespace test {

/// A `Targeting` with short ways to say what must work. Everything stands on the x axis.
struct Town : throng::Targeting {
  using BasicTargeting::BasicTargeting;

  throng::PoiId poi(throng::ActivityId of, float x,
                    const std::vector<throng::Space>& spaces = {{}}) {
    return must(add_poi({.activity = of, .position = {x, 0}, .spaces = spaces}));
  }

  throng::AgentId agent(float x, const std::vector<throng::ActivityId>& preferences,
                        const std::vector<throng::Label>& labels = {}) {
    return must(add_agent({.position = {x, 0}, .labels = labels, .preferences = preferences}));
  }

  void settle() { REQUIRE(must(update()).done); }
  [[nodiscard]] throng::PoiId place(throng::AgentId of) const { return must(target(of)).poi; }
  [[nodiscard]] std::size_t count(throng::PoiId at) const { return occupants(at).size(); }
};

}  // namespace test
