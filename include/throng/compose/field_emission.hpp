#pragma once

// Interactions that add to a field. They act at once and in the world's seeded order, so the sums
// are the same on any number of threads; that is why none of them can be source-only.

#include <cstdint>
#include <string_view>
#include <throng/compose/placed_field.hpp>
#include <throng/interaction/signature.hpp>
#include <throng/interaction/type_name.hpp>

namespace throng {
namespace detail::ioda {

/// With the step or without. A second parameter that can take the step is the step.
template <class Perform, class Step, class S, class T>
concept ActsOnOne = TakesAgentsAnd<Perform, Step, S, T> ||
                    (!TakesAgentsAnd<Perform, Step, S> && TakesAgents<Perform, S, T>);

}  // namespace detail::ioda

enum class EmitAt : std::uint8_t {
  source,
  target,  ///< In a reflexive line, the source.
};

/// What each performance adds, and where. Set it through `world.get<I>().emission`.
template <AnyField F = Field<>>
struct Emission {
  PlacedField<F> into{};
  typename F::Scalar amount = 1;  ///< A negative one takes away.
  EmitAt at = EmitAt::source;

  /// What the field refuses fails the step.
  template <FixedVector V>
  void release(const auto& step, const V& position) const {
    if (const Result<> added = into.add_at(position, amount); !added) [[unlikely]] {
      step.fail(added.error().at("emitting into a field"));
    }
  }
};

/// A reflexive interaction that only emits: a fire, or an ant's trail. Derive a type, which may
/// have a `trigger`.
template <AnyField F = Field<>>
struct Emit {
  Emission<F> emission;

  void perform(EntityId /*source*/, auto& step) const { emission.release(step, step.position()); }
};

/// The interaction `I`, with its name, trigger, condition and parameters, and an emission after
/// each performance, at the place where the agent stood before it.
template <Interaction I, AnyField F = Field<>>
  requires(!detail::ioda::SourceOnly<I>)
struct Emitting : I {
 private:
  using Inner = detail::ioda::CallPerform<I>;

 public:
  static constexpr std::string_view name = type_name<I>;

  Emission<F> emission;

  template <class S, class Step>
    requires detail::ioda::TakesAgents<Inner, S> || detail::ioda::TakesAgentsAnd<Inner, Step, S>
  void perform(Agent<S> source, Step& step) const {
    const auto place = step.position();
    if constexpr (detail::ioda::TakesAgents<Inner, S>) {
      detail::ioda::call(Inner{*this}, source);
    } else {
      detail::ioda::call_with(Inner{*this}, step, source);
    }
    emission.release(step, place);
  }

  template <class S, class T, class Step>
    requires detail::ioda::ActsOnOne<Inner, Step, S, T>
  void perform(Agent<S> source, Agent<T> target, Step& step) const {
    const auto place = emission.at == EmitAt::target ? step.position(target) : step.position();
    if constexpr (detail::ioda::TakesAgentsAnd<Inner, Step, S, T>) {
      detail::ioda::call_with(Inner{*this}, step, source, target);
    } else {
      detail::ioda::call(Inner{*this}, source, target);
    }
    emission.release(step, place);
  }

  /// With many targets, it emits for each, before the one performance.
  template <class S, class T, class Step>
    requires(!detail::ioda::ActsOnOne<Inner, Step, S, T>) &&
            (detail::ioda::Callable<Inner, Agent<S>, Targets<T>, Step> ||
             detail::ioda::Callable<Inner, S, Targets<T>, Step>)
  void perform(Agent<S> source, Targets<T> targets, Step& step) const {
    for (const Agent<T> target : targets) {
      emission.release(step,
                       emission.at == EmitAt::target ? step.position(target) : step.position());
    }
    if constexpr (detail::ioda::Callable<Inner, Agent<S>, Targets<T>, Step>) {
      I::perform(source, targets, step);
    } else {
      I::perform(*source, targets, step);
    }
  }
};

}  // namespace throng
