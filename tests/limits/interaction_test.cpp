#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <throng/interaction.hpp>
#include "limits.hpp"

namespace {

template <std::size_t>
struct Ant {
  static constexpr std::string_view name = "Ant";
};

struct Rest {
  static constexpr std::string_view name = "Rest";
  static void perform(auto /*agent*/) {}
};

template <std::size_t... Numbers>
constexpr bool can_list(std::index_sequence<Numbers...> /*numbers*/) {
  return requires { typename throng::Families<Ant<Numbers>...>; };
}

std::string rules_of(int count) {
  std::string text;
  for (int priority = 0; priority < count; ++priority) {
    text += "Ant Rest " + std::to_string(priority) + '\n';
  }
  return text;
}

}  // namespace

TEST_CASE("a world has at most 63 families") {
  CHECK(can_list(std::make_index_sequence<63>()));
  CHECK(!can_list(std::make_index_sequence<64>()));
}

TEST_CASE("a lattice has at most 2^26 cells") {
  CHECK(throng::LatticeDomain<2>::bounded({8192, 8192}).ok());
  CHECK_REFUSED("at most 67108864", throng::LatticeDomain<2>::bounded({8192, 8193}));
  CHECK_REFUSED("at most 67108864", throng::LatticeDomain<3>::periodic({65536, 65536, 65536}));
}

TEST_CASE("a matrix file has at most 4 MiB and 8,192 rules") {
  const test::Zeros<char> huge(std::size_t{1} << 32U);
  CHECK_REFUSED("4194304 bytes", throng::parse_matrix({huge.span().data(), huge.span().size()}));
  CHECK_REFUSED("4194304 bytes", throng::parse_matrix(std::string((1U << 22U) + 1, '\n')));
  CHECK_REFUSED("8192 rules", throng::parse_matrix(rules_of(8193)));
}

TEST_CASE("a matrix has at most 8,192 lines, however they come") {
  throng::World<throng::Families<Ant<0>>, throng::Interactions<Rest>> world;
  test::must(world.matrix().load(rules_of(8192)));
  CHECK_REFUSED("8192 lines", world.matrix().load("Ant Rest -1"));
  CHECK_REFUSED("8192 lines", world.matrix().add<Ant<0>, Rest>({.priority = -1}));
}

TEST_CASE("parentheses in a matrix file do not nest, so any number of them is read") {
  const std::string rule = std::string(100'000, '(') + "Rest" + std::string(100'000, ')');
  CHECK(test::must(throng::parse_matrix("Ant " + rule + " 0")).size() == 1);
}
