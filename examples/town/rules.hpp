#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>
#include <throng/behavior/node.hpp>
#include <throng/targeting/definitions.hpp>

namespace town {

/// All that a designer tunes. Times are in hours.
struct Rules {
  using Trees = std::vector<std::pair<std::string, throng::bt::Node>>;

  std::string path;
  std::vector<throng::ActivityDescription> activities;
  std::map<std::string, throng::PoiDescription> places;
  Trees decisions;
  Trees activity_trees;
};

/// Exits with a message that names the place, if the file is not right.
Rules read_rules(const std::string& path);

}  // namespace town
