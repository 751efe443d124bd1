#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <type_traits>
#include <throng/interaction/entity.hpp>
#include <throng/interaction/paged.hpp>
#include <throng/interaction/population.hpp>

namespace throng {
namespace detail::ioda {

/// Turns one family's places into agents.
template <class F>
struct Roster {
  using States = Paged<std::remove_const_t<F>>;

  std::conditional_t<std::is_const_v<F>, const States, States>* states = nullptr;
  const SlotPool* ids = nullptr;

  Agent<F> operator[](Place place) const { return {(*states)[slot_of(place)], id_in(*ids, place)}; }
};

/// Goes through the agents at a cursor's places.
template <class F, class Cursor>
struct AgentIterator {
  using value_type = Agent<F>;
  using difference_type = std::ptrdiff_t;

  Roster<F> roster;
  Cursor cursor{};

  Agent<F> operator*() const { return roster[*cursor]; }
  AgentIterator& operator++() {
    ++cursor;
    return *this;
  }
  AgentIterator operator++(int) {
    const AgentIterator before = *this;
    ++cursor;
    return before;
  }
  bool operator==(const AgentIterator& other) const { return cursor == other.cursor; }
};

/// Steps over the living in a range of slots.
struct LivingCursor {
  const std::pmr::vector<Standing>* standings = nullptr;
  Place place = 0;
  Place end = 0;

  Place operator*() const { return place; }
  void operator++() {
    ++place;
    skip_absent();
  }
  void skip_absent() {
    while (place != end && (*standings)[slot_of(place)] == Standing::absent) {
      ++place;
    }
  }
  bool operator==(const LivingCursor& other) const { return place == other.place; }
};

}  // namespace detail::ioda

/// A list of agents, which lasts until the call that it was given to returns.
template <class F>
class Targets {
  using Place = detail::ioda::Place;

 public:
  using Iterator = detail::ioda::AgentIterator<F, const Place*>;

  Targets(detail::ioda::Roster<F> roster, std::span<const Place> places)
      : roster_(roster), places_(places) {}

  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] bool empty() const { return places_.empty(); }
  Agent<F> operator[](std::size_t index) const { return roster_[places_[index]]; }
  [[nodiscard]] Iterator begin() const { return {roster_, places_.data()}; }
  [[nodiscard]] Iterator end() const { return {roster_, places_.data() + places_.size()}; }

 private:
  detail::ioda::Roster<F> roster_;
  std::span<const Place> places_;
};

/// The living agents of a family. Killing while going through them is safe; those spawned
/// meanwhile may be left out.
template <class F>
class Living {
 public:
  using Iterator = detail::ioda::AgentIterator<F, detail::ioda::LivingCursor>;

  Living(detail::ioda::Roster<F> roster, detail::ioda::LivingCursor first) : first_{roster, first} {
    first_.cursor.skip_absent();
  }

  [[nodiscard]] Iterator begin() const { return first_; }
  [[nodiscard]] Iterator end() const { return {{}, {.place = first_.cursor.end}}; }

 private:
  Iterator first_;
};

}  // namespace throng
