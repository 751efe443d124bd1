#include <string>
#include <utility>
#include <throng/behavior.hpp>
#include "limits.hpp"

namespace {

namespace bt = throng::bt;

bt::Node nested(int depth) {
  bt::Node root = bt::wait(1);
  for (int level = 1; level < depth; ++level) {
    bt::Node parent;
    parent.children.push_back(std::move(root));
    root = std::move(parent);
  }
  return root;
}

}  // namespace

TEST_CASE("a tree is at most 64 deep") {
  throng::Behavior<int> minds;
  CHECK(minds.define("deepest", nested(64)).ok());
  CHECK_REFUSED("64 deep", minds.define("deeper", nested(65)));
  CHECK_REFUSED("64 deep", minds.define("abyss", nested(2000)));
  CHECK_REFUSED("64 deep", minds.define("outer", bt::invert(bt::subtree("deepest"))));
}

TEST_CASE("a tree has at most 20,000 nodes") {
  throng::Behavior<int> minds;
  CHECK(minds.define("widest", bt::sequence({19'999, bt::wait(1)})).ok());
  CHECK_REFUSED("20000 nodes", minds.define("wider", bt::sequence({20'000, bt::wait(1)})));
}

TEST_CASE("a few subtrees that multiply, or that hold each other, are refused") {
  throng::Behavior<int> minds;
  const auto tenfold = [](const char* name) { return bt::sequence({10, bt::subtree(name)}); };
  test::must(minds.define("seed", bt::wait(1)));
  test::must(minds.define("ten", tenfold("seed")));
  test::must(minds.define("hundred", tenfold("ten")));
  test::must(minds.define("thousand", tenfold("hundred")));
  CHECK_REFUSED("20000 nodes",
                minds.define("million", bt::sequence({1000, bt::subtree("thousand")})));
  CHECK_REFUSED("20000 nodes", minds.define("seed", bt::sequence({10'000, bt::wait(1)})));
  CHECK_REFUSED("", minds.define("seed", bt::subtree("thousand")));
}

TEST_CASE("a tree names at most 32 events") {
  throng::Behavior<int> minds;
  bt::Node listener = bt::wait_for_event("0");
  while (listener.events.size() < 32) {
    listener.events.push_back(std::to_string(listener.events.size()));
  }
  CHECK(minds.define("keen", listener).ok());
  CHECK_REFUSED("32 events", minds.define("keener", std::move(listener).on("one more")));
}
