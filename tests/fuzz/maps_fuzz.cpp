#include <throng/diffusion/moving_ai.hpp>
#include "target.hpp"

namespace fuzz {
namespace {

std::vector<std::string> map_seeds() {
  return {"type octile\nheight 2\nwidth 3\nmap\n.@.\nGTW\n",
          "\xEF\xBB\xBFWidth\t2\r\nHEIGHT 1\r\n\r\nmap\r\n SO \r\n",
          "version 1\n0\ta.map\t49\t49\t1\t11\t1\t12\t1.5\n",
          "Version 1.0\r3 my maps/a b.map 49 49 0 0 48 48 6.7e1\r"};
}

void read_map_or_scenarios(std::string_view text) {
  if (const auto map = throng::read_map(text)) {
    require(map->walls().size() < text.size(), "a map has no more cells than its text");
  }
  if (const auto scenarios = throng::read_scenarios(text, {49, 49})) {
    for (const throng::Scenario& scenario : *scenarios) {
      for (const throng::Vec2i& cell : {scenario.start, scenario.goal}) {
        require(cell.minCoeff() >= 0 && cell.maxCoeff() < 49, "a scenario is on its map");
      }
    }
  }
}

const Listed maps("maps", {map_seeds, read_map_or_scenarios});

}  // namespace
}  // namespace fuzz
