#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <throng/interaction/observer.hpp>
#include <throng/interaction/plan.hpp>
#include <throng/interaction/stage.hpp>
#include <throng/interaction/targets.hpp>

namespace throng {
namespace detail::ioda {

template <class... Ts>
struct NamedList {
  static constexpr std::size_t size = sizeof...(Ts);
  static constexpr std::array<std::string_view, size> names{type_name<Ts>...};
  static_assert(are_usable_names(names),
                "names must be distinct words that start with a letter, and not nobody or UPDATE");

  template <class T>
  static constexpr bool has = (std::same_as<T, Ts> || ...);

  template <class T>
  static constexpr std::size_t index = [] {
    static_assert(has<T>, "this type is not among the world's Families, Interactions or Scores");
    std::size_t before = 0;
    (void)((!std::same_as<T, Ts> && ++before > 0) && ...);
    return before;
  }();

  template <template <class...> class Into>
  using As = Into<Ts...>;

  static constexpr void for_each(const auto& fn) { (fn(of<Ts>), ...); }
};

template <class I>
concept Exclusive = bool{I::exclusive};
template <class I>
concept SourceOnly = bool{I::source_only};

template <class... Fs>
struct StateTables : Paged<Fs>... {
  explicit StateTables(std::pmr::memory_resource* memory) : Paged<Fs>(memory)... {}
};

}  // namespace detail::ioda

/// A rule that agents can follow. Which families it takes follows from its members' parameters.
template <class I>
concept Interaction = NamedType<I> && std::default_initializable<I> && !std::is_final_v<I> &&
                      !(detail::ioda::Exclusive<I> && detail::ioda::SourceOnly<I>);

template <Family... Fs>
  requires(sizeof...(Fs) >= 1 && sizeof...(Fs) <= detail::ioda::max_families)
struct Families : detail::ioda::NamedList<Fs...> {
  template <Family... More>
  using With = Families<Fs..., More...>;
};

template <Interaction... Is>
struct Interactions : detail::ioda::NamedList<Is...> {
  template <Interaction... More>
  using With = Interactions<Is..., More...>;

  static constexpr bool any_exclusive = (detail::ioda::Exclusive<Is> || ...);
};

/// The functions that BEST, PRORATA, ALL-BEST and FILTER can name: `operator()(source, target)`.
template <NamedType... Ss>
struct Scores : detail::ioda::NamedList<Ss...> {};

namespace detail::ioda {

struct Unobserved {};

/// A stage with the user's types on it.
template <class SpaceT, class FamiliesT, class InteractionsT, class ScoresT, class ObserverT>
struct Cast : Stage<SpaceT> {
  using Space = SpaceT;
  using FamilyList = FamiliesT;
  using InteractionList = InteractionsT;
  using ScoreList = ScoresT;
  using Observer = ObserverT;
  using Point = typename Space::Point;
  using Real = typename Space::Real;

  template <class F>
  static constexpr std::size_t number = FamilyList::template index<std::remove_const_t<F>>;

  typename FamilyList::template As<StateTables> states;
  typename InteractionList::template As<std::tuple> interactions{};
  typename ScoreList::template As<std::tuple> scores{};
  std::array<std::uint64_t, InteractionList::size> performed{};
  Observer observer;
  void* matrix = nullptr;  ///< The world's `InteractionMatrix`, while it steps.

  explicit Cast(Stage<Space> stage)
      : Stage<Space>(std::move(stage)),
        states(this->context.memory),
        observer(make_observer(this->context.memory)) {
    this->populations.reserve(FamilyList::size);
    FamilyList::for_each([&]<class F>(Of<F>) {
      static_assert(Space::has_cells || !CellFamily<F>, "a family of cells needs a Lattice");
      this->populations.emplace_back(number<F>, CellFamily<F>, this->domain, this->context);
    });
  }

  template <class F>
  Paged<F>& states_of() {
    static_assert(number<F> < FamilyList::size);
    return states;
  }
  template <class F>
  Population<Space>& population() {
    return this->populations[number<F>];
  }
  template <class F>
  Roster<F> roster() {
    return {&states_of<std::remove_const_t<F>>(), &population<F>().ids};
  }

  template <class F>
  void prefetch_agent(std::uint32_t slot) {
    population<F>().prefetch_agent(slot);
    prefetch(&states_of<F>()[slot]);
    prefetch(reinterpret_cast<const std::byte*>(&states_of<F>()[slot]) +
             (std::min)(sizeof(F) - 1, std::size_t{64}));
  }

  /// An interaction or a score.
  template <class T>
  T& instance() {
    if constexpr (InteractionList::template has<T>) {
      return std::get<T>(interactions);
    } else {
      return std::get<ScoreList::template index<T>>(scores);
    }
  }

  template <class F>
  Agent<F> find(EntityId id) {
    const bool found = id.family() == number<F> && population<F>().knows(id) &&
                       population<F>().is_alive(id.slot());
    return found ? Agent<F>(states_of<std::remove_const_t<F>>()[id.slot()], id) : Agent<F>();
  }

  template <class F>
  Agent<F> cell(const Point& point) {
    const std::uint32_t slot = this->domain.number_of(this->domain.confine(point));
    return roster<F>()[place_of(number<F>, slot)];
  }

  template <class F>
  Living<F> living() {
    const Population<Space>& all = population<F>();
    return {roster<F>(), {&all.standings, all.place_at(0), all.place_at(all.extent())}};
  }

  /// Frees a dead agent's slot, and whatever its state holds.
  void release(EntityId id) {
    this->home_of(id.index).release(id);
    FamilyList::for_each([&]<class F>(Of<F>) {
      if (!std::is_trivially_destructible_v<F> && id.family() == number<F>) {
        states_of<F>()[id.slot()] = F{};
      }
    });
  }

  THRONG_FLATTEN_APART void bury(std::span<const LifeEvent> dead) {
    for (const LifeEvent& death : dead) {
      release(death.id);
    }
  }

  /// Takes what a snapshot holds, and keeps the host's instances.
  void adopt_state(Cast&& loaded) {
    static_cast<Stage<Space>&>(*this) = std::move(static_cast<Stage<Space>&>(loaded));
    states = std::move(loaded.states);
    performed = loaded.performed;
  }

  /// Gives a family of cells its agents, if it has none.
  template <class F>
  void lay_cells() {
    if constexpr (CellFamily<F>) {
      population<F>().lay_cells(this->domain);
      states_of<F>().extend_to(population<F>().extent());
    }
  }

  template <class F>
  [[nodiscard]] bool can_spawn(const Point& position) {
    static_assert(!CellFamily<F>, "cells are made with the world");
    return Space::admits(position) && population<F>().room() > 0;
  }

  template <class F>
  THRONG_FLATTEN Agent<F> spawn(Point position, F&& state, std::uint64_t host) {
    Space::confine(this->domain, position);
    const EntityId id = population<F>().add(position, host);
    states_of<F>().extend_to(id.slot() + std::size_t{1});
    return {states_of<F>()[id.slot()] = std::forward<F>(state), id};
  }

  void report(const Line<Space>& line, Place source, std::span<const Place> targets) {
    if constexpr (SeesPerformances<Observer>) {
      for (const Place target : targets) {
        observer.performed({line.text.interaction, this->id_of(source), this->id_of(target)});
      }
    }
  }

  /// Cells stop being operative only through `retire`.
  void make_operative() {
    for (auto& population : this->populations) {
      if (InteractionList::any_exclusive || !population.of_cells) {
        population.make_operative();
      }
    }
  }

  /// Ends an agent's part in this step. Only an exclusive interaction can tell.
  void retire(Place place) {
    if constexpr (InteractionList::any_exclusive) {
      this->standing_of(place) = Standing::alive;
    }
  }

 private:
  static Observer make_observer(std::pmr::memory_resource* memory) {
    if constexpr (std::default_initializable<Observer>) {
      return Observer();
    } else {
      return Observer(memory);
    }
  }
};

}  // namespace detail::ioda
}  // namespace throng
