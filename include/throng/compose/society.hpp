#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <throng/behavior.hpp>
#include <throng/core/budget.hpp>
#include <throng/core/context.hpp>
#include <throng/core/result.hpp>
#include <throng/core/snapshot.hpp>
#include <throng/targeting.hpp>

namespace throng {

/// The state of an activity tree: a POI, or one agent who is idle.
struct Crew {
  PoiId poi;
  AgentId idler;

  void serialize(auto& archive) { archive(poi, idler); }
};

struct SocietyBudgets {
  Budget decisions{};
  Budget targeting{};
  Budget activities{};
};

/// The whole loop of the Frostpunk talk. Each agent's decision tree sets its preferences; targeting
/// sends it to a POI; that POI's activity tree feeds its plan; and the host performs the actions.
///
/// If an `Action` has `complete(State&)` or `fail(State&)`, that is called when it ends.
template <std::semiregular State, std::regular Perception, std::semiregular Action>
class Society {
 public:
  using Decisions = Behavior<State, Perception>;
  using Activities = Behavior<Crew>;

  explicit Society(BehaviorOptions options = {}, const Context& context = {})
      : memory_(context.memory),
        targeting_(context),
        decisions_(options, context),
        activities_({~options.seed}, context),
        plans_(context),
        links_(memory_),
        headcounts_(memory_) {}

  /// Leaves refer to it, so it stays where it is.
  Society(Society&&) = delete;

  /// For everything but adding and removing agents.
  [[nodiscard]] Targeting& targeting() { return targeting_; }
  [[nodiscard]] const Targeting& targeting() const { return targeting_; }
  /// For leaves and events.
  [[nodiscard]] Decisions& decisions() { return decisions_; }
  [[nodiscard]] Activities& activities() { return activities_; }
  /// `started()` and `aborted()` tell the host what to do after each step. A handle is the bits of
  /// an `AgentId`.
  [[nodiscard]] const Plans<Action>& plans() const { return plans_; }

  /// A decision tree can name the actions "prefer X" and "drop X" for each activity X so far.
  /// A leaf of the user's that already has such a name keeps it.
  Result<TreeId> define_decision(std::string_view name, const bt::Node& root) {
    for (; leaves_made_for_ < targeting_.activity_count(); ++leaves_made_for_) {
      const ActivityId activity{leaves_made_for_};
      for (const bool preferred : {true, false}) {
        std::pmr::string leaf(preferred ? "prefer " : "drop ", memory_);
        leaf += targeting_.name(activity);
        (void)decisions_.add_action(leaf, [=, this](typename Decisions::Turn& turn) {
          const bool done = targeting_.prefer(agent(turn), activity, preferred).ok();
          return done ? Outcome::success : Outcome::failure;
        });
      }
    }
    return decisions_.define(name, root);
  }

  /// The tree with an activity's name runs once at each of its POIs that has agents, and the tree
  /// "idle" once for each idle agent. It wakes on the events "arrived", "left" and "plan_ended".
  Result<TreeId> define_activity(std::string_view name, const bt::Node& root) {
    THRONG_TRY(require_rest());
    auto tree = activities_.define(name, root);
    start_missing_crews();
    return tree;
  }

  Result<AgentId> add_agent(const AgentOptions& options, TreeId decision, State state = {}) {
    THRONG_TRY(require_rest());
    if (!decisions_.contains(decision)) {
      return Error{ErrorCode::stale_id, "decision tree ", decision.index, " was never defined"};
    }
    auto agent = targeting_.add_agent(options);
    THRONG_TRY(agent);
    const MindId mind = *decisions_.add(decision, std::move(state), agent->bits());
    links_.members.resize(targeting_.agent_extent());
    links_.members[agent->index] = {*agent, mind, plans_.add(agent->bits())};
    return agent;
  }

  Result<> remove_agent(AgentId agent) {
    THRONG_TRY(require(agent));
    Member& member = links_.members[agent.index];
    THRONG_TRY(require_rest());
    decisions_.remove(member.mind).value();
    plans_.remove(member.plan).value();
    targeting_.remove_agent(agent).value();
    leave(member);
    member = {};
    return {};
  }

  /// A default id for an agent that is not here.
  [[nodiscard]] MindId mind(AgentId agent) const { return find(agent).mind; }
  [[nodiscard]] PlanId plan(AgentId agent) const { return find(agent).plan; }
  [[nodiscard]] const State* state(AgentId agent) const { return decisions_.state(mind(agent)); }

  /// Wakes the agent's decision tree if this is news.
  Result<> perceive(AgentId agent, const Perception& perception) {
    THRONG_TRY(require(agent));
    return decisions_.perceive(mind(agent), perception);
  }

  /// For a decision leaf: whose turn it is.
  [[nodiscard]] static AgentId agent(const typename Decisions::Turn& turn) {
    return AgentId::from_bits(turn.handle());
  }

  /// For an activity leaf: the agents that its tree is shared by.
  [[nodiscard]] std::span<const AgentId> crew(const Activities::Turn& turn) const {
    return turn.state().idler ? std::span(&turn.state().idler, 1)
                              : targeting_.occupants(turn.state().poi);
  }

  /// Adds an action to the back of the agent's plan.
  Result<> push(AgentId agent, Action action) {
    THRONG_TRY(require(agent));
    return plans_.push(plan(agent), std::move(action));
  }

  /// Both start the next action, and wake the agent's decision tree.
  Result<> complete(Ticket ticket) { return finish<true>(ticket); }
  Result<> fail(Ticket ticket) { return finish<false>(ticket); }

  /// Returns whether all three parts are done, and the units that they spent.
  Result<Progress> step(double seconds, const SocietyBudgets& budgets = {}) {
    const auto decided = decide(seconds, budgets.decisions);
    THRONG_TRY(decided);
    const auto targeted = targeting_.update(budgets.targeting);
    const auto acted = act(budgets.activities);
    THRONG_TRY(targeted);
    THRONG_TRY(acted);
    return Progress{decided->done && targeted->done && acted->done,
                    decided->units + targeted->units + acted->units};
  }

  /// A step is `decide`, the targeting's `update` and `act`. To target on a worker, call the two
  /// at each frame, and `commit` between them.
  Result<Progress> decide(double seconds, Budget budget = {}) {
    THRONG_TRY(require_rest());
    THRONG_TRY(targeting_.advance(seconds));
    return decisions_.tick(seconds, budget);
  }

  Result<Progress> act(Budget budget = {}) {
    THRONG_TRY(require_rest());
    retarget();
    auto acted = activities_.tick((std::max)(decisions_.now() - activities_.now(), 0.0), budget);
    plans_.publish();
    return acted;
  }

  [[nodiscard]] Snapshot save() const {
    const Parts parts{targeting_.save(), decisions_.save(), activities_.save(), plans_.save(),
                      save_snapshot(format, links_, memory_)};
    return save_snapshot(format, parts, memory_);
  }

  [[nodiscard]] std::uint64_t state_hash() const {
    return hash_state(format, std::array{targeting_.state_hash(), decisions_.state_hash(),
                                         activities_.state_hash(), plans_.state_hash(),
                                         hash_state(format, links_)});
  }

  /// Define the activities, leaves and trees first.
  Result<> restore(std::span<const std::byte> bytes) {
    THRONG_TRY(require_rest());
    Parts loaded{Snapshot(memory_), Snapshot(memory_), Snapshot(memory_), Snapshot(memory_),
                 Snapshot(memory_)};
    THRONG_TRY(load_snapshot(format, bytes, loaded));
    Links links(memory_);
    THRONG_TRY(load_snapshot(format, loaded[4], links));
    Plans<Action> plans({.memory = memory_});
    THRONG_TRY(plans.restore(loaded[3]));

    // Trees can be put back. A town cannot, so it comes last.
    const auto restore_town = [&]() -> Result<> {
      if (!agree(links, plans)) {
        return Error{ErrorCode::malformed, "the parts of the snapshot disagree"};
      }
      return targeting_.restore(loaded[0]);
    };
    const auto restore_rest = [&] { return activities_.restore(loaded[2], restore_town); };
    THRONG_TRY(decisions_.restore(loaded[1], restore_rest));
    plans_.restore(loaded[3]).value();
    links_ = std::move(links);
    headcounts_.clear();
    for (const Member& member : links_.members) {
      count_in(member.poi);
    }
    start_missing_crews();
    return {};
  }

 private:
  static constexpr SnapshotFormat format{.kind = "society", .version = 1};
  using Parts = std::array<Snapshot, 5>;

  struct Member {
    AgentId agent;
    MindId mind;
    PlanId plan;
    MindId idling{};
    PoiId poi{};  ///< With `space`, what its plan is for.
    std::int32_t space = 0;
    bool settled = false;  ///< Whether it has had a target.

    void serialize(auto& archive) { archive(agent, mind, plan, idling, poi, space, settled); }
  };

  struct Links {
    explicit Links(std::pmr::memory_resource* memory) : members(memory), crews(memory) {}
    void serialize(auto& archive) { archive(members, crews); }

    std::pmr::vector<Member> members;                  ///< By agent.
    std::pmr::vector<std::pair<PoiId, MindId>> crews;  ///< By POI.
  };

  [[nodiscard]] Member find(AgentId agent) const {
    const bool known =
        agent.index < links_.members.size() && links_.members[agent.index].agent == agent;
    return known && targeting_.contains(agent) ? links_.members[agent.index] : Member{};
  }

  Result<> require_rest() const {
    THRONG_TRY(decisions_.require_rest());
    return activities_.require_rest();
  }

  Result<> require(AgentId agent) const {
    if (!find(agent).agent) {
      return Error{ErrorCode::stale_id, "agent ", agent.index, " is not in the society"};
    }
    return {};
  }

  /// If the host has updated the targeting itself, some changes were missed, and all are compared.
  void retarget() {
    const std::uint64_t editions =
        targeting_.edition() - std::exchange(heard_, targeting_.edition());
    for (std::size_t index = 0; editions > 1 && index < links_.members.size(); ++index) {
      retarget(links_.members[index].agent);
    }
    for (std::size_t at = 0; editions == 1 && at < targeting_.changes().size(); ++at) {
      retarget(targeting_.changes()[at].agent);
    }
  }

  void retarget(AgentId agent) {
    const Target target = targeting_.announced(agent);
    if (!target.activity || !find(agent).agent) {
      return;
    }
    Member& member = links_.members[agent.index];
    if (!member.settled || member.poi != target.poi || member.space != target.space) {
      plans_.abort(member.plan).value();
      leave(member);
      member.poi = target.poi;
      member.space = target.space;
      member.settled = true;
      count_in(member.poi);
      start_crew(member, target.activity);
      notify(member, arrived_);
    }
  }

  void count_in(PoiId poi) {
    if (targeting_.contains(poi)) {
      headcounts_.resize(targeting_.poi_extent());
      auto& [counted, heads] = headcounts_[poi.index];
      heads = std::exchange(counted, poi) == poi ? heads + 1 : 1;
    }
  }

  /// Returns how many members are left.
  std::uint32_t count_out(PoiId poi) {
    const bool counted =
        poi && poi.index < headcounts_.size() && headcounts_[poi.index].first == poi;
    return counted && targeting_.contains(poi) ? --headcounts_[poi.index].second : 0;
  }

  /// An edit can empty a POI until the next round seats the same agents again, so a crew ends only
  /// when its members have gone too.
  void leave(Member& member) {
    notify(member, left_);
    end(member.idling);
    if (count_out(member.poi) == 0 && crew_mind(member) &&
        targeting_.occupants(member.poi).empty()) {
      end(links_.crews[member.poi.index].second);
    }
  }

  void start_crew(Member& member, ActivityId activity) {
    if (crew_mind(member)) {
      return;
    }
    const auto tree = activities_.tree(targeting_.name(activity));
    if (tree && !member.poi) {
      member.idling = *activities_.add(*tree, {.poi = {}, .idler = member.agent});
    } else if (tree && targeting_.contains(member.poi)) {
      links_.crews.resize((std::max)(links_.crews.size(), std::size_t{member.poi.index} + 1));
      auto& [poi, mind] = links_.crews[member.poi.index];
      end(mind);
      poi = member.poi;
      mind = *activities_.add(*tree, {.poi = poi, .idler = {}}, targeting_.view(poi)->handle);
    }
  }

  void start_missing_crews() {
    for (Member& member : links_.members) {
      const auto target = targeting_.target(member.agent);
      if (target && member.settled && target->poi == member.poi) {
        start_crew(member, target->activity);
      }
    }
  }

  [[nodiscard]] MindId crew_mind(const Member& member) const {
    if (!member.poi) {
      return member.idling;
    }
    const std::size_t at = member.poi.index;
    return at < links_.crews.size() && links_.crews[at].first == member.poi
               ? links_.crews[at].second
               : MindId{};
  }

  void notify(const Member& member, EventId event) {
    if (const MindId mind = crew_mind(member)) {
      activities_.signal(mind, event).value();
      activities_.wake(mind).value();
    }
  }

  void end(MindId& mind) {
    if (mind) {
      activities_.remove(std::exchange(mind, {})).value();
    }
  }

  template <bool Completed>
  Result<> finish(Ticket ticket) {
    auto ended = plans_.finish(ticket);
    THRONG_TRY(ended);
    const Member member = find(AgentId::from_bits(ended->handle));
    if (State* state = decisions_.state(member.mind)) {
      if constexpr (Completed && requires { ended->action.complete(*state); }) {
        ended->action.complete(*state);
      } else if constexpr (!Completed && requires { ended->action.fail(*state); }) {
        ended->action.fail(*state);
      }
      decisions_.wake(member.mind).value();
    }
    if (plans_.length(ticket.plan) == 0) {
      notify(member, plan_ended_);
    }
    return {};
  }

  /// Whether no two members have the same id in this field.
  template <class Link>
  [[nodiscard]] bool distinct(const Links& links, Link Member::* field) const {
    std::pmr::vector<std::uint32_t> indices(memory_);
    for (const Member& member : links.members) {
      if (member.agent) {
        indices.push_back((member.*field).index);
      }
    }
    std::sort(indices.begin(), indices.end());
    return std::adjacent_find(indices.begin(), indices.end()) == indices.end();
  }

  /// Whether every link names something that exists, and nothing is linked twice.
  [[nodiscard]] bool agree(const Links& links, const Plans<Action>& plans) const {
    const auto runs = [&](MindId mind, PoiId poi, AgentId idler) {
      const Crew* found = activities_.state(mind);
      return !mind || (found != nullptr && found->poi == poi && found->idler == idler);
    };
    bool sound = distinct(links, &Member::mind) && distinct(links, &Member::plan);
    for (std::size_t at = 0; at < links.members.size(); ++at) {
      const Member& member = links.members[at];
      sound &=
          !member.agent || (member.agent.index == at && decisions_.contains(member.mind) &&
                            plans.contains(member.plan) && runs(member.idling, {}, member.agent));
    }
    for (std::size_t at = 0; at < links.crews.size(); ++at) {
      const auto& [poi, mind] = links.crews[at];
      sound &= !mind || (poi.index == at && runs(mind, poi, {}));
    }
    return sound;
  }

  std::pmr::memory_resource* memory_;
  Targeting targeting_;
  Decisions decisions_;
  Activities activities_;
  Plans<Action> plans_;
  Links links_;
  std::pmr::vector<std::pair<PoiId, std::uint32_t>> headcounts_;  ///< Of members, by POI.
  EventId arrived_ = activities_.event("arrived");
  EventId left_ = activities_.event("left");
  EventId plan_ended_ = activities_.event("plan_ended");
  std::uint64_t heard_ = 0;  ///< The targeting's edition.
  std::uint32_t leaves_made_for_ = 0;
};

}  // namespace throng
