#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/assembly/nearest_set.hpp>
#include <throng/assembly/ports.hpp>

namespace throng::detail::assembly {

enum class PortState : std::uint8_t {
  closed,   ///< Held back for want of agents, or shut by a growth rule.
  dormant,  ///< It opens when a neighbor docks.
  open,
  claimed,  ///< Hidden from agents that choose; whoever arrives first still docks.
  occupied,
};

/// The ports of the assembly under way: a shape's, or those that growth has made so far.
class Site {
 public:
  Ports shape;                              ///< Empty in growth.
  std::pmr::vector<std::uint32_t> reserve;  ///< The closed ports of a shape, next to open last.
  std::pmr::vector<std::uint32_t> fresh;    ///< Opened, and not yet offered to waiting agents.

  explicit Site(const Context& context)
      : shape(context),
        reserve(context.memory),
        fresh(context.memory),
        grown_(context.memory),
        states_(context.memory),
        holders_(context.memory),
        open_(context),
        dormant_(context) {}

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
  }

  void make_room(std::size_t ports) {
    states_.reserve(ports);
    holders_.reserve(ports);
    open_.reserve(ports);
  }

  /// Takes in the next of the shape's ports, closed.
  void add_closed() {
    states_.push_back(PortState::closed);
    holders_.push_back(nobody);
    ++tally(PortState::closed);
  }

  std::uint32_t grow_closed(const Vec3f& position) {
    grown_.push_back(position);
    add_closed();
    return static_cast<std::uint32_t>(size() - 1);
  }

  [[nodiscard]] std::size_t size() const { return states_.size(); }
  [[nodiscard]] std::span<const Vec3f> positions() const {
    return shape.size() > 0 ? shape.positions() : grown_;
  }
  [[nodiscard]] PortState state(std::uint32_t port) const { return states_[port]; }
  [[nodiscard]] bool vacant(std::uint32_t port) const {
    return states_[port] == PortState::open || states_[port] == PortState::claimed;
  }
  /// The id index of the agent that has claimed or occupies it.
  [[nodiscard]] std::uint32_t holder(std::uint32_t port) const { return holders_[port]; }
  [[nodiscard]] std::size_t count(PortState state) const {
    return counts_[static_cast<std::size_t>(state)];
  }

  /// The ports that are open, or else those that are dormant.
  [[nodiscard]] NearestSet& index_of(PortState state) {
    return state == PortState::open ? open_ : dormant_;
  }

  void set(std::uint32_t port, PortState state, std::uint32_t holder = nobody) {
    if (indexed(states_[port])) {
      index_of(states_[port]).erase(port);
    }
    --tally(states_[port]);
    states_[port] = state;
    holders_[port] = holder;
    enter(port);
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
  std::uint32_t nearest(PortState state, const Vec3f& center, float radius) {
    NearestSet& index = index_of(state);
    index.settle();
    return index.empty() ? nobody : index.nearest(center, radius);
  }

  /// All but `shape`, which is loaded first.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(grown_, states_, holders_, reserve, fresh);
    if constexpr (Archive::loading) {
      if (archive.require(archive.ok() && consistent(), "its ports are not consistent")) {
        for (std::uint32_t port = 0; port < size(); ++port) {
          enter(port);
        }
      }
    }
  }

 private:
  static bool indexed(PortState state) {
    return state == PortState::open || state == PortState::dormant;
  }

  std::size_t& tally(PortState state) { return counts_[static_cast<std::size_t>(state)]; }

  void enter(std::uint32_t port) {
    ++tally(states_[port]);
    if (indexed(states_[port])) {
      index_of(states_[port]).insert(port, positions()[port]);
    }
  }

  [[nodiscard]] bool consistent() const {
    const auto exists = [&](std::uint32_t port) { return port < size(); };
    return positions().size() == size() && holders_.size() == size() &&
           std::ranges::all_of(reserve, exists) && std::ranges::all_of(fresh, exists) &&
           std::ranges::all_of(grown_, [](const Vec3f& point) { return in_range(point); }) &&
           std::ranges::all_of(states_, [](PortState s) { return s <= PortState::occupied; });
  }

  std::pmr::vector<Vec3f> grown_;
  std::pmr::vector<PortState> states_;
  std::pmr::vector<std::uint32_t> holders_;
  NearestSet open_;
  NearestSet dormant_;
  std::array<std::size_t, static_cast<std::size_t>(PortState::occupied) + 1> counts_{};
};

}  // namespace throng::detail::assembly
