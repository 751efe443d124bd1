#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>
#include <throng/behavior/node.hpp>
#include <throng/core/result.hpp>

namespace throng::detail {

/// A checked copy of a description, kept so that a tree can be compiled again when one of its
/// subtrees is replaced. Node 0 is the root, and the children of a node are neighbors.
template <class = void>
class BasicTreeSource {
 public:
  static constexpr std::size_t max_depth = 64;
  static constexpr std::size_t max_nodes = 20'000;

  struct Node {
    bt::Kind kind = bt::Kind::sequence;
    double value = 0;
    std::uint32_t count = 0;
    std::uint32_t first_word = 0;  ///< Its name, which its events follow.
    std::uint32_t events = 0;
    std::uint32_t first_child = 0;
    std::uint32_t children = 0;
  };

  explicit BasicTreeSource(std::pmr::memory_resource* memory) : nodes_(1, memory), words_(memory) {}

  Result<> read(const bt::Node& root) { return read(root, 0, 1); }

  [[nodiscard]] const Node& operator[](std::uint32_t at) const { return nodes_[at]; }
  [[nodiscard]] std::string_view name(const Node& node) const { return words_[node.first_word]; }
  [[nodiscard]] std::string_view event(const Node& node, std::uint32_t number) const {
    return words_[node.first_word + 1 + number];
  }

  static Result<> require_size(std::size_t depth, std::size_t nodes) {
    if (depth > max_depth || nodes > max_nodes) {
      return Error{ErrorCode::limit_exceeded,
                   "with its subtrees, a tree can have ",
                   max_nodes,
                   " nodes and be ",
                   max_depth,
                   " deep"};
    }
    return {};
  }

 private:
  Result<> read(const bt::Node& node, std::size_t at, std::size_t depth) {
    THRONG_TRY(require_size(depth, nodes_.size() + node.children.size()));
    if (static_cast<std::size_t>(node.kind) >= bt::kind_names.size()) {
      return Error{ErrorCode::invalid_argument, "a node is of no known kind"};
    }
    if (const char* fault = fault_of(node)) {
      return Error{ErrorCode::invalid_argument, "a node of kind '", name_of(node.kind), "' ",
                   fault};
    }
    const std::size_t first_child = nodes_.size();
    nodes_[at] = {.kind = node.kind,
                  .value = node.value,
                  .count = static_cast<std::uint32_t>(node.count),
                  .first_word = static_cast<std::uint32_t>(words_.size()),
                  .events = static_cast<std::uint32_t>(node.events.size()),
                  .first_child = static_cast<std::uint32_t>(first_child),
                  .children = static_cast<std::uint32_t>(node.children.size())};
    words_.emplace_back(node.name);
    words_.insert(words_.end(), node.events.begin(), node.events.end());
    nodes_.resize(first_child + node.children.size());
    for (std::size_t child = 0; child < node.children.size(); ++child) {
      if (const auto done = read(node.children[child], first_child + child, depth + 1); !done) {
        const bool too_big = done.error().code() == ErrorCode::limit_exceeded;
        return too_big || depth > 12 ? done.error() : done.error().at("child ", child + 1);
      }
    }
    return {};
  }

  /// A field that a node would ignore is a fault too: it is a designer's slip.
  static const char* fault_of(const bt::Node& node) {
    using enum bt::Kind;
    const auto is = [&](auto... kinds) { return ((node.kind == kinds) || ...); };
    const bool timed = is(wait, timeout, cooldown);
    const bool is_leaf = is(condition, action);
    if (is(invert, repeat, retry, timeout, cooldown) && node.children.size() != 1) {
      return "needs exactly one child";
    }
    if (is(condition, action, wait, wait_for_event, subtree) && !node.children.empty()) {
      return "takes no children";
    }
    if (node.name.empty() == is(condition, action, subtree)) {
      return node.name.empty() ? "needs a name" : "takes no name";
    }
    if (std::isnan(node.value) || (timed && node.value < 0)) {
      return "has a value that is NaN, or a negative time";
    }
    if (node.value != 0 && !timed && !is_leaf) {
      return "takes no value";
    }
    if (node.count < 0 || (is(parallel) && node.count > std::ssize(node.children))) {
      return "has a count that is negative, or more than its children";
    }
    if (node.count != 0 && !is(parallel, repeat, retry)) {
      return "takes no count";
    }
    if (is(wait_for_event) && node.events.empty()) {
      return "needs an event";
    }
    const bool listens = is_leaf || is(wait_for_event, reactive_sequence, reactive_fallback);
    return listens || node.events.empty() ? nullptr : "takes no events";
  }

  std::pmr::vector<Node> nodes_;
  std::pmr::vector<std::pmr::string> words_;
};
using TreeSource = BasicTreeSource<>;

}  // namespace throng::detail
