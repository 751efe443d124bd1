#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>
#include <throng/core/random.hpp>

namespace bench {

/// Agents and POIs with mixed labels, as plain data. Labels are bits: 1 engineer, 2 child, 4 sick.
/// Each POI has a space for engineers, and one that bars children, the sick, both or nobody.
struct CityPlan {
  struct Agent {
    throng::Vec2f position;
    unsigned labels;
  };

  struct Space {
    int max;
    unsigned required;
    unsigned prohibited;
  };

  std::string title;
  int agent_count = 0;
  int poi_count = 0;
  int seats = 20;  ///< At each POI.
  bool districts = false;

  [[nodiscard]] std::vector<Agent> agents() const {
    throng::Random random(1);
    std::vector<Agent> made;
    for (int agent = 0; agent < agent_count; ++agent) {
      const double trade = random.uniform();
      const unsigned labels = trade < 0.2 ? 1 : trade < 0.35 ? 2 : 0;
      const unsigned sick = random.chance(0.1) ? 4 : 0;
      made.push_back({spot(random, 1), labels | sick});
    }
    return made;
  }

  [[nodiscard]] throng::Vec2f position(int poi) const {
    throng::Random random(2, 0, static_cast<std::uint64_t>(poi));
    return spot(random, 2);
  }

  [[nodiscard]] std::vector<Space> spaces(int poi) const {
    return {{seats / 5, 1, 0}, {seats - seats / 5, 0, static_cast<unsigned>(poi % 4) * 2}};
  }

  static std::vector<CityPlan> compared() {
    return {{"600 x 60", 600, 60, 10},
            {"10,000 x 500", 10'000, 500},
            {"10,000 x 500, 3,000 waiting", 10'000, 500, 14},
            {"10,000 x 500, spare seats", 10'000, 500, 30},
            {"10,000 x 500, districts", 10'000, 500, 20, true}};
  }

 private:
  /// With districts, agents and POIs each gather round eight centers of their own.
  [[nodiscard]] throng::Vec2f spot(throng::Random& random, std::uint64_t side) const {
    const float size = 10 * std::sqrt(static_cast<float>(agent_count));
    const throng::Vec2f corner(size, size);
    const throng::Vec2f anywhere = random.in_box(throng::Vec2f(0, 0), corner);
    throng::Random district(side, random.below(8U), 0, 1);
    return districts ? district.in_box(throng::Vec2f(0, 0), corner) + anywhere / 4 : anywhere;
  }
};

}  // namespace bench
