#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <utility>
#include <vector>
#include <throng/core/bit_set.hpp>
#include <throng/core/context.hpp>
#include <throng/core/id.hpp>
#include <throng/core/result.hpp>
#include <throng/core/snapshot.hpp>

namespace throng {

using PlanId = Id<struct PlanTag>;

/// Names one run of one action. It is void once the action has ended or its plan was aborted.
struct Ticket {
  PlanId plan;
  std::uint64_t serial = 0;

  friend constexpr bool operator==(Ticket, Ticket) = default;
  void serialize(auto& archive) { archive(plan, serial); }
};

/// An action and whose it is.
template <class Action>
struct PlanStep {
  Ticket ticket;
  std::uint64_t handle = 0;
  Action action{};

  void serialize(auto& archive) { archive(ticket, handle, action); }
};

/// A first-in, first-out queue of actions for each agent. The action at the front is running, and
/// the host ends it by its ticket, which starts the next.
template <std::semiregular Action>
class Plans {
 public:
  using Step = PlanStep<Action>;

  explicit Plans(const Context& context = {})
      : state_(context.memory), started_(context.memory), aborted_(context.memory) {}

  Plans(Plans&&) noexcept = default;

  PlanId add(std::uint64_t handle = 0) {
    const PlanId plan = state_.ids.create();
    state_.queues.resize(state_.ids.extent());
    state_.fresh.cover(state_.ids.extent());
    state_.queues[plan.index] = {.handle = handle};
    return plan;
  }

  Result<> remove(PlanId plan) {
    THRONG_TRY(abort(plan));
    state_.ids.destroy(plan);
    return {};
  }

  /// Adds an action at the back. In an empty plan it starts at once.
  Result<> push(PlanId plan, Action action) {
    THRONG_TRY(state_.ids.require(plan, "plan"));
    if (state_.append(state_.queues[plan.index], std::move(action)) == 1) {
      start(plan.index);
    }
    return {};
  }

  /// Ends a running action, done or failed, starts the next, and returns the one that ended.
  Result<Step> finish(Ticket ticket) {
    if (!is_running(ticket)) {
      return Error{ErrorCode::stale_id, "ticket ", ticket.serial,
                   " is void: its action has ended, or its plan was aborted"};
    }
    Step ended = front(ticket.plan.index);
    state_.fresh.erase(ticket.plan.index);
    if (state_.pop(state_.queues[ticket.plan.index]) > 0) {
      start(ticket.plan.index);
    }
    return ended;
  }

  /// Drops every action, and voids the ticket of the running one.
  Result<> abort(PlanId plan) {
    THRONG_TRY(state_.ids.require(plan, "plan"));
    Queue& queue = state_.queues[plan.index];
    if (queue.size > 0 && !state_.fresh.contains(plan.index)) {
      state_.cut.push_back(front(plan.index));
    }
    state_.fresh.erase(plan.index);
    while (queue.size > 0) {
      state_.pop(queue);
    }
    return {};
  }

  /// Fills `started` and `aborted` with what has happened since the last call. An action that
  /// both began and ended in that time is in neither.
  void publish() {
    started_.clear();
    state_.fresh.for_each([&](std::uint32_t index) { started_.push_back(front(index)); });
    state_.fresh.clear();
    aborted_.assign(state_.cut.begin(), state_.cut.end());
    state_.cut.clear();
  }

  /// The host may end actions while it walks these.
  [[nodiscard]] std::span<const Step> started() const { return started_; }
  [[nodiscard]] std::span<const Step> aborted() const { return aborted_; }

  [[nodiscard]] bool contains(PlanId plan) const { return state_.ids.alive(plan); }
  [[nodiscard]] std::size_t size() const { return state_.ids.size(); }
  /// The number of actions, with the running one; 0 for a stale id.
  [[nodiscard]] std::size_t length(PlanId plan) const {
    return contains(plan) ? state_.queues[plan.index].size : 0;
  }
  [[nodiscard]] bool is_running(Ticket ticket) const {
    return length(ticket.plan) > 0 && state_.queues[ticket.plan.index].serial == ticket.serial;
  }
  [[nodiscard]] std::optional<Step> running(PlanId plan) const {
    return length(plan) > 0 ? std::optional(front(plan.index)) : std::nullopt;
  }

  [[nodiscard]] Snapshot save() const { return save_snapshot(format, state_, memory()); }
  [[nodiscard]] std::uint64_t state_hash() const { return hash_state(format, state_); }

  /// Tickets survive.
  Result<> restore(std::span<const std::byte> bytes) {
    State loaded(memory());
    THRONG_TRY(load_snapshot(format, bytes, loaded));
    state_ = std::move(loaded);
    started_.clear();
    aborted_.clear();
    return {};
  }

 private:
  static constexpr SnapshotFormat format{.kind = "plans", .version = 1};
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Queue {
    std::uint64_t handle = 0;
    std::uint64_t serial = 0;
    std::uint32_t first = none;
    std::uint32_t last = none;
    std::uint32_t size = 0;
  };

  struct Link {
    Action action{};
    std::uint32_t next = none;
  };

  /// All the queues are lists through one pool of links.
  struct State {
    explicit State(std::pmr::memory_resource* memory)
        : ids(memory), queues(memory), links(memory), fresh(memory), cut(memory) {}

    std::uint32_t append(Queue& queue, Action action) {
      if (spare == none) {
        spare = static_cast<std::uint32_t>(links.size());
        links.emplace_back();
      }
      const std::uint32_t link = std::exchange(spare, links[spare].next);
      links[link] = {std::move(action), none};
      (queue.size == 0 ? queue.first : links[queue.last].next) = link;
      queue.last = link;
      return ++queue.size;
    }

    std::uint32_t pop(Queue& queue) {
      const std::uint32_t link = queue.first;
      queue.first = std::exchange(links[link].next, spare);
      spare = link;
      return --queue.size;
    }

    template <class Archive>
    void serialize(Archive& archive) {
      archive(ids, serials, fresh, cut);
      if constexpr (Archive::loading) {
        queues.resize(ids.extent());
      }
      for (std::size_t index = 0; index < queues.size(); ++index) {
        if (ids.at(index)) {
          transfer(archive, queues[index]);
        }
      }
      if constexpr (Archive::loading) {
        fresh.for_each([&](std::uint32_t index) {
          archive.require(index < queues.size() && queues[index].size > 0, "an empty plan runs");
        });
      }
    }

    template <class Archive>
    void transfer(Archive& archive, Queue& queue) {
      std::uint32_t size = queue.size;
      archive(queue.handle, queue.serial, size);
      if constexpr (Archive::loading) {
        for (std::size_t left = archive.admit(size, 1); left > 0 && archive.ok(); --left) {
          Action action{};
          archive.item(action);
          append(queue, std::move(action));
        }
      } else {
        for (std::uint32_t link = queue.first; size-- > 0; link = links[link].next) {
          archive.item(links[link].action);
        }
      }
    }

    IdPool<PlanTag> ids;
    std::pmr::vector<Queue> queues;
    std::pmr::vector<Link> links;
    detail::BitSet fresh;        ///< Plans whose running action is not yet published.
    std::pmr::vector<Step> cut;  ///< Aborted, and not yet published.
    std::uint64_t serials = 0;
    std::uint32_t spare = none;
  };

  void start(std::uint32_t index) {
    state_.queues[index].serial = ++state_.serials;
    state_.fresh.insert(index);
  }

  [[nodiscard]] Step front(std::uint32_t index) const {
    const Queue& queue = state_.queues[index];
    return {{state_.ids.at(index), queue.serial}, queue.handle, state_.links[queue.first].action};
  }

  [[nodiscard]] std::pmr::memory_resource* memory() const {
    return started_.get_allocator().resource();
  }

  State state_;
  std::pmr::vector<Step> started_;
  std::pmr::vector<Step> aborted_;
};

}  // namespace throng
