#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>
#include <throng/core/bit_set.hpp>
#include <throng/targeting/records.hpp>

namespace throng::detail::targeting {

/// An array of records that is frozen in constant time. While it is, an edit goes to a copy of the
/// record, and `base` is safe to read from another thread.
template <class Record>
class Layered {
 public:
  explicit Layered(std::pmr::memory_resource* memory)
      : base_(memory), copies_(memory), copy_of_(memory), edited_(memory), blank_(memory) {}

  [[nodiscard]] std::span<const Record> base() const { return base_; }
  [[nodiscard]] std::size_t size() const { return copy_of_.size(); }

  const Record& operator[](std::uint32_t index) const {
    return used_ > 0 && edited_.contains(index) ? copies_[copy_of_[index]] : base_[index];
  }

  /// The reference lasts until the next edit. An index of `size()` adds a record.
  Record& edit(std::uint32_t index) {
    if (index == size()) {
      copy_of_.push_back(none);
      edited_.cover(size());
    }
    if (!frozen_) {
      grow(base_, size());
      return base_[index];
    }
    if (!edited_.contains(index)) {
      grow(copies_, used_ + 1);
      copies_[used_] = index < base_.size() ? base_[index] : blank_;
      copy_of_[index] = used_++;
      edited_.insert(index);
    }
    return copies_[copy_of_[index]];
  }

  void reset(std::uint32_t index) { edit(index) = blank_; }

  [[nodiscard]] bool is_frozen() const { return frozen_; }
  void freeze() { frozen_ = true; }

  void thaw() {
    grow(base_, size());
    edited_.for_each([&](std::uint32_t index) { base_[index] = copies_[copy_of_[index]]; });
    edited_.clear();
    used_ = 0;
    frozen_ = false;
  }

  /// Every version of every record, frozen or edited.
  void for_each_version(const auto& fn) {
    for (Record& record : base_) {
      fn(record);
    }
    for (std::size_t copy = 0; copy < used_; ++copy) {
      fn(copies_[copy]);
    }
  }

  template <class Archive>
  void serialize(Archive& archive) {
    transfer_records(archive, base_);
    archive(frozen_);
    if constexpr (Archive::loading) {
      copy_of_.resize(base_.size());
      BitSet edited(base_.get_allocator().resource());
      archive(edited);
      edited.for_each([&](std::uint32_t index) {
        if (archive.require(frozen_ && index <= size(), "an edit has no record")) {
          reset(index);
          archive(edit(index));
        }
      });
    } else {
      archive(edited_);
      edited_.for_each([&](std::uint32_t index) { archive((*this)[index]); });
    }
  }

 private:
  std::pmr::vector<Record> base_;
  std::pmr::vector<Record> copies_;
  std::pmr::vector<std::uint32_t> copy_of_;
  BitSet edited_;
  Record blank_;
  std::uint32_t used_ = 0;
  bool frozen_ = false;
};

}  // namespace throng::detail::targeting
