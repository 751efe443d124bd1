#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <memory_resource>
#include <type_traits>
#include <throng/interaction/line_code.hpp>
#include <throng/interaction/matrix.hpp>

namespace throng {
namespace detail::ioda {

/// Tables of the code for every combination of a world's types, with null where there is none.
template <class Cast>
class CodeBook {
  using Space = typename Cast::Space;
  using Fs = typename Cast::FamilyList;
  using OnList = typename Binding<Space>::OnList;

  template <class S, class I, class T>
  static constexpr Binding<Space> binding = LineCode<Cast, S, I, T>::binding();

  struct BindLine {
    template <class S, class I, class T>
    static constexpr const Binding<Space>* entry() {
      if constexpr (Takes<Cast, S, I, T>) {
        return &binding<S, I, T>;
      } else {
        return nullptr;
      }
    }
  };

  struct BindScore {
    template <class S, class Score, class T>
    static constexpr OnList entry() {
      if constexpr (Rates<Cast, S, Score, T>) {
        return &score_list<Cast, S, Score, T>;
      } else {
        return nullptr;
      }
    }
  };

  template <class Bind, class S, class Verb, class... Ts>
  static constexpr auto by_target(const NamedList<Ts...>& /*families*/) {
    return std::array{Bind::template entry<S, Verb, Ts>()...,
                      Bind::template entry<S, Verb, void>()};
  }

  template <class Bind, class Entry, class S, class... Verbs>
  static constexpr auto by_verb(const NamedList<Verbs...>& /*verbs*/) {
    using Entries = std::array<Entry, Fs::size + 1>;
    return std::array<Entries, sizeof...(Verbs)>{by_target<Bind, S, Verbs>(Fs{})...};
  }

  template <class Bind, class Entry, class Verbs, class... Ss>
  static constexpr auto by_source(const NamedList<Ss...>& /*families*/) {
    using Plane = std::array<std::array<Entry, Fs::size + 1>, Verbs::size>;
    return std::array<Plane, Fs::size>{by_verb<Bind, Entry, Ss>(Verbs{})...};
  }

  static const Binding<Space>* line_code(std::size_t source, std::size_t verb, std::size_t target) {
    static constexpr auto table =
        by_source<BindLine, const Binding<Space>*, typename Cast::InteractionList>(Fs{});
    return table[source][verb][target];
  }

  static OnList score_code(std::size_t source, std::size_t verb, std::size_t target) {
    static constexpr auto table = by_source<BindScore, OnList, typename Cast::ScoreList>(Fs{});
    return Cast::ScoreList::size == 0 ? nullptr : table[source].data()[verb][target];
  }

 public:
  static const Catalog& catalog() {
    static constexpr Catalog made{Fs::names, Cast::InteractionList::names, Cast::ScoreList::names,
                                  [](std::size_t s, std::size_t verb, std::size_t t) {
                                    return line_code(s, verb, t) != nullptr;
                                  },
                                  [](std::size_t s, std::size_t verb, std::size_t t) {
                                    return score_code(s, verb, t) != nullptr;
                                  }};
    return made;
  }

  static void bind(Line<Space>& line) {
    const LineKey& key = line.key;
    static_cast<Binding<Space>&>(line) = *line_code(key.source, key.interaction, key.target);
    line.score =
        line.text.policy.uses_score() ? score_code(key.source, key.score, key.target) : nullptr;
  }
};

}  // namespace detail::ioda

struct LineOptions {
  int priority = 0;
  double distance = std::numeric_limits<double>::infinity();
  TargetPolicy policy{};
  bool update = false;  ///< For a reflexive line: puts it in the update matrix.
};

/// A world's lines, edited by type as well as by name.
template <class Cast>
class InteractionMatrix : public MatrixLines {
 public:
  explicit InteractionMatrix(std::pmr::memory_resource* memory)
      : MatrixLines(detail::ioda::CodeBook<Cast>::catalog(), memory) {}

  using MatrixLines::add;
  using MatrixLines::remove;

  /// Without a target, the line is reflexive.
  template <Family Source, Interaction I, class Target = void>
  Result<> add(const LineOptions& options = {}) {
    return add(line<Source, I, Target>(options));
  }

  template <Family Source, Interaction I, class Target = void>
  Result<> remove(const LineOptions& options = {}) {
    return remove(line<Source, I, Target>(options));
  }

  /// Rebuilds the plan if there has been an edit since it was last built.
  void refresh(detail::ioda::Plan<typename Cast::Space>& plan,
               typename detail::ioda::Binding<typename Cast::Space>::Turns any_level) {
    if (take_edited()) {
      plan.build(catalog(), lines(), &detail::ioda::CodeBook<Cast>::bind, any_level);
    }
  }

 private:
  template <class Source, class I, class Target>
  static MatrixLine line(const LineOptions& options) {
    static_assert(detail::ioda::Takes<Cast, Source, I, Target>,
                  "the interaction's perform, trigger, condition and focus must be const members "
                  "that can all be called with these families");
    MatrixLine made{Source::name,     I::name,        options.priority, {},
                    options.distance, options.policy, options.update};
    if constexpr (!std::is_void_v<Target>) {
      made.target = Target::name;
    }
    return made;
  }
};

}  // namespace throng
