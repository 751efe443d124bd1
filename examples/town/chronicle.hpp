#pragma once

#include <array>
#include <string>
#include <vector>
#include "city.hpp"
#include "common/picture.hpp"
#include "common/replay.hpp"

namespace town {

/// Watches a city, and makes its time series and its picture.
class Chronicle {
 public:
  static constexpr std::size_t pursuits = 11;

  void record(const City& city);
  [[nodiscard]] std::string csv() const;
  [[nodiscard]] example::Picture picture(const City& city) const;

 private:
  struct Sample {
    double hour;
    Ledger ledger;
    std::array<int, pursuits> counts;
  };

  void draw_series(example::Picture& picture, int population) const;

  std::vector<Sample> samples_;
  std::vector<example::Picture> maps_;
};

/// One frame of the replay.
void sketch_city(throng::Sketch& sketch, const City& city);

}  // namespace town
