#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>
#include <utility>
#include <vector>
#include <throng/behavior/program.hpp>
#include <throng/behavior/tree_source.hpp>
#include <throng/core/archive.hpp>
#include <throng/core/hash.hpp>
#include <throng/core/late.hpp>
#include <throng/core/name_table.hpp>
#include <throng/core/result.hpp>

namespace throng::detail {

/// Everything that a description can name.
template <class Use = void>
struct BasicTreeLibrary {
  explicit BasicTreeLibrary(std::pmr::memory_resource* memory)
      : leaf_names(memory),
        leaves(memory),
        tree_names(memory),
        sources(memory),
        programs(memory),
        event_names(memory) {}

  Late<NameTable, Use> leaf_names;
  LateVector<TreeLeaf, Use> leaves;
  Late<NameTable, Use> tree_names;
  LateVector<TreeSource, Use> sources;
  LateVector<TreeProgram, Use> programs;
  Late<NameTable, Use> event_names;
};
using TreeLibrary = BasicTreeLibrary<>;

/// Compiles one tree. It works from the last node to the first, so that each op is made after
/// those that follow it. Nodes that cannot run at the same time share the agent's words.
template <class = void>
class BasicTreeCompiler {
 public:
  /// `replaced` names a tree that is read from `replacement` instead of the library.
  BasicTreeCompiler(TreeLibrary& library, std::string_view replaced, const TreeSource& replacement,
                    std::pmr::memory_resource* memory)
      : library_(&library), replaced_(replaced), replacement_(&replacement), program_(memory) {}

  Result<TreeProgram> compile(const TreeSource& source) && {
    inside_replacement_ = &source == replacement_;
    program_.entry = node(source, 0, {strand_failed, strand_succeeded}, 0);
    THRONG_TRY(outcome_);
    // A cooldown outlasts its node's run, so its word is shared with nothing.
    for (TreeOp& op : program_.ops) {
      if (op.code == TreeOp::enter_cooldown || op.code == TreeOp::start_cooldown) {
        op.slot += program_.words;
      }
    }
    program_.words += program_.cooldowns;
    program_.fingerprint = hasher_.digest();
    return std::move(program_);
  }

 private:
  using Place = std::uint16_t;
  using Node = TreeSource::Node;
  struct Exits {
    Place failure;
    Place success;
  };

  /// Returns the place at which the node starts. `slot` is the first word that it may use.
  Place node(const TreeSource& source, std::uint32_t at, Exits exits, std::uint32_t slot) {
    fail_unless(TreeSource::require_size(++depth_, ++nodes_));
    Place entry = exits.failure;
    if (outcome_) {
      const Node& found = source[at];
      Writer<Hasher>(hasher_, 1)(found.kind, found.value, found.count, found.children);
      fingerprint(source.name(found));
      entry = lower(source, found, exits, slot);
    }
    --depth_;
    return entry;
  }

  Place lower(const TreeSource& source, const Node& found, Exits exits, std::uint32_t slot) {
    const TreeOp op{.value = found.value,
                    .events = events_of(source, found),
                    .next = {exits.failure, exits.success},
                    .count = found.count,
                    .slot = slot};
    switch (found.kind) {
      case bt::Kind::sequence:
      case bt::Kind::fallback:
        return chain(source, found, exits, slot);
      case bt::Kind::invert:
        return node(source, found.first_child, {exits.success, exits.failure}, slot);
      case bt::Kind::subtree:
        return subtree(source.name(found), exits, slot);
      case bt::Kind::condition:
      case bt::Kind::action:
        return leaf(source.name(found), found.kind, op);
      case bt::Kind::wait:
        claim(slot);
        return add(TreeOp::wait, op);
      case bt::Kind::wait_for_event:
        return add(TreeOp::wait_for_event, {.next = op.next, .count = op.events});
      case bt::Kind::repeat:
      case bt::Kind::retry:
        return loop(source, found, op);
      case bt::Kind::cooldown:
        return cooldown(source, found, op);
      case bt::Kind::timeout:
        return fork(source, found, TreeOp::timeout, op);
      case bt::Kind::parallel:
        return fork(source, found, TreeOp::parallel, op);
      case bt::Kind::reactive_sequence:
        return fork(source, found, TreeOp::reactive_sequence, op);
      case bt::Kind::reactive_fallback:
        return fork(source, found, TreeOp::reactive_fallback, op);
    }
    return exits.failure;
  }

  Place chain(const TreeSource& source, const Node& found, Exits exits, std::uint32_t slot) {
    Place& onward = found.kind == bt::Kind::sequence ? exits.success : exits.failure;
    for (std::uint32_t child = found.children; child-- > 0;) {
      onward = node(source, found.first_child + child, exits, slot);
    }
    return onward;
  }

  Place subtree(std::string_view name, Exits exits, std::uint32_t slot) {
    const auto tree = library_->tree_names.find(name);
    const bool is_replaced = name == replaced_;
    if (is_replaced && inside_replacement_) {
      return fail({ErrorCode::invalid_argument, "it would contain itself"});
    }
    if (!tree) {
      return fail({ErrorCode::not_found, "there is no tree called '", excerpt(name), "' yet"});
    }
    program_.subtrees.push_back(*tree);
    const bool was_inside = std::exchange(inside_replacement_, inside_replacement_ || is_replaced);
    const Place entry =
        node(is_replaced ? *replacement_ : library_->sources[*tree], 0, exits, slot);
    inside_replacement_ = was_inside;
    return entry;
  }

  Place leaf(std::string_view name, bt::Kind kind, TreeOp op) {
    const auto number = library_->leaf_names.find(name);
    if (!number || library_->leaves[*number].is_condition != (kind == bt::Kind::condition)) {
      return fail(
          {ErrorCode::not_found, "there is no ", name_of(kind), " called '", excerpt(name), "'"});
    }
    const TreeLeaf& registered = library_->leaves[*number];
    op.call = registered.call;
    op.halt = registered.halt;
    op.object = registered.object.get();
    return add(TreeOp::leaf, op);
  }

  Place loop(const TreeSource& source, const Node& found, TreeOp op) {
    const bool repeats = found.kind == bt::Kind::repeat;
    Exits exits{op.next[0], op.next[1]};
    claim(op.slot);
    op.next[0] = repeats ? exits.success : exits.failure;
    const Place turnaround = add(TreeOp::loop, op);
    (repeats ? exits.success : exits.failure) = turnaround;
    op.next[1] = node(source, found.first_child, exits, op.slot + 1);
    program_.ops[turnaround].next[1] = op.next[1];
    return add(TreeOp::enter_loop, op);
  }

  Place cooldown(const TreeSource& source, const Node& found, TreeOp op) {
    const std::uint32_t free_slot = std::exchange(op.slot, program_.cooldowns++);
    const Place start = add(TreeOp::start_cooldown, op);
    op.next[1] = node(source, found.first_child, {op.next[0], start}, free_slot);
    return add(TreeOp::enter_cooldown, op);
  }

  /// Each child is a strand, with words of its own.
  Place fork(const TreeSource& source, const Node& found, TreeOp::Code code, TreeOp op) {
    op.first_strand = static_cast<std::uint16_t>(program_.strands.size());
    op.strands = static_cast<std::uint16_t>(found.children);
    op.count = op.count == 0 ? found.children : op.count;
    const std::size_t first = program_.strands.size();
    program_.strands.resize(first + found.children);
    const std::uint16_t parent = strand_;
    const std::uint32_t used_elsewhere = program_.words;
    program_.words = op.slot + (code == TreeOp::timeout ? 1 : 0);
    for (std::uint32_t child = 0; child < found.children; ++child) {
      const std::uint32_t slot = program_.words++;
      strand_ = static_cast<std::uint16_t>(first + child + 1);
      const Place entry =
          node(source, found.first_child + child, {strand_failed, strand_succeeded}, slot + 1);
      program_.strands[first + child] = {entry, slot};
    }
    program_.words = (std::max)(program_.words, used_elsewhere);
    strand_ = parent;
    return add(code, op);
  }

  std::uint32_t events_of(const TreeSource& source, const Node& found) {
    std::uint32_t bits = 0;
    for (std::uint32_t number = 0; number < found.events && outcome_; ++number) {
      fingerprint(source.event(found, number));
      const std::uint32_t event = library_->event_names.intern(source.event(found, number));
      if (program_.bit_of(event) == 0 && program_.events.size() == TreeProgram::max_events) {
        fail({ErrorCode::limit_exceeded, "a tree can name ", TreeProgram::max_events, " events"});
      } else if (program_.bit_of(event) == 0) {
        program_.events.push_back(event);
      }
      bits |= program_.bit_of(event);
    }
    return bits;
  }

  Place add(TreeOp::Code code, TreeOp op) {
    op.code = code;
    op.strand = strand_;
    program_.ops.push_back(op);
    return static_cast<Place>(program_.ops.size() - 1);
  }

  void claim(std::uint32_t slot) { program_.words = (std::max)(program_.words, slot + 1); }

  void fingerprint(std::string_view word) {
    Writer<Hasher>(hasher_, 1)(static_cast<std::uint64_t>(word.size()));
    hasher_.write(std::as_bytes(std::span(word)));
  }

  void fail_unless(const Result<>& result) {
    if (outcome_ && !result) {
      outcome_ = result;
    }
  }

  Place fail(const Error& error) {
    fail_unless(error);
    return strand_failed;
  }

  TreeLibrary* library_;
  std::string_view replaced_;
  const TreeSource* replacement_;
  TreeProgram program_;
  Hasher hasher_;
  Result<> outcome_;
  std::size_t depth_ = 0;
  std::size_t nodes_ = 0;
  std::uint16_t strand_ = 0;
  bool inside_replacement_ = false;
};
using TreeCompiler = BasicTreeCompiler<>;

}  // namespace throng::detail
