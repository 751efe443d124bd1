#include <array>
#include <optional>
#include <string>
#include <throng/core/id.hpp>
#include <throng/core/snapshot.hpp>
#include <throng/core/vec.hpp>
#include "support/property.hpp"
#include "support/support.hpp"

namespace {

enum class Mood : std::uint8_t { calm, angry };

struct Item {
  std::string name;
  std::optional<std::int16_t> charge;
  bool operator==(const Item&) const = default;
};

void serialize(auto& archive, Item& item) { archive(item.name, item.charge); }

struct Hero {
  throng::Vec3f position = throng::Vec3f::Zero();
  std::array<bool, 2> flags{};
  std::pair<Mood, double> mood{};
  std::vector<Item> items;

  void serialize(auto& archive) { archive(position, flags, mood, items); }
  bool operator==(const Hero&) const = default;
};

constexpr throng::SnapshotFormat hero_format{"hero", 2};

Hero sample_hero() {
  return {{1, 2, 3}, {true, false}, {Mood::angry, 0.5}, {{"axe", 3}, {"", {}}}};
}

std::uint64_t hash_text(std::string_view text) {
  return throng::hash_bytes(std::as_bytes(std::span(text)));
}

TEST_CASE("the hash gives XXH64's reference values") {
  CHECK(hash_text("") == 0xEF46DB3751D8E999);
  CHECK(hash_text("abc") == 0x44BC2CF5AD770999);
  CHECK(hash_text("Nobody inspects the spammish repetition") == 0xFBCEA83C8A378BF1);
}

TEST_CASE("saving allocates once, and no more than the snapshot holds") {
  test::CountingResource memory;
  const std::vector<std::string> words(1000, "word");
  const auto bytes = throng::save_snapshot({"words"}, words, &memory);
  CHECK(memory.allocations == 1);
  CHECK(memory.bytes_in_use == bytes.size());
}

TEST_CASE("the hash does not depend on how the bytes are cut") {
  test::check_property([](const std::vector<std::string>& pieces) {
    throng::Hasher hasher;
    std::string whole;
    for (const auto& piece : pieces) {
      hasher.write(std::as_bytes(std::span(piece)));
      whole += piece;
    }
    RC_ASSERT(hasher.digest() == hash_text(whole));
  });
}

TEST_CASE("a snapshot has the documented layout") {
  const auto bytes = throng::save_snapshot({"pair", 3}, std::pair{std::uint16_t{0x0102}, true});
  const std::string expected("THRONG\r\npair\0\0\0\0\0\0\0\0\0\0\0\0\3\0\0\0\3\0\0\0\0\0\0\0\2\1\1",
                             39);
  REQUIRE(bytes.size() == expected.size() + 8);
  CHECK(std::string(reinterpret_cast<const char*>(bytes.data()), 39) == expected);
  CHECK(std::to_integer<std::uint64_t>(bytes[39]) == hash_text(expected) % 256);
}

TEST_CASE("what is saved comes back equal, with the same hash") {
  Hero loaded{.items = {{"stale", 1}}};
  test::must(load_snapshot(hero_format, save_snapshot(hero_format, sample_hero()), loaded));
  CHECK((loaded == sample_hero()));
  CHECK(hash_state(hero_format, loaded) == hash_state(hero_format, sample_hero()));
  loaded.items[1].charge = 0;
  CHECK(hash_state(hero_format, loaded) != hash_state(hero_format, sample_hero()));
}

TEST_CASE("a snapshot that is cut anywhere or has any bit flipped is refused") {
  auto bytes = save_snapshot(hero_format, sample_hero());
  Hero scratch;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    CHECK_FALSE(load_snapshot(hero_format, std::span(bytes).first(at), scratch).ok());
    for (unsigned bit = 0; bit < 8; ++bit) {
      bytes[at] ^= std::byte{1} << bit;
      CHECK_FALSE(load_snapshot(hero_format, bytes, scratch).ok());
      bytes[at] ^= std::byte{1} << bit;
    }
  }
}

TEST_CASE("another kind or a newer version is named, and an older one is read") {
  const auto bytes = save_snapshot(hero_format, sample_hero());
  Hero scratch;
  CHECK(test::fails_with(throng::load_snapshot({"villain", 2}, bytes, scratch), "kind 'hero'"));
  CHECK(test::fails_with(throng::load_snapshot({"hero", 1}, bytes, scratch), "newer version, 2"));
  CHECK(throng::load_snapshot({"hero", 3}, bytes, scratch).ok());
}

TEST_CASE("a false length under a valid checksum takes no memory") {
  const auto bytes = save_snapshot(hero_format, std::uint64_t{1} << 40U);
  test::CountingResource memory;
  std::pmr::vector<double> numbers(&memory);
  CHECK(test::fails_with(load_snapshot(hero_format, bytes, numbers), "more than it holds"));
  CHECK(memory.allocations == 0);
}

TEST_CASE("ids survive a snapshot, and a forged free list is refused") {
  throng::IdPool<Hero> pool;
  const auto kept = pool.create();
  const auto dropped = pool.create();
  pool.destroy(dropped);
  throng::IdPool<Hero> loaded;
  test::must(load_snapshot(hero_format, save_snapshot(hero_format, pool), loaded));
  CHECK(loaded.alive(kept));
  CHECK_FALSE(loaded.alive(dropped));
  CHECK(loaded.size() == 1);
  CHECK(loaded.create().bits() == pool.create().bits());

  using Words = std::vector<std::uint32_t>;
  const auto forged = save_snapshot(hero_format, std::pair{Words{1, 2}, Words{1, 1}});
  CHECK(test::fails_with(load_snapshot(hero_format, forged, loaded), "free ids"));
}

}  // namespace
