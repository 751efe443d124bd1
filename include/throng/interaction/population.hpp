#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/core/context.hpp>
#include <throng/core/id.hpp>
#include <throng/core/simd.hpp>
#include <throng/interaction/entity.hpp>
#include <throng/interaction/hits.hpp>

namespace throng::detail::ioda {

/// Each standing includes the one before it.
enum class Standing : std::int8_t { absent = 0, alive = 1, operative = 3 };

/// The ids of one family, with a slot for their index.
using SlotPool = IdPool<struct SlotTag>;

EntityId id_in(const std::same_as<SlotPool> auto& ids, Place place) {
  return {{place, ids.generation_at(slot_of(place))}};
}

/// All that the library knows of one family's agents, by slot, apart from their own state. A dead
/// agent keeps its slot until `release`, at the end of the step.
template <class Space>
class Population {
 public:
  using Point = typename Space::Point;

  SlotPool ids;
  std::pmr::vector<Standing> standings;
  std::pmr::vector<Point> positions;
  std::pmr::vector<Point> previous;  ///< Before the last step, if it was run from a frame.
  typename Space::Index index;
  bool indexed = false;  ///< A family that nobody searches pays for no index.
  bool counted = false;  ///< Nor, on a lattice, for `index.counts` until they are needed.
  bool of_cells;
  std::uint32_t living = 0;

  Population(std::size_t family, bool cells, const typename Space::Shape& domain,
             const Context& context)
      : ids(context.memory),
        standings(context.memory),
        positions(context.memory),
        previous(context.memory),
        index(domain, cells, context),
        of_cells(cells),
        tag_(place_of(family, 0)),
        simd_(context.simd),
        hosts_(context.memory),
        members_(context.memory) {}

  [[nodiscard]] std::uint32_t extent() const {
    return static_cast<std::uint32_t>(standings.size());
  }
  [[nodiscard]] Place place_at(std::uint32_t slot) const { return tag_ + slot; }
  [[nodiscard]] bool is_alive(std::uint32_t slot) const {
    return standings[slot] != Standing::absent;
  }
  [[nodiscard]] EntityId id_at(std::uint32_t slot) const { return id_in(ids, place_at(slot)); }
  /// True also for an agent that died in this step.
  [[nodiscard]] bool knows(EntityId id) const { return ids.alive({id.slot(), id.generation}); }
  [[nodiscard]] std::uint64_t host_at(std::uint32_t slot) const {
    return slot < hosts_.size() ? hosts_[slot] : 0;
  }

  [[nodiscard]] std::size_t room() const { return max_slots - ids.size(); }

  void reserve(std::size_t count) {
    ids.reserve(count);
    standings.reserve(count);
    positions.reserve(count);
  }

  EntityId add(const Point& position, std::uint64_t host) {
    const auto [slot, generation] = ids.create();
    if (slot == extent()) [[unlikely]] {
      push(standings, Standing::alive);
      push(positions, position);
    }
    standings[slot] = Standing::alive;
    positions[slot] = position;
    if (slot < previous.size()) {
      previous[slot] = position;
    }
    if (host != 0 && slot >= hosts_.size()) {
      resize_out_of_line(hosts_, slot + std::size_t{1});
    }
    if (slot < hosts_.size()) {
      hosts_[slot] = host;
    }
    if (indexed) {
      index.insert(place_at(slot), position);
    }
    count_in(position);
    ++living;
    return {{place_at(slot), generation}};
  }

  THRONG_FLATTEN_APART void lay_cells(const typename Space::Shape& domain) {
    const std::uint32_t cells = domain.cells();
    reserve(cells);
    standings.resize(cells, Standing::operative);
    for (Point cell = Point::Zero(); living < cells; cell = domain.cell_after(cell), ++living) {
      (void)ids.create();
      push(positions, cell);
    }
  }

  void remove(std::uint32_t slot) {
    standings[slot] = Standing::absent;
    if (indexed) {
      index.erase(place_at(slot));
    }
    count_out(positions[slot]);
    --living;
  }

  void release(EntityId id) { ids.destroy({id.slot(), id.generation}); }

  void move(std::uint32_t slot, const Point& position) {
    count_out(positions[slot]);
    count_in(position);
    positions[slot] = position;
    if (indexed) {
      index.move(place_at(slot), position);
    }
  }

  /// Moves an agent if the index need not be rearranged, which many threads may do at once.
  bool nudge(std::uint32_t slot, const Point& position) {
    bool moves = !indexed && !counted;
    if constexpr (Space::has_cells) {
      moves = moves || position == positions[slot];
    } else {
      moves = moves || index.nudge(place_at(slot), position);
    }
    if (moves) {
      positions[slot] = position;
    }
    return moves;
  }

  void make_operative() {
    for_each_in_blocks(std::span(standings), [](Standing& standing, std::size_t /*slot*/) {
      standing = standing == Standing::absent ? Standing::absent : Standing::operative;
    });
  }

  /// Writes the places of those with at least this standing, and returns the end of them. There
  /// must be room for every slot.
  Place* enlist(Standing least, Place* out) const {
    return simd::dispatch(simd_, [&]<class Isa>(Isa) THRONG_KERNEL {
      using Words = simd::Pack<std::int32_t, Isa>;
      const auto* const bytes = reinterpret_cast<const std::int8_t*>(standings.data());
      Place* end = out;
      std::uint32_t slot = 0;
      for (; slot + Words::size <= extent(); slot += Words::size) {
        const auto ready = Words::load(bytes + slot) >= static_cast<std::int32_t>(least);
        end += (simd::Pack<Place, Isa>::iota() + place_at(slot)).compress_store(end, ready);
      }
      for (; slot < extent(); ++slot) {
        *end = place_at(slot);
        end += standings[slot] >= least ? 1 : 0;
      }
      return end;
    });
  }

  void prefetch_agent(std::uint32_t slot) const {
    prefetch(&standings[slot]);
    prefetch(&positions[slot]);
    prefetch(&ids.generation_at(slot));
  }

  /// Called once a step. A rebuild's scratch grows when the family does, not steps later.
  void refit_index() {
    members_.reserve(standings.capacity());
    if (index.outgrown(living)) {
      build_index();
    }
  }

  THRONG_NOINLINE void build_index() {
    members_.resize(extent());
    enlist(Standing::alive, members_.data());
    index.build(std::span(members_).first(living), positions);
    indexed = true;
  }

  THRONG_NOINLINE void build_counts()
    requires Space::has_cells
  {
    index.counts.clear();
    counted = true;
    for (std::uint32_t slot = 0; slot < extent(); ++slot) {
      if (is_alive(slot)) {
        count_in(positions[slot]);
      }
    }
  }

  /// Agents are stored in the index's order, since the order of perception follows from it.
  template <class Archive>
  void transfer(Archive& archive, const typename Space::Shape& domain, const auto& transfer_state) {
    auto kept = static_cast<std::uint8_t>((indexed ? 1 : 0) + (counted ? 2 : 0));
    archive(ids, kept);
    if constexpr (Archive::loading) {
      archive.require(kept <= (Space::has_cells ? 3 : 1), "its kind of index is unknown");
      load_members(archive, domain, transfer_state);
      indexed = kept % 2 == 1 && archive.ok();
      counted = kept >= 2 && archive.ok();
    } else {
      const auto save = [&](Place place) {
        const std::uint32_t slot = slot_of(place);
        archive(slot, positions[slot], host_at(slot));
        transfer_state(slot);
      };
      if (indexed) {
        index.unwind(save);
      }
      for (std::uint32_t slot = 0; !indexed && slot < extent(); ++slot) {
        if (is_alive(slot)) {
          save(place_at(slot));
        }
      }
    }
    if constexpr (Space::has_cells) {
      if (indexed || counted) {
        archive(index.counts.fullest);
      }
    } else if (indexed) {
      index.transfer(archive, members_, positions);
    }
  }

  /// Builds what is as large as a lattice, and so must wait until a whole snapshot is accepted.
  void finish_loading() {
    if constexpr (Space::has_cells) {
      indexed ? index.build(members_, positions) : void();
      counted ? build_counts() : void();
    }
  }

 private:
  void count_in([[maybe_unused]] const Point& position) {
    if constexpr (Space::has_cells) {
      if (counted) [[unlikely]] {
        index.counts.add(position);
      }
    }
  }

  void count_out([[maybe_unused]] const Point& position) {
    if constexpr (Space::has_cells) {
      if (counted) [[unlikely]] {
        index.counts.remove(position);
      }
    }
  }

  void load_members(auto& archive, const typename Space::Shape& domain, const auto& load_state) {
    bool whole = ids.extent() <= max_slots;
    if constexpr (Space::has_cells) {
      whole &= !of_cells || (ids.size() == domain.cells() && ids.extent() == domain.cells());
    }
    if (!archive.require(whole, "a family has too many or too few agents")) {
      return;
    }
    living = static_cast<std::uint32_t>(ids.size());
    standings.assign(ids.extent(), Standing::absent);
    positions.assign(ids.extent(), Point::Zero());
    hosts_.assign(ids.extent(), 0);
    members_.resize(living);
    for (std::uint32_t left = living; left > 0; --left) {
      std::uint32_t slot = 0;
      archive(slot);
      if (!archive.require(ids.at(slot) && !is_alive(slot), "an agent is unknown or repeated")) {
        return;
      }
      Point& position = positions[slot];
      archive(position, hosts_[slot]);
      bool placed = Space::admits(position) && domain.confine(position) == position;
      if constexpr (Space::has_cells) {
        placed = placed && (!of_cells || domain.number_of(position) == slot);
      }
      archive.require(placed, "an agent is outside the world");
      standings[slot] = Standing::operative;
      members_[left - 1] = place_at(slot);
      load_state(slot);
    }
  }

  Place tag_;
  SimdLevel simd_;
  std::pmr::vector<std::uint64_t> hosts_;  ///< As long as the last slot that has a handle.
  std::pmr::vector<Place> members_;        ///< Scratch for building the index.
};

}  // namespace throng::detail::ioda
