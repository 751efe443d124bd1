#include "rules.hpp"
#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include "common/app.hpp"

namespace town {
namespace {
using Json = nlohmann::json;

/// A JSON value that knows where it is, so that every complaint can say so.
struct Entry {
  const Json& json;
  std::string place;

  [[noreturn]] void refuse(const std::string& why) const { example::fail(place + ": " + why); }

  void expect(bool is_right, const std::string& kind) const {
    if (!is_right) {
      refuse("this should be " + kind);
    }
  }

  /// A misspelled key must not pass for a missing one.
  void allow(const std::set<std::string>& keys) const {
    expect(json.is_object(), "an object");
    for (const auto& item : json.items()) {
      if (!keys.contains(item.key())) {
        refuse("the key '" + item.key() + "' is not known here");
      }
    }
  }

  Entry operator[](const std::string& key) const {
    expect(json.contains(key), "an object with '" + key + "'");
    return {json[key], place + "/" + key};
  }

  void maybe(const std::string& key, auto& value) const {
    if (json.contains(key)) {
      (*this)[key].read(value);
    }
  }

  void read(std::string& value) const {
    expect(json.is_string(), "text");
    json.get_to(value);
  }
  void read(bool& value) const {
    expect(json.is_boolean(), "true or false");
    json.get_to(value);
  }
  void read(double& value) const {
    expect(json.is_number(), "a number");
    json.get_to(value);
  }
  void read(int& value) const {
    double number = 0;
    read(number);
    value = static_cast<int>(std::clamp(number, -1e9, 1e9));
    expect(value == number, "a whole number, up to a billion");
  }

  template <class Item>
  void read(std::vector<Item>& items) const {
    expect(json.is_array(), "a list");
    for (const Json& item : json) {
      const Entry entry{item, place + "/" + std::to_string(items.size())};
      entry.read(items.emplace_back());
    }
  }

  void read(throng::ActivityDescription& activity) const {
    allow({"name", "selector", "fallback", "for_dead", "aging", "switching_cost"});
    (*this)["name"].read(activity.name);
    maybe("selector", activity.selector);
    maybe("fallback", activity.options.fallback);
    maybe("for_dead", activity.options.for_dead);
    maybe("aging", activity.options.aging);
    maybe("switching_cost", activity.options.switching_cost);
  }

  void read(throng::SpaceDescription& space) const {
    allow({"min", "max", "required", "prohibited", "assigned_only"});
    maybe("min", space.min);
    maybe("max", space.max);
    maybe("required", space.required);
    maybe("prohibited", space.prohibited);
    maybe("assigned_only", space.assigned_only);
  }

  void read(throng::ConditionDescription& condition) const {
    expect(json.is_array() && json.size() == 3, R"(like ["coal", ">", 0])");
    Entry{json[0], place + "/0"}.read(condition.variable);
    Entry{json[1], place + "/1"}.read(condition.comparison);
    Entry{json[2], place + "/2"}.read(condition.value);
  }

  void read(throng::PoiDescription& poi) const {
    allow({"activity", "spaces", "conditions"});
    (*this)["activity"].read(poi.activity);
    (*this)["spaces"].read(poi.spaces);
    maybe("conditions", poi.conditions);
  }

  /// A node's kind is the key of its children, child, name, event or time.
  void read(throng::bt::Node& node) const {
    const auto& kinds = throng::bt::kind_names;
    const auto is_key = [&](std::string_view name) { return json.contains(name); };
    expect(std::ranges::count_if(kinds, is_key) == 1, R"(one node, like {"sequence": [...]})");
    const std::string kind(*std::ranges::find_if(kinds, is_key));
    node.kind = *throng::bt::kind_named(kind);
    const Entry body = (*this)[kind];
    allow({kind, body.json.is_number() ? kind : "value", "count", "on"});
    maybe("value", node.value);
    maybe("count", node.count);
    maybe("on", node.events);
    if (body.json.is_object()) {
      body.read(node.children.emplace_back());
    } else if (body.json.is_string()) {
      body.read(kind == "wait_for_event" ? node.events.emplace_back() : node.name);
    } else if (body.json.is_number()) {
      body.read(node.value);
    } else {
      body.read(node.children);
    }
  }

  void read(Rules::Trees::value_type& tree) const {
    allow({"name", "tree"});
    (*this)["name"].read(tree.first);
    (*this)["tree"].read(tree.second);
  }
};

Json parse(const std::string& path) {
  std::vector<std::set<std::string>> keys(140);
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& value) {
    const auto level = static_cast<std::size_t>(depth);
    if (level + 1 >= keys.size()) {
      example::fail(path + ": it is nested too deeply");
    }
    if (event == Json::parse_event_t::object_start) {
      keys[level + 1].clear();
    } else if (event == Json::parse_event_t::key && !keys[level].insert(value).second) {
      example::fail(path + ": an object has the key " + value.dump() + " twice");
    }
    return true;
  };
  try {
    return Json::parse(example::read_file(path), watch, true, true);
  } catch (const Json::exception& error) {
    example::fail(path + ": it is not JSON in UTF-8: " + error.what());
  }
}

}  // namespace

Rules read_rules(const std::string& path) {
  const Json json = parse(path);
  const Entry root{json, path + ": "};
  root.allow({"activities", "places", "decisions", "activity_trees"});
  Rules rules;
  rules.path = path;
  root["activities"].read(rules.activities);
  root["decisions"].read(rules.decisions);
  root["activity_trees"].read(rules.activity_trees);
  for (const Rules::Trees* trees : {&rules.decisions, &rules.activity_trees}) {
    std::set<std::string> names;
    for (const auto& tree : *trees) {
      if (!names.insert(tree.first).second) {
        example::fail(path + ": two trees are called '" + tree.first + "'");
      }
    }
  }
  const Entry places = root["places"];
  places.expect(places.json.is_object(), "an object");
  for (const auto& item : places.json.items()) {
    places[item.key()].read(rules.places[item.key()]);
  }
  return rules;
}

}  // namespace town
