#include <algorithm>
#include <vector>
#include <throng/compose/ensemble_crew.hpp>
#include "support/support.hpp"

namespace {

using namespace throng;
using test::fails_with;
using test::must;

static_assert(Restorable<EnsembleCrew>);

/// Ten agents, who can make a row of `ports`.
struct Yard {
  Targeting town;
  ActivityId build = must(town.add_activity("build"));
  Variable built = town.variable("built");
  Ensemble<> swarm = must(Ensemble<>::create({.agents = 10, .speed = 3}));
  EnsembleCrew crew{must(town.add_agent({.preferences = {build}})), built};
  Ports row;
  PoiId reports_to;

  explicit Yard(int ports = 10) {
    std::vector<Vec3f> places(static_cast<std::size_t>(ports));
    for (float z = 0; Vec3f & place : places) {
      place = {0, 0, z++};
    }
    row = must(Ports::create({.positions = places, .spacing = 1}));
  }

  PoiId site(const Vec2f& position) {
    return must(town.add_poi({.activity = build, .position = position}));
  }

  void run(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      must(town.update());
      must(crew.serve(town, swarm, [&](const SpaceView& poi) {
        Blueprint plan = SameShape{&row}(poi);
        plan.reports_to = reports_to;
        return plan;
      }));
      must(swarm.step(1));
    }
  }

  [[nodiscard]] bool stands_at(const Vec2f& place) const {
    const auto all = swarm.positions();
    return std::all_of(row.positions().begin(), row.positions().end(), [&](const Vec3f& port) {
      return std::count(all.begin(), all.end(), Vec3f(place.x(), place.y(), port.z())) == 1;
    });
  }
};

TEST_CASE("an ensemble builds at the nearest site, follows it, and moves on when it goes") {
  Yard yard;
  const PoiId second = yard.site({-30, 8});
  const PoiId first = yard.site({10, 4});
  yard.run(40);
  CHECK(yard.crew.poi() == first);
  CHECK(yard.stands_at({10, 4}));
  CHECK(yard.crew.built() == 1);

  must(yard.town.set_position(first, {12, 5}));
  yard.run(1);
  CHECK(yard.stands_at({12, 5}));
  CHECK(must(yard.town.view(yard.crew.agent())).position == Vec2f(12, 5));

  must(yard.town.remove_poi(first));
  yard.run(1);
  CHECK(yard.crew.poi() == second);
  CHECK(yard.crew.built() == 0);
  yard.run(40);
  CHECK(yard.stands_at({-30, 8}));

  must(yard.town.remove_agent(yard.crew.agent()));
  yard.run(1);
  CHECK(yard.swarm.count(AgentActivity::idle) == 10);
}

TEST_CASE("a shelter opens when it is whole, and closes on damage and when the ensemble leaves") {
  for (const bool own : {false, true}) {
    Yard yard;
    const PoiOptions shelter{.activity = must(yard.town.add_activity("rest")),
                             .conditions = {{yard.built, Comparison::at_least, 1}}};
    const PoiId bed = must(yard.town.add_poi(shelter));
    const PoiId other = must(yard.town.add_poi(shelter));
    yard.reports_to = own ? bed : PoiId{};
    const PoiId site = yard.site({10, 4});
    yard.run(3);
    CHECK(!yard.town.is_active(bed));
    yard.run(40);
    CHECK(yard.town.is_active(bed));
    CHECK(yard.town.is_active(other) == !own);

    must(yard.swarm.knock_out(yard.swarm.ids()[3]));
    yard.run(1);
    CHECK(yard.crew.built() == 0.9);
    CHECK(!yard.town.is_active(bed));
    must(yard.swarm.revive(yard.swarm.ids()[3]));
    yard.run(5);
    CHECK(yard.town.is_active(bed));

    must(yard.town.remove_poi(site));
    yard.run(1);
    CHECK(!yard.town.is_active(bed));
  }
}

TEST_CASE("too few agents build only their share") {
  Yard yard(40);
  yard.site({10, 4});
  yard.run(60);
  CHECK(yard.swarm.phase() != AssemblyPhase::assembling);
  CHECK(yard.crew.built() == 0.25);
}

TEST_CASE("the share built stays at most 1, though the host triggers a larger shape") {
  Yard yard(4);
  yard.site({10, 4});
  yard.run(1);
  const Yard larger;
  must(yard.swarm.assemble(larger.row, {}));
  yard.run(40);
  CHECK(yard.swarm.count(AgentActivity::docked) == 10);
  CHECK(yard.crew.built() == 1);
}

TEST_CASE("a crew that is restored in flight does not start again") {
  Yard first;
  Yard second;
  first.site({20, 4});
  first.run(8);
  must(second.town.restore(first.town.save()));
  must(second.swarm.restore(first.swarm.save()));
  must(second.crew.restore(first.crew.save()));
  CHECK(!second.crew.restore(first.swarm.save()));
  first.run(30);
  second.run(30);
  CHECK(second.swarm.state_hash() == first.swarm.state_hash());
  CHECK(second.town.state_hash() == first.town.state_hash());
  CHECK(second.crew.state_hash() == first.crew.state_hash());
}

TEST_CASE("a bad blueprint is refused, and the crew goes on with a good one") {
  Yard yard;
  yard.site({10, 4});
  must(yard.town.update());
  const Ports empty;
  CHECK(fails_with(yard.crew.serve(yard.town, yard.swarm, SameShape{}), "POI 0 has no shape"));
  CHECK(fails_with(yard.crew.serve(yard.town, yard.swarm, SameShape{&empty}), "at least one port"));
  CHECK(!yard.crew.poi());
  yard.run(40);
  CHECK(yard.stands_at({10, 4}));
}

}  // namespace
