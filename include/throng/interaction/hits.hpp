#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/interaction/entity.hpp>
#include <throng/interaction/inlining.hpp>

namespace throng::detail::ioda {

/// One thread's stack of lists of agents. A list runs from a remembered `top` to the present one,
/// and a condition that perceives builds its own above it. Outgrown storage is kept until `trim`,
/// so a finished list can be read through a pointer while others are built.
template <class Real>
class Hits {
 public:
  Place* places = nullptr;
  Real* measures = nullptr;
  double* scores = nullptr;  ///< Not moved by `keep_if`.
  std::size_t top = 0;
  bool frozen = false;   ///< In a parallel region, where it must not allocate.
  bool spoiled = false;  ///< Something could not be done while frozen: the turn must be redone.

  explicit Hits(std::pmr::memory_resource* memory) : blocks_(memory) {}

  Hits(Hits&&) noexcept = default;
  Hits& operator=(Hits&&) noexcept = default;

  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  [[nodiscard]] bool room(std::size_t more) { return top + more <= capacity_ || grow(more); }

  void push(Place place, Real measure) {
    if (room(1)) {
      places[top] = place;
      measures[top++] = measure;
    }
  }

  /// Keeps, in order, those from `begin` on whose index the test accepts.
  void keep_if(std::size_t begin, const auto& test) {
    std::size_t kept = begin;
    for (std::size_t at = begin, end = top; at < end; ++at) {
      const bool passes = test(at);
      places[kept] = places[at];
      measures[kept] = measures[at];
      kept += passes ? 1U : 0U;
    }
    top = kept;
  }

  [[nodiscard]] std::span<const Place> since(std::size_t begin) const {
    return {places + begin, top - begin};
  }

  /// Empties the stack, and grows it to at least this capacity.
  void trim(std::size_t least) {
    top = 0;
    if (capacity_ < least) {
      reallocate(least);
    }
    if (blocks_.size() > 1) {
      blocks_.erase(blocks_.begin(), blocks_.end() - 1);
    }
  }

 private:
  struct Block {
    std::pmr::vector<Place> places;
    std::pmr::vector<Real> measures;
    std::pmr::vector<double> scores;
  };

  THRONG_NOINLINE bool grow(std::size_t more) {
    if (frozen) {
      spoiled = true;
      return false;
    }
    reallocate((std::max)(2 * (top + more), std::size_t{256}));
    return true;
  }

  void reallocate(std::size_t size) {
    std::pmr::memory_resource* memory = blocks_.get_allocator().resource();
    Block block{std::pmr::vector<Place>(size, memory), std::pmr::vector<Real>(size, memory),
                std::pmr::vector<double>(size, memory)};
    std::copy_n(places, top, block.places.data());
    std::copy_n(measures, top, block.measures.data());
    std::copy_n(scores, top, block.scores.data());
    places = block.places.data();
    measures = block.measures.data();
    scores = block.scores.data();
    capacity_ = size;
    blocks_.push_back(std::move(block));
  }

  std::size_t capacity_ = 0;
  std::pmr::vector<Block> blocks_;
};

/// Frees a list, unless a later one still lies on top of it.
template <class Real>
class HitsLease {
 public:
  HitsLease(Hits<Real>& hits, std::size_t begin) : hits_(hits), begin_(begin), end_(hits.top) {}
  HitsLease(const HitsLease&) = delete;
  HitsLease& operator=(const HitsLease&) = delete;
  ~HitsLease() { hits_.top = hits_.top == end_ ? begin_ : hits_.top; }

 private:
  Hits<Real>& hits_;
  std::size_t begin_;
  std::size_t end_;
};

}  // namespace throng::detail::ioda
