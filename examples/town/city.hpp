#pragma once

// The game round the library: it owns the weather, the stores, health and movement. Time is in
// hours, and the generator stands at the origin.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>
#include <throng/compose/society.hpp>
#include "rules.hpp"

namespace town {

using throng::AgentId;
using throng::PoiId;
using throng::Vec2f;

/// Private to a citizen's decision tree.
struct Memory {
  double fed_at = 0;
  void serialize(auto& archive) { archive(fed_at); }
};

struct Senses {
  bool night = false;
  bool shift = false;
  bool sick = false;
  bool on_expedition = false;

  bool operator==(const Senses&) const = default;
  void serialize(auto& archive) { archive(night, shift, sick, on_expedition); }
};

/// Walk somewhere, and spend some hours there.
struct Errand {
  Vec2f to{0, 0};
  double hours = 0;
  double meal_at = -1;  ///< When the meal was ordered, if it is one.

  void complete(Memory& memory) const { memory.fed_at = std::max(memory.fed_at, meal_at); }
  void serialize(auto& archive) { archive(to, hours, meal_at); }
};

enum class Kind : std::uint8_t {
  home,
  cookhouse,
  ward,
  surgery,
  mine,
  sawmill,
  site,
  frostland,
  fire,
  corpse,
  grave,
  protest,
};

/// As rules.json has them.
inline constexpr std::array kind_names{"home", "cookhouse", "ward", "surgery", "mine",  "sawmill",
                                       "site", "frostland", "fire", "corpse",  "grave", "protest"};

struct Place {
  Kind kind;
  PoiId poi;  ///< None once it is gone.
  Vec2f position;
  AgentId body{};  ///< Of a corpse.
};

struct Citizen {
  AgentId id;
  float illness = 0;  ///< Dead at 1.
  std::optional<throng::PlanStep<Errand>> errand{};
  std::array<PoiId, 2> home_and_job{};
};

struct Ledger {
  double temperature = 0;
  double coal = 0;
  double food = 0;
  double wood = 0;
  int deaths = 0;
  int burials = 0;
  int homes_built = 0;
  int protesters = 0;
  std::array<int, 2> home_and_job_changes{};
};

class City {
 public:
  static constexpr int steps_per_hour = 12;
  static constexpr double protest_hour = 24 + 18;

  City(const Rules& rules, int population, std::uint64_t seed, const throng::Context& context);
  void step();

  [[nodiscard]] double hour() const { return static_cast<double>(steps_) / steps_per_hour; }
  [[nodiscard]] const throng::Targeting& targeting() const { return society.targeting(); }

  [[nodiscard]] int seats(Kind kind) const;

  throng::Society<Memory, Senses, Errand> society;
  std::vector<Citizen> citizens;  ///< By agent index, as are the positions.
  std::vector<Vec2f> positions;
  std::vector<Place> places;  ///< By POI handle.
  Ledger ledger;
  float radius = 0;

 private:
  using Turn = throng::Turn<throng::Crew>;

  // founding.cpp
  void send_crew(const Turn& turn, float spread, bool is_meal);
  void teach_decisions();
  void teach_activities();
  void lay_out(int population);
  void settle(int population);
  Vec2f next_plot();
  Place& build(Kind kind, const Vec2f& position);

  // life.cpp
  void pass_hour();
  void run_economy();
  void direct_events();
  void age(Citizen& citizen);
  void finish_jobs();
  void perform();
  void audit_assignments();

  throng::Targeting& town_ = society.targeting();
  const Rules& rules_;
  throng::Random random_;
  std::vector<throng::PoiOptions> blueprints_;  ///< By kind.
  std::vector<std::size_t> finished_;           ///< Places whose job is done.
  throng::Label sick_ = town_.label("Sick");
  throng::Label hunter_ = town_.label("Hunter");
  throng::Label away_ = town_.label("OnExpedition");
  std::array<throng::ActivityId, 2> sleep_and_work_;
  Vec2f cemetery_{0, 0};
  PoiId protest_;
  int ring_ = 3;
  int plot_ = 0;
  int steps_ = 0;
};

}  // namespace town
