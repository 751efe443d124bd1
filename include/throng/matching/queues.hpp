#pragma once

// The solver's queues. They are its own, so that ties fall one way on every platform.

#include <algorithm>
#include <cstddef>
#include <memory_resource>
#include <utility>
#include <throng/core/late.hpp>
#include <throng/matching/buffers.hpp>

namespace throng::detail::matching {

inline constexpr int none = -1;

/// Rows that wait for a seat, first in, first out.
template <class Use = void>
class BasicRowQueue {
 public:
  explicit BasicRowQueue(std::pmr::memory_resource* memory) : rows_(memory) {}

  void reset(std::size_t most) {
    rows_.resize(most);
    first_ = 0;
    size_ = 0;
  }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] int operator[](std::size_t at) const { return rows_[wrapped(first_ + at)]; }
  void push(int row) { rows_[wrapped(first_ + size_++)] = row; }
  int pop() {
    --size_;
    return rows_[std::exchange(first_, wrapped(first_ + 1))];
  }

 private:
  [[nodiscard]] std::size_t wrapped(std::size_t at) const {
    return at < rows_.size() ? at : at - rows_.size();
  }

  Late<Buffer<int>, Use> rows_;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};
using RowQueue = BasicRowQueue<>;

/// The one with the lesser key, or else `a`. It does not branch, since no predictor could guess.
inline int lesser(int a, double key_of_a, int b, double key_of_b) {
  return a ^ ((a ^ b) & -int{key_of_b < key_of_a});
}

/// Pairing heaps (Fredman, Sedgewick, Sleator and Tarjan, 1986) of rows, lowest bid first. A row is
/// in one heap at most, so all columns together take no more room than the rows do.
template <class = void>
class BasicBidHeaps {
 public:
  explicit BasicBidHeaps(std::pmr::memory_resource* memory) : nodes_(memory) {}

  void fit(std::size_t rows) { nodes_.resize(rows); }
  double& bid(int row) { return nodes_[row].bid; }
  [[nodiscard]] double bid(int row) const { return nodes_[row].bid; }

  void push(int& top, int row) {
    nodes_[row].child = none;
    top = top == none ? row : link(top, row);
  }

  int pop(int& top) {
    const int popped = top;
    int paired = none;
    for (int first = nodes_[popped].child; first != none;) {
      const int second = nodes_[first].sibling;
      const int rest = second == none ? none : nodes_[second].sibling;
      const int winner = second == none ? first : link(first, second);
      nodes_[winner].sibling = std::exchange(paired, winner);
      first = rest;
    }
    for (top = none; paired != none;) {
      const int next = std::exchange(paired, nodes_[paired].sibling);
      top = top == none ? next : link(top, next);
    }
    return popped;
  }

 private:
  struct Node {
    double bid;
    int child;
    int sibling;
  };

  int link(int a, int b) {
    const int parent = lesser(a, nodes_[a].bid, b, nodes_[b].bid);
    const int child = a ^ b ^ parent;
    nodes_[child].sibling = std::exchange(nodes_[parent].child, child);
    return parent;
  }

  Table<Node> nodes_;
};
using BidHeaps = BasicBidHeaps<>;

/// A 4-ary heap of a search's events, nearest first, whose keys can be lowered.
template <class Use = void>
class BasicEventHeap {
 public:
  struct Entry {
    double key;
    int id;
  };

  explicit BasicEventHeap(std::pmr::memory_resource* memory)
      : entries_(memory), place_of_(memory) {}

  void fit(std::size_t ids) {
    size_ = 0;
    entries_.resize(ids);
    place_of_.assign(ids, none);
  }

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] double least() const { return entries_[0].key; }

  void clear() {
    for (; size_ > 0; --size_) {
      place_of_[entries_[size_ - 1].id] = none;
    }
  }

  /// Adds the event, or lowers its key.
  void push(int id, double key) {
    int place = place_of_[id] == none ? size_++ : place_of_[id];
    for (; place > 0 && key < entries_[(place - 1) / 4].key; place = (place - 1) / 4) {
      put(place, entries_[(place - 1) / 4]);
    }
    put(place, {key, id});
  }

  Entry pop() {
    const Entry top = entries_[0];
    const Entry last = entries_[--size_];
    int place = 0;
    for (int child = 1; child < size_; child = 4 * place + 1) {
      // Places past the end repeat the last entry, which is never less than itself.
      const auto nearer = [&](int a, int b) {
        return lesser(a, entries_[a].key, b, entries_[b].key);
      };
      const auto at = [&](int offset) { return (std::min)(child + offset, size_); };
      const int least = nearer(nearer(child, at(1)), nearer(at(2), at(3)));
      if (!(entries_[least].key < last.key)) {
        break;
      }
      put(place, entries_[least]);
      place = least;
    }
    put(place, last);
    place_of_[top.id] = none;
    return top;
  }

 private:
  void put(int place, Entry entry) {
    entries_[place] = entry;
    place_of_[entry.id] = place;
  }

  Table<Entry> entries_;
  Late<Table<int>, Use> place_of_;
  int size_ = 0;
};
using EventHeap = BasicEventHeap<>;

}  // namespace throng::detail::matching
