#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/targeting/records.hpp>

namespace throng::detail::targeting {

/// Gives each agent at most one seat, and lists the agents at each POI.
class Roster {
 public:
  explicit Roster(std::pmr::memory_resource* memory) : entries_(memory), lists_(memory) {}

  [[nodiscard]] Seat operator[](std::uint32_t agent) const {
    return agent < entries_.size() ? entries_[agent].seat : Seat{};
  }

  [[nodiscard]] std::span<const AgentId> at(std::uint32_t poi) const {
    return poi < lists_.size() ? lists_[poi].agents : std::span<const AgentId>{};
  }

  [[nodiscard]] int count(Seat seat) const {
    const bool known = seat.poi < lists_.size() && seat.space < lists_[seat.poi].counts.size();
    return known ? lists_[seat.poi].counts[seat.space] : 0;
  }

  [[nodiscard]] std::size_t extent() const { return lists_.size(); }

  void cover(std::size_t agents) { entries_.resize((std::max)(entries_.size(), agents)); }

  /// Makes room for the POI to fill up, unless it is very large.
  void reserve(const PoiRecord& poi) {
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
      --list.counts[old.space];
      entries_[agent.index].seat = {};
    }
    if (seat) {
      cover(std::size_t{agent.index} + 1);
      List& list = list_for(seat);
      entries_[agent.index] = {seat, static_cast<std::uint32_t>(list.agents.size())};
      list.agents.push_back(agent);
      ++list.counts[seat.space];
    }
  }

 private:
  struct Entry {
    Seat seat;
    std::uint32_t slot = 0;
  };

  struct List {
    explicit List(std::pmr::memory_resource* memory) : agents(memory), counts(memory) {}
    std::pmr::vector<AgentId> agents;
    std::pmr::vector<int> counts;  ///< By space.
  };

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

/// Who is where: the host's view has one, and a round works on another.
struct Seating {
  explicit Seating(std::pmr::memory_resource* memory)
      : targets(memory), assigned(memory), households(memory) {}

  /// The seats of a space that are neither held nor kept for someone assigned.
  [[nodiscard]] int room(const PoiRecord& poi, std::uint32_t space) const {
    const Seat seat{poi.id.index, space};
    const Roster& kept = assigned[poi.activity];
    int left = poi.spaces[space].max - targets.count(seat);
    for (const AgentId agent : kept.at(seat.poi)) {
      left -= kept[agent.index] == seat && targets[agent.index] != seat ? 1 : 0;
    }
    return left;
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

  [[nodiscard]] static Seat seat_of(HouseholdId household) {
    return household ? Seat{household.index, 0} : Seat{};
  }

  Roster targets;
  std::pmr::vector<Roster> assigned;  ///< By activity.
  Roster households;                  ///< Each household stands as a POI.
};

}  // namespace throng::detail::targeting
