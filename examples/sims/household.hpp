#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/diffusion/field.hpp>

namespace sims {

using throng::Vec2i;

struct Need {
  std::string_view name;
  char furniture;  ///< Its letter in the plan of the house; company has none.
  int tier;        ///< In Maslow's hierarchy, from the body up.
  double rise;     ///< In each minute. A need is felt from 0.5, and is desperate at 1.
  double relief;   ///< In each minute that it is served.
};

inline constexpr std::array<Need, 5> needs{{{"toilet", 'T', 0, 1.0 / 480, 1.0 / 10},
                                            {"food", 'F', 0, 1.0 / 620, 1.0 / 35},
                                            {"sleep", 'B', 0, 1.0 / 1900, 1.0 / 850},
                                            {"company", 0, 1, 1.0 / 400, 1.0 / 70},
                                            {"painting", 'E', 2, 1.0 / 700, 1.0 / 150}}};
inline constexpr std::size_t company = 3;
inline constexpr std::size_t nothing = needs.size();

struct Sim {
  Vec2i cell;
  std::array<double, needs.size()> levels{};
  std::size_t wants = nothing;
  bool served = false;        ///< In the last minute,
  std::vector<Vec2i> walk{};  ///< and where it went then, from where it was.

  void serialize(auto& archive) { archive(cell, levels, served); }
};

/// A sim knows nothing of the house. It picks a need, and climbs that need's layer.
class Household {
 public:
  using Air = throng::Field<double>;

  Household(int people, std::uint64_t seed, const throng::Context& context);

  void live_a_minute();

  [[nodiscard]] const std::vector<Sim>& sims() const { return sims_; }
  [[nodiscard]] const Air& air() const { return air_; }
  /// What stands in a cell: '#' for a wall, a need's letter, or a space.
  [[nodiscard]] static char plan(const Vec2i& cell);
  /// Each kind of furniture has a layer. Each sim has its own for company, which leaves itself out.
  [[nodiscard]] static int layer_of(std::size_t need, std::size_t sim);
  [[nodiscard]] std::uint64_t state_hash() const;

 private:
  void give_off_scents();
  [[nodiscard]] bool taken(const Vec2i& cell) const;
  [[nodiscard]] bool can_be_served(const Sim& sim) const;

  Air air_;
  std::vector<Sim> sims_;
  std::vector<std::pair<Vec2i, int>> sources_;
  std::vector<std::pair<Vec2i, std::size_t>> furniture_;
};

}  // namespace sims
