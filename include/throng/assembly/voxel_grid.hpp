#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/assembly/points.hpp>
#include <throng/core/context.hpp>
#include <throng/core/late.hpp>
#include <throng/core/result.hpp>
#include <throng/core/vec.hpp>

namespace throng {

template <class Use = void>
struct BasicVoxelLayout {
  detail::Late<Vec3i, Use> size{1, 1, 1};    ///< Cells along each axis.
  double cell = 1;                           ///< The side of a cell.
  detail::Late<Vec3d, Use> origin{0, 0, 0};  ///< The low corner of cell (0, 0, 0).
};
using VoxelLayout = BasicVoxelLayout<>;

/// A box of cells that are each filled or empty, at one bit a cell.
template <class Cell>
class BasicVoxelGrid {
  using Layout = detail::Late<VoxelLayout, Cell>;
  using Point = detail::assembly::WithScalar<double, Cell>;

 public:
  /// Counted with each row along x rounded up to 64 cells: 128 MiB.
  static constexpr double max_cells = 0x1p30;

  /// An empty grid.
  static Result<BasicVoxelGrid> create(const Layout& layout, const Context& context = {}) {
    THRONG_TRY(validate(detail::assembly::converted<Point>(layout.size), layout.cell));
    if (!is_finite(layout.origin)) {
      return Error{ErrorCode::invalid_argument, "the grid's origin is NaN or infinite"};
    }
    return BasicVoxelGrid(layout, context.memory);
  }

  /// From a byte for each cell, x fastest and z slowest. Any byte but zero fills its cell.
  static Result<BasicVoxelGrid> create(const Layout& layout, std::span<const std::uint8_t> cells,
                                       const Context& context = {}) {
    auto grid = create(layout, context);
    THRONG_TRY(grid);
    const auto width = static_cast<std::size_t>(layout.size.x());
    const std::size_t expected = grid->words_.size() / grid->row_words_ * width;
    if (cells.size() != expected) {
      return Error{ErrorCode::invalid_argument, "the grid has ", expected, " cells, not ",
                   cells.size()};
    }
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const std::size_t x = at % width;
      grid->words_[at / width * grid->row_words_ + x / 64] |= std::uint64_t{cells[at] != 0}
                                                              << (x % 64);
    }
    return grid;
  }

  /// Whether a grid of this many cells along each axis can exist.
  static Result<> validate(const Point& size, double cell) {
    if (!(cell > 0) || !std::isfinite(cell)) {
      return Error{ErrorCode::invalid_argument, "the cell size must be positive and finite, not ",
                   cell};
    }
    if (size.minCoeff() < 1) {
      return Error{ErrorCode::invalid_argument, "a grid needs at least one cell along each axis"};
    }
    if (std::ceil(size.x() / 64) * 64 * size.y() * size.z() > max_cells) {
      return Error{ErrorCode::limit_exceeded,
                   "a grid of ",
                   size.x(),
                   " x ",
                   size.y(),
                   " x ",
                   size.z(),
                   " is past the limit of 2^30 cells: use larger cells"}
          .at("cell size ", static_cast<float>(cell));
    }
    return {};
  }

  [[nodiscard]] const Layout& layout() const { return layout_; }

  [[nodiscard]] bool contains(const Cell& cell) const {
    const auto within = [](int at, int size) {
      return static_cast<unsigned>(at) < static_cast<unsigned>(size);
    };
    const Cell& size = layout_.size;
    return within(cell.x(), size.x()) && within(cell.y(), size.y()) && within(cell.z(), size.z());
  }

  /// False outside the grid.
  [[nodiscard]] bool filled(const Cell& cell) const {
    return contains(cell) && (words_[word_of(cell)] & bit_of(cell)) != 0;
  }

  /// Returns false, and does nothing, outside the grid.
  bool set(const Cell& cell, bool fill = true) {
    if (!contains(cell)) {
      return false;
    }
    std::uint64_t& word = words_[word_of(cell)];
    word = fill ? word | bit_of(cell) : word & ~bit_of(cell);
    return true;
  }

  [[nodiscard]] Point center(const Cell& cell) const {
    return layout_.origin + (cell.template cast<double>() + Point::Constant(0.5)) * layout_.cell;
  }

  /// The number of filled cells.
  [[nodiscard]] std::size_t count() const {
    std::size_t total = 0;
    for (const std::uint64_t word : words_) {
      total += word == 0 ? 0 : static_cast<std::size_t>(std::popcount(word));
    }
    return total;
  }

  /// Calls `fn(cell)` for each filled cell, x fastest and z slowest.
  void for_each(const auto& fn) const {
    const std::uint64_t* word = words_.data();
    for (int z = 0; z < layout_.size.z(); ++z) {
      for (int y = 0; y < layout_.size.y(); ++y) {
        for (int x = 0; x < layout_.size.x(); x += 64) {
          for (std::uint64_t rest = *word++; rest != 0; rest &= rest - 1) {
            fn(Cell{x + std::countr_zero(rest), y, z});
          }
        }
      }
    }
  }

  /// A copy in which every cell is filled that cannot be reached from outside the grid, through the
  /// faces of empty ones.
  [[nodiscard]] BasicVoxelGrid with_enclosed() const {
    Flood flood(*this);
    flood.enter_from_outside();
    flood.spread();
    BasicVoxelGrid solid(layout_, words_.get_allocator().resource());
    for (std::size_t at = 0; at < words_.size(); ++at) {
      solid.words_[at] = words_[at] | flood.dry[at];
    }
    return solid;
  }

 private:
  /// Floods the empty cells, 64 at a time.
  struct Flood {
    struct Wave {
      std::size_t word;
      std::uint64_t cells;
    };

    std::pmr::vector<std::uint64_t> dry;  ///< Empty, and not reached so far.
    std::pmr::vector<Wave> waves;         ///< Reached, with their neighbors still to visit.
    std::size_t row;
    std::size_t layer;
    std::uint64_t last_in_row;

    explicit Flood(const BasicVoxelGrid& grid)
        : dry(grid.words_, grid.words_.get_allocator()),
          waves(grid.words_.get_allocator()),
          row(grid.row_words_),
          layer(row * static_cast<std::size_t>(grid.layout_.size.y())),
          last_in_row(bit_of(grid.layout_.size - Cell::Ones())) {
      for (std::uint64_t& word : dry) {
        word = ~word;
      }
      for (std::size_t at = row - 1; at < dry.size(); at += row) {
        dry[at] &= last_in_row | (last_in_row - 1);
      }
    }

    void enter_from_outside() {
      for (std::size_t first = 0; first < dry.size(); first += row) {
        const bool on_face = first < layer || first + layer >= dry.size() || first % layer == 0 ||
                             (first + row) % layer == 0;
        for (std::size_t at = first; on_face && at < first + row; ++at) {
          wet(at, UINT64_MAX);
        }
        wet(first, 1);
        wet(first + row - 1, last_in_row);
      }
    }

    /// A step off the end of a layer or a row lands on the grid's surface, which is wet anyway.
    void spread() {
      while (!waves.empty()) {
        const auto [at, cells] = waves.back();
        waves.pop_back();
        wet(at + 1, cells >> 63U);
        wet(at - 1, cells << 63U);
        for (const std::size_t next : {at - layer, at + layer, at - row, at + row}) {
          wet(next, cells);
        }
      }
    }

    /// Wets these cells, and the runs of dry ones in the same word that they are part of.
    void wet(std::size_t at, std::uint64_t cells) {
      cells &= at < dry.size() ? dry[at] : 0;
      if (cells == 0) {
        return;
      }
      std::uint64_t up = dry[at];
      std::uint64_t down = up;
      for (unsigned reach = 1; reach < 64; reach *= 2) {
        cells |= (up & (cells << reach)) | (down & (cells >> reach));
        up &= up << reach;
        down &= down >> reach;
      }
      dry[at] &= ~cells;
      waves.push_back({at, cells});
    }
  };

  BasicVoxelGrid(const Layout& layout, std::pmr::memory_resource* memory)
      : layout_(layout),
        row_words_((static_cast<std::size_t>(layout.size.x()) + 63) / 64),
        words_(word_of({0, 0, layout.size.z()}), memory) {}

  [[nodiscard]] std::size_t word_of(const Cell& cell) const {
    const int row = cell.z() * layout_.size.y() + cell.y();
    return static_cast<std::size_t>(row) * row_words_ + static_cast<std::size_t>(cell.x()) / 64;
  }
  static std::uint64_t bit_of(const Cell& cell) { return std::uint64_t{1} << (cell.x() & 63); }

  Layout layout_;
  std::size_t row_words_;
  std::pmr::vector<std::uint64_t> words_;
};

using VoxelGrid = BasicVoxelGrid<Vec3i>;

}  // namespace throng
