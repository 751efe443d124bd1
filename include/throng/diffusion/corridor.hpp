#pragma once

// In a corridor each cell of a flood waits for the one before, and a queue only adds to the wait.
// So while the whole front is one or two cells, they run along their corridors in registers.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <throng/core/simd.hpp>
#include <throng/diffusion/wide.hpp>

namespace throng::detail {

/// Marks a wall or a queued cell in the plane of a flood. As scent it counts for nothing.
inline constexpr std::uint32_t flood_taken = 1;

template <class Medium>
class Corridors {
 public:
  /// A queued cell. The default stands for none.
  struct Runner {
    std::ptrdiff_t cell = 0;
    std::ptrdiff_t ahead = 0;  ///< The way on from its greatest neighbor,
    std::ptrdiff_t aside = 0;  ///< and a way across that.
    std::uint32_t value = 0;   ///< What it gets if no other neighbor has scent.
  };

  Corridors(const Medium& medium, std::uint32_t* plane)
      : plane_(plane),
        gains_(medium.gains.data()),
        stride_(static_cast<std::ptrdiff_t>(medium.layout.stride)),
        diffusion_(medium.diffusion),
        share_(static_cast<std::uint32_t>(wide::to_factor(medium.diffusion))),
        halves_exactly_(diffusion_ == 0.25F || diffusion_ == 0.125F || diffusion_ == 0.0625F) {}

  /// Whether a queued cell has one neighbor with scent, and one that nothing has reached.
  [[nodiscard]] bool leads_on(std::uint32_t cell) const {
    const std::uint32_t* at = plane_ + cell;
    const std::uint32_t around[4]{at[-1], at[1], at[-stride_], at[stride_]};
    return std::uint64_t{around[0]} + around[1] + around[2] + around[3] ==
           wide::greatest_of_four(around) + std::uint64_t{2 * flood_taken};
  }

  [[nodiscard]] Runner runner_at(std::uint32_t cell) const {
    const std::uint32_t* at = plane_ + cell;
    const std::ptrdiff_t across = at[-1] > at[1] ? 1 : -1;
    const std::ptrdiff_t down = at[-stride_] > at[stride_] ? stride_ : -stride_;
    const bool level = at[-across] > at[-down];
    const std::ptrdiff_t ahead = level ? across : down;
    return {static_cast<std::ptrdiff_t>(cell), ahead, level ? down : across,
            passed_on(at[-ahead], cell)};
  }

  /// Moves the runners, in turn or else the higher first, until the one that is due leaves its
  /// corridor or is no higher than `floor`. That one is then `due`. Returns the cells updated.
  THRONG_NOINLINE THRONG_FLATTEN std::size_t race(Runner& due, Runner& other, bool in_turn,
                                                  std::uint32_t floor) const {
    constexpr std::size_t most = 256;
    const Corridors local = *this;  // which no store can alias
    Runner first = due;
    Runner second = other;
    std::size_t count = 0;
    const auto run = [&](Runner& one, const Runner& rival) {
      do {
        if (count == most || one.value <= floor || !local.advance(one)) {
          due = one;
          other = rival;
          return false;
        }
        ++count;
      } while (rival.value <= (in_turn ? 0 : one.value));
      return true;
    };
    while (run(first, second) && run(second, first)) {
    }
    return count;
  }

 private:
  /// The update of a cell with one scented neighbor. Mostly it only lowers the exponent.
  [[nodiscard]] std::uint32_t passed_on(std::uint32_t value, std::ptrdiff_t cell) const {
    const std::uint32_t gain = gains_[cell];
    if (halves_exactly_ && gain % wide::doubling == 0) [[likely]] {
      return (std::max)(value + gain + share_, wide::faintest);
    }
    const std::uint32_t neighbors[4]{value, 0, 0, 0};
    return wide::first_update(neighbors, diffusion_, gain);
  }

  bool advance(Runner& runner) const {
    std::uint32_t* const at = plane_ + runner.cell;
    const std::uint64_t ways =
        std::uint64_t{at[runner.ahead]} + at[runner.aside] + at[-runner.aside];
    if (ways != std::uint64_t{2 * flood_taken} || *at != flood_taken) {
      return false;
    }
    if (at[runner.ahead] != 0) [[unlikely]] {
      runner.aside = at[runner.aside] == 0 ? runner.aside : -runner.aside;
      std::swap(runner.ahead, runner.aside);
    }
    *at = runner.value;
    at[runner.ahead] = flood_taken;
    runner.cell += runner.ahead;
    runner.value = passed_on(runner.value, runner.cell);
    return true;
  }

  std::uint32_t* plane_;
  const std::uint32_t* gains_;
  std::ptrdiff_t stride_;
  float diffusion_;
  std::uint32_t share_;
  bool halves_exactly_;
};

}  // namespace throng::detail
