#pragma once

// How many agents of one family each cell of a lattice holds, in a byte. Rows have empty margins,
// so that a square round any cell is added up a row at a time, with no test for the walls.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <vector>
#include <throng/interaction/lattice_domain.hpp>

namespace throng::detail::ioda {

template <int Dim>
class LatticeCounts {
  using Word = std::uint64_t;
  /// Not a character type, whose stores would make the compiler reload everything.
  enum class Count : std::uint8_t {};

 public:
  using Point = Vec<int, Dim>;
  static constexpr int widest_reach = Dim == 2 ? 3 : 0;

  std::uint32_t fullest = 0;  ///< No cell has ever held more.

  LatticeCounts(const LatticeDomain<Dim>& domain, std::pmr::memory_resource* memory)
      : pitch_(static_cast<std::size_t>(domain.size()[0] + widest_reach)),
        origin_(widest_reach * (pitch_ + 1)),
        height_(static_cast<std::size_t>(domain.size()[1])),
        rows_(domain.cells() / static_cast<std::uint32_t>(domain.size()[0])),
        counts_(memory) {}

  void clear() { counts_.assign(2 * origin_ + rows_ * pitch_ + sizeof(Word), Count{}); }

  /// False once a byte may have overflowed.
  [[nodiscard]] bool exact() const { return fullest <= UINT8_MAX; }

  /// A cell's place in the counts of every family.
  [[nodiscard]] std::size_t spot_of(const Point& cell) const {
    auto row = static_cast<std::size_t>(cell[1]);
    if constexpr (Dim == 3) {
      row += static_cast<std::size_t>(cell[2]) * height_;
    }
    return origin_ + row * pitch_ + static_cast<std::size_t>(cell[0]);
  }

  [[nodiscard]] std::uint32_t at(std::size_t spot) const {
    return static_cast<std::uint32_t>(counts_[spot]);
  }

  void add(const Point& cell) {
    const std::size_t spot = spot_of(cell);
    const std::uint32_t count = at(spot) + 1;
    counts_[spot] = static_cast<Count>(count);
    if (count > fullest) [[unlikely]] {
      fullest = count;
      usual = {};
    }
  }

  void remove(const Point& cell) {
    const std::size_t spot = spot_of(cell);
    counts_[spot] = static_cast<Count>(at(spot) - 1);
  }

  /// Seven rows of seven counts up to 5 add up to less than a byte holds.
  [[nodiscard]] bool sums_fit() const { return fullest <= 5; }

  /// Adds up the cells within 1, 2 or 3 of any center on both axes, short of any wrapping.
  class Square {
   public:
    Square() = default;
    Square(const LatticeCounts& counts, double radius)
        : radius_(std::bit_cast<std::uint64_t>(radius)),
          reach_(static_cast<std::size_t>(radius)),
          pitch_(counts.pitch_),
          corner_(counts.counts_.data() + counts.origin_ - reach_ * (pitch_ + 1)),
          adder_(Word{0x0101010101010101} << (56 - 16 * reach_)) {}

    [[nodiscard]] bool has_radius(double radius) const {
      return std::bit_cast<std::uint64_t>(radius) == radius_;
    }

    [[nodiscard]] std::size_t around(const Point& center) const {
      const Count* top = corner_ + static_cast<std::size_t>(center[1]) * pitch_ + center[0];
      const auto row = [&](std::size_t down) {
        Word word = 0;
        std::memcpy(&word, top + down * pitch_, sizeof word);
        return word;
      };
      Word sums = row(0) + row(1) + row(2);
      for (std::size_t reach = 1; reach < reach_; ++reach) {
        top += 2 * pitch_;
        sums += row(1) + row(2);
      }
      return static_cast<std::size_t>((sums * adder_) >> 56U);
    }

   private:
    std::uint64_t radius_ = 0x7FF4'0000'DEAD'BEEF;  ///< As bits, and at first of no number.
    std::size_t reach_ = 0;
    std::size_t pitch_ = 0;
    const Count* corner_ = nullptr;
    Word adder_ = 0;  ///< Multiplying by it sums a row's bytes into the top one.
  };

  /// A square that is right round every cell. It is dropped when the counts may have outgrown it.
  Square usual;

 private:
  std::size_t pitch_;
  std::size_t origin_;
  std::size_t height_;
  std::size_t rows_;
  std::pmr::vector<Count> counts_;
};

}  // namespace throng::detail::ioda
