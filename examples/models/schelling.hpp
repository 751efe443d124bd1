#pragma once

// Schelling's segregation: whoever has too few neighbors of their own group moves.

#include <throng/interaction.hpp>

namespace schelling {

using namespace throng;

struct Red {
  static constexpr std::string_view name = "Red";
};
struct Blue {
  static constexpr std::string_view name = "Blue";
};

struct Relocate {
  static constexpr std::string_view name = "Relocate";
  double radius = 1;
  std::size_t wanted = 3;
  template <class Group>
  [[nodiscard]] bool trigger(Agent<const Group> /*self*/, const auto& view) const {
    return view.count(of<Group>, radius) < wanted;
  }
  void perform(auto /*self*/, auto& step) const { step.move_to(*step.empty_cell()); }
};

struct Size {
  int side;
  int agents;
  Relocate rule;
};
inline constexpr Size small{40, 1000, {1, 3}};
inline constexpr Size large{100, 8000, {2, 8}};
inline constexpr int steps = 20;

using City = World<Families<Red, Blue>, Interactions<Relocate>, Lattice<2, Moore>>;

inline City create(const Size& size, std::uint64_t seed, const Context& context = {}) {
  City city({seed, *LatticeDomain<2>::bounded({size.side, size.side})}, context);
  city.get<Relocate>() = size.rule;
  city.matrix().load("Red Relocate 0\nBlue Relocate 0").value();
  for (int pair = 0; pair < size.agents / 2; ++pair) {
    city.spawn<Red>(*city.empty_cell()).value();
    city.spawn<Blue>(*city.empty_cell()).value();
  }
  return city;
}

}  // namespace schelling
