#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <throng/behavior/program.hpp>
#include <throng/behavior/turn.hpp>

namespace throng::detail {

/// Runs one agent's program from where it slept until it sleeps again. Every running op is
/// visited on the way, and says anew what should wake it.
class TreeMachine {
 public:
  TreeMachine(const TreeProgram& program, TurnBase& turn, std::uint64_t* words, std::uint32_t heard)
      : program_(&program), turn_(&turn), words_(words), heard_(heard) {}

  /// Goes on from `place`, or from `entry` if that is not an op. Returns where it stopped: at a
  /// running op, `strand_succeeded` or `strand_failed`.
  std::uint32_t run(std::uint32_t entry, std::uint32_t place) {
    const TreeOp* const ops = program_->ops.data();
    TurnBase& turn = *turn_;
    turn.resumed_ = place >= first_op;
    for (place = turn.resumed_ ? place : entry; place >= first_op; turn.resumed_ = false) {
      const TreeOp& op = ops[place];
      listening_ |= op.events;
      turn.argument_ = op.value;
      const Outcome outcome = op.call != nullptr ? op.call(op.object, turn) : control(op);
      if (outcome == Outcome::failure) {
        place = op.next[0];
      } else if (outcome == Outcome::success) {
        place = op.next[1];
      } else {
        break;
      }
    }
    return place;
  }

  /// Stops whatever runs at `place`, and tells the actions that asked to know.
  void halt(std::uint64_t place) {
    if (place < first_op) {
      return;
    }
    const TreeOp& op = program_->ops[static_cast<std::size_t>(place)];
    if (op.halt != nullptr) {
      turn_->argument_ = op.value;
      op.halt(op.object, *turn_);
    }
    halt(strands_of(op));
  }

  /// Whether loaded words can be run: each strand that runs is at one of its own ops.
  [[nodiscard]] bool is_sound(std::uint64_t place, std::uint32_t strand) const {
    if (place < first_op) {
      return true;
    }
    if (place >= program_->ops.size()) {
      return false;
    }
    const TreeOp& op = program_->ops[static_cast<std::size_t>(place)];
    bool sound = op.strand == strand;
    for (std::uint32_t child = op.first_strand; child < op.first_strand + op.strands; ++child) {
      sound = sound && is_sound(words_[program_->strands[child].slot], child + 1);
    }
    return sound;
  }

  [[nodiscard]] std::uint32_t listening() const { return listening_ | awaited_; }

  /// Ends a turn. A cooldown wakes the agent even if this turn did not come by it.
  void watch_cooldowns() {
    for (std::uint32_t slot = program_->words - program_->cooldowns; slot < program_->words;
         ++slot) {
      has_expired(slot);
    }
  }

 private:
  using Strands = std::span<const TreeStrand>;

  static Outcome outcome_of(bool success) { return success ? Outcome::success : Outcome::failure; }

  Outcome control(const TreeOp& op) {
    const bool resumed = turn_->resumed_;
    switch (op.code) {
      case TreeOp::wait:
        if (!resumed) {
          set_deadline(op);
        }
        return has_expired(op.slot) ? Outcome::success : Outcome::running;
      case TreeOp::wait_for_event:
        return await(op, resumed);
      case TreeOp::enter_loop:
        words_[op.slot] = tick_stamp();
        return Outcome::success;
      case TreeOp::loop:
        return go_round(op, resumed);
      case TreeOp::enter_cooldown:
        return outcome_of(has_expired(op.slot));
      case TreeOp::start_cooldown:
        set_deadline(op);
        return Outcome::success;
      default:
        return fork(op, resumed);
    }
  }

  Outcome await(const TreeOp& op, bool resumed) {
    if (resumed && (heard_ & op.count) != 0) {
      return Outcome::success;
    }
    awaited_ |= op.count;
    return Outcome::running;
  }

  /// A loop's word holds the tick at which this round began, and below it the rounds done. A round
  /// that took no time is followed by the next at the next tick, so no tree can hang a tick.
  Outcome go_round(const TreeOp& op, bool resumed) {
    std::uint64_t& word = words_[op.slot];
    if (!resumed && op.count != 0 && (++word & UINT32_MAX) >= op.count) {
      return Outcome::failure;
    }
    if (!resumed && (word & ~std::uint64_t{UINT32_MAX}) == tick_stamp()) {
      return turn_->sleep(0);
    }
    word = tick_stamp() | (word & UINT32_MAX);
    return Outcome::success;
  }

  Outcome fork(const TreeOp& op, bool resumed) {
    const Strands strands = strands_of(op);
    if (!resumed) {
      for (const TreeStrand& strand : strands) {
        words_[strand.slot] = strand_idle;
      }
    }
    const double wake_at = turn_->wake_at_;
    const std::uint32_t awaited = awaited_;
    const Outcome outcome = op.code == TreeOp::timeout    ? time_out(op, resumed)
                            : op.code == TreeOp::parallel ? side_by_side(op)
                                                          : react(op);
    if (outcome != Outcome::running) {
      halt(strands);
      // What the halted children began to wait for in this turn no longer counts.
      turn_->wake_at_ = wake_at;
      awaited_ = awaited;
    }
    return outcome;
  }

  /// The child goes first, so one that ends in time succeeds however long the tick was.
  Outcome time_out(const TreeOp& op, bool resumed) {
    if (!resumed) {
      set_deadline(op);
    }
    const Outcome outcome = run(strands_of(op).front());
    return outcome == Outcome::running && has_expired(op.slot) ? Outcome::failure : outcome;
  }

  Outcome side_by_side(const TreeOp& op) {
    const Strands strands = strands_of(op);
    std::uint32_t succeeded = 0;
    std::uint32_t failed = 0;
    for (const TreeStrand& strand : strands) {
      succeeded += words_[strand.slot] == strand_succeeded ? 1U : 0U;
      failed += words_[strand.slot] == strand_failed ? 1U : 0U;
    }
    const auto undecided = [&] { return succeeded < op.count && op.strands - failed >= op.count; };
    for (const TreeStrand& strand : strands) {
      if (words_[strand.slot] >= strand_idle && undecided()) {
        const Outcome outcome = run(strand);
        succeeded += outcome == Outcome::success ? 1U : 0U;
        failed += outcome == Outcome::failure ? 1U : 0U;
      }
    }
    return undecided() ? Outcome::running : outcome_of(succeeded >= op.count);
  }

  Outcome react(const TreeOp& op) {
    const Outcome onward = outcome_of(op.code == TreeOp::reactive_sequence);
    for (Strands rest = strands_of(op); !rest.empty(); rest = rest.subspan(1)) {
      if (const Outcome outcome = run(rest.front()); outcome != onward) {
        halt(rest.subspan(1));
        return outcome;
      }
    }
    return onward;
  }

  Outcome run(const TreeStrand& strand) {
    const std::uint32_t place = run(strand.entry, static_cast<std::uint32_t>(words_[strand.slot]));
    words_[strand.slot] = place;
    return place >= first_op ? Outcome::running : outcome_of(place == strand_succeeded);
  }

  void halt(Strands strands) {
    for (const TreeStrand& strand : strands) {
      halt(words_[strand.slot]);
      words_[strand.slot] = strand_idle;
    }
  }

  void set_deadline(const TreeOp& op) {
    words_[op.slot] = std::bit_cast<std::uint64_t>(turn_->deadline(op.value));
  }

  /// If it has not, the agent will wake when it does.
  bool has_expired(std::uint32_t slot) {
    const auto deadline = std::bit_cast<double>(words_[slot]);
    if (turn_->now_ < deadline) {
      turn_->wake_by(deadline);
      return false;
    }
    return true;
  }

  [[nodiscard]] std::uint64_t tick_stamp() const { return turn_->tick_ << 32U; }
  [[nodiscard]] Strands strands_of(const TreeOp& op) const {
    return Strands(program_->strands).subspan(op.first_strand, op.strands);
  }

  const TreeProgram* program_;
  TurnBase* turn_;
  std::uint64_t* words_;
  std::uint32_t heard_;
  std::uint32_t listening_ = 0;  ///< The `on` events of the ops that were passed.
  std::uint32_t awaited_ = 0;    ///< Those of the `wait_for_event` ops that run.
};

}  // namespace throng::detail
