#pragma once

// Reads from an interaction's members which families it takes, and calls them. Each member is
// offered `Agent` handles first and plain states second, and a pure one may end with the view.

#include <concepts>
#include <type_traits>
#include <throng/interaction/cast.hpp>
#include <throng/interaction/step.hpp>

namespace throng::detail::ioda {

// A member of any form, even a template, makes the name ambiguous in a class that has it twice.
// So a member that cannot be called makes a line invalid, and is never passed over.
struct Decoys {
  int trigger;
  int condition;
  int focus;
};
template <class I>
struct Decoyed : I, Decoys {};

template <class I>
concept HasTrigger = !requires { &Decoyed<I>::trigger; };
template <class I>
concept HasCondition = !requires { &Decoyed<I>::condition; };
template <class I>
concept HasFocus = !requires { &Decoyed<I>::focus; };

#define THRONG_MEMBER_CALLER(Name, member)                                      \
  template <class I>                                                            \
  struct Name {                                                                 \
    const I& object;                                                            \
    template <class... Args>                                                    \
    auto operator()(Args&&... args) const -> decltype(object.member(args...)) { \
      return object.member(args...);                                            \
    }                                                                           \
  }
THRONG_MEMBER_CALLER(CallTrigger, trigger);
THRONG_MEMBER_CALLER(CallCondition, condition);
THRONG_MEMBER_CALLER(CallFocus, focus);
THRONG_MEMBER_CALLER(CallPerform, perform);
THRONG_MEMBER_CALLER(CallScore, operator());
#undef THRONG_MEMBER_CALLER

template <class Fn, class... Args>
concept Callable = requires(const Fn& fn, Args&... args) { fn(args...); };

template <class Fn, class... Fs>
concept TakesAgents = Callable<Fn, Agent<Fs>...> || Callable<Fn, Fs...>;

template <class Fn, class Last, class... Fs>
concept TakesAgentsAnd = Callable<Fn, Agent<Fs>..., Last> || Callable<Fn, Fs..., Last>;

template <class Fn, class View, class... Fs>
concept Askable = TakesAgents<Fn, const Fs...> || TakesAgentsAnd<Fn, const View, const Fs...>;

template <class Fn, class... Fs>
auto call(const Fn& fn, Agent<Fs>... agents) {
  if constexpr (Callable<Fn, Agent<Fs>...>) {
    return fn(agents...);
  } else {
    return fn(*agents...);
  }
}

template <class Fn, class Last, class... Fs>
auto call_with(const Fn& fn, Last& last, Agent<Fs>... agents) {
  if constexpr (Callable<Fn, Agent<Fs>..., Last>) {
    return fn(agents..., last);
  } else {
    return fn(*agents..., last);
  }
}

template <class Fn, class View, class... Fs>
auto ask(const Fn& fn, const View& view, Agent<Fs>... agents) {
  if constexpr (TakesAgents<Fn, Fs...>) {
    return call(fn, agents...);
  } else {
    return call_with(fn, view, agents...);
  }
}

template <class Cast, class S, class I>
using StepOf = std::conditional_t<SourceOnly<I>, OwnStep<Cast, S>, Step<Cast, S>>;

template <class I, class T>
using TargetOf = std::conditional_t<SourceOnly<I>, const T, T>;

template <class Cast, class S, class I, class T>
concept PerformsOnOne = TakesAgentsAnd<CallPerform<I>, StepOf<Cast, S, I>, S, TargetOf<I, T>>;

/// A second parameter that can take the step is the step.
template <class Cast, class S, class I, class T>
concept PerformsWithoutStep = !TakesAgentsAnd<CallPerform<I>, StepOf<Cast, S, I>, S> &&
                              TakesAgents<CallPerform<I>, S, TargetOf<I, T>>;

template <class Cast, class S, class I, class T>
concept PerformsOn =
    PerformsOnOne<Cast, S, I, T> || PerformsWithoutStep<Cast, S, I, T> ||
    Callable<CallPerform<I>, Agent<S>, Targets<TargetOf<I, T>>, StepOf<Cast, S, I>> ||
    Callable<CallPerform<I>, S, Targets<TargetOf<I, T>>, StepOf<Cast, S, I>>;

template <class Cast, class S, class I, class... Ts>
constexpr bool performs_on_any(const NamedList<Ts...>& /*families*/) {
  return (PerformsOn<Cast, S, I, Ts> || ...);
}

template <class Cast, class S, class I>
concept TriggersByView = HasTrigger<I> && !Askable<CallTrigger<I>, Perception<Cast, S>, S> &&
                         Callable<CallTrigger<I>, const Perception<Cast, S>>;

template <class Cast, class S, class I>
concept Triggers =
    !HasTrigger<I> || Askable<CallTrigger<I>, Perception<Cast, S>, S> || TriggersByView<Cast, S, I>;

/// Where there is a form with a target, a condition's second parameter is that target.
template <class Cast, class S, class I>
concept HasOwnCondition =
    HasCondition<I> && (TakesAgents<CallCondition<I>, const S> ||
                        (!performs_on_any<Cast, S, I>(typename Cast::FamilyList{}) &&
                         Askable<CallCondition<I>, Perception<Cast, S>, S>));

template <class Cast, class S, class I>
concept TakesAlone =
    (TakesAgents<CallPerform<I>, S> || TakesAgentsAnd<CallPerform<I>, StepOf<Cast, S, I>, S>) &&
    Triggers<Cast, S, I> &&
    (!HasCondition<I> || HasOwnCondition<Cast, S, I> ||
     performs_on_any<Cast, S, I>(typename Cast::FamilyList{}));

template <class Cast, class S, class I, class T>
concept TakesTarget = PerformsOn<Cast, S, I, T> && Triggers<Cast, S, I> &&
                      (!HasFocus<I> || Askable<CallFocus<I>, Perception<Cast, S>, S>) &&
                      (!HasCondition<I> || Askable<CallCondition<I>, Perception<Cast, S>, S, T>);

template <class S, class I>
concept HasPlainFocus = HasFocus<I> && TakesAgents<CallFocus<I>, const S>;

/// `T` is `void` in a reflexive line.
template <class Cast, class S, class I, class T>
concept Takes = (std::is_void_v<T> && TakesAlone<Cast, S, I>) ||
                (!std::is_void_v<T> && TakesTarget<Cast, S, I, T>);

/// No member is given the view or the step, so the order of sources cannot matter.
template <class S, class I>
concept SelfContained =
    TakesAgents<CallPerform<I>, S> && (!HasTrigger<I> || TakesAgents<CallTrigger<I>, const S>) &&
    (!HasCondition<I> || TakesAgents<CallCondition<I>, const S>);

template <class Cast, class S, class Score, class T>
concept Rates = !std::is_void_v<T> && Askable<CallScore<Score>, Perception<Cast, S>, S, T>;

}  // namespace throng::detail::ioda
