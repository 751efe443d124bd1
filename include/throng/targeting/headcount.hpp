#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>
#include <throng/targeting/bit_rows.hpp>
#include <throng/targeting/records.hpp>

namespace throng::detail::targeting {

/// Says how many agents a growing set of spaces could hold, whatever it costs. Agents who are
/// allowed in the same spaces are one kind, so it is a maximum flow through a few kinds.
class Headcount {
 public:
  explicit Headcount(std::pmr::memory_resource* memory)
      : kinds_(memory), shares_(memory), frontier_(memory) {}

  /// Takes the number of agents of each kind.
  void reset(std::span<const int> supplies) {
    kinds_.clear();
    shares_.clear();
    spare_ = 0;
    for (const int supply : supplies) {
      kinds_.push_back({.spare = supply});
      spare_ += supply;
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
      spare_ -= more;
    }
    return given;
  }

  /// Empties the columns from `first` up to `last`.
  void drain(std::uint32_t first, std::uint32_t last) {
    for (Share& share : shares_) {
      if (share.column >= first && share.column < last) {
        spare_ += share.count;
        kinds_[share.kind].spare += std::exchange(share.count, 0);
      }
    }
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
    bool seen = false;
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

  /// Searches breadth first for a kind with agents to spare.
  int augment(const BitRows& allowed, std::uint32_t column, int wanted) {
    for (Kind& kind : kinds_) {
      kind.seen = false;
    }
    frontier_.assign(1, {column, none, none});
    std::size_t unseen = kinds_.size();
    for (std::uint32_t at = 0; at < frontier_.size() && unseen > 0; ++at) {
      effort_ += kinds_.size();
      const std::uint32_t needy = frontier_[at].column;
      for (std::uint32_t kind = 0; kind < kinds_.size(); ++kind) {
        if (kinds_[kind].spare > 0 && allowed.test(kind, needy)) {
          return push(kind, at, wanted);
        }
      }
      for (std::uint32_t kind = 0; kind < kinds_.size(); ++kind) {
        if (!kinds_[kind].seen && allowed.test(kind, needy)) {
          --unseen;
          visit(kind, at);
        }
      }
    }
    return 0;
  }

  void visit(std::uint32_t kind, std::uint32_t parent) {
    kinds_[kind].seen = true;
    for (std::uint32_t at = kinds_[kind].first; at != none; at = shares_[at].next) {
      ++effort_;
      if (shares_[at].count > 0) {
        frontier_.push_back({shares_[at].column, at, parent});
      }
    }
  }

  int push(std::uint32_t kind, std::uint32_t last, int wanted) {
    int count = (std::min)(wanted, kinds_[kind].spare);
    for (std::uint32_t at = last; at != 0; at = frontier_[at].parent) {
      count = (std::min)(count, shares_[frontier_[at].share].count);
    }
    kinds_[kind].spare -= count;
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
  std::int64_t spare_ = 0;
  std::uint64_t effort_ = 0;
};

}  // namespace throng::detail::targeting
