#pragma once

// The code that is made for each source, interaction and target that fit together. It holds only
// the loops round the user's members; searching and choosing are shared by all lines.

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <throng/interaction/selection.hpp>
#include <throng/interaction/signature.hpp>

namespace throng::detail::ioda {

/// A shuffle of families mispredicts a branch at every other turn, which costs more than a simple
/// trigger. One that takes only the view needs no such branch.
template <class Cast, class I>
THRONG_FLATTEN_APART const Place* skip_idle(Stage<typename Cast::Space>& stage, const Place* next,
                                            const Place* end) {
  Cast& cast = static_cast<Cast&>(stage);
  const I& rule = cast.template instance<I>();
  for (; next != end; ++next) {
    const Perception<Cast, Anyone> view(cast, cast.hits, *next);
    if (cast.standing_of(*next) != Standing::absent && rule.trigger(view)) {
      break;
    }
  }
  return next;
}

template <class Cast, class S, class I, class T>
class LineCode {
  using Space = typename Cast::Space;
  using Real = typename Space::Real;
  using Point = typename Space::Point;
  using View = Perception<Cast, S>;
  static constexpr bool reflexive = std::is_void_v<T>;

 public:
  static constexpr Binding<Space> binding() {
    Binding<Space> made{.open = &open, .perform = &perform, .turns = &turns};
    made.exclusive = Exclusive<I>;
    made.source_only = SourceOnly<I>;
    if constexpr (TriggersByView<Cast, S, I> && !HasHalo<S, Point>) {
      made.skip_idle = &skip_idle<Cast, I>;
    }
    if constexpr (!reflexive) {
      made.keep_seen = Sight<Cast, S, T>::code;
      if constexpr (HasPlainFocus<S, I>) {
        made.anticipate = &anticipate;
      }
      if constexpr (HasCondition<I>) {
        made.keep_fit = &keep_fit;
      }
    } else if constexpr (SelfContained<S, I>) {
      made.sweep = &sweep;
    }
    return made;
  }

 private:
  static const I& rule(Cast& cast) { return cast.template instance<I>(); }

  /// The trigger, and a reflexive line's condition.
  static bool wants(Cast& cast, const View& view, Agent<const S> self) {
    if constexpr (TriggersByView<Cast, S, I>) {
      if (!rule(cast).trigger(view)) {
        return false;
      }
    } else if constexpr (HasTrigger<I>) {
      if (!ask(CallTrigger<I>{rule(cast)}, view, self)) {
        return false;
      }
    }
    if constexpr (reflexive && HasOwnCondition<Cast, S, I>) {
      return ask(CallCondition<I>{rule(cast)}, view, self);
    } else {
      return true;
    }
  }

  static Scope<Real> scope(Cast& cast, const View& view, Agent<const S> self) {
    Scope<Real> made = scope_of<Real>(halo_of(*self, view.position()));
    if constexpr (HasFocus<I>) {
      made.focused = true;
      made.focus = ask(CallFocus<I>{rule(cast)}, view, self);
    }
    return made;
  }

  THRONG_FLATTEN_APART static bool open(Stage<Space>& stage, Hits<Real>& hits, Place source,
                                        Scope<Real>& where) {
    Cast& cast = static_cast<Cast&>(stage);
    const View view(cast, hits, source);
    const Agent<const S> self = cast.template roster<const S>()[source];
    if (!wants(cast, view, self)) {
      return false;
    }
    if constexpr (!reflexive) {
      where = scope(cast, view, self);
    }
    return true;
  }

  THRONG_FLATTEN_APART static void keep_fit(Stage<Space>& stage, Hits<Real>& hits, Place source,
                                            std::size_t begin) {
    Cast& cast = static_cast<Cast&>(stage);
    const View view(cast, hits, source);
    const Agent<const S> self = cast.template roster<const S>()[source];
    const auto others = cast.template roster<const T>();
    hits.keep_if(begin, [&](std::size_t at) {
      return ask(CallCondition<I>{rule(cast)}, view, self, others[hits.places[at]]);
    });
  }

  template <class StepType>
  static void act(Cast& cast, Agent<S> self, std::span<const Place> targets, StepType& step) {
    const CallPerform<I> member{rule(cast)};
    if constexpr (reflexive && TakesAgents<CallPerform<I>, S>) {
      call(member, self);
    } else if constexpr (reflexive) {
      call_with(member, step, self);
    } else if constexpr (PerformsOnOne<Cast, S, I, T> || PerformsWithoutStep<Cast, S, I, T>) {
      for (const Place target : targets) {
        if (!cast.template population<T>().is_alive(slot_of(target))) {
          continue;
        }
        const auto other = cast.template roster<TargetOf<I, T>>()[target];
        if constexpr (PerformsOnOne<Cast, S, I, T>) {
          call_with(member, step, self, other);
        } else {
          call(member, self, other);
        }
      }
    } else {
      const Targets all(cast.template roster<TargetOf<I, T>>(), targets);
      if constexpr (Callable<CallPerform<I>, Agent<S>, decltype(all), StepType>) {
        member(self, all, step);
      } else {
        member(*self, all, step);
      }
    }
  }

  THRONG_FLATTEN static void perform(Stage<Space>& stage, Hits<Real>& hits, const Line<Space>& line,
                                     Place source, std::span<const Place> targets,
                                     Draft<Space>* draft) {
    Cast& cast = static_cast<Cast&>(stage);
    const Random random = share(line.actions, source);
    const Agent<S> self = cast.template roster<S>()[source];
    if constexpr (SourceOnly<I>) {
      auto& population = cast.template population<S>();
      Draft<Space> direct{&*self, population.positions[slot_of(source)]};
      Draft<Space>& out = draft ? *draft : direct;
      OwnStep<Cast, S> step({cast, hits, source}, random, out.position);
      act(cast, Agent<S>(*static_cast<S*>(out.state), self.id()), targets, step);
      if (!CellFamily<S> && !draft) {
        population.move(slot_of(source), direct.position);
      }
    } else {
      Step<Cast, S> step({cast, hits, source}, random);
      act(cast, self, targets, step);
    }
  }

  THRONG_FLATTEN_APART static void anticipate(Stage<Space>& stage, Place source) {
    Cast& cast = static_cast<Cast&>(stage);
    const EntityId focus = call(CallFocus<I>{rule(cast)}, cast.template roster<const S>()[source]);
    if (focus && focus.slot() < cast.template population<T>().extent()) {
      cast.template prefetch_agent<T>(focus.slot());
    }
  }

  /// The one agent that a focus names, if the line is realizable on it.
  static Place focused_target(Cast& cast, const Line<Space>& line, const View& view,
                              Agent<const S> self, const Scope<Real>& where) {
    const auto other = cast.template find<const T>(where.focus);
    const Place place = where.focus.index;
    if (!other || place == self.id().index ||
        (Exclusive<I> && cast.standing_of(place) != Standing::operative)) {
      return no_place;
    }
    const Real distance = view.distance_to(other);
    bool fits = distance <= line.distance && distance <= where.radius;
    if constexpr (HasCondition<I>) {
      fits = fits && ask(CallCondition<I>{rule(cast)}, view, self, other);
    }
    return fits ? place : no_place;
  }

  static Place target_of(Cast& cast, const Line<Space>& line, const View& view,
                         Agent<const S> self) {
    const Place source = self.id().index;
    if constexpr (HasFocus<I> && Sight<Cast, S, T>::plain) {
      return focused_target(cast, line, view, self, scope(cast, view, self));
    } else {
      if constexpr (!HasCondition<I> && !Exclusive<I>) {
        Random random = share(line.choices, source);
        if (Place drawn = no_place; Sight<Cast, S, T>::draw_in_own_cell(
                cast, cast.hits, source, line.distance, random, drawn)) {
          return drawn;
        }
      }
      return Selector<Space>(cast, cast.hits, source).draw_one(line, scope(cast, view, self));
    }
  }

  THRONG_TURN_LOOP static const Place* turns(Stage<Space>& stage, const Level<Space>& level,
                                             const Place* next, const Place* end) {
    Cast& cast = static_cast<Cast&>(stage);
    const Line<Space>& line = level.lines[0];
    do {
      const Place source = *next++;
      if (cast.template population<S>().standings[slot_of(source)] >= level.needs) [[likely]] {
        if (!turn(cast, level, line, source) && level.lower) {
          level.lower->turns(stage, *level.lower, next - 1, next);
        }
      }
    } while (next != end && family_of(*next) == Cast::template number<S>);
    return next;
  }

  /// Returns whether that ends the source's part in this phase.
  static bool turn(Cast& cast, const Level<Space>& level, const Line<Space>& line, Place source) {
    cast.hits.top = 0;
    const View view(cast, cast.hits, source);
    const Agent<const S> self = cast.template roster<const S>()[source];
    if (!wants(cast, view, self)) {
      return false;
    }
    Place target = source;
    if constexpr (!reflexive) {
      target = target_of(cast, line, view, self);
      if (target == no_place) {
        return false;
      }
      if constexpr (Exclusive<I>) {
        cast.retire(target);
      }
    }
    if (!level.is_update()) {
      cast.retire(source);
    }
    ++cast.performed[Cast::InteractionList::template index<I>];
    cast.report(line, source, {&target, 1});
    perform(cast, cast.hits, line, source, {&target, 1}, nullptr);
    return !level.is_update() || Exclusive<I>;
  }

  THRONG_FLATTEN_APART static void sweep(Stage<Space>& stage, Standing least) {
    Cast& cast = static_cast<Cast&>(stage);
    constexpr bool all_ready = CellFamily<S> && !Cast::InteractionList::any_exclusive;
    const auto& population = cast.template population<S>();
    const Standing* const standings = population.standings.data();
    std::uint32_t performed = 0;
    for (std::uint32_t first = 0; first < population.extent(); first += Paged<S>::page_size) {
      const std::span page(&cast.template states_of<S>()[first],
                           (std::min)(Paged<S>::page_size, population.extent() - first));
      for_each_in_blocks(page, [&](S& state, std::size_t offset) {
        const auto slot = static_cast<std::uint32_t>(first + offset);
        const Agent<S> self(state, population.id_at(slot));
        if ((all_ready || standings[slot] >= least) &&
            wants(cast, View(cast, stage.hits, self.id().index), self)) {
          call(CallPerform<I>{rule(cast)}, self);
          ++performed;
          if (least == Standing::operative) {
            cast.retire(self.id().index);
          }
        }
      });
    }
    cast.performed[Cast::InteractionList::template index<I>] += performed;
  }
};

template <class Cast, class S, class Score, class T>
void score_list(Stage<typename Cast::Space>& stage, Hits<typename Cast::Real>& hits, Place source,
                std::size_t begin) {
  Cast& cast = static_cast<Cast&>(stage);
  const Perception<Cast, S> view(cast, hits, source);
  const Agent<const S> self = cast.template roster<const S>()[source];
  const CallScore<Score> score{cast.template instance<Score>()};
  for (std::size_t at = begin; at < hits.top; ++at) {
    const auto value = ask(score, view, self, cast.template roster<const T>()[hits.places[at]]);
    hits.scores[at] = static_cast<double>(value);
  }
}

}  // namespace throng::detail::ioda
