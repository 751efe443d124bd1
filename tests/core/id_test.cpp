#include <set>
#include <throng/core/id.hpp>
#include <throng/core/snapshot.hpp>
#include "support/property.hpp"
#include "support/support.hpp"

namespace {

struct Thing;
using ThingId = throng::Id<Thing>;

TEST_CASE("a pool agrees with a set of living ids, and never repeats one") {
  test::check_property([](const std::vector<std::uint8_t>& moves) {
    throng::IdPool<Thing> pool;
    std::vector<ThingId> issued;
    std::set<ThingId> living;
    for (const std::uint8_t move : moves) {
      if (move % 2 == 0 || issued.empty()) {
        const ThingId id = pool.create();
        RC_ASSERT(std::count(issued.begin(), issued.end(), id) == 0);
        issued.push_back(id);
        living.insert(id);
      } else {
        const ThingId id = issued[move / 2U % issued.size()];
        const bool destroyed = pool.destroy(id);
        const bool erased = living.erase(id) == 1;
        RC_ASSERT(destroyed == erased);
      }
    }
    RC_ASSERT(pool.size() == living.size());
    for (const ThingId id : issued) {
      RC_ASSERT(pool.alive(ThingId::from_bits(id.bits())) == living.contains(id));
      RC_ASSERT((pool.at(id.index) == id) == living.contains(id));
    }
  });
}

TEST_CASE("a default, stale or invented id is a named error") {
  throng::IdPool<Thing> pool;
  const ThingId id = pool.create();
  CHECK(test::fails_with(pool.require({}, "thing"), "thing 0"));
  pool.destroy(id);
  CHECK(pool.require(id, "thing").error().code() == throng::ErrorCode::stale_id);
  CHECK_FALSE(pool.alive({id.index, id.generation + 1}));
}

TEST_CASE("a copy of a pool takes its memory from the same resource") {
  test::CountingResource memory;
  throng::IdPool<Thing> pool(&memory);
  const ThingId id = pool.create();
  const auto heap = test::heap_allocations();
  auto copy = pool;
  const bool destroyed = copy.destroy(id);
  CHECK(test::heap_allocations() == heap);
  CHECK((destroyed && pool.alive(id)));
}

TEST_CASE("an index whose generations run out is retired") {
  using Words = std::vector<std::uint32_t>;
  throng::IdPool<Thing> pool;
  const auto bytes = throng::save_snapshot({"ids"}, std::pair{Words{UINT32_MAX}, Words{}});
  test::must(throng::load_snapshot({"ids"}, bytes, pool));
  CHECK(pool.destroy({0, UINT32_MAX}));
  CHECK(pool.create().index == 1);
}

}  // namespace
