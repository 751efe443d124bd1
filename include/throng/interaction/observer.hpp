#pragma once

#include <cstddef>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>
#include <throng/interaction/entity.hpp>

namespace throng {

/// One interaction on one target.
struct Performance {
  std::string_view interaction;
  EntityId source;
  EntityId target;  ///< The source itself if the line is reflexive.
};

/// Is told of each interaction just before it is performed.
template <class O>
concept SeesPerformances =
    requires(O& observer, const Performance& performance) { observer.performed(performance); };

/// Is told of all that a source perceives when its turn comes, which costs a full search.
template <class O>
concept SeesPerceptions = requires(O& observer, EntityId id) { observer.perceived(id, id); };

/// Watches a world without changing its course, always on the thread that steps it. If it has
/// `begin()`, that is called when `step` or `advance` starts.
template <class O>
concept ObserverPolicy = SeesPerformances<O> || SeesPerceptions<O>;

/// Keeps what the last call of `step` or `advance` performed.
template <class Entry>
class BasicPerformanceLog {
 public:
  explicit BasicPerformanceLog(std::pmr::memory_resource* memory) : log_(memory) {}

  void begin() { log_.clear(); }
  void performed(const Entry& performance) { log_.push_back(performance); }
  [[nodiscard]] std::span<const Entry> performances() const { return log_; }

 private:
  std::pmr::vector<Entry> log_;
};

using PerformanceLog = BasicPerformanceLog<Performance>;

}  // namespace throng
