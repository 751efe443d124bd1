#pragma once

// A flood gives each cell one update, in order outward from the goals, starting from no scent. A
// cell gets at most 0.95 of its greatest neighbor, so the only peaks are goals. The order is
// breadth-first if all gains and all goals are alike, and otherwise highest value first, to the
// nearest power of two. Cells that are next in that order are updated together, in packs.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <throng/core/budget.hpp>
#include <throng/core/line_buffer.hpp>
#include <throng/core/simd.hpp>
#include <throng/diffusion/scent_medium.hpp>
#include <throng/diffusion/wide.hpp>

namespace throng::detail {

class ScentFlood {
 public:
  explicit ScentFlood(std::pmr::memory_resource* memory)
      : cells_(memory), below_(memory), tops_(memory) {}

  /// The medium's seeds must be strongest first.
  void start(const ScentMedium& medium) {
    const auto& seeds = medium.seeds;
    by_value_ =
        !seeds.empty() && (medium.unusual_gains != 0 || seeds.front().value != seeds.back().value);
    cells_.resize(medium.layout.lines() * medium.layout.width() + 2);
    if (by_value_) {
      below_.resize(cells_.size());
      tops_.assign(buckets, 0);
      level_ = seeds.front().value / wide::doubling;
    }
    cleared_ = planted_ = 0;
    head_ = tail_ = level_end_ = 1;
  }

  /// Goes on filling `plane`, and returns whether it is full.
  bool advance(const ScentMedium& medium, std::uint32_t* plane, SimdLevel simd, Meter& meter) {
    return simd::dispatch(simd, [&](auto isa) THRONG_KERNEL {
      return clear(isa, medium, plane, meter) &&
             (by_value_ ? highest_first(isa, medium, plane, meter)
                        : breadth_first(isa, medium, plane, meter));
    });
  }

 private:
  /// Marks a wall or a queued cell in the plane. As scent it counts for nothing.
  static constexpr std::uint32_t taken = 1;
  /// More than the powers of two that scent can fall by in one cell.
  static constexpr std::uint32_t buckets = 1024;
  static constexpr std::size_t batch_size = 128;

  /// Cells to update together, with what their neighbors held before any of them was.
  struct Batch {
    using Column = std::array<std::uint32_t, batch_size>;
    alignas(64) std::array<Column, 4> neighbors{};
    Column gains{};
    Column values{};
  };

  template <class Isa>
  THRONG_KERNEL bool clear(Isa /*isa*/, const ScentMedium& medium, std::uint32_t* plane,
                           Meter& meter) {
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

  /// The update of a cell with one scented neighbor, when it only lowers the exponent. A single
  /// corridor would otherwise wait for the whole equation in every cell.
  static bool follow_corridor(Batch& batch, std::size_t k, std::uint32_t fall) {
    const auto& columns = batch.neighbors;
    const std::uint32_t neighbors[4]{columns[0][k], columns[1][k], columns[2][k], columns[3][k]};
    const std::uint32_t top = wide::greatest_of_four(neighbors);
    if (std::uint64_t{neighbors[0]} + neighbors[1] + neighbors[2] + neighbors[3] - top >
        3 * taken) {
      return false;
    }
    batch.values[k] = (std::max)(top + fall, wide::faintest);
    return true;
  }

  template <class Isa>
  THRONG_KERNEL bool breadth_first(Isa isa, const ScentMedium& medium, std::uint32_t* plane,
                                   Meter& meter) {
    const std::size_t stride = medium.layout.stride;
    const std::uint32_t gain = medium.usual_gain;
    const auto share = static_cast<std::uint32_t>(wide::to_factor(medium.diffusion));
    const std::uint32_t fall = gain + share;
    const bool halves_exactly = gain % wide::doubling == 0 && medium.diffusion == 0.25F;
    std::uint32_t* const queue = cells_.data();
    std::size_t tail = tail_;
    Batch batch;
    const auto look_around = [&](std::size_t cell, std::size_t k) THRONG_KERNEL {
      around(cell, stride, [&](std::size_t which, std::size_t next) THRONG_KERNEL {
        const std::uint32_t value = plane[next];
        batch.neighbors[which][k] = value;
        if (value == 0) {
          plane[next] = taken;
          queue[tail++] = static_cast<std::uint32_t>(next);
        }
      });
    };

    for (const ScentSeed& seed : std::span(medium.seeds).subspan(planted_)) {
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
      for (std::size_t k = 0; k < count; ++k) {
        look_around(queue[head + k], k);
      }
      if (count > 2 || !halves_exactly || !follow_corridor(batch, 0, fall) ||
          !follow_corridor(batch, count - 1, fall)) {
        update(isa, batch, count, medium.diffusion, [&](const auto&) { return gain; });
      }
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

  /// A cell is queued once, by its greatest neighbor, which fixes its value to within a factor
  /// of 4.
  template <class Isa>
  THRONG_KERNEL bool highest_first(Isa isa, const ScentMedium& medium, std::uint32_t* plane,
                                   Meter& meter) {
    const auto& seeds = medium.seeds;
    Batch batch;
    Batch::Column cells{};
    while (head_ < tail_ || planted_ < seeds.size()) {
      if (!meter.allow()) {
        return false;
      }
      const std::uint32_t seed_level =
          planted_ < seeds.size() ? seeds[planted_].value / wide::doubling : 0;
      level_ = head_ < tail_ ? level_ : seed_level;
      while (level_ > seed_level && tops_[level_ % buckets] == 0) {
        --level_;
      }
      if (planted_ < seeds.size() && level_ <= seed_level) {
        reach(medium, plane, seeds[planted_].index, seeds[planted_].value);
        ++planted_;
        continue;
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

  /// Raises a cell to a value, and queues those of its neighbors that nothing has reached.
  THRONG_KERNEL void reach(const ScentMedium& medium, std::uint32_t* plane, std::uint32_t cell,
                           std::uint32_t value) {
    plane[cell] = (std::max)(plane[cell], value);
    const std::uint32_t offered =
        value + static_cast<std::uint32_t>(wide::to_factor(medium.diffusion));
    around(cell, medium.layout.stride, [&](std::size_t, std::size_t next) THRONG_KERNEL {
      if (plane[next] == 0) {
        plane[next] = taken;
        const std::uint32_t expected = (std::max)(offered + medium.gains[next], wide::faintest);
        const std::uint32_t level =
            std::clamp(expected / wide::doubling, level_ - (buckets - 1), level_);
        std::uint32_t& top = tops_[level % buckets];
        cells_[tail_] = static_cast<std::uint32_t>(next);
        below_[tail_] = top;
        top = static_cast<std::uint32_t>(tail_++);
      }
    });
  }

  LineBuffer<std::uint32_t> cells_;  ///< In the order queued, from place 1.
  LineBuffer<std::uint32_t> below_;  ///< For each, the place of the next in its bucket, or 0.
  LineBuffer<std::uint32_t> tops_;   ///< The first in each bucket; one bucket to a power of two.
  std::size_t cleared_ = 0;
  std::size_t planted_ = 0;
  std::size_t head_ = 1;  ///< One more than the number of cells updated.
  std::size_t tail_ = 1;
  std::size_t level_end_ = 1;
  std::uint32_t level_ = 0;
  bool by_value_ = false;
};

}  // namespace throng::detail
