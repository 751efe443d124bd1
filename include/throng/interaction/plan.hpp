#pragma once

// The matrix, sorted for running. A source's lines fall into levels by priority; a level's into
// blocs by policy, each of which nominates one choice; a bloc's into options by interaction.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <tuple>
#include <vector>
#include <throng/interaction/halo.hpp>
#include <throng/interaction/matrix.hpp>
#include <throng/interaction/stage.hpp>

namespace throng::detail::ioda {

template <class Space>
struct Level;
template <class Space>
struct Line;

/// Where a source-only interaction writes while others still read its source.
template <class Space>
struct Draft {
  void* state;
  typename Space::Point position;
};

/// The code for one interaction between two families. Those that take a `begin` work on the whole
/// list from there on, and are null if there is nothing to do.
template <class Space>
struct Binding {
  using Scratch = Hits<typename Space::Real>;
  using OnList = void (*)(Stage<Space>&, Scratch&, Place source, std::size_t begin);
  /// Gives turns to one source, and to any that follow it of the same family. Returns the next.
  using Turns = const Place* (*)(Stage<Space>&, const Level<Space>&, const Place* next,
                                 const Place* end);

  /// Asks the trigger, and if it holds says where to look.
  bool (*open)(Stage<Space>&, Scratch&, Place source, Scope<typename Space::Real>&) = nullptr;
  OnList keep_seen = nullptr;
  OnList keep_fit = nullptr;  ///< The condition.
  void (*perform)(Stage<Space>&, Scratch&, const Line<Space>&, Place source,
                  std::span<const Place> targets, Draft<Space>* draft) = nullptr;
  Turns turns = nullptr;  ///< Whole turns at a level where this line alone draws one target.
  /// Passes over sources, of any family, whose trigger is false. Lines may share it.
  using Skip = const Place* (*)(Stage<Space>&, const Place* next, const Place* end);
  Skip skip_idle = nullptr;
  /// Every agent's turn, for a line that touches nothing but its source's state.
  void (*sweep)(Stage<Space>&, Standing least) = nullptr;
  /// Prefetches the agent in focus.
  void (*anticipate)(Stage<Space>&, Place source) = nullptr;
  bool exclusive = false;
  bool source_only = false;
};

/// A source's own stretch of a stream, some 3.5 billion draws long. It costs no hash.
inline Random share(Random stream, Place source) {
  stream.skip(std::uint64_t{source} * 0xD1B54A33);
  return stream;
}

template <class Space>
struct Line : Binding<Space> {
  MatrixLine text;
  LineKey key;
  typename Space::Real distance = 0;
  typename Binding<Space>::OnList score = nullptr;
  std::uint32_t number = 0;  ///< In the plan.
  Random choices;            ///< This step's streams, of which each source has a `share`.
  Random actions;
};

template <class Space>
using Option = std::span<const Line<Space>>;
template <class Space>
using Bloc = std::span<const Option<Space>>;

template <class Space>
struct Level {
  typename Binding<Space>::Turns turns = nullptr;
  const Level* lower = nullptr;  ///< The source's next level in this phase.
  Standing needs = Standing::operative;
  std::span<const Line<Space>> lines;
  std::span<const Bloc<Space>> blocs;

  [[nodiscard]] bool is_update() const { return needs == Standing::alive; }
  [[nodiscard]] bool is_only_line() const { return !lower && lines.size() == 1; }
};

/// One family's levels in one phase.
template <class Space>
struct Routine {
  const Level<Space>* top = nullptr;
  bool self_contained = true;  ///< No line reads or writes outside its source's state.
  bool source_only = false;    ///< Some line is.
};

template <class Space>
class Plan {
 public:
  std::pmr::vector<Line<Space>> lines;
  std::pmr::vector<Routine<Space>> updates;  ///< By family.
  std::pmr::vector<Routine<Space>> actions;

  explicit Plan(std::pmr::memory_resource* memory)
      : lines(memory),
        updates(memory),
        actions(memory),
        options_(memory),
        blocs_(memory),
        levels_(memory) {}

  /// `bind(line)` fills in a line's code. `any_level` runs a level of several lines.
  void build(const Catalog& catalog, std::span<const MatrixLine> matrix, void (*bind)(Line<Space>&),
             typename Binding<Space>::Turns any_level) {
    lines.clear();
    for (const MatrixLine& text : matrix) {
      Line<Space>& line = lines.emplace_back();
      line.text = text;
      line.key = resolve(catalog, line.text).value();
      line.distance = narrow<typename Space::Real>(text.distance);
      line.number = static_cast<std::uint32_t>(lines.size());
      bind(line);
    }
    sort_lines();
    group_lines();
    updates.assign(catalog.families.size(), {});
    actions.assign(catalog.families.size(), {});
    for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
      const Line<Space>& first = level->lines[0];
      Routine<Space>& routine = (first.text.update ? updates : actions)[first.key.source];
      const bool plain = level->lines.size() == 1 && first.text.policy.draws_one();
      level->turns = plain ? first.turns : any_level;
      level->needs = first.text.update ? Standing::alive : Standing::operative;
      level->lower = std::exchange(routine.top, &*level);
      for (const Line<Space>& line : level->lines) {
        routine.self_contained &= line.sweep != nullptr;
        routine.source_only |= line.source_only;
      }
    }
  }

  void reseed(const Stage<Space>& stage) {
    const Random for_choices = stage.stream(Purpose::choice);
    const Random for_actions = stage.stream(Purpose::action);
    for (Line<Space>& line : lines) {
      line.choices = for_choices.fork(line.number);
      line.actions = for_actions.fork(line.number);
    }
  }

 private:
  /// UPDATE lines of equal priority run in the order of the matrix, each as a level of its own.
  static auto level_key(const Line<Space>& line) {
    return std::tuple(line.key.source, !line.text.update, -std::int64_t{line.text.priority},
                      line.text.update ? line.number : 0);
  }

  static auto bloc_key(const Line<Space>& line) {
    const TargetPolicy& policy = line.text.policy;
    return std::tuple(level_key(line), policy.kind, policy.score, policy.least, policy.most);
  }

  static auto pair_key(const Line<Space>& line) {
    return std::tuple(bloc_key(line), line.text.interaction, line.key.target);
  }

  /// Of lines that differ only in distance, the longest covers the rest.
  void sort_lines() {
    std::sort(lines.begin(), lines.end(), [](const Line<Space>& a, const Line<Space>& b) {
      return pair_key(a) < pair_key(b) ||
             (pair_key(a) == pair_key(b) && a.text.distance > b.text.distance);
    });
    const auto same = [](const auto& a, const auto& b) { return pair_key(a) == pair_key(b); };
    lines.erase(std::unique(lines.begin(), lines.end(), same), lines.end());
  }

  void group_lines() {
    const auto reset = [&](auto& groups) {
      groups.clear();
      groups.reserve(lines.size());
    };
    const auto extend = [](auto& span, const auto* first) {
      span = {span.empty() ? first : span.data(), span.size() + 1};
    };
    reset(options_);
    reset(blocs_);
    reset(levels_);
    for (std::size_t at = 0; at < lines.size(); ++at) {
      const Line<Space>& line = lines[at];
      const Line<Space>& before = lines[at == 0 ? 0 : at - 1];
      const bool new_bloc = at == 0 || bloc_key(line) != bloc_key(before);
      if (at == 0 || level_key(line) != level_key(before)) {
        levels_.emplace_back();
      }
      if (new_bloc) {
        extend(levels_.back().blocs, &blocs_.emplace_back());
      }
      // RANDOM draws among pairs, so all its lines make one option.
      if (new_bloc || (line.text.policy.kind != TargetPolicy::Kind::random &&
                       line.key.interaction != before.key.interaction)) {
        extend(blocs_.back(), &options_.emplace_back());
      }
      extend(options_.back(), &line);
      extend(levels_.back().lines, &line);
    }
    for (std::uint32_t number = 0; Line<Space> & line : lines) {
      line.number = number++;
    }
  }

  std::pmr::vector<Option<Space>> options_;
  std::pmr::vector<Bloc<Space>> blocs_;
  std::pmr::vector<Level<Space>> levels_;
};

}  // namespace throng::detail::ioda
