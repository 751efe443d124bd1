#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>
#include <throng/assembly/flight.hpp>
#include <throng/assembly/options.hpp>
#include <throng/assembly/work.hpp>
#include <throng/core/late.hpp>

namespace throng::detail::assembly {

/// The agents, one array for each field. An agent's slot is its place in all of them; when one is
/// removed, the last takes its slot.
template <class Point>
class Agents {
 public:
  std::pmr::vector<Point> positions;  ///< In the world. Padded to whole squads, as `goals` is.
  std::pmr::vector<Point> goals;      ///< In the anchor's frame: a port, or where it rests.
  LateVector<Rotation, Point> orientations;
  LateVector<std::uint32_t, Point> ports;  ///< That it flies to, holds, or was just turned from.
  LateVector<EnsembleAgentId, Point> ids;
  LateVector<std::uint64_t, Point> handles;

  explicit Agents(std::pmr::memory_resource* memory)
      : positions(memory),
        goals(memory),
        orientations(memory),
        ports(memory),
        ids(memory),
        handles(memory),
        activities_(memory),
        squads_(memory),
        slots_(memory),
        pool_(memory) {}

  [[nodiscard]] std::size_t size() const { return ids.size(); }
  [[nodiscard]] const IdPool<EnsembleAgentTag>& pool() const { return pool_; }
  /// By an id's index; `nobody` if no agent has it.
  [[nodiscard]] std::uint32_t slot_of(std::uint32_t index) const {
    return index < slots_.size() ? slots_[index] : nobody;
  }

  [[nodiscard]] std::span<const AgentActivity> activities() const { return activities_; }
  [[nodiscard]] std::size_t count(AgentActivity activity) const {
    return counts_[static_cast<std::size_t>(activity)];
  }
  [[nodiscard]] std::size_t able() const { return size() - count(AgentActivity::knocked_out); }
  [[nodiscard]] bool any_moving() const {
    return std::any_of(squads_.begin(), squads_.end(),
                       [](const Squad& squad) { return (squad.cruising | squad.paced) != 0; });
  }

  void reserve(std::size_t count) {
    const auto reserve_in = [&](auto&... fields) { (fields.reserve(count + Squad::size), ...); };
    reserve_in(positions, goals, orientations, ports, ids, handles, activities_, slots_);
  }

  /// The agent is idle. The position is copied, since it may be one of those that growing moves.
  std::uint32_t add(Point position, std::uint64_t handle) {
    const auto slot = static_cast<std::uint32_t>(size());
    ids.push_back(pool_.create());
    handles.push_back(handle);
    orientations.emplace_back();
    ports.push_back(nobody);
    activities_.push_back(AgentActivity::idle);
    ++tally(AgentActivity::idle);
    if (slot == positions.size()) {
      squads_.emplace_back();
      positions.resize(slot + Squad::size, Point::Zero());
      goals.resize(slot + Squad::size, Point::Zero());
    }
    positions[slot] = std::move(position);
    slots_.resize(pool_.extent(), nobody);
    slots_[ids.back().index] = slot;
    return slot;
  }

  void remove(std::size_t slot) {
    const std::size_t last = size() - 1;
    const EnsembleAgentId id = ids[slot];
    --tally(activities_[slot]);
    drive(slot, drive_of(last));
    drive(last, Drive::none);
    slots_[ids[last].index] = static_cast<std::uint32_t>(slot);
    slots_[id.index] = nobody;
    pool_.destroy(id);
    positions[slot] = positions[last];
    goals[slot] = goals[last];
    const auto shorten = [&](auto&... fields) {
      ((fields[slot] = fields[last], fields.pop_back()), ...);
    };
    shorten(orientations, ports, ids, handles, activities_);
  }

  void set(std::size_t slot, AgentActivity activity, Drive how) {
    --tally(activities_[slot]);
    ++tally(activity);
    activities_[slot] = activity;
    drive(slot, how);
  }

  /// Every agent that is not knocked out becomes idle.
  void stand_down() {
    std::fill(squads_.begin(), squads_.end(), Squad{});
    std::fill(ports.begin(), ports.end(), nobody);
    for (AgentActivity& activity : activities_) {
      activity = activity == AgentActivity::knocked_out ? activity : AgentActivity::idle;
    }
    const std::size_t idle = able();
    counts_ = {};
    tally(AgentActivity::idle) = idle;
    tally(AgentActivity::knocked_out) = size() - idle;
  }

  /// Moves them all, and then calls `arrive(slot)`, in order, for each that reached its goal. A few
  /// calls earlier it calls `expect(port)`, which can fetch what that will read.
  void fly(const FlightStep& step, const Context& context, const auto& expect, const auto& arrive) {
    assembly::fly(step, squads_, positions.data(), goals.data(), context);
    std::array<std::uint32_t, 3 * Squad::size> batch;
    for (std::size_t squad = 0; squad < squads_.size();) {
      const auto arrivals = std::span(batch).first(list_arrivals(squad, batch));
      for (const std::uint32_t slot : arrivals) {
        const auto fetch = [slot](const auto&... fields) {
          (simd::prefetch(fields.data(), slot), ...);
        };
        fetch(goals, orientations, ids, handles, activities_);
        expect(ports[slot]);
      }
      for (const std::uint32_t slot : arrivals) {
        if (((squads_[slot / Squad::size].arrived >> (slot % Squad::size)) & 1U) != 0) {
          arrive(slot);
        }
      }
    }
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(pool_, ids, handles, positions, goals, orientations, ports, activities_, squads_);
    if constexpr (Archive::loading) {
      archive.require(archive.ok() && adopt_loaded(), "its agents are not consistent");
    }
  }

 private:
  static constexpr std::size_t kinds = static_cast<std::size_t>(AgentActivity::knocked_out) + 1;

  std::size_t& tally(AgentActivity activity) { return counts_[static_cast<std::size_t>(activity)]; }

  /// Lists a squad's worth, or up to twice that, and moves `squad` past them. Returns how many.
  std::size_t list_arrivals(std::size_t& squad, std::span<std::uint32_t> batch) const {
    std::size_t count = 0;
    for (; squad < squads_.size() && count < Squad::size; ++squad) {
      std::uint64_t rest = squads_[squad].arrived;
      do {  // three at a time, so that the loop's end is easy to predict
        THRONG_UNROLL
        for (int taken = 0; taken < 3; ++taken, rest &= rest - 1) {
          batch[count] = static_cast<std::uint32_t>(squad * Squad::size) +
                         static_cast<std::uint32_t>(std::countr_zero(rest));
          count += rest != 0 ? 1 : 0;
        }
      } while (rest != 0);
    }
    return count;
  }

  [[nodiscard]] Drive drive_of(std::size_t slot) const {
    const Squad& squad = squads_[slot / Squad::size];
    const auto has = [&](std::uint64_t bits) { return (bits >> (slot % Squad::size)) & 1U; };
    return static_cast<Drive>(has(squad.cruising) + 2 * has(squad.paced) + 3 * has(squad.carried));
  }

  void drive(std::size_t slot, Drive how) {
    Squad& squad = squads_[slot / Squad::size];
    const std::uint64_t bit = std::uint64_t{1} << (slot % Squad::size);
    squad.cruising = (squad.cruising & ~bit) | (how == Drive::cruising ? bit : 0);
    squad.paced = (squad.paced & ~bit) | (how == Drive::paced ? bit : 0);
    squad.carried = (squad.carried & ~bit) | (how == Drive::carried ? bit : 0);
    squad.arrived &= ~bit;  // it may have a new goal
  }

  bool adopt_loaded() {
    const std::size_t padded = squads_.size() * Squad::size;
    const auto lengths = {pool_.size(), handles.size(), orientations.size(), ports.size(),
                          activities_.size()};
    if ((std::min)(lengths) != size() || (std::max)(lengths) != size() || padded < size() ||
        positions.size() != padded || goals.size() != padded) {
      return false;
    }
    for (std::size_t slot = 0; slot < padded; ++slot) {
      if (!in_range(positions[slot], max_reached) || !in_range(goals[slot], max_reached) ||
          (slot >= size() && drive_of(slot) != Drive::none)) {
        return false;
      }
    }
    slots_.assign(pool_.extent(), nobody);
    for (std::uint32_t slot = 0; slot < size(); ++slot) {
      if (!pool_.alive(ids[slot]) || std::exchange(slots_[ids[slot].index], slot) != nobody ||
          activities_[slot] > AgentActivity::knocked_out) {
        return false;
      }
      ++tally(activities_[slot]);
    }
    return true;
  }

  LateVector<AgentActivity, Point> activities_;
  LateVector<Squad, Point> squads_;
  LateVector<std::uint32_t, Point> slots_;
  Late<IdPool<EnsembleAgentTag>, Point> pool_;
  std::array<std::size_t, kinds> counts_{};
};

}  // namespace throng::detail::assembly
