#include <throng/diffusion.hpp>
#include "limits.hpp"

TEST_CASE("a grid has sides of at most 65,536, and at most 2^27 cells") {
  CHECK(throng::GridMap::create({65536, 1}).ok());
  CHECK_REFUSED("65536", throng::GridMap::create({1, 65537}));
  CHECK_REFUSED("134217728", throng::GridMap::create({16384, 8192}));
  CHECK_REFUSED("65536", throng::Field<>::create({.size = {65537, 1}}));
  CHECK_REFUSED("134217728", throng::Field<>::create({.size = {65536, 65536}}));
  CHECK_REFUSED("134217728",
                throng::Field<float, throng::Cube6>::create({.size = {65536, 65536, 65536}}));
}

TEST_CASE("a field has at most 1,024 layers and 2^29 values") {
  CHECK_REFUSED("1024", throng::Field<>::create({.size = {1, 1}, .layers = 1025}));
  CHECK_REFUSED("536870912", throng::Field<>::create({.size = {1024, 1024}, .layers = 512}));
}

TEST_CASE("magnitudes in a field and a scent are limited") {
  auto field = *throng::Field<>::create({.size = {1, 1}});
  CHECK_REFUSED("e+30", field.set({0, 0}, 2e30F));
  CHECK_REFUSED("1e+06", field.set_lambda({0, 0}, 2e6F));
  auto scent = *throng::Scent::create(*throng::GridMap::create({1, 1}));
  CHECK_REFUSED("1e+05", scent.add_goal({.strength = 100'001}));
  CHECK_REFUSED("267", scent.set_cost({0, 0}, 268));
  CHECK_REFUSED("1e+06", scent.set_lambda({0, 0}, 2e6));
}

TEST_CASE("a short map file that claims a huge size takes no memory") {
  test::CountingResource memory;
  const auto read = [&](const char* text) { return throng::read_map(text, ".", &memory); };
  CHECK_REFUSED("65536", read("type octile\nheight 99999999999\nwidth 1\nmap\n.\n"));
  CHECK_REFUSED("134217728", read("type octile\nheight 65536\nwidth 65536\nmap\n.\n"));
  CHECK_REFUSED("row 0 has 1 cells", read("type octile\nheight 11000\nwidth 11000\nmap\n.\n"));
  CHECK(memory.peak_bytes == 0);
}
