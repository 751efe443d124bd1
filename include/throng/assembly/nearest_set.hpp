#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/assembly/work.hpp>
#include <throng/spatial/point_tree.hpp>

namespace throng::detail::assembly {

/// Numbered points that come and go. New ones lie loose until `settle` plants them in a tree,
/// together with the smaller trees, by Bentley and Saxe's logarithmic method. Of equally near
/// points the lowest id wins, so no answer depends on how the set came to be.
class NearestSet {
 public:
  explicit NearestSet(const Context& context)
      : context_(context),
        entries_(context.memory),
        loose_(context.memory),
        trees_(context.memory),
        gathered_(context.memory) {}

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  void clear() {
    entries_.clear();
    loose_.clear();
    planted_ = 0;
    size_ = 0;
  }

  void reserve(std::size_t ids) {
    entries_.reserve(ids);
    loose_.reserve(ids);
  }

  /// The id must not be in the set.
  void insert(std::uint32_t id, const Vec3f& point) {
    if (id >= entries_.size()) {
      entries_.resize(std::size_t{id} + 1);
    }
    entries_[id] = {point, loose, static_cast<std::uint32_t>(loose_.size())};
    loose_.push_back(id);
    ++size_;
  }

  /// Does nothing if the id is not in the set.
  void erase(std::uint32_t id) {
    if (id >= entries_.size() || entries_[id].tree == absent) {
      return;
    }
    Entry& entry = entries_[id];
    if (entry.tree == loose) {
      loose_[entry.place] = loose_.back();
      entries_[loose_.back()].place = entry.place;
      loose_.pop_back();
    } else {
      trees_[entry.tree].index.erase(entry.place);
    }
    entry.tree = absent;
    --size_;
  }

  /// Makes queries fast.
  void settle() {
    while (loose_.size() > most_loose) {
      plant();
    }
  }

  SlicedWork settle_sliced() {
    while (loose_.size() > most_loose) {
      co_yield 40 * plant();
    }
  }

  /// The id of the nearest point within `radius`, or `nobody`.
  [[nodiscard]] std::uint32_t nearest(const Vec3f& center, float radius) const {
    if (planted_ == 1 && loose_.empty()) {
      return trees_[0].nearest(center, radius);
    }
    Best best{measure_limit<Euclidean>(radius), nobody};
    for (const std::uint32_t id : loose_) {
      best.offer(squared_length(Vec3f(entries_[id].point - center)), id);
    }
    const auto trees = std::span(trees_).first(planted_);
    const auto first = std::min_element(trees.begin(), trees.end(), [&](auto& a, auto& b) {
      return a.gap_to(center) < b.gap_to(center);
    });
    if (first != trees.end()) {
      search(*first, center, best);
    }
    for (const Tree& tree : trees) {
      if (&tree != &*first && tree.gap_to(center) <= best.measure) {
        search(tree, center, best);
      }
    }
    return best.id;
  }

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;
  static constexpr std::uint32_t loose = UINT32_MAX - 1;
  static constexpr std::size_t most_loose = 24;
  /// Bounds the time to build one tree, which cannot be sliced.
  static constexpr std::size_t largest_tree = std::size_t{1} << 17U;

  struct Entry {
    Vec3f point = Vec3f::Zero();
    std::uint32_t tree = absent;
    std::uint32_t place = 0;  ///< In the tree, or among the loose.
  };

  struct Tree {
    PointTree<3> index;
    std::pmr::vector<std::uint32_t> ids;  ///< Ascending.
    Vec3f low = Vec3f::Zero();
    Vec3f high = Vec3f::Zero();

    explicit Tree(const Context& context) : index({}, context), ids(context.memory) {}

    [[nodiscard]] std::uint32_t nearest(const Vec3f& center, float radius) const {
      const auto found = index.nearest(center, {.max_distance = radius});
      return found && *found ? ids[(*found)->index] : nobody;
    }

    [[nodiscard]] float gap_to(const Vec3f& point) const {
      return squared_length(Vec3f(point.cwiseMax(low).cwiseMin(high) - point));
    }
  };

  struct Best {
    float measure;
    std::uint32_t id;

    void offer(float other_measure, std::uint32_t other) {
      if (other_measure < measure || (other_measure == measure && other < id)) {
        *this = {other_measure, other};
      }
    }
  };

  void search(const Tree& tree, const Vec3f& center, Best& best) const {
    if (const std::uint32_t id = tree.nearest(center, std::sqrt(best.measure)); id != nobody) {
      best.offer(squared_length(Vec3f(entries_[id].point - center)), id);
    }
  }

  /// Returns the size of the new tree.
  std::size_t plant() {
    std::size_t count = (std::min)(loose_.size(), largest_tree);
    for (; planted_ > 0; --planted_) {
      const Tree& last = trees_[planted_ - 1];
      if (last.index.size() > 2 * count || last.index.size() + count > largest_tree) {
        break;
      }
      for (std::uint32_t place = 0; place < last.ids.size(); ++place) {
        if (last.index.contains(place)) {
          loose_.push_back(last.ids[place]);
          ++count;
        }
      }
    }
    if (planted_ == trees_.size()) {
      trees_.emplace_back(context_);
    }
    Tree& tree = trees_[planted_];
    tree.ids.assign(loose_.end() - static_cast<std::ptrdiff_t>(count), loose_.end());
    loose_.resize(loose_.size() - count);
    if (!std::is_sorted(tree.ids.begin(), tree.ids.end())) {
      std::sort(tree.ids.begin(), tree.ids.end());
    }
    gathered_.resize(count);
    tree.low = tree.high = entries_[tree.ids[0]].point;
    for (std::uint32_t place = 0; place < count; ++place) {
      Entry& entry = entries_[tree.ids[place]];
      entry.tree = planted_;
      entry.place = place;
      gathered_[place] = entry.point;
      tree.low = tree.low.cwiseMin(entry.point);
      tree.high = tree.high.cwiseMax(entry.point);
    }
    tree.index.build(gathered_).value();
    ++planted_;
    return count;
  }

  Context context_;
  std::pmr::vector<Entry> entries_;  ///< By id.
  std::pmr::vector<std::uint32_t> loose_;
  std::pmr::vector<Tree> trees_;  ///< Those past `planted_` are kept for their memory.
  std::pmr::vector<Vec3f> gathered_;
  std::uint32_t planted_ = 0;
  std::size_t size_ = 0;
};

}  // namespace throng::detail::assembly
