#pragma once

// The plain description of a tree: what a designer's file is read into, or code spells out.
//
//   using namespace throng::bt;
//   Node guard = reactive_fallback({sequence({condition("cold"), action("go_home")}),
//                                   repeat(sequence({action("patrol"), wait(30)}))});

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <throng/core/result.hpp>

namespace throng::bt {

enum class Kind : std::uint8_t {
  sequence,           ///< Runs its children in order until one fails.
  fallback,           ///< Runs its children in order until one succeeds.
  reactive_sequence,  ///< As `sequence`, but starts from its first child whenever the agent wakes.
  reactive_fallback,  ///< As `fallback`, but starts from its first child whenever the agent wakes.
  parallel,           ///< Runs all its children until `count` have succeeded, or cannot.
  condition,          ///< Asks the leaf `name`.
  action,             ///< Runs the leaf `name`.
  wait,               ///< Succeeds after `value` seconds.
  wait_for_event,     ///< Succeeds on any of its `events`.
  invert,             ///< Swaps its child's success and failure.
  repeat,             ///< Runs its child until it has succeeded `count` times, or fails.
  retry,              ///< Runs its child until it has failed `count` times, or succeeds.
  timeout,            ///< Halts its child and fails after `value` seconds.
  cooldown,           ///< Fails for `value` seconds after its child has succeeded.
  subtree,            ///< Stands for the tree `name`.
};

inline constexpr std::array<std::string_view, 15> kind_names{"sequence",
                                                             "fallback",
                                                             "reactive_sequence",
                                                             "reactive_fallback",
                                                             "parallel",
                                                             "condition",
                                                             "action",
                                                             "wait",
                                                             "wait_for_event",
                                                             "invert",
                                                             "repeat",
                                                             "retry",
                                                             "timeout",
                                                             "cooldown",
                                                             "subtree"};

[[nodiscard]] constexpr std::string_view name_of(Kind kind) {
  return kind_names[static_cast<std::size_t>(kind)];
}

inline Result<Kind> kind_named(std::string_view name) {
  const auto found = std::find(kind_names.begin(), kind_names.end(), name) - kind_names.begin();
  if (found == std::ssize(kind_names)) {
    return Error{ErrorCode::not_found, "there is no kind of node called '", detail::excerpt(name),
                 "'"};
  }
  return static_cast<Kind>(found);
}

struct Node {
  Kind kind = Kind::sequence;
  std::string name{};      ///< Of a registered leaf, or of a subtree.
  double value = 0;        ///< Seconds, or the argument that a leaf reads from its turn.
  std::int32_t count = 0;  ///< 0 is "all" for `parallel`, and "without end" for the loops.
  std::vector<std::string> events{};  ///< What wakes an agent that last looked at this node.
  std::vector<Node> children{};

  /// `condition("cold").on("nightfall")`
  [[nodiscard]] Node on(std::string event) && {
    events.push_back(std::move(event));
    return std::move(*this);
  }
};

using Nodes = std::vector<Node>;

inline Node sequence(Nodes children) { return {.children = std::move(children)}; }
inline Node fallback(Nodes children) {
  return {.kind = Kind::fallback, .children = std::move(children)};
}
inline Node reactive_sequence(Nodes children) {
  return {.kind = Kind::reactive_sequence, .children = std::move(children)};
}
inline Node reactive_fallback(Nodes children) {
  return {.kind = Kind::reactive_fallback, .children = std::move(children)};
}
inline Node parallel(Nodes children, std::int32_t successes = 0) {
  return {.kind = Kind::parallel, .count = successes, .children = std::move(children)};
}
inline Node condition(std::string leaf, double argument = 0) {
  return {.kind = Kind::condition, .name = std::move(leaf), .value = argument};
}
inline Node action(std::string leaf, double argument = 0) {
  return {.kind = Kind::action, .name = std::move(leaf), .value = argument};
}
inline Node wait(double seconds) { return {.kind = Kind::wait, .value = seconds}; }
inline Node wait_for_event(std::string event) {
  return {.kind = Kind::wait_for_event, .events = {std::move(event)}};
}
inline Node invert(Node child) { return {.kind = Kind::invert, .children = {std::move(child)}}; }
inline Node repeat(Node child, std::int32_t times = 0) {
  return {.kind = Kind::repeat, .count = times, .children = {std::move(child)}};
}
inline Node retry(Node child, std::int32_t attempts = 0) {
  return {.kind = Kind::retry, .count = attempts, .children = {std::move(child)}};
}
inline Node timeout(double seconds, Node child) {
  return {.kind = Kind::timeout, .value = seconds, .children = {std::move(child)}};
}
inline Node cooldown(double seconds, Node child) {
  return {.kind = Kind::cooldown, .value = seconds, .children = {std::move(child)}};
}
inline Node subtree(std::string tree) { return {.kind = Kind::subtree, .name = std::move(tree)}; }

}  // namespace throng::bt
