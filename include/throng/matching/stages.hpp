#pragma once

// One solve, as stages that can stop after any step:
//
//   survey    check the costs and make the shortlists
//   census    if pairs are forbidden, count the rows that must be left out
//   keep      seat the rows whose last column is still their best
//   seat      seat those whose best column has room
//   search    seat the rest by shortest paths; if that looks slow, hold an
//   auction   for better prices, once,
//   polish    them, and go back to `keep`
//
// An answer stands only if no number in the solve was far larger than the chosen costs, since that
// would have rounded them away. Otherwise the solve starts over, as `end_attempt` says.
//
// No choice here depends on the budget, the executor or the SIMD level.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <throng/core/budget.hpp>
#include <throng/core/late.hpp>
#include <throng/matching/answer.hpp>
#include <throng/matching/auction.hpp>
#include <throng/matching/census.hpp>
#include <throng/matching/market.hpp>
#include <throng/matching/path_search.hpp>
#include <throng/matching/polish.hpp>
#include <throng/matching/survey.hpp>

namespace throng::detail::matching {

template <class Market>
class Stages {
 public:
  explicit Stages(const Context& context)
      : market(context),
        survey_(context.memory),
        census_(context.memory),
        search_(context.memory),
        proof_(context.memory) {}

  void fit(std::size_t rows, std::size_t columns, std::size_t widest, std::size_t buffer_size) {
    market.fit(rows, columns, widest, buffer_size);
    survey_.reserve(rows, columns, market.scanners.size());
    census_.reserve(rows, columns);
    search_.fit(rows, columns);
    proof_.reserve(columns + 1);
  }

  /// Starts on the problem that the market has been fitted to, from `last` if there is one.
  void begin(const Standing* last, const CostChanges* changes) {
    market.work = 0;
    market.level = 0;
    proof_.clear();
    if (last == nullptr) {
      begin_cold(Care::usual);
      return;
    }
    static_cast<Standing&>(market) = *last;
    care_ = Care::warm;
    least_ = 0;
    guessed_ = true;
    auctioned_ = false;
    stage_ = Stage::survey;
    bool reopened = false;
    for (int at = 0; at < market.outside; ++at) {
      if (market.columns[at].capacity == 0) {
        market.prices[at] = infinity;
      } else if (market.prices[at] == infinity) {
        market.prices[at] = market.level;
        reopened = true;
      }
    }
    if (changes == nullptr || reopened ||
        (!changes->columns.empty() && !market.reader.view.can_flip())) {
      survey_.begin(market);
    } else {
      survey_.begin(market, *changes);
    }
  }

  /// Returns true when the market holds the optimum. With no meter, it runs to the end.
  Result<bool> advance(Meter* meter) {
    while (stage_ != Stage::done && (meter == nullptr || meter->allow())) {
      const std::uint64_t before = market.work;
      THRONG_TRY(run(meter == nullptr ? std::uint64_t{1} << 62U : piece()));
      if (meter != nullptr) {
        meter->charge(market.work - before);
      }
    }
    return stage_ == Stage::done;
  }

  [[nodiscard]] Units units() const {
    const double unit = 1 / market.reader.scale;
    return {.cost = unit, .price = proof_.empty() ? unit : proof_unit_};
  }

  /// Whether the market's lists and prices are those of the costs as they were given.
  [[nodiscard]] bool can_warm_another() const { return market.reader.scale == 1 && proof_.empty(); }

  Market market;

 private:
  enum class Stage : std::uint8_t { survey, census, keep, seat, search, auction, polish, done };
  enum class Care : std::uint8_t { warm, usual, searches_only, scaled };

  /// The units between two looks at the budget. The survey's are enough to share among threads.
  [[nodiscard]] std::uint64_t piece() const { return stage_ == Stage::survey ? 8192 : 1024; }

  void begin_cold(Care care) {
    market.reader.scale = care == Care::scaled ? 0x1p-128 : 1;
    market.flipped = market.reader.view.flipped;
    market.level = 0;
    market.prices.resize(market.columns.size());
    for (int at = 0; at <= market.outside; ++at) {
      market.prices[at] = at < market.outside && market.columns[at].capacity == 0 ? infinity : 0;
    }
    market.column_of.assign(market.reader.view.rows, none);
    market.cost_of.assign(market.reader.view.rows, 0);
    market.lists.resize(market.reader.view.rows);
    care_ = care;
    least_ = 0;
    guessed_ = false;
    auctioned_ = care != Care::usual;
    stage_ = Stage::survey;
    survey_.begin(market);
  }

  /// Does about so many units of the present stage.
  Result<> run(std::uint64_t units) {
    const std::uint64_t until = market.work + units;
    const auto ends = [&](const auto& step) {
      while (market.work < until) {
        if (step()) {
          return true;
        }
      }
      return false;
    };
    switch (stage_) {
      case Stage::survey: {
        const auto ended = survey_.step(market, units);
        THRONG_TRY(ended);
        if (*ended) {
          begin_census();
        }
        break;
      }
      case Stage::census:
        return ends([&] { return census_.step(market); }) ? end_census() : Result<>{};
      case Stage::keep:
      case Stage::seat:
        ends([&] { return seat_next(); });
        break;
      case Stage::search:
        return ends([&] { return search_step(); }) ? end_search() : Result<>{};
      case Stage::auction:
        if (ends([&] { return auction_.step(market); })) {
          polish_.begin();
          stage_ = Stage::polish;
        }
        break;
      case Stage::polish:
        if (ends([&] { return polish_.step(market); })) {
          begin_seating();
        }
        break;
      case Stage::done:
        break;
    }
    return {};
  }

  void begin_census() {
    if (market.forbids) {
      census_.begin(market);
      stage_ = Stage::census;
      return;
    }
    leave_out(static_cast<int>((std::max)(market.rows - market.seats(), std::int64_t{0})));
  }

  Result<> end_census() {
    if (const int column = census_.short_column(); column != none) {
      return Error{ErrorCode::infeasible,
                   "the minimums cannot all be met: too few rows may take column ", column,
                   " or the columns that compete with it"};
    }
    leave_out(market.rows - census_.pairs());
    return {};
  }

  void leave_out(int count) {
    market.columns[market.outside] = {.capacity = count, .minimum = count};
    double& price = market.prices[market.outside];
    if (count == 0) {
      price = infinity;
    } else if (price == infinity) {
      price = 0;
    }
    begin_seating();
  }

  /// Whether the costs may all be whole numbers, by a sample.
  [[nodiscard]] bool costs_are_whole() const {
    const auto is_whole = [](double cost) {
      return !(std::abs(cost) < 0x1p52) ||
             static_cast<double>(static_cast<std::int64_t>(cost)) == cost;
    };
    for (int row = 0; row < market.rows; row += market.rows / 64 + 1) {
      if (!std::ranges::all_of(market.lists[row].costs, is_whole)) {
        return false;
      }
    }
    return true;
  }

  void begin_seating() {
    // With whole prices, all arithmetic on whole costs is exact.
    whole_ = guessed_ && costs_are_whole();
    if (whole_) {
      market.level = std::ceil(market.level) + 0.0;  // the sum turns -0 into 0
      for (double& price : market.prices) {
        price = std::ceil(price) + 0.0;
      }
    }
    market.note_height();
    market.clear_seats();
    stage_ = guessed_ ? Stage::keep : Stage::seat;
    next_row_ = 0;
  }

  /// Returns true when the stage has changed.
  bool seat_next() {
    if (next_row_ == market.rows) {
      next_row_ = 0;
      stage_ = stage_ == Stage::keep ? Stage::seat : Stage::search;
      if (stage_ == Stage::search) {
        overflowed_ = false;
        search_units_ = 0;
      }
      return true;
    }
    const int row = next_row_++;
    ++market.work;
    if (stage_ == Stage::keep) {
      keep(row);
    } else if (market.column_of[row] == none) {
      const Offer best = market.offer(row);
      least_ = guessed_ ? least_ : (std::min)(least_, best.value);
      if (best.value < infinity && market.has_room(best.column)) {
        market.seat(row, best.column, best.cost, best.second - best.cost);
      } else {
        market.waiting.push(row);
      }
    }
    return false;
  }

  void keep(int row) {
    const int at = market.column_of[row];
    if (at == none) {
      return;
    }
    const double cost = market.cost_of[row];
    const double rounding = whole_ ? 0 : market.rounding(row);
    market.column_of[row] = none;
    if (!(cost + market.prices[at] < infinity) || !market.has_room(at)) {
      return;
    }
    const Offer best = market.offer(row, rounding);
    if (cost + market.prices[at] <= best.value + rounding) {
      market.seat(row, at, cost, (best.column == at ? best.second : best.value) - cost);
    }
  }

  /// Returns true when the stage is over.
  bool search_step() {
    if (search_.under_way()) {
      overflowed_ = !search_.step(market);
      if (!search_.under_way()) {
        search_units_ += (static_cast<double>(market.work - search_start_) - search_units_) / 8;
      }
      return overflowed_;
    }
    if (market.waiting.size() == 0 || auction_pays()) {
      return true;
    }
    search_start_ = market.work;
    search_.begin(market, market.waiting.pop());
    return false;
  }

  /// Searches grow longer as seats fill, so those to come cost at least as much as the latest.
  [[nodiscard]] bool auction_pays() const {
    const double auction_units =
        market.rows * (30 + static_cast<double>(market.reader.units()) / 2) + 4000;
    return !auctioned_ &&
           search_units_ * static_cast<double>(market.waiting.size()) > auction_units;
  }

  Result<> end_search() {
    if (!overflowed_ && market.waiting.size() > 0) {
      auction_.begin(market, costs_are_whole());
      auctioned_ = true;
      guessed_ = true;
      stage_ = Stage::auction;
      return {};
    }
    return end_attempt();
  }

  /// Prices that were guessed can be far above the costs: then the solve starts over cold, and then
  /// with searches alone, whose prices are the least possible. If even those overflow, the costs
  /// are scaled down.
  Result<> end_attempt() {
    market.note_height();
    const double chosen = chosen_magnitude(market, market.reader.view.rows);
    const double modest = (std::min)(modest_ratio * (std::max)(chosen, -least_),
                                     whole_ && chosen < 0x1p50 ? 0x1p51 : highest_price);
    if (overflowed_ || (guessed_ && market.height > modest)) {
      if (care_ == Care::scaled) {
        return Error{ErrorCode::invalid_argument, "the costs changed during the solve"};
      }
      start_over(care_ == Care::warm ? Care::usual : guessed_ ? Care::searches_only : Care::scaled);
      return {};
    }
    market.rebase();
    if (-least_ > modest_ratio * chosen) {
      rule_out_least();
    } else {
      std::copy(proof_.begin(), proof_.end(), market.prices.begin());
      stage_ = Stage::done;
    }
    return {};
  }

  /// The least cost dwarfs the chosen ones, so the answer is right only to within the rounding of
  /// that cost. So no cost near it gains more than its own rounding: those are forbidden, and the
  /// rest solved again. Only the first prices can prove the answer for all pairs, so they are kept.
  void rule_out_least() {
    if (proof_.empty()) {
      proof_unit_ = units().price;
      proof_.assign(market.prices.begin(), market.prices.end());
    }
    market.reader.floor = least_ / market.reader.scale / modest_ratio;
    start_over(Care::usual);
  }

  void start_over(Care care) {
    search_.fit(market.reader.view.rows, market.reader.view.columns);
    begin_cold(care);
  }

  Survey<Market> survey_;
  Census<Market> census_;
  PathSearch<Market> search_;
  Auction<Market> auction_;
  Polish<Market> polish_;
  /// The prices from before any cost was ruled out, if one was.
  Late<Buffer<double>, Market> proof_;
  double proof_unit_ = 1;
  double least_ = 0;  ///< Of the costs, and zero. A warm solve does not know it.
  std::uint64_t search_start_ = 0;
  double search_units_ = 0;  ///< A running mean over the latest searches.
  int next_row_ = 0;
  Stage stage_ = Stage::done;
  Care care_ = Care::usual;
  bool guessed_ = false;  ///< The prices came from an auction or an earlier solve.
  bool auctioned_ = false;
  bool whole_ = false;
  bool overflowed_ = false;
};

}  // namespace throng::detail::matching
