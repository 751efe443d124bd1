#include <array>
#include <cstddef>
#include <throng/targeting.hpp>
#include "target.hpp"

namespace fuzz {
namespace {

/// A few of everything that a town's snapshot can hold.
struct Hamlet {
  throng::Targeting model;
  throng::ActivityId heal = *model.add_activity("h", throng::MedicalTreatment{});
  throng::ActivityId work = *model.add_activity("w", throng::PersistentAssignment{}, {.aging = 1});
  throng::ActivityId rest = *model.add_activity("r", throng::Households{}, {.fallback = true});
  throng::Label skilled = model.label("s");
  throng::Variable coal = model.variable("c");
  throng::HouseholdId family = model.add_household();
  std::array<throng::PoiId, 3> places{
      *model.add_poi({.activity = heal}),
      *model.add_poi({.activity = work,
                      .spaces = {{.min = 1, .required = {skilled}}, {.prohibited = {skilled}}},
                      .conditions = {{coal, throng::Comparison::at_least, 0}}}),
      *model.add_poi({.activity = rest, .spaces = {{.max = 3}}})};

  explicit Hamlet(const throng::Context& context) : model(context) {
    model.add_agent({.labels = {skilled}, .preferences = {work}, .household = family}).value();
    model.add_agent({.position = {1, 2}, .preferences = {work}, .household = family}).value();
    model.add_agent({.position = {3, 0}, .preferences = {heal}, .severity = 0.5F}).value();
    model.add_agent({.position = {2, 2}, .preferences = {heal, work}}).value();
  }

  void edit(int number) {
    const auto agent = model.agent_at(static_cast<std::size_t>(number) % 4);
    const throng::PoiId place = places[static_cast<std::size_t>(number) % 3];
    switch (number % 6) {
      case 0:
        attempt(model.set(place, coal, 1), model.kick(agent, 3));
        break;
      case 1:
        attempt(model.set_reachable(agent, place, false), model.assign(agent, places[2]));
        break;
      case 2:
        attempt(model.remove_agent(agent));
        attempt(model.add_agent({.household = family}), model.remove_poi(places[0]));
        break;
      case 3:
        attempt(model.begin_scene({.roles = {{.space = {.max = 2}, .cast = {agent}}}}));
        break;
      case 4:
        attempt(model.kill(agent), model.set(coal, -1));
        break;
      default:
        attempt(model.add_poi({.activity = heal}), model.set(coal, 0));
    }
  }

  throng::Result<> step(int number) {
    THRONG_TRY(model.advance(1));
    THRONG_TRY(model.update(throng::Budget::units(100'000)));
    edit(number);
    if (const auto verdicts = model.explain(model.agent_at(1)); verdicts && number == 0) {
      for (const throng::Verdict& verdict : *verdicts) {
        attempt(model.describe(verdict), model.explain(verdict.poi));
      }
    }
    THRONG_TRY(model.update(throng::Budget::units(number % 2 == 0 ? 20 : 100'000)));
    attempt(model.set_label(model.agent_at(3), skilled, number % 4 < 2));
    return {};
  }
};

const Listed targeting("targeting", snapshots_of({engine::scene_of<Hamlet>("hamlet")}));

}  // namespace
}  // namespace fuzz
