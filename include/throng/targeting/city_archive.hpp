#pragma once

// A city's stored form. Labels, variables and activities are stored as names, and the records
// number them as the saving program did, so loading renumbers them. In the middle of a round, both
// the frozen records and the edited ones are stored, with the units of work to do again.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>
#include <throng/core/snapshot.hpp>
#include <throng/targeting/city.hpp>

namespace throng::detail::targeting {

/// Of all that the program, and not the snapshot, says about the activities.
std::uint64_t fingerprint(const auto& activities) {
  Hasher hasher;
  for (const ActivityRecord& activity : activities) {
    const AnySelector& selector = activity.selector;
    Writer<Hasher>(hasher, 1)(activity.options, selector.rebalances, selector.assigns,
                              selector.keeps_households);
  }
  return hasher.digest();
}

/// What is stored as it stands.
void transfer_state(auto& archive, auto& city) {
  archive(city.order, city.now, city.agent_ids, city.poi_ids, city.household_ids, city.agents,
          city.positions, city.pois, city.told, city.untold, city.dirt, city.round.open);
  if (city.round.open) {
    archive(city.round.positions, city.round.order, city.round.dirt, city.round.removed,
            city.round.now, city.round.spent);
  }
}

inline constexpr SnapshotFormat snapshot_format{.kind = "targeting", .version = 1};

template <class City>
struct SavedCity {
  explicit SavedCity(const City& running) : city(&running) {}

  const City* city;

  void serialize(auto& archive) const {
    write_names(archive, city->label_names, city->labels_used);
    write_names(archive, city->variable_names, city->variables_used);
    write_names(archive, city->activity_names, city->activity_names.size());
    archive.elements(std::span(city->values).first(city->variables_used));
    archive(fingerprint(city->activities),
            fingerprint(city->round.open ? city->round.activities : city->activities));
    transfer_state(archive, *city);
    for (std::uint32_t poi = 0; poi < city->pois.size(); ++poi) {
      write_list(archive, city->seating.targets.at(poi));
      write_list(archive, city->seating.assigned[city->pois[poi].activity].at(poi));
    }
    for (std::uint32_t household = 0; household < city->household_ids.extent(); ++household) {
      write_list(archive, city->seating.households.at(household));
    }
  }

  static void write_names(auto& archive, const auto& names, std::uint32_t count) {
    archive(std::uint64_t{count});
    for (std::uint32_t number = 0; number < count; ++number) {
      write_list(archive, std::span(names[number]));
    }
  }

  static void write_list(auto& archive, auto items) {
    archive(static_cast<std::uint64_t>(items.size()));
    archive.elements(items);
  }
};

/// Loads a city that has the names and activities of the running one, and trusts nothing read.
template <class City>
class LoadedCity {
 public:
  explicit LoadedCity(const City& running)
      : city(running.memory),
        running_(&running),
        labels_(running.memory),
        variables_(running.memory),
        activities_(running.memory) {
    city.label_names = running.label_names;
    city.variable_names = running.variable_names;
    city.activity_names = running.activity_names;
    city.activities = running.activities;
  }

  void serialize(Reader& archive) {
    archive_ = &archive;
    read_names();
    std::uint64_t saved = 0;
    std::uint64_t frozen = 0;
    archive(saved, frozen);
    transfer_state(archive, city);
    if (archive.ok() && renumber() && is_sound() && read_rosters()) {
      const std::uint64_t running = fingerprint(city.activities);
      const bool patched =
          saved != running || !std::is_sorted(activities_.begin(), activities_.end());
      finish(patched, patched || frozen != running);
    }
  }

  City city;

 private:
  using Numbers = std::pmr::vector<std::uint32_t>;

  bool require(bool condition, std::string_view reason) {
    return archive_->require(condition, reason);
  }

  /// Returns one more than the largest number that the names have here.
  std::uint32_t read_names(NameTable& known, Numbers& numbers) {
    NameTable names(city.memory);
    (*archive_)(names);
    std::uint32_t used = 0;
    for (std::uint32_t number = 0; number < names.size(); ++number) {
      numbers.push_back(known.intern(names[number]));
      used = (std::max)(used, numbers.back() + 1);
    }
    return used;
  }

  /// An activity that the program no longer has is kept, disabled.
  void read_names() {
    city.labels_used = read_names(city.label_names, labels_);
    city.variables_used = read_names(city.variable_names, variables_);
    read_names(city.activity_names, activities_);
    city.activities.resize(city.activity_names.size(),
                           {city.activities[idle_activity].selector, {.enabled = false}});
    grow(city.seating.assigned, city.activities.size());
    city.values.resize(city.variable_names.size());
    for (const std::uint32_t variable : variables_) {
      (*archive_)(city.values[variable]);
    }
  }

  void renumber(std::uint32_t& number, const Numbers& numbers) {
    number = require(number < numbers.size(), "it uses a name that it does not hold")
                 ? numbers[number]
                 : 0;
  }

  void renumber(IndexSet& set, const Numbers& numbers) {
    IndexSet renumbered(city.memory);
    set.for_each([&](std::uint32_t number) {
      renumber(number, numbers);
      renumbered.set(number, true);
    });
    set = renumbered;
  }

  bool renumber() {
    city.agents.for_each_version([&](AgentRecord& agent) {
      renumber(agent.labels, labels_);
      renumber(agent.preferences, activities_);
      for (auto& assignment : agent.assignments) {
        renumber(assignment.first, activities_);
      }
    });
    city.pois.for_each_version([&](PoiRecord& poi) { renumber(poi); });
    for (Target& told : city.told) {
      if (told.activity) {
        renumber(told.activity.index, activities_);
      }
    }
    return renumber_order(city.order) && (!city.round.open || renumber_order(city.round.order));
  }

  void renumber(PoiRecord& poi) {
    renumber(poi.activity, activities_);
    for (SpaceRecord& space : poi.spaces) {
      renumber(space.required, labels_);
      renumber(space.prohibited, labels_);
      require(space.min >= 0 && space.min <= space.max, "a space's min is above its max");
    }
    for (Condition& condition : poi.conditions) {
      renumber(condition.variable.index, variables_);
      require(condition.comparison <= Comparison::greater, "a comparison is unknown");
    }
    for (auto& own : poi.values) {
      renumber(own.first.index, variables_);
    }
    require(is_finite(poi.position) && poi.waiting_since >= 0 && poi.spaces.size() <= max_spaces &&
                poi.spaces.empty() == !poi.id && (poi.activity == idle_activity) == !poi.id &&
                (poi.id || !poi.active),
            "a POI is not whole");
  }

  /// An activity that the save does not have takes the place that the program gives it.
  bool renumber_order(Numbers& order) {
    BitSet listed(city.memory);
    for (std::uint32_t& activity : order) {
      renumber(activity, activities_);
      require(!listed.contains(activity), "an activity is listed twice");
      listed.insert(activity);
    }
    if (!require(order.size() == activities_.size() && order.size() >= 2 &&
                     order.front() == scene_activity && order.back() == idle_activity,
                 "its activity list is not whole")) {
      return false;
    }
    for (const std::uint32_t activity : running_->order) {
      if (!listed.contains(activity)) {
        const auto rank = (std::min)(std::size_t{city.activities[activity].rank}, order.size() - 1);
        order.insert(order.begin() + static_cast<std::ptrdiff_t>(rank), activity);
      }
    }
    return true;
  }

  [[nodiscard]] bool is_sound(const AgentRecord& agent, const auto& pois) const {
    const auto exists = [&](Seat seat) { return seat.poi < pois.size() && pois[seat.poi].id; };
    bool sound = agent.seat ? agent.id && exists(agent.seat) && agent.seat.space < max_spaces
                            : agent.seat == Seat{};
    for (const auto& [activity, seat] : agent.assignments) {
      sound = sound && agent.id && exists(seat) && pois[seat.poi].activity == activity &&
              seat.space < pois[seat.poi].spaces.size() && agent.assignment(activity) == seat;
    }
    for (const Ban& ban : agent.bans) {
      sound = sound && !std::isnan(ban.until);
    }
    return sound && !std::isnan(agent.severity) &&
           (!agent.household || (agent.id && agent.household.index < city.household_ids.extent()));
  }

  [[nodiscard]] bool is_sound(const auto& agents, std::span<const Vec2f> positions,
                              const auto& pois, const Dirt& dirt, double now) const {
    bool sound = positions.size() == agents.size() && dirt.agents.extent() <= agents.size() &&
                 dirt.pois.extent() <= pois.size() && std::isfinite(now);
    for (std::uint32_t index = 0; sound && index < agents.size(); ++index) {
      sound = (!agents[index].id || agents[index].id.index == index) &&
              is_finite(positions[index]) && is_sound(agents[index], pois);
    }
    for (std::uint32_t index = 0; sound && index < pois.size(); ++index) {
      sound = !pois[index].id || pois[index].id.index == index;
    }
    return sound;
  }

  bool is_sound() {
    const auto& round = city.round;
    bool sound =
        city.agents.is_frozen() == round.open && city.pois.is_frozen() == round.open &&
        city.agents.size() == city.agent_ids.extent() &&
        city.pois.size() == city.poi_ids.extent() && city.told.size() == city.agents.size() &&
        is_sound(city.agents, city.positions, city.pois, city.dirt, city.now) &&
        (!round.open ||
         is_sound(city.agents.base(), round.positions, city.pois.base(), round.dirt, round.now));
    for (std::uint32_t index = 0; sound && index < city.agents.size(); ++index) {
      sound = city.agents[index].id == city.agent_ids.at(index) &&
              is_kept_or_removed(city.agents, index, round.removed.agents, city.dirt.agents);
    }
    for (std::uint32_t index = 0; sound && index < city.pois.size(); ++index) {
      sound = city.pois[index].id == city.poi_ids.at(index) &&
              is_kept_or_removed(city.pois, index, round.removed.pois, city.dirt.pois);
    }
    city.untold.for_each([&](std::uint32_t index) { sound = sound && city.agent_ids.at(index); });
    return require(sound, "its agents and POIs disagree");
  }

  static bool is_kept_or_removed(const auto& records, std::uint32_t index, const BitSet& removed,
                                 const BitSet& dirty) {
    const auto frozen = records.base();
    return removed.contains(index) ? dirty.contains(index)
                                   : index >= frozen.size() || !frozen[index].id ||
                                         frozen[index].id == records[index].id;
  }

  /// `seat_of(record)` gives the seat that an agent on this list must have.
  void read_list(Roster& roster, std::uint32_t list, const auto& seat_of) {
    std::pmr::vector<AgentId> agents(city.memory);
    (*archive_)(agents);
    for (const AgentId agent : agents) {
      if (require(city.agent_ids.alive(agent) && !roster[agent.index] &&
                      seat_of(city.agents[agent.index]).poi == list,
                  "it lists an agent in the wrong place")) {
        roster.place(agent, seat_of(city.agents[agent.index]));
      }
    }
  }

  bool read_rosters() {
    Seating& seating = city.seating;
    for (std::uint32_t poi = 0; poi < city.pois.size(); ++poi) {
      const std::uint32_t activity = city.pois[poi].activity;
      read_list(seating.targets, poi, [](const AgentRecord& agent) { return agent.seat; });
      read_list(seating.assigned[activity], poi,
                [&](const AgentRecord& agent) { return agent.assignment(activity); });
      require(!city.pois[poi].id || city.counts_hold(city.pois[poi]), "a POI's counts are broken");
    }
    for (std::uint32_t household = 0; household < city.household_ids.extent(); ++household) {
      read_list(seating.households, household,
                [](const AgentRecord& agent) { return household_seat(agent.household); });
    }
    for (std::uint32_t index = 0; index < city.agents.size(); ++index) {
      const AgentRecord& agent = city.agents[index];
      bool listed = seating.households[index] == household_seat(agent.household);
      for (const auto& [activity, seat] : agent.assignments) {
        listed = listed && seating.assigned[activity][index] == seat;
        if (seating.targets[index] == seat) {
          seating.targets.mark(index, true);
        }
      }
      require(listed, "an agent is missing from a list");
    }
    return archive_->ok();
  }

  void finish(bool patched, bool round_is_void) {
    for (std::uint32_t index = 0; index < city.agents.size(); ++index) {
      const AgentRecord& agent = city.agents[index];
      city.displaced.set(index, agent.seat != city.seating.targets[index]);
      for (const Ban& ban : agent.bans) {
        city.schedule(agent.id, ban);
      }
    }
    city.rank_activities();
    city.round.activities = city.activities;
    for (std::uint32_t rank = 0; rank < city.round.order.size(); ++rank) {
      city.round.activities[city.round.order[rank]].rank = rank;
    }
    if (round_is_void) {
      city.abandon();
    }
    if (patched) {
      city.dirty_everything();
    }
  }

  const City* running_;
  Reader* archive_ = nullptr;
  Numbers labels_;  ///< For each stored number, the number here. Likewise the next two.
  Numbers variables_;
  Numbers activities_;
};

}  // namespace throng::detail::targeting
