// Random trees run on the library and on a textbook interpreter, which walks the description from
// the root at every tick and never sleeps unless it is told to.

#include <limits>
#include <map>
#include <string>
#include <vector>
#include <throng/behavior.hpp>
#include "support/support.hpp"

namespace {
using throng::Outcome;
using throng::bt::Kind;
using throng::bt::Node;

/// Leaves whose outcomes are a function of the time, and which write down each call.
struct Script {
  std::vector<std::string> log;

  Outcome call(double leaf, double now, bool resumed, int outcomes) {
    log.push_back(std::to_string(int(leaf)) + (resumed ? " again" : ""));
    return Outcome(throng::Random(std::uint64_t(leaf), std::uint64_t(now)).below(outcomes));
  }
  void halt(double leaf) { log.push_back(std::to_string(int(leaf)) + " halted"); }
};

class Textbook {
 public:
  Script script;
  double now = 0;
  bool bell = false;

  Outcome tick(const Node& node) {
    const bool resumed = memory_[&node].running;
    const Outcome outcome = visit(node, memory_[&node], resumed);
    memory_[&node].running = outcome == Outcome::running;
    if (outcome != Outcome::running) {
      halt_children(node, 0);
    }
    return outcome;
  }

  /// Whether something has come, since the turn at `last`, that the tree waits for.
  bool is_due(double last) {
    return std::ranges::any_of(std::map(memory_), [&](const auto& entry) {
      const auto& [node, memory] = entry;
      switch (node->kind) {
        case Kind::cooldown:
          return last < memory.until && now >= memory.until;
        case Kind::wait:
        case Kind::timeout:
          return memory.running && now >= memory.until;
        case Kind::wait_for_event:
          return memory.running && bell;
        case Kind::repeat:
        case Kind::retry:
          return memory.running && !memory_[node->children.data()].running;
        default:
          return false;
      }
    });
  }

 private:
  struct Memory {
    bool running = false;
    std::size_t child = 0;
    double until = 0;
    double round_began = 0;
    int rounds = 0;
    std::vector<Outcome> outcomes;
  };

  Outcome visit(const Node& node, Memory& memory, bool resumed) {
    if (!resumed && node.kind != Kind::cooldown) {
      memory = {.until = now + node.value,
                .round_began = -1,
                .outcomes = std::vector(node.children.size(), Outcome::running)};
    }
    switch (node.kind) {
      case Kind::condition:
        return script.call(node.value, now, false, 2);
      case Kind::action:
        return script.call(node.value, now, resumed, 3);
      case Kind::wait:
        return now >= memory.until ? Outcome::success : Outcome::running;
      case Kind::wait_for_event:
        return resumed && bell ? Outcome::success : Outcome::running;
      case Kind::parallel:
        return parallel(node, memory);
      case Kind::repeat:
        return loop(node, memory, Outcome::success);
      case Kind::retry:
        return loop(node, memory, Outcome::failure);
      case Kind::sequence:
      case Kind::reactive_sequence:
        return chain(node, memory, Outcome::success, node.kind != Kind::sequence);
      case Kind::fallback:
      case Kind::reactive_fallback:
        return chain(node, memory, Outcome::failure, node.kind != Kind::fallback);
      default:
        return decorate(node, memory, resumed);
    }
  }

  Outcome decorate(const Node& node, Memory& memory, bool resumed) {
    if (node.kind == Kind::cooldown && !resumed && now < memory.until) {
      return Outcome::failure;
    }
    const Outcome outcome = tick(node.children[0]);
    if (outcome == Outcome::running) {
      return node.kind == Kind::timeout && now >= memory.until ? Outcome::failure : outcome;
    }
    if (node.kind == Kind::cooldown && outcome == Outcome::success) {
      memory.until = now + node.value;
    }
    return node.kind == Kind::invert ? Outcome(outcome == Outcome::failure) : outcome;
  }

  Outcome chain(const Node& node, Memory& memory, Outcome onward, bool reactive) {
    for (memory.child = reactive ? 0 : memory.child; memory.child < node.children.size();) {
      if (const Outcome outcome = tick(node.children[memory.child]); outcome != onward) {
        halt_children(node, memory.child + 1);
        return outcome;
      }
      ++memory.child;
    }
    return onward;
  }

  Outcome parallel(const Node& node, Memory& memory) {
    const auto all = std::ssize(node.children);
    const auto needed = node.count == 0 ? all : node.count;
    for (std::size_t child = 0;; ++child) {
      if (std::ranges::count(memory.outcomes, Outcome::success) >= needed) {
        return Outcome::success;
      }
      if (std::ranges::count(memory.outcomes, Outcome::failure) > all - needed) {
        return Outcome::failure;
      }
      if (child == node.children.size()) {
        return Outcome::running;
      }
      if (memory.outcomes[child] == Outcome::running) {
        memory.outcomes[child] = tick(node.children[child]);
      }
    }
  }

  Outcome loop(const Node& node, Memory& memory, Outcome again) {
    while (memory_[node.children.data()].running || memory.round_began != now) {
      if (!memory_[node.children.data()].running) {
        memory.round_began = now;
      }
      const Outcome outcome = tick(node.children[0]);
      if (outcome != again || ++memory.rounds == node.count) {
        return outcome;
      }
    }
    return Outcome::running;
  }

  void halt_children(const Node& node, std::size_t first) {
    for (const Node& child : std::span(node.children).subspan(first)) {
      if (std::exchange(memory_[&child].running, false)) {
        child.kind == Kind::action ? script.halt(child.value) : halt_children(child, 0);
      }
    }
  }

  std::map<const Node*, Memory> memory_;
};

Node random_tree(throng::Random& random, int depth) {
  const auto kind = depth == 0 ? Kind(random.between(5, 8)) : Kind(random.below(14));
  Node node{.kind = kind};
  const int children = kind <= Kind::parallel ? random.below(4) : kind >= Kind::invert ? 1 : 0;
  for (int child = 0; child < children; ++child) {
    node.children.push_back(random_tree(random, depth - 1));
  }
  if (kind == Kind::condition || kind == Kind::action) {
    node.name = name_of(kind);
    node.value = random.below(1000);
  } else if (kind == Kind::wait || kind == Kind::timeout || kind == Kind::cooldown) {
    node.value = random.below(5);
  } else if (kind == Kind::wait_for_event) {
    node.events = {"bell"};
  } else if (kind == Kind::parallel || kind == Kind::repeat || kind == Kind::retry) {
    node.count = random.below(kind == Kind::parallel ? children + 1 : 4);
  }
  return node;
}

throng::Behavior<> scripted(Script& script, const Node& tree) {
  throng::Behavior<> behavior;
  test::must(behavior.add_condition("condition", [&](const auto& turn) {
    return script.call(turn.argument(), turn.now(), false, 2) == Outcome::success;
  }));
  test::must(behavior.add_action(
      "action",
      [&](auto& turn) { return script.call(turn.argument(), turn.now(), turn.resumed(), 3); },
      [&](auto& turn) { script.halt(turn.argument()); }));
  test::must(behavior.define("tree", tree));
  return behavior;
}

/// One random tree, on both.
struct Twins {
  throng::Random random;
  Node tree = random_tree(random, 5);
  Script script;
  Textbook textbook;
  throng::Behavior<> behavior = scripted(script, tree);
  throng::MindId mind = *behavior.add(*behavior.tree("tree"));

  explicit Twins(std::uint64_t seed) : random(seed) {}

  void pass_a_second() {
    textbook.now += 1;
    textbook.bell = random.chance(0.3);
    if (textbook.bell) {
      test::must(behavior.broadcast(behavior.event("bell")));
    }
  }
};

TEST_CASE("random trees call and halt their leaves as a textbook interpreter does") {
  std::size_t calls = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    Twins twins(seed);
    auto& [random, tree, script, textbook, behavior, mind] = twins;
    for (int tick = 0; tick < 30; ++tick) {
      twins.pass_a_second();
      test::must(behavior.wake(mind));
      test::must(behavior.restore(behavior.save()));
      test::must(behavior.tick(1));
      REQUIRE(*behavior.outcome(mind) == textbook.tick(tree));
    }
    REQUIRE(script.log == textbook.script.log);
    calls += script.log.size();
  }
  CHECK(calls > 20'000);
}

TEST_CASE("a random tree has a turn exactly when a textbook interpreter waits for something") {
  int slept = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    Twins twins(seed);
    auto& [random, tree, script, textbook, behavior, mind] = twins;
    for (double last = 0; textbook.now < 30;) {
      twins.pass_a_second();
      const bool woken = last == 0 || random.chance(0.15);
      if (woken) {
        test::must(behavior.wake(mind));
      }
      const bool due = woken || textbook.is_due(last);
      REQUIRE((test::must(behavior.tick(1)).units > 0) == due);
      if (due) {
        textbook.tick(tree);
        last = textbook.now;
      }
      slept += due ? 0 : 1;
    }
    REQUIRE(script.log == textbook.script.log);
  }
  CHECK(slept > 10'000);
}

}  // namespace
