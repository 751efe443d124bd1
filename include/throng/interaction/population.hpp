#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/core/context.hpp>
#include <throng/core/id.hpp>
#include <throng/interaction/entity.hpp>
#include <throng/interaction/hits.hpp>

namespace throng::detail::ioda {

/// Each standing includes the one before it.
enum class Standing : std::uint8_t { absent = 0, alive = 1, operative = 3 };

/// An array whose elements never move, so that a birth leaves every reference good.
template <class T>
class Paged {
 public:
  static constexpr std::uint32_t page_size = 1024;

  explicit Paged(std::pmr::memory_resource* memory) : pages_(memory) {}

  T& operator[](std::uint32_t slot) { return pages_[slot / page_size][slot % page_size]; }
  const T& operator[](std::uint32_t slot) const {
    return pages_[slot / page_size][slot % page_size];
  }

  void extend_to(std::size_t size) {
    if (size_ < size) [[unlikely]] {
      grow_to(size);
    }
  }

 private:
  THRONG_NOINLINE void grow_to(std::size_t size) {
    size += -size % 64;
    while (size_ < size) {
      if (size_ % page_size == 0) {
        pages_.emplace_back().reserve(page_size);
      }
      const std::size_t more = (std::min)(size - size_, page_size - size_ % page_size);
      pages_.back().resize(pages_.back().size() + more);
      size_ += more;
    }
  }

  std::pmr::vector<std::pmr::vector<T>> pages_;
  std::size_t size_ = 0;
};

/// All that the library knows of one family's agents, by slot, apart from their own state. A dead
/// agent keeps its slot until `release`, at the end of the step.
template <class Space>
class Population {
 public:
  using Point = typename Space::Point;

  std::pmr::vector<Standing> standings;
  std::pmr::vector<std::uint32_t> generations;  ///< Of the id in each slot, or 0.
  std::pmr::vector<Point> positions;
  std::pmr::vector<Point> previous;  ///< Before the last step, if it was run from a frame.
  typename Space::Index index;
  bool indexed = false;  ///< A family that nobody searches pays for no index.
  bool of_cells;
  std::uint32_t living = 0;

  Population(std::size_t family, bool cells, const typename Space::Shape& domain,
             const Context& context)
      : standings(context.memory),
        generations(context.memory),
        positions(context.memory),
        previous(context.memory),
        index(domain, cells, context),
        of_cells(cells),
        tag_(place_of(family, 0)),
        ids_(context.memory),
        hosts_(context.memory),
        members_(context.memory) {}

  [[nodiscard]] std::uint32_t extent() const {
    return static_cast<std::uint32_t>(standings.size());
  }
  [[nodiscard]] Place place_at(std::uint32_t slot) const { return tag_ + slot; }
  [[nodiscard]] bool is_alive(std::uint32_t slot) const {
    return standings[slot] != Standing::absent;
  }
  [[nodiscard]] EntityId id_at(std::uint32_t slot) const {
    return {place_at(slot), generations[slot]};
  }
  /// True also for an agent that died in this step.
  [[nodiscard]] bool knows(EntityId id) const {
    return id.slot() < extent() && generations[id.slot()] == id.generation && id;
  }
  [[nodiscard]] std::uint64_t host_at(std::uint32_t slot) const {
    return slot < hosts_.size() ? hosts_[slot] : 0;
  }

  [[nodiscard]] bool full() const { return ids_.size() >= max_slots; }

  void reserve(std::size_t count) {
    ids_.reserve(count);
    standings.reserve(count);
    generations.reserve(count);
    positions.reserve(count);
  }

  THRONG_FLATTEN_APART EntityId add(const Point& position, std::uint64_t host) {
    const auto [slot, generation] = ids_.create();
    if (slot == extent()) {
      push(standings, Standing::alive);
      push(generations, generation);
      push(positions, position);
    }
    generations[slot] = generation;
    standings[slot] = Standing::alive;
    positions[slot] = position;
    if (slot < previous.size()) {
      previous[slot] = position;
    }
    if (host != 0 || slot < hosts_.size()) {
      resize_out_of_line(hosts_, (std::max)(hosts_.size(), slot + std::size_t{1}));
      hosts_[slot] = host;
    }
    if (indexed) {
      index.insert(place_at(slot), position);
    }
    ++living;
    return {place_at(slot), generation};
  }

  void lay_cells(const typename Space::Shape& domain) {
    reserve(domain.cells());
    for (Point cell = Point::Zero(); extent() < domain.cells(); cell = domain.cell_after(cell)) {
      add(cell, 0);
    }
  }

  void remove(std::uint32_t slot) {
    standings[slot] = Standing::absent;
    if (indexed) {
      index.erase(place_at(slot));
    }
    --living;
  }

  void release(EntityId id) {
    ids_.destroy({id.slot(), id.generation});
    generations[id.slot()] = 0;
  }

  void move(std::uint32_t slot, const Point& position) {
    positions[slot] = position;
    if (indexed) {
      index.move(place_at(slot), position);
    }
  }

  /// Moves an agent if the index need not be rearranged, which many threads may do at once.
  bool nudge(std::uint32_t slot, const Point& position) {
    positions[slot] = position;
    return !indexed || index.nudge(place_at(slot), position);
  }

  void make_operative() {
    const auto promote = [](auto word, auto lowest_bits) {
      return word | (word & lowest_bits) << 1U;
    };
    std::size_t slot = 0;
    for (std::uint64_t word = 0; slot + sizeof word <= standings.size(); slot += sizeof word) {
      std::memcpy(&word, &standings[slot], sizeof word);
      word = promote(word, std::uint64_t{0x0101010101010101});
      std::memcpy(&standings[slot], &word, sizeof word);
    }
    for (; slot < standings.size(); ++slot) {
      standings[slot] = static_cast<Standing>(promote(static_cast<unsigned>(standings[slot]), 1U));
    }
  }

  /// Writes the places of those with at least this standing, and returns the end of them. There
  /// must be room for one more.
  Place* enlist(Standing least, Place* out) const {
    const Standing* const standing = standings.data();
    for (std::uint32_t slot = 0, end = extent(), tag = tag_; slot < end; ++slot) {
      *out = tag + slot;
      out += standing[slot] >= least ? 1 : 0;
    }
    return out;
  }

  void prefetch_agent(std::uint32_t slot) const {
    prefetch(&standings[slot]);
    prefetch(&positions[slot]);
    prefetch(&generations[slot]);
  }

  THRONG_NOINLINE void build_index() {
    members_.resize(living + std::size_t{1});
    enlist(Standing::alive, members_.data());
    index.build(std::span(members_).first(living), positions);
    indexed = true;
  }

  /// Agents are stored in the index's order, since the order of perception follows from it.
  template <class Archive>
  void transfer(Archive& archive, const typename Space::Shape& domain, const auto& transfer_state) {
    archive(ids_, indexed);
    if constexpr (Archive::loading) {
      load_members(archive, domain, transfer_state);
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
    if constexpr (Archive::loading) {
      indexed &= archive.ok();
    }
    if (indexed) {
      index.transfer(archive, members_, positions);
    }
  }

 private:
  void load_members(auto& archive, const typename Space::Shape& domain, const auto& load_state) {
    bool whole = ids_.extent() <= max_slots;
    if constexpr (Space::has_cells) {
      whole &= !of_cells || (ids_.size() == domain.cells() && ids_.extent() == domain.cells());
    }
    if (!archive.require(whole, "a family has too many or too few agents")) {
      return;
    }
    living = static_cast<std::uint32_t>(ids_.size());
    standings.assign(ids_.extent(), Standing::absent);
    generations.assign(ids_.extent(), 0);
    positions.assign(ids_.extent(), Point::Zero());
    hosts_.assign(ids_.extent(), 0);
    members_.resize(living);
    for (std::uint32_t left = living; left > 0; --left) {
      std::uint32_t slot = 0;
      archive(slot);
      if (!archive.require(ids_.at(slot) && !is_alive(slot), "an agent is unknown or repeated")) {
        return;
      }
      Point& position = positions[slot];
      archive(position, hosts_[slot]);
      bool placed = Space::admits(position) && domain.confine(position) == position;
      if constexpr (Space::has_cells) {
        placed = placed && (!of_cells || domain.number_of(position) == slot);
      }
      archive.require(placed, "an agent is outside the world");
      standings[slot] = Standing::alive;
      generations[slot] = ids_.at(slot).generation;
      members_[left - 1] = place_at(slot);
      load_state(slot);
    }
  }

  Place tag_;
  IdPool<EntityId> ids_;
  std::pmr::vector<std::uint64_t> hosts_;  ///< As long as the last slot that has a handle.
  std::pmr::vector<Place> members_;        ///< Scratch for building the index.
};

}  // namespace throng::detail::ioda
