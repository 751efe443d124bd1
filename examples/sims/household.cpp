#include "sims/household.hpp"
#include <algorithm>
#include <throng/diffusion/influence.hpp>

namespace sims {
namespace {

constexpr std::array<std::string_view, 19> house{"###############################",  //
                                                 "#        #        #     #     #",  //
                                                 "# B    B # B    B #   T #   E #",  //
                                                 "#        #        #     #     #",  //
                                                 "#        #        #     #     #",  //
                                                 "#        #        ## ####   E #",  //
                                                 "#### ######## #####     #     #",  //
                                                 "#                             #",  //
                                                 "#                       #     #",  //
                                                 "###### ######     #########  ##",  //
                                                 "#         #                   #",  //
                                                 "# F       #                   #",  //
                                                 "#         #     ####          #",  //
                                                 "#   ###   #     ####     ### ##",  //
                                                 "#   ###                  #    #",  //
                                                 "#                        #    #",  //
                                                 "#         #              #  T #",  //
                                                 "#         #              #    #",  //
                                                 "###############################"};

constexpr double felt = 0.5;
constexpr double pressing = 0.8;

bool sociable(const Sim& sim) { return sim.wants >= company; }

/// The strongest felt need of the lowest tier. A sim keeps to its choice until that is met, unless
/// a lower tier calls, or a pressing need of the body wakes it.
std::size_t choose(const Sim& sim) {
  std::size_t best = nothing;
  const auto rank = [&](std::size_t need) {
    return std::pair(-needs[need].tier, sim.levels[need]);
  };
  for (std::size_t need = 0; need < needs.size(); ++need) {
    if (sim.levels[need] >= felt && (best == nothing || rank(need) > rank(best))) {
      best = need;
    }
  }
  if (sim.wants == nothing || sim.levels[sim.wants] == 0) {
    return best;
  }
  const bool overruled =
      best != nothing &&
      (needs[best].tier < needs[sim.wants].tier ||
       (needs[best].tier == 0 && sim.levels[best] >= pressing && sim.levels[sim.wants] < felt));
  return overruled ? best : sim.wants;
}

}  // namespace

Household::Household(int people, std::uint64_t seed, const throng::Context& context)
    : air_(Air::create({.size = {house[0].size(), house.size()},
                        .layers = static_cast<int>(needs.size()) - 1 + people,
                        .each = {.diffusion = 0.2, .decay = 0.9}},
                       context)
               .value()) {
  std::vector<Vec2i> floor;
  for (Vec2i cell(0, 0); cell.y() < air_.size().y(); ++cell.y()) {
    for (cell.x() = 0; cell.x() < air_.size().x(); ++cell.x()) {
      const auto need = std::ranges::find(needs, plan(cell), &Need::furniture);
      if (plan(cell) == '#') {
        air_.set_wall(cell).value();
      } else if (need != needs.end()) {
        furniture_.emplace_back(cell, need - needs.begin());
      } else {
        floor.push_back(cell);
      }
    }
  }
  throng::Random random(seed);
  while (std::ssize(sims_) < people) {
    sims_.push_back({.cell = floor[random.below(floor.size())]});
    std::ranges::generate(sims_.back().levels, [&] { return random.uniform(0.0, felt); });
  }
}

char Household::plan(const Vec2i& cell) {
  return house[static_cast<std::size_t>(cell.y())][static_cast<std::size_t>(cell.x())];
}

int Household::layer_of(std::size_t need, std::size_t sim) {
  return static_cast<int>(need == company ? needs.size() - 1 + sim : std::min(need, company));
}

void Household::live_a_minute() {
  give_off_scents();
  air_.step(64);
  for (std::size_t who = 0; who < sims_.size(); ++who) {
    Sim& sim = sims_[who];
    sim.wants = choose(sim);
    sim.walk = {sim.cell};
    // A minute is time for a few steps.
    for (int move = 0; move < 3 && sim.wants != nothing && !can_be_served(sim); ++move) {
      const Vec2i to = throng::uphill(air_, sim.cell, layer_of(sim.wants, who)).value();
      sim.cell = taken(to) ? sim.cell : to;
      sim.walk.push_back(sim.cell);
    }
    sim.served = sim.wants != nothing && can_be_served(sim);
    if (sim.wants == nothing && plan(sim.cell) != ' ') {
      ++sim.cell.y();  // out of the way of whoever is next
    }
    for (std::size_t need = 0; need < needs.size(); ++need) {
      const double change =
          sim.served && need == sim.wants ? -needs[need].relief : needs[need].rise;
      sim.levels[need] = std::clamp(sim.levels[need] + change, 0.0, 1.0);
    }
  }
}

/// Sociable sims and furniture are pinned sources; what is in use, only if there is nothing else.
void Household::give_off_scents() {
  for (const auto& [cell, layer] : sources_) {
    air_.remove_source(cell, layer).value();
  }
  sources_.clear();
  for (const auto& [cell, need] : furniture_) {
    const auto free_for_it = [&, wanted = need](const auto& piece) {
      return piece.second == wanted && !taken(piece.first);
    };
    if (!taken(cell) || std::ranges::none_of(furniture_, free_for_it)) {
      sources_.emplace_back(cell, layer_of(need, 0));
    }
  }
  for (std::size_t who = 0; who < sims_.size(); ++who) {
    for (const Sim& other : sims_) {
      if (&other != &sims_[who] && sociable(other)) {
        sources_.emplace_back(other.cell, layer_of(company, who));
      }
    }
  }
  for (const auto& [cell, layer] : sources_) {
    air_.pin(cell, 1, layer).value();
  }
}

bool Household::taken(const Vec2i& cell) const {
  return plan(cell) != ' ' && std::ranges::count(sims_, cell, &Sim::cell) > 0;
}

bool Household::can_be_served(const Sim& sim) const {
  if (sim.wants != company) {
    return plan(sim.cell) == needs[sim.wants].furniture;
  }
  return plan(sim.cell) == ' ' && std::ranges::any_of(sims_, [&](const Sim& other) {
           return &other != &sim && sociable(other) &&
                  (other.cell - sim.cell).cwiseAbs().maxCoeff() <= 1;
         });
}

std::uint64_t Household::state_hash() const {
  throng::Hasher hasher;
  throng::Writer{hasher, 1}(air_.state_hash(), sims_);
  return hasher.digest();
}

}  // namespace sims
