#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <throng/core/line_buffer.hpp>
#include <throng/diffusion/field_options.hpp>
#include <throng/diffusion/grid_layout.hpp>

namespace throng::detail {

/// What sets one cell of a layer apart.
template <class T>
struct CellMark {
  T lambda = 1;
  T feed = 0;  ///< Added in each step, or if pinned the value held.
  bool pinned = false;

  friend bool operator==(const CellMark&, const CellMark&) = default;
  void serialize(auto& archive) { archive(lambda, feed, pinned); }
};

/// The marks of a layer, as planes that exist from the first mark on. Kernels read them only for
/// lines that have one.
template <class T>
struct CellMarks {
  LineBuffer<T> lambda;
  LineBuffer<T> feed;
  LineBuffer<std::int8_t> pinned;
  LineBuffer<std::uint32_t> in_line;

  CellMarks(const GridLayout& layout, std::pmr::memory_resource* memory)
      : lambda(memory), feed(memory), pinned(memory), in_line(layout.lines() + 2, 0, memory) {}

  [[nodiscard]] CellMark<T> at(std::size_t index) const {
    return lambda.empty() ? CellMark<T>{}
                          : CellMark<T>{lambda[index], feed[index], pinned[index] != 0};
  }

  void set(const GridLayout& layout, GridSite site, const CellMark<T>& mark) {
    const std::size_t index = layout.index(site);
    if (mark == at(index)) {
      return;
    }
    allocate(layout);
    const std::size_t line = layout.line(site[1], site[2]);
    in_line[line] += mark == CellMark<T>{} ? 0U : 1U;
    in_line[line] -= at(index) == CellMark<T>{} ? 0U : 1U;
    lambda[index] = mark.lambda;
    feed[index] = mark.feed;
    pinned[index] = mark.pinned ? 1 : 0;
    if (site[0] < GridLayout::margin || site[0] >= layout.extent[0] - GridLayout::margin) {
      layout.wrap_margins(lambda.data(), line);
      layout.wrap_margins(feed.data(), line);
      layout.wrap_margins(pinned.data(), line);
    }
  }

  /// Gives each cell of a line the lambda `lambda_at(x)`.
  void assign_lambdas(const GridLayout& layout, std::size_t line, const auto& lambda_at) {
    allocate(layout);
    const std::size_t first = layout.index(line, 0);
    std::uint32_t marked = 0;
    for (std::size_t x = 0, index = first; x < layout.width(); ++x, ++index) {
      lambda[index] = lambda_at(x);
      marked += at(index) == CellMark<T>{} ? 0U : 1U;
    }
    in_line[line] = marked;
    layout.wrap_margins(lambda.data(), line);
  }

  /// Each line is stored as its number of marks, then the x and the mark of each.
  template <class Archive>
  void transfer(Archive& archive, const GridLayout& layout) {
    for (std::size_t line = 1; line <= layout.lines(); ++line) {
      std::uint32_t left = in_line[line];
      archive(left);
      if constexpr (Archive::loading) {
        for (; left > 0 && archive.ok(); --left) {
          load_one(archive, layout, line);
        }
      } else {
        for (std::int32_t x = 0; left > 0; ++x) {
          if (const CellMark<T> mark = at(layout.index(line, x)); mark != CellMark<T>{}) {
            archive(x, mark);
            --left;
          }
        }
      }
    }
  }

 private:
  void allocate(const GridLayout& layout) {
    if (lambda.empty()) {
      lambda.assign(layout.plane_size(), 1);
      feed.assign(layout.plane_size(), 0);
      pinned.assign(layout.plane_size(), 0);
    }
  }

  void load_one(auto& archive, const GridLayout& layout, std::size_t line) {
    std::int32_t x = 0;
    CellMark<T> mark;
    archive(x, mark);
    if (archive.require(x >= 0 && x < layout.extent[0] && mark.lambda >= 0 &&
                            mark.lambda <= T{max_field_lambda} &&
                            std::abs(mark.feed) <= max_field_value<T>,
                        "a lambda or a source is out of range")) {
      set(layout, layout.site(layout.index(line, x)), mark);
    }
  }
};

}  // namespace throng::detail
