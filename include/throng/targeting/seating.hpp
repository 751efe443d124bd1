#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/core/late.hpp>
#include <throng/targeting/records.hpp>

namespace throng::detail::targeting {

/// Gives each agent at most one seat, and lists the agents at each POI.
template <class Use = void>
class BasicRoster {
 public:
  explicit BasicRoster(std::pmr::memory_resource* memory) : entries_(memory), lists_(memory) {}

  [[nodiscard]] Seat operator[](std::uint32_t agent) const {
    return agent < entries_.size() ? entries_[agent].seat : Seat{};
  }

  [[nodiscard]] std::span<const AgentId> at(std::uint32_t poi) const {
    return poi < lists_.size() ? lists_[poi].agents : std::span<const AgentId>{};
  }

  [[nodiscard]] int count(Seat seat) const { return tally(seat).all; }
  [[nodiscard]] int count_marked(Seat seat) const { return tally(seat).marked; }

  void cover(std::size_t agents) { entries_.resize((std::max)(entries_.size(), agents)); }

  /// Makes room for the POI to fill up, unless it is very large.
  void reserve(const auto& poi) {
    std::size_t seats = 0;
    for (const SpaceRecord& space : poi.spaces) {
      seats += static_cast<std::size_t>((std::min)(space.max, 256));
    }
    list_for({poi.id.index, poi.space_count() - 1}).agents.reserve(seats);
  }

  /// With no seat, takes the agent off the roster. Only the index of `agent` counts then.
  void place(AgentId agent, Seat seat) {
    if (const Seat old = (*this)[agent.index]) {
      List& list = lists_[old.poi];
      const std::uint32_t slot = entries_[agent.index].slot;
      list.agents[slot] = list.agents.back();
      entries_[list.agents[slot].index].slot = slot;
      list.agents.pop_back();
      --list.counts[old.space].all;
      mark(agent.index, false);
      entries_[agent.index].seat = {};
    }
    if (seat) {
      cover(std::size_t{agent.index} + 1);
      List& list = list_for(seat);
      entries_[agent.index] = {seat, static_cast<std::uint32_t>(list.agents.size())};
      list.agents.push_back(agent);
      ++list.counts[seat.space].all;
    }
  }

  /// The agent must have a seat. The mark lasts until it is placed again.
  void mark(std::uint32_t agent, bool marked) {
    if (Entry& entry = entries_[agent]; entry.marked != marked) {
      entry.marked = marked;
      lists_[entry.seat.poi].counts[entry.seat.space].marked += marked ? 1 : -1;
    }
  }

 private:
  struct Entry {
    Seat seat;
    std::uint32_t slot = 0;
    bool marked = false;
  };

  struct Tally {
    int all = 0;
    int marked = 0;
  };

  struct List {
    explicit List(std::pmr::memory_resource* memory) : agents(memory), counts(memory) {}
    LateVector<AgentId, Use> agents;
    std::pmr::vector<Tally> counts;  ///< By space.
  };

  [[nodiscard]] Tally tally(Seat seat) const {
    const bool known = seat.poi < lists_.size() && seat.space < lists_[seat.poi].counts.size();
    return known ? lists_[seat.poi].counts[seat.space] : Tally{};
  }

  List& list_for(Seat seat) {
    grow(lists_, std::size_t{seat.poi} + 1);
    List& list = lists_[seat.poi];
    if (seat.space >= list.counts.size()) {
      list.counts.resize(std::size_t{seat.space} + 1);
    }
    return list;
  }

  std::pmr::vector<Entry> entries_;
  std::pmr::vector<List> lists_;
};
using Roster = BasicRoster<>;

/// In a roster of households, each stands as a POI.
[[nodiscard]] inline Seat household_seat(HouseholdId household) {
  return household ? Seat{household.index, 0} : Seat{};
}

/// Who is where: the host's view has one, and a round works on another.
template <class Use = void>
struct BasicSeating {
  explicit BasicSeating(std::pmr::memory_resource* memory)
      : targets(memory), assigned(memory), households(memory) {}

  /// `activity` is the seat's.
  void set_target(AgentId agent, std::uint32_t activity, Seat seat) {
    targets.place(agent, seat);
    if (seat && assigned[activity][agent.index] == seat) {
      targets.mark(agent.index, true);
    }
  }

  void set_assignment(AgentId agent, std::uint32_t activity, Seat seat) {
    const Seat held = targets[agent.index];
    if (held && (held == seat || held == assigned[activity][agent.index])) {
      targets.mark(agent.index, held == seat);
    }
    assigned[activity].place(agent, seat);
  }

  /// The seats of a space that are neither held nor kept for someone assigned.
  [[nodiscard]] int room(const PoiRecord& poi, std::uint32_t space) const {
    const Seat seat{poi.id.index, space};
    const int away = assigned[poi.activity].count(seat) - targets.count_marked(seat);
    return poi.spaces[space].max - targets.count(seat) - away;
  }

  /// How many more a space needs.
  [[nodiscard]] int need(const PoiRecord& poi, std::uint32_t space) const {
    return (std::max)(poi.spaces[space].min - targets.count({poi.id.index, space}), 0);
  }

  /// The first space that is below its minimum, or `none`.
  [[nodiscard]] std::uint32_t short_space(const PoiRecord& poi) const {
    for (std::uint32_t space = 0; space < poi.space_count(); ++space) {
      if (need(poi, space) > 0) {
        return space;
      }
    }
    return none;
  }

  /// Whether it needs several agents at once, or some in a certain space, before it can take any.
  [[nodiscard]] bool is_needy(const PoiRecord& poi) const {
    return poi.has_minimum() && short_space(poi) != none;
  }

  Late<Roster, Use> targets;         ///< Those in the seat that they are assigned to are marked.
  LateVector<Roster, Use> assigned;  ///< By activity.
  Late<Roster, Use> households;
};
using Seating = BasicSeating<>;

}  // namespace throng::detail::targeting
