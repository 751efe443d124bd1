#pragma once

// A frame is a table of whole numbers for each look, its rows in order of id. Each column is stored
// as its differences from a guess, in LEB128 with runs of zeros, so what stands still costs
// nothing. viewer/recording.hpp is the reader that the page uses.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace throng::detail::replay {

/// Below 2^49 in size, so that JavaScript's numbers hold every difference exactly.
using Codes = std::pmr::vector<std::int64_t>;

struct Column {
  std::uint32_t name = 0;
  std::int32_t unit = 0;  ///< For a coordinate, a code counts 2^unit.
  Codes codes;
};

template <class = void>
struct BasicTable {
  BasicTable(std::uint32_t look_number, std::pmr::memory_resource* memory)
      : look(look_number), notes(memory), ids(memory), columns(memory) {}

  std::uint32_t look;
  std::uint32_t sample = 1;  ///< One row in this many is kept.
  std::uint32_t rows = 0;
  std::pmr::vector<double> notes;  ///< A layer's place, range and style, or else the look's size.
  Codes ids;                       ///< Empty for a layer, whose rows match by position.
  std::pmr::vector<Column> columns;

  [[nodiscard]] std::pmr::memory_resource* memory() const { return ids.get_allocator().resource(); }

  Column& add_column(std::uint32_t name, std::int32_t unit = 0) {
    return columns.emplace_back(Column{name, unit, Codes(rows, memory())});
  }
};

using Table = BasicTable<>;

/// In order of look.
using Frame = std::pmr::vector<Table>;

/// Guesses each code from the row above (bit 0), from its own row in the frame before (bit 1), or
/// from both: it changed as the row above did.
template <class = void>
class BasicGuesser {
 public:
  BasicGuesser(const Table& table, const Frame& before)
      : earlier_rows_(table.rows, -1, table.memory()) {
    const auto found = std::partition_point(
        before.begin(), before.end(), [&](const Table& old) { return old.look < table.look; });
    earlier_ = found == before.end() || found->look != table.look ? nullptr : &*found;
    for (std::uint32_t row = 0, old = 0; earlier_ != nullptr && row < table.rows; ++row) {
      while (!table.ids.empty() && old < earlier_->rows && earlier_->ids[old] < table.ids[row]) {
        ++old;
      }
      if (old < earlier_->rows && (table.ids.empty() || earlier_->ids[old] == table.ids[row])) {
        earlier_rows_[row] = old++;
      }
    }
  }

  void aim_at(const Column& column) {
    codes_ = column.codes.data();
    old_codes_ = nullptr;
    for (const Column& old : earlier_ == nullptr ? std::span<const Column>() : earlier_->columns) {
      old_codes_ =
          old.name == column.name && old.unit == column.unit ? old.codes.data() : old_codes_;
    }
  }

  std::int64_t operator()(std::size_t row, std::uint64_t method) const {
    const std::int64_t above = row == 0 ? 0 : codes_[row - 1];
    if (method == 1 || old_codes_ == nullptr || earlier_rows_[row] < 0) {
      return above;
    }
    const std::int64_t old = old_codes_[earlier_rows_[row]];
    const bool both = method == 3 && row > 0 && earlier_rows_[row - 1] >= 0;
    return both ? old + above - old_codes_[earlier_rows_[row - 1]] : old;
  }

 private:
  const Table* earlier_ = nullptr;
  Codes earlier_rows_;
  const std::int64_t* codes_ = nullptr;
  const std::int64_t* old_codes_ = nullptr;
};

using Guesser = BasicGuesser<>;

constexpr std::uint64_t zigzag(std::int64_t number) {
  return static_cast<std::uint64_t>(number < 0 ? -2 * number - 1 : 2 * number);
}

template <class = void>
class BasicFrameWriter {
 public:
  explicit BasicFrameWriter(std::pmr::string& bytes) : bytes_(&bytes) {}

  void write(const Frame& frame, const Frame& before) {
    put(frame.size());
    for (const Table& table : frame) {
      put(table.look, table.sample, table.rows, table.notes.size(), table.ids.size(),
          table.columns.size());
      bytes_->append(reinterpret_cast<const char*>(table.notes.data()),
                     sizeof(double) * table.notes.size());
      put_run(table.ids.size(), [&](std::size_t row) {
        return table.ids[row] - (row == 0 ? 0 : table.ids[row - 1] + 1);
      });
      Guesser guess(table, before);
      for (const Column& column : table.columns) {
        guess.aim_at(column);
        const std::uint64_t method = best_method(column, guess);
        put(column.name, zigzag(column.unit), method);
        put_run(table.rows,
                [&](std::size_t row) { return column.codes[row] - guess(row, method); });
      }
    }
  }

 private:
  static std::uint64_t best_method(const Column& column, const Guesser& guess) {
    constexpr std::array<std::uint64_t, 3> methods{2, 1, 3};
    std::array<std::uint64_t, 3> bytes{};
    for (std::size_t row = 0; row < column.codes.size(); ++row) {
      for (std::size_t trial = 0; trial < methods.size(); ++trial) {
        const std::uint64_t miss = zigzag(column.codes[row] - guess(row, methods[trial]));
        bytes[trial] += (static_cast<std::uint64_t>(std::bit_width(miss)) + 6) / 7;
      }
    }
    return methods[static_cast<std::size_t>(std::min_element(bytes.begin(), bytes.end()) -
                                            bytes.begin())];
  }

  void put(std::uint64_t number, auto... more) {
    for (; number >= 128; number /= 128) {
      *bytes_ += static_cast<char>(128 + number % 128);
    }
    *bytes_ += static_cast<char>(number);
    (put(more), ...);
  }

  /// A zero is followed by the count of further zeros.
  void put_run(std::size_t count, const auto& number_at) {
    for (std::size_t row = 0; row < count;) {
      const std::int64_t number = number_at(row++);
      put(zigzag(number));
      if (const std::size_t first = row; number == 0) {
        while (row < count && number_at(row) == 0) {
          ++row;
        }
        put(row - first);
      }
    }
  }

  std::pmr::string* bytes_;
};

using FrameWriter = BasicFrameWriter<>;

/// Reads back what this process wrote, so it trusts the bytes.
template <class = void>
class BasicFrameReader {
 public:
  explicit BasicFrameReader(std::string_view bytes) : rest_(bytes) {}

  Frame read(const Frame& before) {
    Frame frame(before.get_allocator());
    for (std::uint64_t tables = get(); tables > 0; --tables) {
      Table& table = frame.emplace_back(get_small(), frame.get_allocator().resource());
      table.sample = get_small();
      table.rows = get_small();
      table.notes.resize(get_small());
      table.ids.resize(get_small());
      const std::uint32_t columns = get_small();
      rest_.remove_prefix(rest_.copy(reinterpret_cast<char*>(table.notes.data()),
                                     sizeof(double) * table.notes.size()));
      get_run(table.ids, [&](std::size_t row) { return row == 0 ? 0 : table.ids[row - 1] + 1; });
      Guesser guess(table, before);
      while (table.columns.size() < columns) {
        Column& column = table.add_column(get_small());
        column.unit = static_cast<std::int32_t>(get_signed());
        guess.aim_at(column);
        get_run(column.codes, [&, method = get()](std::size_t row) { return guess(row, method); });
      }
    }
    return frame;
  }

 private:
  std::uint64_t get() {
    for (std::uint64_t number = 0, shift = 0;; shift += 7) {
      const std::uint64_t byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      number |= byte % 128 << shift;
      if (byte < 128) {
        return number;
      }
    }
  }

  std::uint32_t get_small() { return static_cast<std::uint32_t>(get()); }

  std::int64_t get_signed() {
    const auto number = static_cast<std::int64_t>(get());
    return number % 2 == 0 ? number / 2 : -(number + 1) / 2;
  }

  void get_run(Codes& codes, const auto& guess) {
    for (std::size_t row = 0; row < codes.size();) {
      const std::int64_t miss = get_signed();
      for (std::uint64_t count = miss == 0 ? get() + 1 : 1; count > 0; --count, ++row) {
        codes[row] = guess(row) + miss;
      }
    }
  }

  std::string_view rest_;
};

using FrameReader = BasicFrameReader<>;

}  // namespace throng::detail::replay
