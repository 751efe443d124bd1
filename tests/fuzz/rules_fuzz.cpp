// The town example's rules, and the trees that are compiled from them.

#include <throng/behavior.hpp>
#include "common/app.hpp"
#include "target.hpp"
#include "town/rules.hpp"

namespace fuzz {
namespace {

struct Refusal {};

std::string_view rules_text;

std::vector<std::string> rules_seeds() {
  return {source_file("examples/town/rules.json"),
          R"({"activities": [{"name": "a", "aging": 1, "for_dead": false}], "activity_trees": [],
"places": {"p": {"activity": "a", "spaces": [{"min": 1, "required": ["x"]}],
"conditions": [["v", ">", 0]]}}, "decisions": []})",
          R"({"activities": [], "places": {}, "activity_trees": [], "decisions": [
{"name": "a", "tree": {"retry": {"timeout": {"action": "go"}, "value": 2}, "count": 2}},
{"name": "b", "tree": {"parallel": [{"subtree": "a"}, {"wait": 1}, {"wait_for_event": "e"},
{"reactive_fallback": [{"condition": "if", "on": ["e"]}, {"invert": {"subtree": "a"}}]}]}}]})"};
}

void run_trees(const town::Rules::Trees& trees) {
  throng::Behavior<int> minds;
  minds.add_action("go", [](auto& turn) { return turn.sleep(turn.argument()); }).value();
  minds.add_condition("if", [](const auto& turn) { return turn.now() > 1; }).value();
  for (const auto& [name, root] : trees) {
    if (const auto tree = minds.define(name, root)) {
      minds.add(*tree).value();
    }
  }
  for (int tick = 0; tick < 3; ++tick) {
    attempt(minds.tick(1), minds.broadcast(minds.event("e")));
  }
}

void read_town_rules(std::string_view text) {
  rules_text = text;
  try {
    run_trees(town::read_rules("rules.json").decisions);
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): to refuse is right
  }
}

const Listed rules("rules", {rules_seeds, read_town_rules});

}  // namespace
}  // namespace fuzz

// In place of those that read from disk and exit.
std::string example::read_file(const std::filesystem::path& /*path*/) {
  return std::string(fuzz::rules_text);
}
void example::fail(std::string_view /*message*/) { throw fuzz::Refusal{}; }
