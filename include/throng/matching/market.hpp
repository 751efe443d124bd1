#pragma once

// What the stages of a solve share: rows that seek seats, and columns that sell them at a price.
//
// Every problem is made one in which all rows get a seat. Rows that cannot be matched sit in one
// more column, `outside`, at no cost. Seats that stay empty go at one price, the `level`: a column
// above the level must be filled, and one below it keeps only its minimum. A column's `quota` is
// the number of seats that it must fill for now. Prices and the level only rise.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <throng/core/context.hpp>
#include <throng/core/late.hpp>
#include <throng/matching/cost_reader.hpp>
#include <throng/matching/patches.hpp>
#include <throng/matching/queues.hpp>
#include <throng/matching/shortlist.hpp>
#include <throng/matching/standing.hpp>

namespace throng::detail::matching {

struct Column {
  int capacity = 0;
  int minimum = 0;
  int quota = 0;
  int load = 0;
  int lowest = none;  ///< The top of the heap of its rows.
};

template <class Reader>
struct Market : Late<Standing, Reader> {
  using Base = Late<Standing, Reader>;
  using Base::column_of;
  using Base::cost_of;
  using Base::forbids;
  using Base::height;
  using Base::lists;
  using Base::prices;
  using Scanner = Late<matching::Scanner<Shortlist>, Reader>;

  /// What it takes to look through one shortlist.
  static constexpr std::uint64_t list_units = 8;

  explicit Market(const Context& lent)
      : Base(lent.memory),
        context(lent),
        reader(lent.memory),
        patches(lent.memory),
        scanners(lent.memory),
        columns(lent.memory),
        bids(lent.memory),
        waiting(lent.memory),
        forbidden(lent.memory),
        seat_prices_(lent.memory) {}

  /// Sizes everything. `widest` is the most entries in a row.
  void fit(std::size_t row_count, std::size_t column_count, std::size_t widest,
           std::size_t buffer_size) {
    rows = static_cast<int>(row_count);
    outside = static_cast<int>(column_count);
    Base::reserve(row_count, column_count);
    while (scanners.size() < context.executor.workers()) {
      scanners.emplace_back(context.memory);
    }
    for (Scanner& scanner : scanners) {
      scanner.fit(widest, buffer_size, context.simd);
    }
    columns.assign(column_count + 1, {});
    bids.fit(row_count);
    forbidden.assign(row_count, 0);
    waiting.reset(row_count);
    seat_prices_.reserve(column_count);
  }

  [[nodiscard]] std::int64_t seats() const {
    std::int64_t count = 0;
    for (int at = 0; at < outside; ++at) {
      count += columns[at].capacity;
    }
    return count;
  }

  /// Reads a whole row, on the calling thread.
  Row read(int row) {
    work += reader.units();
    return reader.read(static_cast<std::size_t>(row), scanners[0].buffer.data());
  }

  /// The same, but it may leave out columns whose values are above the limit.
  Vicinity read_up_to(int row, double limit) {
    const auto vicinity = patches.around(static_cast<std::size_t>(row), limit, reader, 0);
    work += vicinity ? listing_units() : 0;
    return vicinity ? *vicinity : Vicinity{read(row), infinity};
  }

  /// Where a row starts to look among columns that are equally good.
  [[nodiscard]] std::size_t home(std::size_t row) const {
    return static_cast<std::size_t>(std::uint64_t{row} * reader.view.columns / reader.view.rows);
  }

  /// What it takes to make one shortlist.
  [[nodiscard]] std::uint64_t listing_units() const {
    return patches.ready() ? 100 + reader.view.columns / 128 : reader.units();
  }

  /// Makes a shortlist from the columns near the row's point. Returns false if it could not.
  bool list_vicinity(std::size_t row, std::size_t worker) {
    const auto vicinity = patches.around(row, std::nullopt, reader, worker);
    if (!vicinity) {
      return false;
    }
    Shortlist& list = lists[row];
    scanners[worker].choose(vicinity->row, prices.data(), home(row), list);
    list.bound = (std::min)(list.bound, vicinity->bound);
    return best_listed(context.simd, list, prices.data()).value <= list.bound;
  }

  /// The number of rows that are worth handing to another thread. Patches make all but very wide
  /// rows so quick that only long runs of them are.
  [[nodiscard]] std::size_t grain() const {
    const bool quick = patches.ready() && reader.view.columns < 12'000;
    return quick ? 64 : static_cast<std::size_t>(2048 / listing_units()) + 1;
  }

  /// Makes new shortlists for the rows.
  void refresh(std::span<const int> stale) {
    const auto row_at = [&](std::size_t at) { return static_cast<std::size_t>(stale[at]); };
    for (std::size_t at = 0; at < stale.size(); ++at) {
      reader.make_ready(row_at(at));
    }
    patches.expect(stale.size(), reader, prices.data());
    work += stale.size() * listing_units();
    parallel_for(context.executor, stale.size(), grain(),
                 [&](std::size_t begin, std::size_t end, std::size_t worker) {
                   Scanner& scanner = scanners[worker];
                   for (std::size_t at = begin; at < end; ++at) {
                     const std::size_t row = row_at(at);
                     if (list_vicinity(row, worker)) {
                       continue;
                     }
                     const Row costs = reader.read_ready(row, row_at((std::min)(at + 1, end - 1)),
                                                         scanner.buffer.data());
                     scanner.choose(costs, prices.data(), home(row), lists[row]);
                   }
                 });
  }

  void refresh(int row) { refresh(std::span(&row, 1)); }

  /// The best of the row's list and the outside.
  Offer listed_offer(int row) {
    work += list_units;
    Offer best = best_listed(context.simd, lists[row], prices.data());
    const double left_out = prices[outside];
    if (left_out < best.value) {
      return {outside, 0, left_out, best.value};
    }
    best.second = (std::min)(best.second, left_out);
    return best;
  }

  /// The row's best column, or one within `slack` of it, and a lower bound on the second best.
  Offer offer(int row, double slack = 0) {
    Offer best = listed_offer(row);
    if (best.value > lists[row].bound + slack) {
      refresh(row);
      best = listed_offer(row);
    }
    best.second = (std::min)(best.second, lists[row].bound);
    return best;
  }

  [[nodiscard]] double dual(int row) const { return cost_of[row] + prices[column_of[row]]; }

  /// How far above its best value rounding may have put a seated row's.
  [[nodiscard]] double rounding(int row) const {
    return (std::abs(cost_of[row]) + std::abs(prices[column_of[row]])) * 0x1p-49;
  }

  /// Whether a row could sit there now with no other row moving.
  [[nodiscard]] bool has_room(int at) const {
    const Column& column = columns[at];
    return column.load < column.quota ||
           (excess < 0 && column.quota < column.capacity && prices[at] >= level);
  }

  /// `bid` is the price at which the row would leave.
  void seat(int row, int at, double cost, double bid) {
    Column& column = columns[at];
    if (column.load++ == column.quota) {
      change_quota(at, 1);
    }
    column_of[row] = at;
    cost_of[row] = cost;
    bids.bid(row) = bid;
    bids.push(column.lowest, row);
  }

  void evict_lowest(int at) {
    --columns[at].load;
    const int row = bids.pop(columns[at].lowest);
    column_of[row] = none;
    waiting.push(row);
  }

  void change_quota(int at, int change) {
    columns[at].quota += change;
    excess += change;
  }

  /// Empties every column and sets the quotas by the prices. Rows remember where they sat.
  void clear_seats() {
    excess = -rows;
    for (Column& column : columns) {
      column.quota = column.capacity;
      column.load = 0;
      column.lowest = none;
      excess += column.quota;
    }
    waiting.reset(reader.view.rows);
    work += columns.size();
    raise_level(0);
  }

  /// If the quotas ask for more rows than there are, gives up the cheapest seats, and those within
  /// `margin` of them.
  void raise_level(double margin) {
    if (excess <= 0) {
      return;
    }
    work += 2 * columns.size();
    level = (std::max)(level, price_of_excess() + margin);
    for (int at = 0; at < outside; ++at) {
      Column& column = columns[at];
      while (column.quota > column.minimum && seat_price(at) <= level) {
        if (column.load == column.quota) {
          evict_lowest(at);
        }
        change_quota(at, (std::max)(column.load, column.minimum) - column.quota);
      }
      reprice(at);
    }
  }

  /// The price of the cheapest seat in the column's quota.
  [[nodiscard]] double seat_price(int at) const {
    const Column& column = columns[at];
    if (column.load < column.quota) {
      return prices[at];
    }
    return column.load == 0 ? infinity : bids.bid(column.lowest);
  }

  /// Raises the column's price to that of its cheapest seat.
  void reprice(int at) {
    const double spare = columns[at].quota < columns[at].capacity ? level : infinity;
    prices[at] = (std::max)(prices[at], (std::min)(seat_price(at), spare));
  }

  /// Prices only rise, so they are farthest from zero at the start or at the end.
  void note_height() {
    for (int at = 0; at <= outside; ++at) {
      height = columns[at].capacity > 0 ? (std::max)(height, std::abs(prices[at])) : height;
    }
  }

  /// Moves the level to zero, so that prices do not climb from one warm solve to the next.
  void rebase() {
    double lowest = infinity;
    bool spare = false;
    for (int at = 0; at < outside; ++at) {
      lowest = (std::min)(lowest, prices[at]);
      spare |= columns[at].load < columns[at].capacity;
    }
    if (const double base = spare || lowest == infinity ? level : lowest; base != 0) {
      for (double& each : prices) {
        each -= base;
      }
      for (Shortlist& list : lists) {
        list.bound -= base;
      }
    }
    level = 0;
  }

  Context context;
  Reader reader;
  Patches<Reader> patches;
  Buffer<Scanner> scanners;  ///< One for each worker.
  Late<Table<Column>, Reader> columns;
  Late<BidHeaps, Reader> bids;
  Late<RowQueue, Reader> waiting;
  /// How many columns each row may not take, as far as this solve has seen.
  Late<Table<int>, Reader> forbidden;
  double level = 0;
  int rows = 0;
  int outside = 0;          ///< Also the number of real columns.
  std::int64_t excess = 0;  ///< The quotas, less the rows.
  std::uint64_t work = 0;   ///< Units spent on this problem.

 private:
  struct Seats {
    double price;
    int count;
  };

  /// The least price at which `excess` seats are to be had, if each cost as its column's cheapest.
  double price_of_excess() {
    seat_prices_.clear();
    std::int64_t wanted = excess;
    for (int at = 0; at < outside; ++at) {
      const Column& column = columns[at];
      if (column.quota > column.minimum) {
        const int count = column.quota - column.minimum;
        if (const double price = seat_price(at); price > level) {
          seat_prices_.push_back({price, count});
        } else {
          wanted -= count;
        }
      }
    }
    double found = level;
    for (std::span<Seats> rest = seat_prices_; wanted > 0 && !rest.empty();) {
      const double pivot = rest[rest.size() / 2].price;
      const auto part = [](std::span<Seats> all, const auto& passes) {
        return static_cast<std::size_t>(std::partition(all.begin(), all.end(), passes) -
                                        all.begin());
      };
      const std::size_t upto = part(rest, [=](Seats seats) { return seats.price <= pivot; });
      std::int64_t count = 0;
      for (const Seats& seats : rest.first(upto)) {
        count += seats.count;
      }
      if (count < wanted) {
        wanted -= count;
        rest = rest.subspan(upto);
        found = (std::max)(found, pivot);
      } else {
        rest = rest.first(part(rest.first(upto), [=](Seats seats) { return seats.price < pivot; }));
        found = pivot;
      }
    }
    return found;
  }

  Buffer<Seats> seat_prices_;
};

}  // namespace throng::detail::matching
