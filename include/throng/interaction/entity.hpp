#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <throng/core/id.hpp>
#include <throng/interaction/type_name.hpp>

namespace throng {
namespace detail::ioda {

struct EntityTag;

/// A family's number above a slot's: where an agent is stored, for as long as a step lasts.
using Place = std::uint32_t;
inline constexpr unsigned slot_bits = 26;
inline constexpr Place no_place = UINT32_MAX;
inline constexpr std::size_t max_families = 63;
inline constexpr std::size_t max_slots = std::size_t{1} << slot_bits;

constexpr std::uint32_t family_of(Place place) { return place >> slot_bits; }
constexpr std::uint32_t slot_of(Place place) { return place & ((1U << slot_bits) - 1); }
constexpr Place place_of(std::size_t family, std::size_t slot) {
  return static_cast<Place>(family << slot_bits | slot);
}

}  // namespace detail::ioda

/// Names one agent of a `World`, of any family, for as long as it lives. A default id names none.
/// Its `index` holds the family as well as the slot.
struct EntityId : Id<detail::ioda::EntityTag> {
  constexpr EntityId() = default;
  constexpr EntityId(Id id) : Id(id) {}

  /// The family's position in the world's `Families`.
  [[nodiscard]] constexpr std::uint32_t family() const { return detail::ioda::family_of(index); }
  /// Dense within the family, and reused: fit to index arrays with.
  [[nodiscard]] constexpr std::uint32_t slot() const { return detail::ioda::slot_of(index); }
};

/// The state of one kind of agent.
template <class T>
concept Family = NamedType<T> && std::semiregular<T>;

/// A family with one agent in each cell of a lattice. They never move, die or are born.
template <class T>
concept CellFamily = Family<T> && bool{T::cell};

/// An agent's state and id. It is good until the end of the step in which the agent dies, and
/// converts to either of them. A default one is false.
template <class F>
class Agent {
 public:
  Agent() = default;
  Agent(F& state, EntityId id) : state_(&state), id_(id), present_(true) {}

  template <class Mutable>
    requires std::same_as<const Mutable, F> && (!std::same_as<Mutable, F>)
  Agent(Agent<Mutable> other) : state_(other.operator->()), id_(other.id()), present_(other) {}

  F* operator->() const { return state_; }
  F& operator*() const { return *state_; }
  [[nodiscard]] EntityId id() const { return id_; }

  explicit operator bool() const { return present_; }
  operator F&() const { return *state_; }
  operator EntityId() const { return id_; }

 private:
  F* state_ = nullptr;
  EntityId id_;
  bool present_ = false;  ///< A test of this folds away where one of `state_` would not.
};

template <class T>
struct Of {};

/// Names a type in a call, without the `template` keyword: `view.nearest(of<Sheep>)`.
template <class T>
inline constexpr Of<T> of{};

/// A birth or a death.
struct LifeEvent {
  EntityId id;
  std::uint64_t host = 0;
};

}  // namespace throng
