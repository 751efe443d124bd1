#include <cstdint>
#include <string_view>
#include <vector>
#include <throng/interaction.hpp>
#include "engine/scenes/core.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using throng::Agent;

struct Fox {
  static constexpr std::string_view name = "Fox";
  std::uint8_t meals = 0;
  throng::EntityId prey{};
  void serialize(auto& archive) { archive(meals, prey); }
};

struct Hen {
  static constexpr std::string_view name = "Hen";
};

struct Turf {
  static constexpr std::string_view name = "Turf";
  static constexpr bool cell = true;
};

struct Bite {
  static constexpr std::string_view name = "Bite";
  static constexpr bool exclusive = true;
  static void perform(Agent<Fox> fox, Agent<Hen> hen, auto& step) {
    if (step.alive(fox->prey) || ++fox->meals % 2 == 0) {
      step.spawn(step.position(), Hen{});
    }
    fox->prey = hen.id();
    step.kill(hen);
  }
};

struct Hop {
  static constexpr std::string_view name = "Hop";
  static constexpr bool source_only = true;
  template <class F>
    requires(!throng::CellFamily<F>)
  static void perform(Agent<F> /*agent*/, auto& step) {
    step.move_by(std::remove_cvref_t<decltype(step.position())>(1, -2));
  }
};

struct Fat {
  static constexpr std::string_view name = "Fat";
  double operator()(auto /*source*/, auto target) const { return target.id().slot() % 3; }
};

template <class Families, class... Policies>
using Farm =
    throng::World<Families, throng::Interactions<Bite, Hop>, throng::Scores<Fat>, Policies...>;
using OpenFarm = Farm<throng::Families<Fox, Hen>, throng::Simultaneous>;
/// The cells come first, so that a snapshot must hold them. One that leaves out the last families
/// is valid, and has their cells made, however large its lattice is.
using GridFarm = Farm<throng::Families<Turf, Fox, Hen>, throng::Lattice<>>;

template <class World>
struct Farmyard {
  World model;

  explicit Farmyard(const throng::Context& context) : model({.domain = pen()}, context) {
    model.matrix().load("Fox Bite 1 Hen 1 BEST:Fat\nFox Hop 0\nHen Hop 0 UPDATE").value();
    for (int agent = 0; agent < 6; ++agent) {
      const typename World::Point place(agent % 3, agent / 2);
      (agent < 2 ? model.template spawn<Fox>(place) : model.template spawn<Hen>(place, {}, 7))
          .value();
    }
  }

  static auto pen() {
    if constexpr (World::Space::has_cells) {
      return *throng::LatticeDomain<2>::periodic({3, 4});
    } else {
      return *throng::Domain<2>::periodic({0, 0}, {3, 4});
    }
  }

  throng::Result<> step(int number) {
    std::vector<throng::EntityId> hens;
    for (const auto hen : model.template agents<Hen>()) {
      hens.push_back(hen.id());
      attempt(model.interpolated(hen.id()), model.host(hen.id()));
    }
    if (number % 3 == 1 && !hens.empty()) {
      attempt(model.explain(hens[0]), model.move_to(hens[0], {1, 1}), model.kill(hens.back()));
    }
    attempt(model.template spawn<Hen>({0, 1}));
    if constexpr (World::Space::has_cells) {
      attempt(model.empty_cell());
    }
    return model.step();
  }
};

std::vector<std::string> matrix_seeds() {
  return {source_file("examples/galaxian/battle.matrix"),
          "source,interaction,priority,target,distance\nFox,Bite,1,Hen,\"0,5\",NUMBER:1-2\n",
          "sep=;\r\n;Fox;Bite;2;Hen;Infinity;PRORATA:Fat\r\n;Hen;Hop;0;UPDATE\r\n",
          "# (a note)\n+fox (bite) -3 hen 1e1 ALL-BEST:fat\nFox Bite -3 Hen 2 FILTER:Fat\n"
          "Hen Hop 0 nobody\n-Hen Hop 0\nFox Bite 4 Hen 0 NEAREST\nFox Bite 4 Hen 1 RANDOM-INT"};
}

void read_matrix(std::string_view text) {
  if (!throng::parse_matrix(text)) {
    return;
  }
  Farmyard<GridFarm> farm({});
  const std::uint64_t before = farm.model.state_hash();
  if (!farm.model.matrix().replace(text)) {
    require(farm.model.state_hash() == before, "a refused file changes nothing");
    return;
  }
  const std::uint64_t loaded = farm.model.state_hash();
  const auto written = farm.model.matrix().text();
  require(farm.model.matrix().replace(written) && farm.model.state_hash() == loaded,
          "a matrix's text loads back");
  attempt(farm.model.step(), farm.model.matrix().table());
}

const Listed matrix("matrix", {matrix_seeds, read_matrix});
const Listed interaction("interaction",
                         snapshots_of({engine::scene_of<engine::Frames>("clock"),
                                       engine::scene_of<Farmyard<OpenFarm>>("open"),
                                       engine::scene_of<Farmyard<GridFarm>>("lattice")}));

}  // namespace
}  // namespace fuzz
