#pragma once

// Seats one more row along a shortest augmenting path (Tomizawa, 1971; Jonker and Volgenant, 1987).
//
// Invariant: every seated row is in a column of least value to it, and the quotas agree with the
// level. So the seating is the cheapest for those rows, and no step of a path has a negative
// length.
//
// Dijkstra's search runs over the columns and the `sink`, through which one column's quota rises
// and another's falls. It is lazy in two ways: a column's rows are visited in the order of their
// bids, and a row is read in full only once the search is as far away as its shortlist's bound.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <throng/core/late.hpp>
#include <throng/matching/market.hpp>

namespace throng::detail::matching {

/// Below this, a price added to any finite cost is finite.
inline constexpr double highest_price = 0x1p960;

template <class Market>
class PathSearch {
 public:
  explicit PathSearch(std::pmr::memory_resource* memory)
      : distances_(memory),
        arrivals_(memory),
        reached_(memory),
        ready_(memory),
        visited_(memory),
        refreshed_(memory),
        events_(memory) {}

  void fit(std::size_t rows, std::size_t columns) {
    const std::size_t nodes = columns + 2;
    sink_ = static_cast<int>(columns) + 1;
    root_ = none;
    distances_.assign(nodes + simd::max_lanes<double>, infinity);
    arrivals_.resize(nodes);
    refreshed_.assign(rows, 0);
    events_.fit(nodes + rows);
    for (auto [list, most] : {std::pair{&reached_, nodes}, {&ready_, nodes}, {&visited_, rows}}) {
      list->clear();
      list->reserve(most);
    }
  }

  [[nodiscard]] bool under_way() const { return root_ != none; }

  void begin(Market& market, int row) {
    root_ = row;
    root_dual_ = market.offer(row).value;
    now_ = 0;
    length_ = infinity;
    end_ = none;
    next_ready_ = 0;
    visited_.push_back(row);
    if (root_dual_ < infinity) {
      scan_list(market, row);
    }
  }

  /// Takes the next event, or ends the search. Returns false if its numbers overflowed.
  bool step(Market& market) {
    if (next_ready_ < ready_.size() && now_ < length_) {
      visit_column(market, ready_[next_ready_++]);
    } else if (!events_.empty() && events_.least() < length_) {
      const auto [distance, id] = events_.pop();
      now_ = distance;
      market.work += Market::list_units;
      if (id < sink_) {
        visit_column(market, id);
      } else if (id == sink_) {
        visit_sink(market);
      } else {
        look_past_list(market, id - sink_ - 1);
      }
    } else {
      return end_ != none && finish(market);
    }
    return true;
  }

 private:
  /// How a column was reached: by a row at this cost, or from the sink. For the sink, by a column.
  struct Arrival {
    double cost;
    int from;
  };

  [[nodiscard]] Reach reach_from(const Market& market, int row) const {
    if (row == root_) {
      return {0, root_dual_, now_, length_};
    }
    return {distances_[market.column_of[row]], market.dual(row), now_, length_};
  }

  void relax(const Market& market, int node, double distance, Arrival arrival) {
    if (!(distance < distances_[node] && distance < length_)) {
      return;
    }
    const bool is_new = distances_[node] == infinity;
    if (is_new) {
      reached_.push_back(node);
    }
    distances_[node] = distance;
    arrivals_[node] = arrival;
    if (node == sink_ ? market.excess < 0 : market.has_room(node)) {
      length_ = distance;
      end_ = node;
    } else if (is_new && distance == now_ && node != sink_) {
      ready_.push_back(node);
    } else {
      events_.push(node, distance);
    }
  }

  void schedule(int id, double distance) {
    if (distance < length_) {
      events_.push(id, (std::max)(distance, now_));
    }
  }

  /// Visits the column's lowest bidder if it is due, and comes back for the next.
  void visit_column(Market& market, int at) {
    Column& column = market.columns[at];
    const auto distance_at = [&](double price) {
      return distances_[at] + (price - market.prices[at]);
    };
    if (column.quota < column.capacity) {
      relax(market, sink_, (std::max)(distance_at(market.level), now_), {0, at});
    }
    if (column.lowest != none &&
        (column.load == 1 || !(distance_at(market.bids.bid(column.lowest)) > now_))) {
      visited_.push_back(market.bids.pop(column.lowest));
      scan_list(market, visited_.back());
    }
    if (column.lowest != none) {
      schedule(at, distance_at(market.bids.bid(column.lowest)));
    }
  }

  void visit_sink(Market& market) {
    // Columns with room come first, since the nearest of them rules out most others.
    for (const bool with_room : {true, false}) {
      for (int at = 0; at < market.outside; ++at) {
        const Column& column = market.columns[at];
        if (column.quota > column.minimum && (column.load < column.quota) == with_room) {
          relax(market, at, now_ + (std::max)(market.prices[at] - market.level, 0.0), {0, none});
        }
      }
    }
    market.work += market.columns.size();
  }

  void scan_list(Market& market, int row) {
    const Shortlist& list = market.lists[row];
    const Reach reach = reach_from(market, row);
    const double own = market.column_of[row];
    const double* prices = market.prices.data();
    std::array<double, Shortlist::size> distances;
    double elsewhere = infinity;
    auto nearer = simd::dispatch(market.context.simd, [&]<class Isa>(Isa) THRONG_KERNEL {
      using Doubles = simd::Pack<double, Isa>;
      Doubles others = list.bound;
      std::uint32_t found = 0;
      THRONG_UNROLL
      for (std::size_t at = 0; at < Shortlist::size; at += Doubles::size) {
        const auto values = list.values<Doubles>(prices, at);
        const auto known = Doubles::gather(distances_.data(), list.columns.data() + at);
        const Doubles distance = reach.to(values);
        distance.store(distances.data() + at);
        found |= (distance < minimum(known, reach.most)).bits() << at;
        others = minimum(others, select(Doubles::load(list.columns.data() + at) == own,
                                        Doubles(infinity), values));
      }
      elsewhere = others.least();
      return found;
    });
    for (; nearer != 0; nearer &= nearer - 1) {
      const auto at = static_cast<std::size_t>(std::countr_zero(nearer));
      relax(market, list.columns[at], distances[at], {list.costs[at], row});
    }
    if (const double left_out = prices[market.outside]; own != market.outside) {
      relax(market, market.outside, reach.to(left_out), {0, row});
      elsewhere = (std::min)(elsewhere, left_out);
    }
    market.bids.bid(row) = elsewhere - market.cost_of[row];
    schedule(sink_ + 1 + row, reach.to(list.bound));
    market.work += 2 * Market::list_units;
  }

  /// The first time, a new list is likely to be enough. After that, it looks at least three
  /// times as far as the search has come.
  void look_past_list(Market& market, int row) {
    if (std::exchange(refreshed_[row], std::uint8_t{1}) == 0) {
      market.refresh(row);
      scan_list(market, row);
      return;
    }
    auto& scanner = market.scanners[0];
    const Reach reach = reach_from(market, row);
    const double limit = reach.dual + (3 * now_ - reach.distance);
    const auto [costs, bound] = market.read_up_to(row, reach.to(limit) > now_ ? limit : infinity);
    const PricedRow priced = scanner.priced(costs, market.prices.data());
    const std::size_t count =
        find_nearer(market.context.simd, priced, reach, scanner.beside(costs, distances_.data()),
                    scanner.places.data());
    for (const std::int64_t place : std::span(scanner.places).first(count)) {
      relax(market, costs.column(place), reach.to(priced.value(static_cast<std::size_t>(place))),
            {costs.costs[place], row});
    }
    schedule(sink_ + 1 + row, reach.to(bound));
    market.work += 2 * count;
  }

  bool finish(Market& market) {
    const bool in_range = raise_prices(market);
    augment(market);
    for (const int row : visited_) {
      market.bids.push(market.columns[market.column_of[row]].lowest, row);
      market.lists[row].bound = (std::max)(market.lists[row].bound, market.dual(row));
      refreshed_[row] = 0;
    }
    for (const int node : reached_) {
      distances_[node] = infinity;
    }
    market.work += Market::list_units + reached_.size() + visited_.size();
    reached_.clear();
    ready_.clear();
    visited_.clear();
    events_.clear();
    root_ = none;
    return in_range;
  }

  /// Makes every step of the path one of length zero.
  bool raise_prices(Market& market) {
    bool in_range = true;
    for (const int node : reached_) {
      double& price = node == sink_ ? market.level : market.prices[node];
      price += (std::max)(length_ - distances_[node], 0.0);
      in_range &= price < highest_price;
    }
    for (int at = 0; distances_[sink_] < length_ && at < market.outside; ++at) {
      if (market.columns[at].quota == 0) {
        market.reprice(at);
      }
    }
    return in_range;
  }

  void augment(Market& market) {
    const auto change_quota = [&](int at, int change) {
      market.change_quota(at, change);
      market.prices[at] = market.level;  // as it is, but for rounding
    };
    if (end_ != sink_ && market.columns[end_].load == market.columns[end_].quota) {
      change_quota(end_, 1);
    }
    for (int node = end_; node != none;) {
      const auto [cost, from] = arrivals_[node];
      if (node == sink_) {
        change_quota(from, 1);
        node = from;
      } else if (from == none) {
        change_quota(node, -1);
        node = sink_;
      } else {
        ++market.columns[node].load;
        market.cost_of[from] = cost;
        market.bids.bid(from) = market.prices[node];
        node = std::exchange(market.column_of[from], node);
        if (node != none) {
          --market.columns[node].load;
        }
      }
    }
  }

  Late<Table<double>, Market> distances_;
  Table<Arrival> arrivals_;
  Late<Table<int>, Market> reached_;
  Late<Table<int>, Market> ready_;  ///< Columns at the present distance, which need no heap.
  /// Rows, which are out of their columns' heaps until the search ends.
  Late<Table<int>, Market> visited_;
  Late<Table<std::uint8_t>, Market> refreshed_;
  Late<EventHeap, Market> events_;  ///< Columns, then the sink, then rows.
  std::size_t next_ready_ = 0;
  double root_dual_ = 0;
  double now_ = 0;
  double length_ = 0;  ///< Of the shortest path so far, which ends at `end_`.
  int end_ = none;
  int root_ = none;
  int sink_ = 0;
};

}  // namespace throng::detail::matching
