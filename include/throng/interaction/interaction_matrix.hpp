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
    static constexpr bool fits = Takes<Cast, S, I, T>;

    template <class S, class I, class T>
    static constexpr const Binding<Space>* entry() {
      if constexpr (fits<S, I, T>) {
        return &binding<S, I, T>;
      } else {
        return nullptr;
      }
    }
  };

  struct BindScore {
    template <class S, class Score, class T>
    static constexpr bool fits = Rates<Cast, S, Score, T>;

    template <class S, class Score, class T>
    static constexpr OnList entry() {
      if constexpr (fits<S, Score, T>) {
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

  template <class Bind, class Verb, class... Ss>
  static constexpr bool takes_any(const NamedList<Ss...>& families) {
    return (takes_any_target<Bind, Ss, Verb>(families) || ...);
  }

  template <class Bind, class S, class Verb, class... Ts>
  static constexpr bool takes_any_target(const NamedList<Ts...>& /*families*/) {
    return Bind::template fits<S, Verb, void> || (Bind::template fits<S, Verb, Ts> || ...);
  }

  template <class I>
  static void require_usable_interaction() {
    static_assert(takes_any<BindLine, I>(Fs{}),
                  "this interaction takes none of the world's families: its perform, trigger, "
                  "condition and focus must be const or static, a step is an `auto&`, and all but "
                  "perform take `const F&` or `Agent<const F>`");
  }

  template <class Score>
  static void require_usable_score() {
    static_assert(takes_any<BindScore, Score>(Fs{}),
                  "this score takes none of the world's families: its operator() must be const, "
                  "and take a source and a target as `const F&` or `Agent<const F>`");
  }

 public:
  static const Catalog& catalog() {
    Cast::InteractionList::for_each([]<class I>(Of<I>) { require_usable_interaction<I>(); });
    Cast::ScoreList::for_each([]<class Score>(Of<Score>) { require_usable_score<Score>(); });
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
class InteractionMatrix : public MatrixLines<detail::ioda::CodeBook<Cast>> {
  using Base = MatrixLines<detail::ioda::CodeBook<Cast>>;

 public:
  using Base::add;
  using Base::Base;
  using Base::remove;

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
    if (this->take_edited()) {
      plan.build(this->catalog(), this->lines(), &detail::ioda::CodeBook<Cast>::bind, any_level);
    }
  }

 private:
  template <class Source, class I, class Target>
  static MatrixLine line(const LineOptions& options) {
    static_assert(detail::ioda::Takes<Cast, Source, I, Target>,
                  "the interaction's perform, trigger, condition and focus must be const members "
                  "that can all be called with these families");
    MatrixLine made{type_name<Source>, type_name<I>,   options.priority, {},
                    options.distance,  options.policy, options.update};
    if constexpr (!std::is_void_v<Target>) {
      made.target = type_name<Target>;
    }
    return made;
  }
};

}  // namespace throng
