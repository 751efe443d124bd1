#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>
#include <throng/assembly/nearest_set.hpp>
#include <throng/assembly/ports.hpp>
#include <throng/core/late.hpp>

namespace throng::detail::assembly {

enum class PortState : std::uint8_t {
  closed,   ///< Held back for want of agents, or shut by a growth rule.
  dormant,  ///< It opens when a neighbor docks.
  open,
  claimed,  ///< Hidden from agents that choose; whoever arrives first still docks.
  occupied,
};

/// The ports of the assembly under way: a shape's, or those that growth has made so far.
template <class Point>
class Site {
 public:
  BasicPorts<Point> shape;                   ///< Empty in growth.
  LateVector<std::uint32_t, Point> reserve;  ///< The closed ports of a shape, next to open last.
  LateVector<std::uint32_t, Point> fresh;    ///< Opened, and not yet offered to waiting agents.

  explicit Site(const Context& context)
      : shape(context),
        reserve(context.memory),
        fresh(context.memory),
        grown_(context.memory),
        states_(context.memory),
        holders_(context.memory),
        open_(context),
        dormant_(context) {}

  [[nodiscard]] const Context& context() const { return open_.context(); }

  /// Forgets all but `shape`.
  void clear() {
    reserve.clear();
    fresh.clear();
    grown_.clear();
    states_.clear();
    holders_.clear();
    open_.clear();
    dormant_.clear();
    counts_ = {};
    searchable_ = false;
  }

  void make_room(std::size_t ports) {
    states_.reserve(ports);
    holders_.reserve(ports);
    grown_.reserve(shape.size() > 0 ? 0 : ports);
  }

  /// Takes in the next of the shape's ports. Only before `make_searchable`, unless it is closed.
  void add(PortState state) {
    states_.push_back(state);
    holders_.push_back(nobody);
    ++tally(state);
  }

  std::uint32_t grow_closed(const Point& position) {
    grown_.push_back(position);
    add(PortState::closed);
    return static_cast<std::uint32_t>(size() - 1);
  }

  [[nodiscard]] std::size_t size() const { return states_.size(); }
  [[nodiscard]] std::span<const Point> positions() const {
    return shape.size() > 0 ? shape.positions() : grown_;
  }
  [[nodiscard]] PortState state(std::uint32_t port) const { return states_[port]; }
  [[nodiscard]] bool vacant(std::uint32_t port) const {
    return states_[port] == PortState::open || states_[port] == PortState::claimed;
  }
  [[nodiscard]] std::size_t count(PortState state) const {
    return counts_[static_cast<std::size_t>(state)];
  }

  /// Asks for the memory that a change to a port will touch. The port need not exist.
  void prefetch(std::uint32_t port) const {
    simd::prefetch(states_.data(), port);
    simd::prefetch(holders_.data(), port);
    open_.prefetch(port);
  }

  /// Indexes the open ports and the dormant ones, unless that is done.
  SlicedWork make_searchable() {
    if (!std::exchange(searchable_, true)) {
      for (const PortState state : {PortState::open, PortState::dormant}) {
        const auto wanted = [&](std::size_t port) { return states_[port] == state; };
        co_yield index_of(state).fill(positions(), count(state), wanted);
      }
    }
  }

  /// The ports that are open, or else those that are dormant.
  [[nodiscard]] NearestSet<Point>& index_of(PortState state) {
    return state == PortState::open ? open_ : dormant_;
  }

  void set(std::uint32_t port, PortState state, std::uint32_t holder = nobody) {
    if (indexed(states_[port])) {
      index_of(states_[port]).erase(port);
    }
    --tally(states_[port]);
    ++tally(state);
    states_[port] = state;
    holders_[port] = holder;
    if (indexed(state)) {
      index_of(state).insert(port, positions()[port]);
    }
  }

  void open(std::uint32_t port) {
    set(port, PortState::open);
    fresh.push_back(port);
  }

  /// Opens the port again, if this agent holds it.
  void release(std::uint32_t port, std::uint32_t agent) {
    if (port != nobody && holders_[port] == agent) {
      open(port);
    }
  }

  /// The nearest port in one of the indexed states, or `nobody`.
  std::uint32_t nearest(PortState state, const Point& center, float radius) {
    return index_of(state).nearest(center, radius);
  }

  /// All but `shape`, which is loaded first.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(grown_, states_, holders_, reserve, fresh);
    if constexpr (Archive::loading) {
      if (archive.require(archive.ok() && consistent(), "its ports are not consistent")) {
        for (const PortState state : states_) {
          ++tally(state);
        }
      }
    }
  }

 private:
  [[nodiscard]] bool indexed(PortState state) const {
    return searchable_ && (state == PortState::open || state == PortState::dormant);
  }

  std::size_t& tally(PortState state) { return counts_[static_cast<std::size_t>(state)]; }

  [[nodiscard]] bool consistent() const {
    const auto exists = [&](std::uint32_t port) { return port < size(); };
    return positions().size() == size() && holders_.size() == size() &&
           std::ranges::all_of(reserve, exists) && std::ranges::all_of(fresh, exists) &&
           std::ranges::all_of(grown_, [](const Point& point) { return in_range(point); }) &&
           std::ranges::all_of(states_, [](PortState s) { return s <= PortState::occupied; });
  }

  std::pmr::vector<Point> grown_;
  LateVector<PortState, Point> states_;
  /// The id index of the agent that claims or occupies.
  LateVector<std::uint32_t, Point> holders_;
  NearestSet<Point> open_;
  NearestSet<Point> dormant_;
  std::array<std::size_t, static_cast<std::size_t>(PortState::occupied) + 1> counts_{};
  bool searchable_ = false;
};

}  // namespace throng::detail::assembly
