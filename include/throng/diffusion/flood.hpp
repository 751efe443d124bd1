#pragma once

// A flood gives each cell one update, in order outward from the goals, starting from no scent. A
// cell gets at most 0.95 of its greatest neighbor, so the only peaks are goals. The order is
// breadth-first if all gains and all goals are alike, and otherwise highest value first, to
// within a factor of 4. Cells that are next in that order are updated together, in packs.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <throng/core/budget.hpp>
#include <throng/core/line_buffer.hpp>
#include <throng/core/simd.hpp>
#include <throng/diffusion/corridor.hpp>
#include <throng/diffusion/wide.hpp>

namespace throng::detail {

template <class Medium>
class ScentFlood {
 public:
  explicit ScentFlood(std::pmr::memory_resource* memory)
      : cells_(memory), below_(memory), tops_(memory) {}

  /// The medium's seeds must be strongest first.
  void start(const Medium& medium) {
    const auto& seeds = medium.seeds;
    by_value_ =
        !seeds.empty() && (medium.unusual_gains != 0 || seeds.front().value != seeds.back().value);
    cells_.resize(medium.layout.lines() * medium.layout.width() + 2);
    if (by_value_) {
      below_.resize(cells_.size());
      tops_.assign(buckets, 0);
      level_ = seeds.front().value / bucket_width;
    }
    cleared_ = planted_ = 0;
    head_ = tail_ = level_end_ = 1;
  }

  /// Goes on filling `plane`, and returns whether it is full.
  bool advance(const Medium& medium, std::uint32_t* plane, SimdLevel simd, Meter& meter) {
    return simd::dispatch(simd, [&](auto isa) THRONG_KERNEL {
      return clear(isa, medium, plane, meter) &&
             (by_value_ ? highest_first(isa, medium, plane, meter)
                        : breadth_first(isa, medium, plane, meter));
    });
  }

 private:
  using Runner = typename Corridors<Medium>::Runner;

  /// No more than the least that scent falls by in one cell.
  static constexpr std::uint32_t bucket_width = 2 * wide::doubling;
  /// More than scent can fall through in one cell.
  static constexpr std::uint32_t buckets = 512;
  static constexpr std::size_t batch_size = 128;

  /// Cells to update together, with what their neighbors held before any of them was.
  struct Batch {
    using Column = std::array<std::uint32_t, batch_size>;
    alignas(64) std::array<Column, 4> neighbors{};
    Column gains{};
    Column values{};
  };

  template <class Isa>
  THRONG_KERNEL bool clear(Isa /*isa*/, const Medium& medium, std::uint32_t* plane, Meter& meter) {
    using U = simd::Pack<std::uint32_t, Isa>;
    constexpr std::size_t piece = 1 << 14;
    const std::int8_t* links = medium.links.first();
    while (cleared_ < medium.layout.plane_size()) {
      const std::size_t end = (std::min)(cleared_ + piece, medium.layout.plane_size());
      if (!meter.allow((end - cleared_) / 64)) {
        return false;
      }
      for (std::size_t at = cleared_; at < end; at += U::size) {
        (U::load(links + at) >> 31U).store(plane + at);
      }
      cleared_ = end;
    }
    return true;
  }

  /// Calls `fn(which, index)` for the four neighbors of a cell.
  THRONG_KERNEL static void around(std::size_t cell, std::size_t stride, const auto& fn) {
    fn(0U, cell - 1);
    fn(1U, cell + 1);
    fn(2U, cell - stride);
    fn(3U, cell + stride);
  }

  template <class Isa>
  THRONG_KERNEL static void update(Isa /*isa*/, Batch& batch, std::size_t count, float diffusion,
                                   const auto& gain_of) {
    using U = simd::Pack<std::uint32_t, Isa>;
    const auto& columns = batch.neighbors;
    if (count <= 2) {
      // A pack would wait longer for these few stores than plain numbers take.
      for (std::size_t k = 0; k < count; ++k) {
        const std::uint32_t neighbors[4]{columns[0][k], columns[1][k], columns[2][k],
                                         columns[3][k]};
        batch.values[k] = wide::first_update(neighbors, diffusion, gain_of(batch.gains[k]));
      }
      return;
    }
    for (std::size_t k = 0; k < count; k += U::size) {
      const U neighbors[4]{U::load(&columns[0][k]), U::load(&columns[1][k]),
                           U::load(&columns[2][k]), U::load(&columns[3][k])};
      wide::first_update(neighbors, simd::Pack<float, Isa>(diffusion),
                         U(gain_of(U::load(&batch.gains[k]))))
          .store(&batch.values[k]);
    }
  }

  template <class Isa>
  THRONG_KERNEL bool breadth_first(Isa isa, const Medium& medium, std::uint32_t* plane,
                                   Meter& meter) {
    const std::size_t stride = medium.layout.stride;
    const std::uint32_t gain = medium.usual_gain;
    const Corridors<Medium> corridors(medium, plane);
    std::uint32_t* const queue = cells_.data();
    std::size_t tail = tail_;
    Batch batch;
    const auto look_around = [&](std::size_t cell, std::size_t k) THRONG_KERNEL {
      around(cell, stride, [&](std::size_t which, std::size_t next) THRONG_KERNEL {
        const std::uint32_t value = plane[next];
        batch.neighbors[which][k] = value;
        if (value == 0) {
          plane[next] = flood_taken;
          queue[tail++] = static_cast<std::uint32_t>(next);
        }
      });
    };

    for (const auto& seed : std::span(medium.seeds).subspan(planted_)) {
      plane[seed.index] = seed.value;
    }
    for (; planted_ < medium.seeds.size(); ++planted_) {
      look_around(medium.seeds[planted_].index, 0);
    }
    std::size_t head = head_;
    std::size_t level_end = level_end_;
    while (head < tail) {
      level_end = head == level_end ? tail : level_end;
      const std::size_t count = (std::min)(level_end - head, batch_size);
      if (!meter.allow(count)) {
        break;
      }
      if (tail - head == count && count <= 2 && corridors.leads_on(queue[head])) {
        if (const std::size_t run = race_in_turn(corridors, &queue[head], count); run != 0) {
          level_end = run % 2 == 0 ? tail : head + 1;
          meter.charge(run);
          continue;
        }
      }
      for (std::size_t k = 0; k < count; ++k) {
        look_around(queue[head + k], k);
      }
      update(isa, batch, count, medium.diffusion, [&](const auto&) { return gain; });
      for (std::size_t k = 0; k < count; ++k) {
        plane[queue[head + k]] = batch.values[k];
      }
      head += count;
    }
    head_ = head;
    tail_ = tail;
    level_end_ = level_end;
    return head == tail;
  }

  /// Takes the queue's one or two cells along their corridors. Returns the cells updated.
  THRONG_NOINLINE static std::size_t race_in_turn(const Corridors<Medium>& corridors,
                                                  std::uint32_t* cells, std::size_t count) {
    Runner due = corridors.runner_at(cells[0]);
    Runner other = count == 2 ? corridors.runner_at(cells[1]) : Runner{};
    const std::size_t run = corridors.race(due, other, true, 0);
    cells[count - 1] = static_cast<std::uint32_t>(other.cell);
    cells[0] = static_cast<std::uint32_t>(due.cell);
    return run;
  }

  /// A cell is queued once, by its greatest neighbor, which fixes its value to within a factor
  /// of 4.
  template <class Isa>
  THRONG_KERNEL bool highest_first(Isa isa, const Medium& medium, std::uint32_t* plane,
                                   Meter& meter) {
    const auto& seeds = medium.seeds;
    const Corridors<Medium> corridors(medium, plane);
    Batch batch;
    typename Batch::Column cells{};
    while (head_ < tail_ || planted_ < seeds.size()) {
      if (!meter.allow()) {
        return false;
      }
      const std::uint32_t seed_level =
          planted_ < seeds.size() ? seeds[planted_].value / bucket_width : 0;
      level_ = head_ < tail_ ? first_level_from(level_, seed_level) : seed_level;
      if (planted_ < seeds.size() && level_ <= seed_level) {
        reach(medium, plane, seeds[planted_].index, seeds[planted_].value);
        ++planted_;
        continue;
      }
      if (tail_ - head_ <= 2 && corridors.leads_on(cells_[tops_[level_ % buckets]])) {
        if (const std::size_t run = race_by_value(corridors, seed_level); run != 0) {
          meter.charge(run);
          continue;
        }
      }
      std::size_t count = 0;
      for (std::uint32_t& top = tops_[level_ % buckets]; top != 0 && count < batch_size; ++count) {
        cells[count] = cells_[top];
        top = below_[top];
        batch.gains[count] = medium.gains[cells[count]];
        around(cells[count], medium.layout.stride,
               [&](std::size_t which, std::size_t next)
                   THRONG_KERNEL { batch.neighbors[which][count] = plane[next]; });
      }
      update(isa, batch, count, medium.diffusion,
             [](const auto& gain) THRONG_KERNEL { return gain; });
      for (std::size_t k = 0; k < count; ++k) {
        reach(medium, plane, cells[k], batch.values[k]);
      }
      head_ += count;
      meter.charge(2 * count);
    }
    return true;
  }

  /// The highest level from `level` down whose bucket holds a cell, or else `least`.
  [[nodiscard]] std::uint32_t first_level_from(std::uint32_t level, std::uint32_t least) const {
    while (level > least && tops_[level % buckets] == 0) {
      --level;
    }
    return level;
  }

  /// Takes the queue's one or two cells along their corridors. Returns the cells updated.
  THRONG_NOINLINE std::size_t race_by_value(const Corridors<Medium>& corridors,
                                            std::uint32_t seed_level) {
    const std::uint32_t first = tops_[level_ % buckets];
    std::uint32_t second = below_[first];
    std::uint32_t second_level = level_;
    if (second == 0 && tail_ - head_ == 2) {
      second_level = first_level_from(level_ - 1, 0);
      second = tops_[second_level % buckets];
    }
    Runner due = corridors.runner_at(cells_[first]);
    Runner other = second != 0 ? corridors.runner_at(cells_[second]) : Runner{};
    if (other.value > due.value) {
      std::swap(due, other);
    }
    const std::size_t run = corridors.race(due, other, false, (seed_level + 1) * bucket_width - 1);
    if (run != 0) {
      tops_[level_ % buckets] = tops_[second_level % buckets] = 0;
      level_ = std::clamp(due.value / bucket_width, seed_level, level_);
      enqueue(first, static_cast<std::uint32_t>(due.cell), due.value);
      if (second != 0) {
        enqueue(second, static_cast<std::uint32_t>(other.cell), other.value);
      }
    }
    return run;
  }

  /// Raises a cell to a value, and queues those of its neighbors that nothing has reached.
  THRONG_KERNEL void reach(const Medium& medium, std::uint32_t* plane, std::uint32_t cell,
                           std::uint32_t value) {
    plane[cell] = (std::max)(plane[cell], value);
    const std::uint32_t offered =
        value + static_cast<std::uint32_t>(wide::to_factor(medium.diffusion));
    around(cell, medium.layout.stride, [&](std::size_t, std::size_t next) THRONG_KERNEL {
      if (plane[next] == 0) {
        plane[next] = flood_taken;
        enqueue(static_cast<std::uint32_t>(tail_++), static_cast<std::uint32_t>(next),
                (std::max)(offered + medium.gains[next], wide::faintest));
      }
    });
  }

  THRONG_KERNEL void enqueue(std::uint32_t place, std::uint32_t cell, std::uint32_t expected) {
    const std::uint32_t level = std::clamp(expected / bucket_width, level_ - (buckets - 1), level_);
    cells_[place] = cell;
    below_[place] = std::exchange(tops_[level % buckets], place);
  }

  LineBuffer<std::uint32_t> cells_;  ///< In the order queued, from place 1.
  LineBuffer<std::uint32_t> below_;  ///< For each, the place of the next in its bucket, or 0.
  LineBuffer<std::uint32_t> tops_;   ///< The first in each bucket.
  std::size_t cleared_ = 0;
  std::size_t planted_ = 0;
  std::size_t head_ = 1;  ///< One more than the number of places done with.
  std::size_t tail_ = 1;
  std::size_t level_end_ = 1;
  std::uint32_t level_ = 0;
  bool by_value_ = false;
};

}  // namespace throng::detail
