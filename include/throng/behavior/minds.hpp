#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>
#include <throng/behavior/alarms.hpp>
#include <throng/behavior/tree_compiler.hpp>
#include <throng/behavior/tree_machine.hpp>
#include <throng/core/bit_set.hpp>
#include <throng/core/budget.hpp>
#include <throng/core/id.hpp>

namespace throng::detail {

/// Where each agent is in its tree, and whose turn it is.
///
/// Turns go in passes. A pass takes those awake at its start, in index order. Whoever wakes during
/// a pass waits for the next, so under any budget nobody has two turns while another waits.
template <class = void>
class BasicMinds {
 public:
  struct Mind {
    std::uint32_t tree = 0;
    std::uint32_t place = strand_idle;
    std::uint32_t listening = 0;  ///< Bits of its program's events.
    std::uint32_t heard = 0;
  };

  BasicMinds(std::uint64_t seed, const Context& context)
      : ids_(context.memory),
        minds_(context.memory),
        handles_(context.memory),
        words_(context.memory),
        alarms_(context),
        present_(context.memory),
        pass_(context.memory),
        awake_(context.memory),
        listeners_(context.memory),
        seed_(seed) {}

  [[nodiscard]] const IdPool<MindTag>& ids() const { return ids_; }
  [[nodiscard]] const Mind& operator[](std::uint32_t index) const { return minds_[index]; }
  [[nodiscard]] double now() const { return now_; }

  /// Makes room for the library's largest program and all its events.
  void fit(const TreeLibrary& library) {
    std::size_t stride = stride_;
    for (const TreeProgram& program : library.programs) {
      stride = (std::max)(stride, std::size_t{program.words});
    }
    words_.resize(minds_.size() * stride);
    for (std::size_t index = minds_.size(); stride != stride_ && index-- > 1;) {
      const std::uint64_t* old = words_.data() + index * stride_;
      std::copy_backward(old, old + stride_, words_.data() + index * stride + stride_);
    }
    stride_ = stride;
    while (listeners_.size() < library.event_names.size()) {
      listeners_.emplace_back(words_.get_allocator().resource()).cover(minds_.size());
    }
  }

  MindId add(std::uint32_t tree, std::uint64_t handle) {
    const MindId id = ids_.create();
    cover(ids_.extent());
    present_.insert(id.index);
    handles_[id.index] = handle;
    start(id.index, tree);
    return id;
  }

  /// Call `stop` first.
  void remove(MindId id) {
    present_.erase(id.index);
    pass_.erase(id.index);
    awake_.erase(id.index);
    ids_.destroy(id);
  }

  void start(std::uint32_t index, std::uint32_t tree) {
    minds_[index] = {.tree = tree};
    std::fill_n(words_of(index), stride_, 0);
    wake(index);
  }

  /// Halts what the agent runs, and has it wait for nothing.
  void stop(std::uint32_t index, const TreeProgram& program, TurnBase& turn) {
    prepare(turn);
    turn.index_ = index;
    TreeMachine(program, turn, words_of(index), 0).halt(minds_[index].place);
    listen(index, program, 0);
    alarms_.set(index, never);
  }

  void wake(std::uint32_t index) {
    if (!is_in_pass(index)) {
      awake_.insert(index);
    }
  }

  void wake_all() {
    if (pass_.empty()) {
      awake_.unite(present_);
    } else {
      present_.for_each([&](std::uint32_t index) { wake(index); });
    }
  }

  /// An agent that signals itself is heard by whatever it waits for when its turn ends.
  void signal(std::uint32_t index, std::uint32_t event, const TreeLibrary& library) {
    Mind& mind = minds_[index];
    const std::uint32_t bit = library.programs[mind.tree].bit_of(event);
    if ((bit & (index == acting_ ? bit : mind.listening)) != 0) {
      mind.heard |= bit;
      wake(index);
    }
  }

  void broadcast(std::uint32_t event, const TreeLibrary& library) {
    listeners_[event].for_each([&](std::uint32_t index) { signal(index, event, library); });
  }

  Progress tick(double seconds, Budget budget, const TreeLibrary& library, TurnBase& turn) {
    now_ += seconds;
    Meter meter(budget);
    if (!pass_.empty() && !run_pass(meter, library, turn)) {
      return meter.progress(false);
    }
    alarms_.ring(now_, awake_);
    std::swap(pass_, awake_);
    cursor_ = 0;
    return meter.progress(run_pass(meter, library, turn));
  }

  /// Trees are stored by name, with their fingerprints.
  template <class Sink>
  void write(Writer<Sink>& archive, const TreeLibrary& library) const {
    archive(seed_, ticks_, now_, ids_, pass_, awake_, library.tree_names);
    for (const TreeProgram& program : library.programs) {
      archive(program.fingerprint, program.words);
    }
    for (std::uint32_t index = 0; index < minds_.size(); ++index) {
      if (ids_.at(index)) {
        const Mind& mind = minds_[index];
        archive(mind.tree, mind.place, mind.listening, mind.heard, handles_[index], alarms_[index]);
        archive.elements(
            std::span(words_).subspan(index * stride_, library.programs[mind.tree].words));
      }
    }
  }

  /// Agents whose tree has changed start again, and are added to `restarted`.
  void read(Reader& archive, const TreeLibrary& library, std::pmr::vector<MindId>& restarted) {
    std::pmr::memory_resource* memory = words_.get_allocator().resource();
    NameTable names(memory);
    archive(seed_, ticks_, now_, ids_, pass_, awake_, names);
    std::pmr::vector<std::pair<std::uint64_t, std::uint32_t>> stored(names.size(), memory);
    archive.elements(std::span(stored));
    archive.require(std::isfinite(now_) && now_ >= 0, "its clock is out of range");
    fit(library);
    cover(ids_.extent());
    for (std::uint32_t index = 0; index < minds_.size() && archive.ok(); ++index) {
      if (!ids_.at(index)) {
        continue;
      }
      present_.insert(index);
      std::uint32_t tree = 0;
      archive(tree);
      if (!archive.require(tree < names.size(), "an agent has no tree")) {
        break;
      }
      if (const auto known = library.tree_names.find(names[tree]); !known) {
        archive.fail(
            {ErrorCode::not_found, "there is no tree called '", excerpt(names[tree]), "'"});
      } else if (!read_mind(archive, index, *known, library.programs[*known], stored[tree])) {
        start(index, *known);
        restarted.push_back(ids_.at(index));
      }
    }
    for (const BitSet* set : {&pass_, &awake_}) {
      set->for_each([&](std::uint32_t index) {
        archive.require(static_cast<bool>(ids_.at(index)), "a removed agent is awake");
      });
    }
  }

 private:
  static constexpr std::uint64_t units_per_turn = 16;

  /// Returns false if the agent was saved in another version of its tree.
  bool read_mind(Reader& archive, std::uint32_t index, std::uint32_t tree,
                 const TreeProgram& program, std::pair<std::uint64_t, std::uint32_t> stored) {
    Mind mind{.tree = tree};
    double alarm = 0;
    archive(mind.place, mind.listening, mind.heard, handles_[index], alarm);
    if (stored != std::pair(program.fingerprint, program.words)) {
      std::uint64_t skipped = 0;
      for (std::size_t left = archive.admit(stored.second, sizeof skipped); left > 0; --left) {
        archive(skipped);
      }
      return false;
    }
    archive.elements(std::span(words_of(index), program.words));
    TurnBase turn;
    if (archive.require(TreeMachine(program, turn, words_of(index), 0).is_sound(mind.place, 0) &&
                            std::uint64_t{mind.listening} >> program.events.size() == 0 &&
                            !std::isnan(alarm),
                        "an agent is at no place in its tree")) {
      listen(index, program, mind.listening);
      minds_[index] = mind;
      alarms_.set(index, alarm);
    }
    return true;
  }

  void cover(std::size_t extent) {
    if (extent > minds_.size()) {
      minds_.resize(extent);
      handles_.resize(extent);
      words_.resize(extent * stride_);
      alarms_.cover(extent);
      pass_.cover(extent);
      awake_.cover(extent);
      for (BitSet& listeners : listeners_) {
        listeners.cover(extent);
      }
    }
  }

  void prepare(TurnBase& turn) const {
    turn.ids_ = &ids_;
    turn.handles_ = handles_.data();
    turn.seed_ = seed_;
    turn.tick_ = ticks_;
    turn.now_ = now_;
  }

  bool run_pass(Meter& meter, const TreeLibrary& library, TurnBase& turn) {
    ++ticks_;
    prepare(turn);
    const bool done = pass_.drain(
        cursor_, [&] { return meter.allow(units_per_turn); },
        [&](std::uint32_t index) { take_turn(index, library, turn); });
    acting_ = BitSet::none;
    return done;
  }

  void take_turn(std::uint32_t index, const TreeLibrary& library, TurnBase& turn) {
    Mind& mind = minds_[index];
    const TreeProgram& program = library.programs[mind.tree];
    acting_ = turn.index_ = index;
    turn.draws_ = 0;
    turn.wake_at_ = never;
    TreeMachine machine(program, turn, words_of(index), std::exchange(mind.heard, 0));
    mind.place = machine.run(program.entry, mind.place);
    if (program.cooldowns != 0) [[unlikely]] {
      machine.watch_cooldowns();
    }
    if (machine.listening() != mind.listening) {
      listen(index, program, machine.listening());
    }
    alarms_.set(index, turn.wake_at_);
  }

  void listen(std::uint32_t index, const TreeProgram& program, std::uint32_t events) {
    const std::uint32_t before = std::exchange(minds_[index].listening, events);
    for (std::uint32_t changed = before ^ events; changed != 0; changed &= changed - 1) {
      const auto bit = static_cast<unsigned>(std::countr_zero(changed));
      listeners_[program.events[bit]].set(index, ((events >> bit) & 1U) != 0);
    }
  }

  /// Whether its turn in this pass is still to come.
  [[nodiscard]] bool is_in_pass(std::uint32_t index) const {
    return pass_.contains(index) && (acting_ == BitSet::none || index > acting_);
  }

  std::uint64_t* words_of(std::uint32_t index) { return words_.data() + index * stride_; }

  IdPool<MindTag> ids_;
  std::pmr::vector<Mind> minds_;
  std::pmr::vector<std::uint64_t> handles_;
  std::pmr::vector<std::uint64_t> words_;
  Alarms alarms_;
  BitSet present_;
  BitSet pass_;
  BitSet awake_;
  std::pmr::vector<BitSet> listeners_;  ///< By event.
  std::size_t stride_ = 0;
  std::uint64_t seed_;
  std::uint64_t ticks_ = 0;  ///< A tick that ends one pass and begins another counts twice.
  double now_ = 0;
  std::uint32_t cursor_ = 0;
  std::uint32_t acting_ = BitSet::none;
};
using Minds = BasicMinds<>;

}  // namespace throng::detail
