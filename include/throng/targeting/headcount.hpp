#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>
#include <throng/core/bit_set.hpp>
#include <throng/targeting/bit_rows.hpp>
#include <throng/targeting/records.hpp>

namespace throng::detail::targeting {

/// Says how many agents a growing set of spaces could hold, whatever it costs. Agents who are
/// allowed in the same spaces are one kind, so it is a maximum flow through kinds: mostly a few,
/// but one for each agent if a selector limits their range. `allowed` has a row for each column,
/// with a bit for each kind.
template <class = void>
class BasicHeadcount {
 public:
  explicit BasicHeadcount(std::pmr::memory_resource* memory)
      : kinds_(memory),
        shares_(memory),
        frontier_(memory),
        spare_kinds_(memory),
        seen_(memory),
        stuck_(memory),
        reached_(memory) {}

  /// Takes the number of agents of each kind.
  void reset(std::span<const int> supplies) {
    kinds_.clear();
    shares_.clear();
    spare_ = 0;
    spare_kinds_.assign(supplies.size() / 64 + 1, 0);
    stuck_.assign(spare_kinds_.size(), 0);
    kinds_.resize(supplies.size());
    for (std::uint32_t kind = 0; kind < supplies.size(); ++kind) {
      add_spare(kind, supplies[kind]);
    }
    effort_ = supplies.size();
  }

  /// Gives a column up to `wanted` more, and takes none from the others. Returns how many.
  int fill(const BitRows& allowed, std::uint32_t column, int wanted) {
    int given = 0;
    while (given < wanted && spare_ > 0) {
      const int more = augment(allowed, column, wanted - given);
      if (more == 0) {
        break;
      }
      given += more;
    }
    return given;
  }

  /// Empties the columns from `first` up to `last`.
  void drain(std::uint32_t first, std::uint32_t last) {
    for (Share& share : shares_) {
      if (share.column >= first && share.column < last) {
        add_spare(share.kind, std::exchange(share.count, 0));
      }
    }
    std::fill(stuck_.begin(), stuck_.end(), 0);
    effort_ += shares_.size();
  }

  /// A column that holds someone of this kind, or `none`.
  [[nodiscard]] std::uint32_t column_of(std::uint32_t kind) const {
    for (std::uint32_t at = kinds_[kind].first; at != none; at = shares_[at].next) {
      if (shares_[at].count > 0) {
        return shares_[at].column;
      }
    }
    return none;
  }

  /// The units of work since the last call.
  std::uint64_t take_effort() { return std::exchange(effort_, 0); }

 private:
  struct Kind {
    int spare = 0;
    std::uint32_t first = none;  ///< Its list of shares.
  };

  struct Share {
    std::uint32_t kind;
    std::uint32_t column;
    int count;
    std::uint32_t next;
  };

  /// A column that needs agents, since it would give `share` to the column at `parent`.
  struct Visit {
    std::uint32_t column;
    std::uint32_t share;
    std::uint32_t parent;
  };

  void add_spare(std::uint32_t kind, int count) {
    const std::uint64_t bit = std::uint64_t{1} << (kind % 64);
    std::uint64_t& word = spare_kinds_[kind / 64];
    spare_ += count;
    kinds_[kind].spare += count;
    word = kinds_[kind].spare > 0 ? word | bit : word & ~bit;
  }

  /// Searches breadth first for a kind with agents to spare.
  int augment(const BitRows& allowed, std::uint32_t column, int wanted) {
    seen_ = stuck_;
    reached_.clear();
    reached_.insert(column);
    frontier_.assign(1, {column, none, none});
    for (std::uint32_t at = 0; at < frontier_.size(); ++at) {
      effort_ += seen_.size();
      const auto kinds = allowed[frontier_[at].column];
      for (std::uint32_t word = 0; word < seen_.size(); ++word) {
        if (const std::uint64_t spare = kinds[word] & spare_kinds_[word]; spare != 0) {
          return push(word * 64 + static_cast<std::uint32_t>(std::countr_zero(spare)), at, wanted);
        }
      }
      for (std::size_t word = 0; word < seen_.size(); ++word) {
        for_each_bit(kinds[word] & ~seen_[word], word * 64,
                     [&](std::uint32_t kind) { visit(kind, at); });
        seen_[word] |= kinds[word];
      }
    }
    stuck_ = seen_;
    return 0;
  }

  void visit(std::uint32_t kind, std::uint32_t parent) {
    for (std::uint32_t at = kinds_[kind].first; at != none; at = shares_[at].next) {
      ++effort_;
      if (const Share& share = shares_[at]; share.count > 0 && !reached_.contains(share.column)) {
        reached_.insert(share.column);
        frontier_.push_back({share.column, at, parent});
      }
    }
  }

  int push(std::uint32_t kind, std::uint32_t last, int wanted) {
    int count = (std::min)(wanted, kinds_[kind].spare);
    for (std::uint32_t at = last; at != 0; at = frontier_[at].parent) {
      count = (std::min)(count, shares_[frontier_[at].share].count);
    }
    add_spare(kind, -count);
    for (std::uint32_t at = last;; at = frontier_[at].parent) {
      shares_.push_back({kind, frontier_[at].column, count, kinds_[kind].first});
      kinds_[kind].first = static_cast<std::uint32_t>(shares_.size() - 1);
      if (at == 0) {
        return count;
      }
      shares_[frontier_[at].share].count -= count;
      kind = shares_[frontier_[at].share].kind;
    }
  }

  std::pmr::vector<Kind> kinds_;
  std::pmr::vector<Share> shares_;
  std::pmr::vector<Visit> frontier_;
  std::pmr::vector<std::uint64_t> spare_kinds_;  ///< A bit for each kind, as in the next two.
  std::pmr::vector<std::uint64_t> seen_;
  std::pmr::vector<std::uint64_t>
      stuck_;       ///< Seen by a search that failed, as any through them will.
  BitSet reached_;  ///< Columns.
  std::int64_t spare_ = 0;
  std::uint64_t effort_ = 0;
};
using Headcount = BasicHeadcount<>;

}  // namespace throng::detail::targeting
