#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <throng/core/random.hpp>
#include <throng/core/snapshot.hpp>
#include "support/support.hpp"

namespace {
using throng::Random;

/// Pearson's test of `draw()`, a bin number, against each bin's probability, at about 4.5 sigma.
bool follows(const std::vector<double>& probabilities, const auto& draw) {
  constexpr int draws = 200'000;
  std::vector<int> counts(probabilities.size());
  for (int i = 0; i < draws; ++i) {
    ++counts.at(static_cast<std::size_t>(draw()));
  }
  double statistic = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const double expected = probabilities[bin] * draws;
    statistic += counts[bin] == expected ? 0 : std::pow(counts[bin] - expected, 2) / expected;
  }
  const auto freedom = static_cast<double>(counts.size() - 1);
  return statistic < freedom + 4.5 * std::sqrt(2 * freedom) + 8;
}

/// The same for a draw that should be uniform in [0, 1).
bool is_uniform(const auto& draw) {
  return follows(std::vector(64, 1.0 / 64), [&] { return draw() * 64; });
}

TEST_CASE("the generator gives SplitMix64's published sequence") {
  constexpr throng::SnapshotFormat format{"random"};
  Random random;
  test::must(load_snapshot(format, save_snapshot(format, std::uint64_t{1234567}), random));
  CHECK(random.bits() == 6457827717110365317U);
  CHECK(random.bits() == 3203168211198807973U);
  random.skip(2);
  CHECK(random.bits() == 16408922859458223821U);
}

TEST_CASE("streams that differ in any key share no draws") {
  std::set<std::uint64_t> seen;
  std::size_t draws = 0;
  for (std::uint64_t keys = 0; keys < 4096; ++keys) {
    const Random stream(keys % 8, keys / 8 % 8, keys / 64 % 8, keys / 512);
    for (Random random : {stream, stream.fork(0), stream.fork(1), stream.fork(0).fork(0)}) {
      seen.insert({random.bits(), random.bits(), random.bits()});
      draws += 3;
    }
  }
  CHECK(seen.size() == draws);
}

TEST_CASE("the first draws of neighboring agents are independent") {
  std::uint64_t agent = 0;
  CHECK(follows(std::vector(64, 1.0 / 64), [&] {
    agent += 2;
    return Random(7, 3, agent).below(8) * 8 + Random(7, 3, agent + 1).below(8);
  }));
}

TEST_CASE("continuous draws follow their distributions") {
  Random random(4);
  CHECK(is_uniform([&] { return random.uniform<float>(); }));
  CHECK(is_uniform([&] { return (random.uniform(-3.0, 5.0) + 3) / 8; }));
  CHECK(is_uniform([&] { return std::erfc((2 - random.normal(2, 3)) / 3 / std::sqrt(2)) / 2; }));
  CHECK(is_uniform([&] { return 1 - std::exp(-4 * random.exponential(4)); }));
  CHECK(is_uniform([&] { return (random.direction<double, 3>().z() + 1) / 2; }));
  CHECK(is_uniform([&] { return throng::squared_length(random.in_ball<double, 2>()); }));
  for (int i = 0; i < 100; ++i) {
    CHECK(random.uniform(1e8F, 1e8F + 8) < 1e8F + 8);
  }
}

TEST_CASE("whole numbers are uniform for small, awkward and huge bounds") {
  Random random(5);
  CHECK(follows(std::vector(7, 1.0 / 7), [&] { return random.between(-3, 3) + 3; }));
  CHECK(follows(std::vector(3, 1.0 / 3), [&] { return random.below(3U << 30U) % 3; }));
  CHECK(follows(std::vector(3, 1.0 / 3), [&] { return random.below(3ULL << 60U) >> 60U; }));
  CHECK(follows({0.5, 0.5}, [&] { return random.between(INT64_MIN, INT64_MAX) < 0; }));
  CHECK(follows({0.7, 0.3}, [&] { return random.chance(0.3); }));
  CHECK(random.below(0) == 0);
}

TEST_CASE("Poisson draws follow the closed form on both sides of the change of method") {
  Random random(6);
  for (const double mean : {0.5, 9.9, 10.0, 47.0, 5000.0}) {
    const double first = std::max(0.0, std::floor(mean - 3 * std::sqrt(mean)));
    std::vector<double> probabilities(static_cast<std::size_t>(6 * std::sqrt(mean)) + 1);
    const auto bin = [&](double count) {
      const auto last = static_cast<double>(probabilities.size() - 1);
      return static_cast<std::size_t>(std::clamp(count - first, 0.0, last));
    };
    for (int count = 0; count < 6000; ++count) {
      probabilities[bin(count)] += std::exp(count * std::log(mean) - mean - std::lgamma(count + 1));
    }
    CHECK(follows(probabilities, [&] { return bin(static_cast<double>(*random.poisson(mean))); }));
  }
  CHECK(*random.poisson(0) == 0);
  CHECK(test::fails_with(random.poisson(std::nan("")), "nan"));
}

TEST_CASE("a weighted choice is proportional, and uniform when all weights are zero") {
  Random random(7);
  CHECK(
      follows({0, 0.25, 0, 0.75, 0}, [&] { return *random.weighted(std::array{0, 1, 0, 3, 0}); }));
  CHECK(follows({0.5, 0.5}, [&] { return *random.weighted(std::array{0.0F, 0.0F}); }));
  CHECK(test::fails_with(random.weighted(std::array{1.0, -2.0}), "weight 1 is -2"));
  CHECK(test::fails_with(random.weighted(std::vector<double>{}), "no weights"));
}

TEST_CASE("a shuffle makes every order equally likely") {
  Random random(8);
  std::map<std::array<int, 4>, std::size_t> orders;
  CHECK(follows(std::vector(24, 1.0 / 24), [&] {
    std::array items{0, 1, 2, 3};
    random.shuffle(items);
    return orders.try_emplace(items, orders.size()).first->second;
  }));
}

}  // namespace
