#pragma once

// Counts how many rows can be matched at all, and whether the minimums can be met: depth-first
// augmenting paths with lookahead (Pothen and Fan, 1990). A round visits each seat at most once.
// Paths never take a row from a column without giving it another, so minimums are filled first.

#include <cstddef>
#include <memory_resource>
#include <throng/core/late.hpp>
#include <throng/matching/market.hpp>

namespace throng::detail::matching {

template <class Market>
class Census {
 public:
  explicit Census(std::pmr::memory_resource* memory)
      : seats_(memory),
        path_(memory),
        unseated_(memory),
        columns_(memory),
        room_(memory),
        unvisited_(memory) {}

  void reserve(std::size_t rows, std::size_t columns) {
    seats_.reserve(rows);
    path_.reserve(rows);
    unseated_.reserve(rows);
    columns_.reserve(columns + 1);
    room_.reserve(columns + 1);
    unvisited_.reserve(columns + 1);
  }

  void begin(Market& market) {
    seats_.clear();
    path_.clear();
    order_rows(market);
    columns_.assign(market.columns.size(), {});
    room_.assign(market.columns.size(), infinity);
    unvisited_.assign(market.columns.size(), infinity);
    open_seats(market, true);
  }

  /// Does a little more. Returns true at the end.
  bool step(Market& market) {
    if (open_ > 0 && next_ < unseated_.size()) {
      if (restoring_) {
        restore_seat(market);
      } else {
        extend_path(market);
      }
      return false;
    }
    std::erase(unseated_, none);
    if (open_ > 0 && !unseated_.empty() && (restoring_ || gained_)) {
      begin_round(market);
      return false;
    }
    if (!minimums_ || open_ > 0) {
      return true;
    }
    open_seats(market, false);
    return false;
  }

  [[nodiscard]] int pairs() const { return static_cast<int>(seats_.size()); }

  /// A column that was left below its minimum, or `none`.
  [[nodiscard]] int short_column() const {
    const auto found = std::find(room_.begin(), room_.end(), 0.0);
    return minimums_ && found != room_.end() ? static_cast<int>(found - room_.begin()) : none;
  }

 private:
  struct Seat {
    int row;
    int column;
    int next;  ///< In the same column.
  };
  struct Places {
    int free = 0;
    int first = none;
    int unvisited = none;
  };

  /// A counting sort that puts the rows with the fewest choices first, which saves most paths.
  void order_rows(Market& market) {
    columns_.assign(market.columns.size(), {});
    for (const int count : market.forbidden) {
      ++columns_[count].free;
    }
    for (int count = market.outside, before = 0; count >= 0; --count) {
      before += std::exchange(columns_[count].free, before);
    }
    unseated_.resize(market.forbidden.size());
    for (int row = 0; row < market.rows; ++row) {
      unseated_[columns_[market.forbidden[row]].free++] = row;
    }
    market.work += unseated_.size() + columns_.size();
  }

  void open_seats(const Market& market, bool minimums) {
    minimums_ = minimums;
    open_ = 0;
    for (int at = 0; at < market.outside; ++at) {
      const Column& column = market.columns[at];
      columns_[at].free = minimums ? column.minimum : column.capacity - column.minimum;
      room_[at] = columns_[at].free > 0 ? 0 : infinity;
      open_ += columns_[at].free;
    }
    restoring_ = true;
    next_ = 0;
  }

  void begin_round(Market& market) {
    for (int at = 0; at < market.outside; ++at) {
      columns_[at].unvisited = columns_[at].first;
      unvisited_[at] = columns_[at].first == none ? infinity : 0;
    }
    market.work += columns_.size();
    restoring_ = false;
    gained_ = false;
    next_ = 0;
  }

  /// The first round only puts rows back where the last solve had them.
  void restore_seat(Market& market) {
    const int row = unseated_[next_];
    const int last = market.column_of[row];
    if (last != none && market.cost_of[row] < infinity && room_[last] == 0) {
      augment(last);
    }
    ++next_;
    ++market.work;
  }

  void extend_path(Market& market) {
    const int row = path_.empty() ? unseated_[next_] : seats_[path_.back()].row;
    const Shortlist& list = market.lists[row];
    market.work += Market::list_units;
    int column = find(market, list.row(), room_);
    if (column == none) {
      // A list with no bound holds every column that the row may take.
      const Row whole = list.bound < infinity ? market.read(row) : list.row();
      column = find(market, whole, room_);
      if (column == none) {
        go_on(find(market, whole, unvisited_));
        return;
      }
    }
    augment(column);
    ++next_;
  }

  /// Steps into the column, or else back to the next seat that is worth a visit.
  void go_on(int column) {
    if (column == none) {
      if (path_.empty()) {
        ++next_;
        return;
      }
      column = seats_[path_.back()].column;
      path_.pop_back();
    }
    if (int& seat = columns_[column].unvisited; seat != none) {
      path_.push_back(seat);
      seat = seats_[seat].next;
      unvisited_[column] = seat == none ? infinity : 0;
    }
  }

  /// Moves each row on the path one seat along, and the last into the column.
  void augment(int column) {
    int row = std::exchange(unseated_[next_], none);
    for (const int seat : path_) {
      std::swap(row, seats_[seat].row);
    }
    path_.clear();
    Places& places = columns_[column];
    seats_.push_back({row, column, std::exchange(places.first, pairs())});
    room_[column] = --places.free > 0 ? 0 : infinity;
    --open_;
    gained_ = true;
  }

  /// A column that the row may take and whose mark is zero, or `none`.
  int find(Market& market, const Row& row, const auto& marks) const {
    std::int64_t place = 0;
    const std::size_t start = row.columns == nullptr ? seats_.size() % row.size : 0;
    const PricedRow marked = market.scanners[0].priced(row, marks.data());
    return find_between(market.context.simd, marked, -largest, largest, start, 1, &place) == 0
               ? none
               : row.column(place);
  }

  Table<Seat> seats_;
  Late<Table<int>, Market> path_;
  Late<Table<int>, Market> unseated_;
  Table<Places> columns_;
  Late<Table<double>, Market> room_;  ///< Marks for the row scans: zero for yes, infinity for no.
  Late<Table<double>, Market> unvisited_;
  std::size_t next_ = 0;   ///< In `unseated_`: the root of the path.
  std::int64_t open_ = 0;  ///< Seats to fill.
  bool minimums_ = false;
  bool restoring_ = false;
  bool gained_ = false;
};

}  // namespace throng::detail::matching
