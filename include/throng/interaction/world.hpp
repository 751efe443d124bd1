#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <throng/core/context.hpp>
#include <throng/core/fixed_step.hpp>
#include <throng/core/result.hpp>
#include <throng/core/snapshot.hpp>
#include <throng/interaction/explanation.hpp>
#include <throng/interaction/interaction_matrix.hpp>
#include <throng/interaction/sequential.hpp>
#include <throng/interaction/vacancies.hpp>
#include <throng/interaction/world_policies.hpp>
#include <throng/interaction/world_state.hpp>

namespace throng {
namespace detail::ioda {

template <class F>
struct DefaultState {
  F operator()(Random& /*random*/) const { return {}; }
};

}  // namespace detail::ioda

template <SpacePolicy Space>
struct WorldOptions {
  std::uint64_t seed = 0;
  typename Space::Shape domain{};
  FixedStep clock{};  ///< The length of a step, and how many one frame may run.
};

/// Agents of some families, and a matrix that says which interactions they perform on whom.
/// The policies may come in any order: a space, a schedule, `Scores` and an observer.
template <class FamilyList, class InteractionList, WorldPolicy... Policies>
class World {
  using Chosen = detail::ioda::ChosenPolicies<Policies...>;

 public:
  using Space = typename Chosen::Space;
  using Point = typename Space::Point;
  using Options = WorldOptions<Space>;
  /// A position between two steps.
  using SmoothPoint = Vec<typename Space::Real, Space::dimensions>;

 private:
  using Cast = detail::ioda::Cast<Space, FamilyList, InteractionList, typename Chosen::ScoreList,
                                  typename Chosen::Observer>;
  using Scheduler = typename Chosen::Schedule::template Scheduler<Cast>;

 public:
  explicit World(const Options& options = {}, const Context& context = {})
      : cast_({options.domain, options.seed, options.clock, context}),
        matrix_(context.memory),
        plan_(context.memory),
        scheduler_(context) {
    FamilyList::for_each([&]<class F>(Of<F>) { cast_.template lay_cells<F>(); });
  }

  World(World&&) noexcept = default;
  World& operator=(World&& other) noexcept {
    if (this != &other) {
      std::destroy_at(this);  // assigning pmr containers would keep this world's memory resource
      std::construct_at(this, std::move(other));
    }
    return *this;
  }

  InteractionMatrix<Cast>& matrix() { return matrix_; }
  [[nodiscard]] const InteractionMatrix<Cast>& matrix() const { return matrix_; }
  typename Chosen::Observer& observer() { return cast_.observer; }

  /// The instance of an interaction or a score, whose members are its parameters.
  template <class T>
  T& get() {
    return cast_.template instance<T>();
  }

  [[nodiscard]] const typename Space::Shape& domain() const { return cast_.domain; }
  [[nodiscard]] const FixedStep& clock() const { return cast_.clock; }
  [[nodiscard]] std::uint64_t steps() const { return cast_.steps; }
  /// The host's own stream, for setting up. It is saved with the world.
  Random& random() { return cast_.host_random; }

  /// The position is wrapped round periodic axes and stopped at walls, as in every move.
  template <Family F>
  Result<EntityId> spawn(const Point& position, F state = {}, std::uint64_t host = 0) {
    THRONG_TRY(require_rest());
    if (!cast_.template can_spawn<F>(position)) {
      return Cast::place_refusal(position);
    }
    return cast_.spawn(position, std::move(state), host).id();
  }

  /// Spawns agents at uniform points of a domain that has no open axis. `make(random)` gives each
  /// one's state.
  template <Family F, std::invocable<Random&> Make = detail::ioda::DefaultState<F>>
  Result<> scatter(std::size_t count, const Make& make = {}) {
    THRONG_TRY(require_room<F>(count));
    THRONG_TRY(Space::require_bounds(cast_.domain));
    spawn_many<F>(count, make, [&] { return Space::draw_point(cast_.domain, random()); });
    return {};
  }

  /// The same, with each agent alone in its cell, families of cells apart.
  template <Family F, std::invocable<Random&> Make = detail::ioda::DefaultState<F>>
    requires Space::has_cells
  Result<> settle(std::size_t count, const Make& make = {}) {
    THRONG_TRY(require_room<F>(count));
    std::pmr::vector<Point> cells = detail::ioda::list_vacancies(cast_);
    if (cells.size() < count) {
      return Error{ErrorCode::invalid_argument, count, " agents do not fit in ", cells.size(),
                   " empty cells"};
    }
    spawn_many<F>(count, make, [&] {
      Point cell = std::exchange(cells[random().below(cells.size())], cells.back());
      cells.pop_back();
      return cell;
    });
    return {};
  }

  template <Family F>
  void reserve(std::size_t count) {
    cast_.template population<F>().reserve((std::min)(count, detail::ioda::max_slots));
  }

  Result<> kill(EntityId id) {
    THRONG_TRY(require_movable(id));
    cast_.home_of(id.index).remove(id.slot());
    cast_.release(id);
    return {};
  }

  /// A uniform cell with no agent in it, families of cells apart, if there is one.
  std::optional<Point> empty_cell()
    requires Space::has_cells
  {
    return detail::ioda::Vacancies(cast_).draw(cast_.host_random);
  }

  [[nodiscard]] bool alive(EntityId id) const { return cast_.alive(id); }

  /// False if the agent is dead or of another family.
  template <Family F>
  Agent<F> find(EntityId id) {
    return cast_.template find<F>(id);
  }
  template <Family F>
  [[nodiscard]] Agent<const F> find(EntityId id) const {
    return viewed().template find<const F>(id);
  }

  template <CellFamily F>
  Agent<F> cell(const Point& point) {
    return cast_.template cell<F>(point);
  }

  template <Family F>
  Living<F> agents() {
    return cast_.template living<F>();
  }
  template <Family F>
  [[nodiscard]] Living<const F> agents() const {
    return viewed().template living<const F>();
  }

  template <Family F>
  [[nodiscard]] std::size_t population() const {
    return cast_.populations[Cast::template number<F>].living;
  }

  /// How often an interaction has been performed so far.
  template <Interaction I>
  [[nodiscard]] std::uint64_t performed() const {
    return cast_.performed[InteractionList::template index<I>];
  }

  template <class F>
  [[nodiscard]] Point position(Agent<F> agent) const {
    return cast_.position_of(agent.id().index);
  }

  [[nodiscard]] Result<Point> position(EntityId id) const {
    return alive(id) ? Result<Point>(cast_.position_of(id.index)) : detail::ioda::stale(id);
  }

  [[nodiscard]] Result<std::uint64_t> host(EntityId id) const {
    THRONG_TRY(position(id));
    return cast_.home_of(id.index).host_at(id.slot());
  }

  /// Where to draw an agent: between its last two positions, by how far `advance` is into a step.
  [[nodiscard]] Result<SmoothPoint> interpolated(EntityId id) const {
    THRONG_TRY(position(id));
    return cast_.interpolated(id.index);
  }

  Result<> move_to(EntityId id, const Point& point) { return set_positions({&id, 1}, {&point, 1}); }

  /// Moves all of the agents or, if an id or a point is bad, none.
  Result<> set_positions(std::span<const EntityId> ids, std::span<const Point> points) {
    THRONG_TRY(require_sizes(ids, points.size()));
    for (std::size_t at = 0; at < ids.size(); ++at) {
      if (const auto movable = require_movable(ids[at]); !movable || !Space::admits(points[at])) {
        return (movable ? Cast::place_refusal(points[at]) : movable.error()).at("item ", at);
      }
    }
    for (std::size_t at = 0; at < ids.size(); ++at) {
      cast_.home_of(ids[at].index).move(ids[at].slot(), cast_.domain.confine(points[at]));
    }
    return {};
  }

  Result<> get_positions(std::span<const EntityId> ids, std::span<Point> points) const {
    THRONG_TRY(require_sizes(ids, points.size()));
    THRONG_TRY(require_alive(ids));
    for (std::size_t at = 0; at < ids.size(); ++at) {
      points[at] = cast_.position_of(ids[at].index);
    }
    return {};
  }

  /// Runs one step. If an interaction's request was refused, the step still runs to its end, and
  /// this returns the first such error.
  Result<> step() { return run(1, {}); }

  /// These agents take their turns first and in this order; the rest follow, shuffled.
  Result<> step(std::span<const EntityId> order)
    requires Scheduler::takes_orders
  {
    THRONG_TRY(require_alive(order));
    return run(1, {.agents = order});
  }

  /// These families take their turns one after another, each shuffled; the rest follow.
  template <Family... Fs>
    requires Scheduler::takes_orders
  Result<> step_by_family() {
    const std::array<std::size_t, sizeof...(Fs)> families{Cast::template number<Fs>...};
    return run(1, {.families = families});
  }

  /// Adds a frame's time, runs the steps that are due, and returns how many.
  Result<int> advance(double seconds) {
    THRONG_TRY(require_rest());
    auto due = cast_.clock.advance(seconds);
    THRONG_TRY(due);
    THRONG_TRY(run(*due, {}, true));
    return due;
  }

  /// What interactions spawned and killed during the last call of `step` or `advance`.
  [[nodiscard]] std::span<const LifeEvent> births() const { return cast_.births; }
  [[nodiscard]] std::span<const LifeEvent> deaths() const { return cast_.deaths; }

  /// Tries each of an agent's lines without performing any. It does not change the run.
  Result<Explanation> explain(EntityId id) {
    THRONG_TRY(require_rest());
    THRONG_TRY(position(id));
    matrix_.refresh(plan_, &detail::ioda::take_turn<Cast>);
    Explanation explanation{std::pmr::vector<LineVerdict>(cast_.context.memory)};
    cast_.watching = true;
    for (const auto* routines : {&plan_.updates, &plan_.actions}) {
      explain_levels<Space>(cast_, (*routines)[id.family()].top, id.index, explanation.verdicts);
    }
    cast_.watching = false;
    return explanation;
  }

  /// For use between steps. The parameters of interactions are not saved.
  [[nodiscard]] Snapshot save() const {
    return save_snapshot(detail::ioda::world_format, state(), cast_.context.memory);
  }
  [[nodiscard]] std::uint64_t state_hash() const {
    return hash_state(detail::ioda::world_format, state());
  }

  Result<> restore(std::span<const std::byte> bytes) {
    THRONG_TRY(require_rest());
    Cast loaded({{}, 0, {}, cast_.context});
    InteractionMatrix<Cast> matrix(cast_.context.memory);
    detail::ioda::WorldState<Cast> scratch{loaded, matrix};
    THRONG_TRY(load_snapshot(detail::ioda::world_format, bytes, scratch));
    scratch.finish_loading();
    cast_.adopt_state(std::move(loaded));
    matrix_ = std::move(matrix);
    return {};
  }

 private:
  /// For const members, which hand out only const agents.
  [[nodiscard]] Cast& viewed() const { return const_cast<Cast&>(cast_); }

  [[nodiscard]] detail::ioda::WorldState<Cast> state() const {
    return {viewed(), const_cast<InteractionMatrix<Cast>&>(matrix_)};
  }

  Result<> require_rest() const {
    if (cast_.matrix != nullptr) {
      return Error{ErrorCode::invalid_state, "the world is in a step: act through `step` instead"};
    }
    return {};
  }

  template <class F>
  Result<> require_room(std::size_t count) {
    static_assert(!CellFamily<F>, "cells are made with the world");
    THRONG_TRY(require_rest());
    return count <= cast_.template population<F>().room() ? Result<>() : detail::ioda::too_many();
  }

  template <class F>
  THRONG_FLATTEN_APART void spawn_many(std::size_t count, const auto& make, const auto& place) {
    if (count > population<F>()) {  // a few more would defeat the doubling of capacity
      reserve<F>(population<F>() + count);
    }
    for (; count > 0; --count) {
      const Point position = place();
      cast_.spawn(position, F{make(random())}, 0);
    }
  }

  Result<> require_movable(EntityId id) const {
    THRONG_TRY(require_rest());
    THRONG_TRY(position(id));
    return cast_.home_of(id.index).of_cells ? detail::ioda::fixed_cell() : Result<>();
  }

  Result<> require_alive(std::span<const EntityId> ids) const {
    for (std::size_t at = 0; at < ids.size(); ++at) {
      if (!alive(ids[at])) {
        return detail::ioda::stale(ids[at]).at("item ", at);
      }
    }
    return {};
  }

  static Result<> require_sizes(std::span<const EntityId> ids, std::size_t points) {
    if (ids.size() != points) {
      return Error{ErrorCode::invalid_argument, ids.size(), " ids came with ", points, " points"};
    }
    return {};
  }

  Result<> run(int count, const detail::ioda::TurnOrder& order, bool framed = false) {
    THRONG_TRY(require_rest());
    if constexpr (requires { cast_.observer.begin(); }) {
      cast_.observer.begin();
    }
    cast_.births.clear();
    cast_.deaths.clear();
    cast_.fault.reset();
    cast_.matrix = &matrix_;
    for (int left = count; left > 0; --left) {
      const std::size_t buried = cast_.deaths.size();
      matrix_.refresh(plan_, &detail::ioda::take_turn<Cast>);
      plan_.reseed(cast_);
      cast_.begin_step(framed && left == 1);
      scheduler_.update(cast_, plan_);
      cast_.make_operative();
      scheduler_.act(cast_, plan_, order);
      cast_.bury(std::span(cast_.deaths).subspan(buried));
      ++cast_.steps;
    }
    cast_.matrix = nullptr;
    return cast_.fault ? *cast_.fault : Result<>();
  }

  Cast cast_;
  InteractionMatrix<Cast> matrix_;
  detail::ioda::Plan<Space> plan_;
  Scheduler scheduler_;
};

}  // namespace throng
