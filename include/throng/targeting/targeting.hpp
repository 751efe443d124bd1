#pragma once

// The interface of `Targeting`. Its members are defined in setup.hpp, edits.hpp, updates.hpp,
// queries.hpp and explain.hpp: include <throng/targeting.hpp>.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <throng/core/budget.hpp>
#include <throng/core/context.hpp>
#include <throng/core/erased_object.hpp>
#include <throng/core/late.hpp>
#include <throng/core/result.hpp>
#include <throng/core/snapshot.hpp>
#include <throng/targeting/city.hpp>
#include <throng/targeting/commit.hpp>
#include <throng/targeting/definitions.hpp>
#include <throng/targeting/round.hpp>
#include <throng/targeting/selectors.hpp>

namespace throng {

/// Gives every agent a target: one activity at a time, in list order, all its candidates against
/// all its POIs.
///
/// An edit can be read back at once, and changes targets at the next round of `update`. Removals
/// change them at once. After every call, each POI is empty or has every space within its counts.
///
/// It and its parts are templates only so that a file compiles no more of them than it calls.
template <class Use = void>
class BasicTargeting {
 public:
  /// Built in: the first activity of the list, and the last.
  static constexpr ActivityId scene{detail::targeting::scene_activity};
  static constexpr ActivityId idle{detail::targeting::idle_activity};

  static constexpr std::size_t max_household = 256;

  explicit BasicTargeting(const Context& context = {}) : BasicTargeting(context, context) {}
  /// Rounds use only the second context: for a worker, when the first's memory is not thread-safe.
  BasicTargeting(const Context& context, const Context& rounds);
  BasicTargeting(BasicTargeting&&) noexcept = default;

  // Names. A label or variable is made when it is first asked for. A new variable is 0.

  Label label(std::string_view name);
  Variable variable(std::string_view name);
  Result<ActivityId> activity(std::string_view name) const;
  /// Empty for an id that names nothing.
  [[nodiscard]] std::string_view name(Label label) const;
  [[nodiscard]] std::string_view name(Variable variable) const;
  [[nodiscard]] std::string_view name(ActivityId activity) const;

  // Activities.

  /// Adds one at the end of the list. If the name is in use, replaces its selector and options.
  template <TargetSelector S = Nearest>
  Result<ActivityId> add_activity(std::string_view name, S selector = {},
                                  const ActivityOptions& options = {}) {
    THRONG_TRY(validate(name, options));
    return define(name, keep(std::move(selector)), options);
  }

  /// Takes every activity but `scene` and `idle`, once each.
  Result<> set_order(std::span<const ActivityId> order);

  [[nodiscard]] std::size_t activity_count() const { return city_.order.size(); }
  /// The activity at this place in the list, or a default id.
  [[nodiscard]] ActivityId activity_at(std::size_t rank) const {
    return rank < activity_count() ? ActivityId{city_.order[rank]} : ActivityId{};
  }

  /// Lets descriptions name it. Known at first: "nearest", "persistent_assignment", "households"
  /// and "medical_treatment". Activities already defined keep the selector that they have.
  template <TargetSelector S>
  void register_selector(std::string_view name, S selector) {
    const std::uint32_t number = selector_names_.intern(name);
    registered_.resize(selector_names_.size());
    registered_[number] = keep(std::move(selector));
  }

  /// Makes this the list. Activities that it leaves out are disabled.
  Result<> define_activities(std::span<const ActivityDescription> list);

  // POIs and scenes.

  Result<PoiId> add_poi(const PoiOptions& options);
  /// Looks up the names, for `add_poi`, `set_spaces` or `set_conditions`.
  Result<PoiOptions> resolve(const PoiDescription& description);
  Result<> remove_poi(PoiId poi);
  /// Holders and assignments stay in the space of the same number, while it has seats for them.
  Result<> set_spaces(PoiId poi, std::span<const Space> spaces);
  Result<> set_conditions(PoiId poi, std::span<const Condition> conditions);
  Result<> set_position(PoiId poi, const Vec2f& position);
  Result<> set(Variable variable, double value);
  /// Gives the POI its own value, which hides the town's.
  Result<> set(PoiId poi, Variable variable, double value);
  /// Says that the POI's costs have changed.
  Result<> touch(PoiId poi);

  /// A POI of the activity `scene`, which everyone living prefers and nothing outranks. A role
  /// that its cast fills takes nobody else. `remove_poi` releases them all.
  Result<PoiId> begin_scene(const SceneOptions& options);

  // Agents.

  Result<AgentId> add_agent(const AgentOptions& options);
  Result<> remove_agent(AgentId agent);
  /// It loses its assignments and household, and from now on waits only for `for_dead` activities.
  Result<> kill(AgentId agent);
  /// It leaves its POI, and stays away from it until `advance` has moved the clock that far.
  Result<> kick(AgentId agent, double seconds_of_advance);
  Result<> set_reachable(AgentId agent, PoiId poi, bool reachable);
  Result<> set_label(AgentId agent, Label label, bool present = true);
  Result<> prefer(AgentId agent, ActivityId activity, bool preferred = true);
  Result<> set_preferences(AgentId agent, std::span<const ActivityId> activities);
  Result<> set_severity(AgentId agent, float severity);
  /// Says that the agent's costs have changed. Moving does not.
  Result<> touch(AgentId agent);
  void touch_all();
  Result<> set_position(AgentId agent, const Vec2f& position);
  /// By `AgentId::index`, one for each of `agent_extent()`.
  Result<> set_positions(std::span<const Vec2f> positions);

  /// Replaces the agent's assignment in the POI's activity. Its seat is kept for it from now on.
  Result<> assign(AgentId agent, PoiId poi, int space = 0);
  Result<> unassign(AgentId agent, ActivityId activity);

  HouseholdId add_household();
  Result<> remove_household(HouseholdId household);
  /// With a default id, it leaves the one that it is in.
  Result<> set_household(AgentId agent, HouseholdId household);

  // Updates.

  /// Moves the clock that kicks and aging run on.
  Result<> advance(double seconds);

  /// Works on rounds until nothing is dirty or the budget ends, and publishes each that it
  /// finishes. A round that fails publishes nothing, and leaves its edits dirty.
  Result<Progress> update(Budget budget = {});

  /// To target on another thread: `begin_round`, and if that is true, `work` there until it is
  /// done, and then `commit`. Meanwhile this thread may call all but `update` and `restore`.
  bool begin_round();
  Progress work(Budget budget = {});
  [[nodiscard]] bool can_commit() const { return work_done_.value.load(); }
  Result<> commit();

  /// Each agent whose target differs from what the `update` or `commit` before the last left.
  [[nodiscard]] std::span<const Retargeting> changes() const { return changes_; }
  /// Goes up by one whenever `changes` is replaced, and by more at a `restore`. A listener that
  /// sees it skip can catch up by `announced`.
  [[nodiscard]] std::uint64_t edition() const { return edition_; }
  /// The target that `changes` last gave the agent; without an activity before the first.
  [[nodiscard]] Target announced(AgentId agent) const {
    return contains(agent) ? city_.told[agent.index] : Target{};
  }
  /// Whether no round is under way, and nothing is dirty.
  [[nodiscard]] bool settled() const { return !city_.round.open && city_.dirt.empty(); }

  // Queries. Spans last until the next edit or update, and are empty for a stale id.

  [[nodiscard]] double now() const { return city_.now; }
  [[nodiscard]] bool contains(AgentId agent) const { return city_.agent_ids.alive(agent); }
  [[nodiscard]] bool contains(PoiId poi) const { return city_.poi_ids.alive(poi); }
  [[nodiscard]] bool contains(HouseholdId household) const {
    return city_.household_ids.alive(household);
  }
  [[nodiscard]] std::size_t agent_count() const { return city_.agent_ids.size(); }
  /// One more than the largest `AgentId::index`.
  [[nodiscard]] std::size_t agent_extent() const { return city_.agent_ids.extent(); }
  /// The agent with this index, or a default id.
  [[nodiscard]] AgentId agent_at(std::size_t index) const { return city_.agent_ids.at(index); }
  /// The same three for POIs, scenes included.
  [[nodiscard]] std::size_t poi_count() const { return city_.poi_ids.size(); }
  [[nodiscard]] std::size_t poi_extent() const { return city_.poi_ids.extent(); }
  [[nodiscard]] PoiId poi_at(std::size_t index) const { return city_.poi_ids.at(index); }
  /// By `AgentId::index`.
  [[nodiscard]] std::span<const Vec2f> positions() const { return city_.positions; }

  Result<Vec2f> position(AgentId agent) const;
  Result<Vec2f> position(PoiId poi) const;
  Result<ActivityId> activity(PoiId poi) const;
  /// What `add_poi` would take to make one like it. It allocates, from the global heap.
  Result<PoiOptions> options(PoiId poi) const;
  Result<ActivityOptions> options(ActivityId activity) const;
  Result<double> value(Variable variable) const;
  /// What the POI's conditions see: its own value, or else the town's.
  Result<double> value(PoiId poi, Variable variable) const;

  Result<Target> target(AgentId agent) const;
  /// Without a POI if it has none.
  Result<Target> assignment(AgentId agent, ActivityId activity) const;
  Result<AgentView> view(AgentId agent) const;
  Result<SpaceView> view(PoiId poi) const;
  /// These are false for a stale id.
  [[nodiscard]] bool has(AgentId agent, Label label) const;
  [[nodiscard]] bool prefers(AgentId agent, ActivityId activity) const;
  [[nodiscard]] bool is_dead(AgentId agent) const;
  [[nodiscard]] bool is_active(PoiId poi) const;

  [[nodiscard]] std::span<const AgentId> occupants(PoiId poi) const;
  [[nodiscard]] std::span<const AgentId> assigned(PoiId poi) const;
  [[nodiscard]] std::span<const AgentId> members(HouseholdId household) const;

  /// A verdict for each activity, in list order, about the POI that the agent came closest to.
  Result<std::pmr::vector<Verdict>> explain(AgentId agent) const;
  /// A verdict for each space: why it has no more, about the agent who came closest.
  Result<std::pmr::vector<Verdict>> explain(PoiId poi) const;
  Result<Verdict> explain(AgentId agent, PoiId poi) const;
  /// In English: "work: space 1 of POI 4 requires 'Engineer'".
  [[nodiscard]] std::pmr::string describe(const Verdict& verdict) const;

  // Snapshots. Selectors and activities' options belong to the program, and are not in them.

  [[nodiscard]] Snapshot save() const;
  [[nodiscard]] std::uint64_t state_hash() const;
  Result<> restore(std::span<const std::byte> bytes);

 private:
  using AnySelector = detail::targeting::AnySelector;

  struct Flag {
    Flag() = default;
    Flag(Flag&& other) noexcept : value(other.value.load()) {}
    std::atomic<bool> value = false;
  };

  template <TargetSelector S>
  AnySelector keep(S selector) {
    drop_unused_selectors();
    return AnySelector::of<S>(selectors_.emplace_back(std::move(selector), city_.memory).get());
  }

  void drop_unused_selectors();
  static Result<> validate(std::string_view name, const ActivityOptions& options);
  ActivityId define(std::string_view name, const AnySelector& selector,
                    const ActivityOptions& options);
  void write_spaces(PoiId poi, std::span<const Space> spaces);
  void write_conditions(PoiId poi, std::span<const Condition> conditions);
  void open_round();
  Result<> publish();
  void clear_changes();
  void report_changes();

  Result<> require(AgentId agent) const { return city_.agent_ids.require(agent, "agent"); }
  Result<> require(PoiId poi) const { return city_.poi_ids.require(poi, "POI"); }
  Result<> require(HouseholdId household) const;
  Result<> require_room(HouseholdId household) const;
  Result<> require(Label label) const;
  Result<> require(Variable variable) const;
  Result<> require(ActivityId activity) const;
  Result<> require(const Space& space) const;
  Result<> require(const Condition& condition) const;
  Result<> require_spaces(std::span<const Space> spaces) const;
  static Result<> require(const Vec2f& position);
  static Result<> require_number(std::string_view noun, double value);

  Result<> require_all(const auto& items) const {
    for (const auto& item : items) {
      THRONG_TRY(require(item));
    }
    return {};
  }

  detail::Late<detail::targeting::City, Use> city_;
  detail::Late<detail::targeting::Round, Use> round_;
  detail::Late<detail::targeting::Commit, Use> commit_;
  detail::LateVector<detail::ErasedObject, Use> selectors_;
  detail::Late<detail::NameTable, Use> selector_names_;
  detail::LateVector<AnySelector, Use> registered_;
  detail::LateVector<Retargeting, Use> changes_;
  std::uint64_t edition_ = 0;
  std::uint64_t redo_ = 0;  ///< Units of a restored round that are to be done again.
  bool handed_over_ = false;
  Flag work_done_;
};
using Targeting = BasicTargeting<>;

}  // namespace throng
