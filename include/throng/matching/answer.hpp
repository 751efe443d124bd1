#pragma once

// What a solver keeps of a finished solve: the caller's answer, and the start of a warm one.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory_resource>
#include <utility>
#include <throng/core/result.hpp>
#include <throng/matching/market.hpp>
#include <throng/matching/problem.hpp>

namespace throng::detail::matching {

class Answer {
 public:
  explicit Answer(std::pmr::memory_resource* memory) : matching(memory), standing(memory) {}

  [[nodiscard]] bool can_start(const CostView& view) const {
    return standing.flipped == view.flipped && standing.lists.size() == view.rows &&
           standing.prices.size() == view.columns + 1;
  }

  /// Changes nothing if it fails.
  Result<> take_from(Market& market) {
    const double unscale = 1 / market.reader.scale;
    const double total = total_cost(market) * unscale;
    if (!std::isfinite(total)) {
      return Error{ErrorCode::limit_exceeded, "the least total cost overflows a double"};
    }
    rebase(market);
    matching.cost = total;
    matching.pairs = market.rows - market.columns[market.outside].load;
    write_pairs(market);
    write_duals(market, unscale);
    // The market's next solve will need as much room as this one leaves with.
    standing.prices.reserve(market.prices.size());
    standing.column_of.reserve(market.column_of.size());
    standing.cost_of.reserve(market.cost_of.size());
    std::swap(standing, static_cast<Standing&>(market));
    market.lists.reserve(standing.lists.size());
    if (unscale != 1) {
      standing.clear();
    }
    return {};
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(matching.pairs, matching.cost, matching.column_of, matching.row_duals,
            matching.column_duals, standing);
    if constexpr (Archive::loading) {
      archive.require(matching_is_sound() && standing_is_sound(), "its matching is out of range");
    }
  }

  Matching matching;
  Standing standing;

 private:
  /// Neumaier's compensated sum.
  static double total_cost(const Market& market) {
    // Huge costs of both signs may pass the largest double on the way to a total that does not.
    const bool huge = std::any_of(market.cost_of.begin(), market.cost_of.end(),
                                  [](double cost) { return std::abs(cost) > 0x1p990; });
    const double scale = huge ? 0x1p-32 : 1;
    double sum = 0;
    double lost = 0;
    for (double cost : market.cost_of) {
      cost *= scale;
      const double next = sum + cost;
      lost += std::abs(sum) >= std::abs(cost) ? (sum - next) + cost : (cost - next) + sum;
      sum = next;
    }
    return (sum + lost) / scale;
  }

  /// Moves the level to zero, so that prices do not climb from one warm solve to the next.
  static void rebase(Market& market) {
    double lowest = infinity;
    bool spare = false;
    for (int at = 0; at < market.outside; ++at) {
      lowest = (std::min)(lowest, market.prices[at]);
      spare |= market.columns[at].load < market.columns[at].capacity;
    }
    const double base = spare || lowest == infinity ? market.level : lowest;
    market.level = 0;
    if (base != 0) {
      for (double& price : market.prices) {
        price -= base;
      }
      for (Shortlist& list : market.lists) {
        list.bound -= base;
      }
    }
  }

  void write_pairs(const Market& market) {
    const CostView& view = market.reader.view;
    matching.column_of.assign(view.flipped ? view.columns : view.rows, none);
    for (int row = 0; row < market.rows; ++row) {
      if (const int column = market.column_of[row]; column != market.outside) {
        matching.column_of[static_cast<std::size_t>(view.flipped ? column : row)] =
            view.flipped ? row : column;
      }
    }
  }

  void write_duals(const Market& market, double unscale) {
    const CostView& view = market.reader.view;
    auto& of_rows = view.flipped ? matching.column_duals : matching.row_duals;
    auto& of_columns = view.flipped ? matching.row_duals : matching.column_duals;
    // The duals of the caller's columns are at most zero, and zero for an empty one.
    double shift = view.flipped && market.rows > 0 ? -infinity : 0;
    for (int row = 0; view.flipped && row < market.rows; ++row) {
      shift = (std::max)(shift, market.dual(row));
    }
    of_rows.resize(view.rows);
    of_columns.resize(view.columns);
    for (std::size_t row = 0; row < view.rows; ++row) {
      of_rows[row] = (market.dual(static_cast<int>(row)) - shift) * unscale;
    }
    for (std::size_t column = 0; column < view.columns; ++column) {
      of_columns[column] = (shift - market.prices[column]) * unscale;
    }
  }

  [[nodiscard]] bool matching_is_sound() const {
    return matching.row_duals.size() == matching.column_of.size() &&
           std::ranges::all_of(matching.column_of, [&](int column) {
             return column >= none && std::cmp_less(column, matching.column_duals.size());
           });
  }

  [[nodiscard]] bool standing_is_sound() const {
    const auto is_column = [&](int at) {
      return at >= 0 && std::cmp_less(at, standing.prices.size());
    };
    const auto is_cost = [](double cost) { return cost > -infinity; };
    const auto is_price = [](double price) {
      return price == infinity || std::abs(price) < 0x1p962;
    };
    const auto is_list = [&](const Shortlist& list) {
      return is_cost(list.bound) && std::ranges::all_of(list.costs, is_cost) &&
             std::ranges::all_of(list.columns, is_column);
    };
    return standing.level == 0 && standing.column_of.size() == standing.lists.size() &&
           standing.cost_of.size() == standing.lists.size() &&
           std::ranges::all_of(standing.prices, is_price) &&
           std::ranges::all_of(standing.column_of, is_column) &&
           std::ranges::all_of(standing.cost_of, is_cost) &&
           std::ranges::all_of(standing.lists, is_list);
  }
};

}  // namespace throng::detail::matching
