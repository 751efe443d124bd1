#pragma once

// Schelling's segregation: whoever has too few neighbors of their own group moves.

#include <throng/interaction.hpp>

namespace schelling {

using namespace throng;

struct Red {};
struct Blue {};

struct Relocate {
  double radius = 1;
  std::size_t wanted = 3;
  bool trigger(const WorldView auto& view) const { return view.count_kin(radius) < wanted; }
  void perform(auto /*self*/, auto& step) const { step.move_to(*step.empty_cell()); }
};

struct Size {
  int side;
  std::size_t agents;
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
  city.settle<Red>(size.agents / 2).value();
  city.settle<Blue>(size.agents / 2).value();
  return city;
}

}  // namespace schelling
