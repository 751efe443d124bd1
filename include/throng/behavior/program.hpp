#pragma once

// A tree in the form that runs. Sequences, fallbacks and inversions leave no trace in it: each op
// names the op that follows its success, and the one that follows its failure. Only the nodes that
// run children side by side, or watch over them, keep those children apart, as strands.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>
#include <throng/behavior/turn.hpp>
#include <throng/core/erased_object.hpp>

namespace throng::detail {

using LeafCall = Outcome (*)(void* object, TurnBase& turn);
using HaltCall = void (*)(void* object, TurnBase& turn);

struct TreeLeaf {
  ErasedObject object;
  LeafCall call = nullptr;
  HaltCall halt = nullptr;
  bool is_condition = false;
};

/// Places in a program. The first three are not ops.
enum TreePlace : std::uint16_t { strand_failed, strand_succeeded, strand_idle, first_op };

struct TreeOp {
  enum Code : std::uint8_t {
    leaf,
    wait,
    wait_for_event,
    enter_loop,
    loop,  ///< Succeeds to go round again, and fails to leave.
    enter_cooldown,
    start_cooldown,
    timeout,
    parallel,
    reactive_sequence,
    reactive_fallback,
  };

  LeafCall call = nullptr;
  void* object = nullptr;
  double value = 0;
  std::uint32_t events = 0;             ///< A bit for each of the program's events.
  std::array<std::uint16_t, 2> next{};  ///< After failure, and after success.
  HaltCall halt = nullptr;
  std::uint32_t count = 0;  ///< For `wait_for_event`, the bits of the events that end it.
  std::uint32_t slot = 0;   ///< Which of the agent's words holds its deadline or counter.
  std::uint16_t first_strand = 0;
  std::uint16_t strands = 0;
  std::uint16_t strand = 0;  ///< The one that it is part of, from 1; 0 is the root.
  Code code = leaf;
};

struct TreeStrand {
  std::uint16_t entry = strand_succeeded;
  std::uint32_t slot = 0;  ///< Which of the agent's words holds its place.
};

struct TreeProgram {
  static constexpr std::size_t max_events = 32;

  explicit TreeProgram(std::pmr::memory_resource* memory)
      : ops(first_op, memory), strands(memory), events(memory), subtrees(memory) {}

  /// The bit that stands for an event here, or 0.
  [[nodiscard]] std::uint32_t bit_of(std::uint32_t event) const {
    for (std::size_t at = 0; at < events.size(); ++at) {
      if (events[at] == event) {
        return 1U << at;
      }
    }
    return 0;
  }

  std::pmr::vector<TreeOp> ops;
  std::pmr::vector<TreeStrand> strands;
  std::pmr::vector<std::uint32_t> events;
  std::pmr::vector<std::uint32_t> subtrees;  ///< Every tree that was copied in.
  std::uint16_t entry = strand_succeeded;
  std::uint32_t words = 0;        ///< Words of state for each agent.
  std::uint32_t cooldowns = 0;    ///< How many of them, the last, hold the ends of cooldowns.
  std::uint64_t fingerprint = 0;  ///< Of the description, with its subtrees.
};

}  // namespace throng::detail
