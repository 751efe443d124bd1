#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <throng/assembly/changing_tree.hpp>
#include <throng/assembly/work.hpp>
#include <throng/spatial/tree_builder.hpp>
#include <throng/spatial/tree_search.hpp>

namespace throng::detail::assembly {

/// Numbered points that come and go. Of equally near points the lowest id wins, so no answer
/// depends on how the set came to be.
template <class Point>
class NearestSet {
  using T = typename Point::Scalar;

 public:
  explicit NearestSet(const Context& context) : context_(context), index_(context) {}

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] bool empty() const { return index_.empty(); }
  /// Counts up with the work of searches: one for each, and for each node and leaf that it visits.
  [[nodiscard]] std::uint64_t visits() const { return visits_; }

  void clear() {
    index_.uproot();
    seats().clear();
    crowd_.forget();
  }

  /// Takes into an empty set the `count` points that are `wanted(id)`, faster than one at a time.
  template <class Wanted>
  SlicedWork fill(std::span<const Point> points, std::size_t count, Wanted wanted) {
    if (count == 0) {
      co_return;
    }
    TreeBuilder<3, T> builder(context_);
    builder.begin(index_.tree, count);
    seats().assign(points.size(), absent);
    co_yield list_sliced(context_, points, builder.points(), wanted);
    while (!builder.done()) {
      co_yield builder.advance(index_.tree);
    }
  }

  /// The id must not be in the set.
  void insert(std::uint32_t id, const Point& point) {
    while (id >= seats().size()) {
      seats().push_back(absent);
    }
    index_.insert(id, point);
    crowd_.forget();
  }

  void prefetch(std::uint32_t id) const { simd::prefetch(index_.tree.point_seats.data(), id); }

  /// Does nothing if the id is not in the set.
  void erase(std::uint32_t id) {
    if (id < seats().size() && seats()[id] != absent) {
      index_.remove(std::exchange(seats()[id], absent));
    }
  }

  /// The id of the nearest point within `radius`, or `nobody`.
  std::uint32_t nearest(const Point& center, T radius) {
    ++visits_;
    if (empty()) {
      return nobody;
    }
    if (!crowd_.joined_by(center, radius)) {
      Neighbor<T> best;
      return search<OneBest>(center, radius, {&best, 1}) == 0 ? nobody : best.index;
    }
    while (crowd_.next < crowd_.listed && seats()[crowd_.list[crowd_.next].index] == absent) {
      ++crowd_.next;
    }
    if (crowd_.next == crowd_.listed && !crowd_.lists_all) {
      const auto room = std::span(crowd_.list).first((std::min)(crowd_.size, crowd_.list.size()));
      crowd_.next = 0;
      crowd_.listed = search<ManyBest>(center, radius, room);
      crowd_.lists_all = crowd_.listed < room.size();
      visits_ += 32 * crowd_.listed;
    }
    return crowd_.next == crowd_.listed ? nobody : crowd_.list[crowd_.next].index;
  }

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;

  /// Searches in a row from one place. A crowd that takes the points around it would search an
  /// ever wider front for each, so it shares a list of the nearest.
  struct Crowd {
    static constexpr std::size_t least_size = 16;

    std::array<T, 4> query{};
    std::size_t size = 0;
    std::size_t next = 0;
    std::size_t listed = 0;
    bool lists_all = false;
    std::array<Neighbor<T>, 512> list;

    void forget() { size = 0; }

    /// Whether this search has enough like it before it.
    bool joined_by(const Point& center, T radius) {
      const std::array asked{center.x(), center.y(), center.z(), radius};
      size = std::exchange(query, asked) == asked ? size + 1 : 1;
      if (size == least_size) {
        next = listed = 0;
        lists_all = false;
      }
      return size >= least_size;
    }
  };

  UnfilledVector<std::uint32_t>& seats() { return index_.tree.point_seats; }

  template <template <class, class> class Best>
  std::size_t search(const Point& center, T radius, std::span<Neighbor<T>> room) {
    const T limit = measure_limit<Euclidean>(radius);
    return simd::dispatch(context_.simd, [&]<class Isa>(Isa) THRONG_KERNEL {
      Best<T, Isa> best(room, limit);
      const Probe<3, simd::Pack<T, Isa>, Euclidean, false> probe({}, center);
      visits_ += search_tree<Isa>(index_.tree, probe, best);
      return best.finish();
    });
  }

  Context context_;
  ChangingTree<3, T> index_;
  std::uint64_t visits_ = 0;
  Crowd crowd_;
};

}  // namespace throng::detail::assembly
