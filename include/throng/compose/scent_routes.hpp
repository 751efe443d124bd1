#pragma once

// A scent for each POI, which gives targeting its costs and agents their way.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <optional>
#include <span>
#include <utility>
#include <vector>
#include <throng/compose/grid_frame.hpp>
#include <throng/compose/route_table.hpp>
#include <throng/compose/stride.hpp>
#include <throng/core/snapshot.hpp>
#include <throng/diffusion/scent.hpp>
#include <throng/targeting.hpp>

namespace throng {

struct RouteOptions {
  GridFrame<2> frame{};
  ScentOptions scent{};
};

/// The ways to some of a town's POIs, over one map. Const calls may run on many threads at once.
/// Use it as `ScentRoutes`, which is compiled only where it is used.
template <std::same_as<Scent> S>
class BasicScentRoutes {
 public:
  /// Copies the map.
  static Result<BasicScentRoutes> create(const GridMap& map, const RouteOptions& options = {},
                                         const Context& context = {}) {
    THRONG_TRY(options.frame.validate());
    auto scent = S::create(map, options.scent, context);
    THRONG_TRY(scent);
    return BasicScentRoutes(std::move(*scent), options.frame, context);
  }

  [[nodiscard]] const GridMap& map() const { return scent_.map(); }
  [[nodiscard]] const GridFrame<2>& frame() const { return frame_; }

  /// Nothing if the position is off the map.
  [[nodiscard]] std::optional<Vec2i> cell_of(const Vec2f& position) const {
    return frame_.cell_at(position, map().size());
  }

  /// Adds a POI to the town, and lays the way to it.
  Result<PoiId> add_poi(Targeting& town, const PoiOptions& options) {
    if (!cell_of(options.position)) {
      return off_the_map(options.position, "the new POI");
    }
    auto poi = town.add_poi(options);
    THRONG_TRY(poi);
    THRONG_TRY(add(town, *poi));
    return poi;
  }

  /// Lays the way to a POI now. It follows the POI from then on, and goes when the POI does.
  Result<> add(Targeting& town, PoiId poi) {
    const auto position = position_of(town, poi);
    THRONG_TRY(position);
    while (routes_.size() <= poi.index) {
      routes_.emplace_back(context_.memory);
    }
    if (!routes_[poi.index].poi) {
      in_use_.insert(std::lower_bound(in_use_.begin(), in_use_.end(), poi.index), poi.index);
    }
    routes_[poi.index].poi = poi;
    return lay(town, routes_[poi.index], *position);
  }

  /// Walkers respect a wall at once, and routes after `update`.
  Result<> set_wall(const Vec2i& cell, bool wall = true) {
    THRONG_TRY(scent_.set_wall(cell, wall));
    outdate();
    return {};
  }

  /// Makes a cell as long as `cost` plain ones, for choosing POIs and ways. It slows no walker.
  Result<> set_cost(const Vec2i& cell, double cost) {
    THRONG_TRY(scent_.set_cost(cell, cost));
    outdate();
    return {};
  }

  /// Sets every cell's cost from an array indexed (y, x), such as `1 + 20 * *smoke.values()`. Costs
  /// above the scent's limit count as the limit.
  template <class Expression>
  Result<> assign_costs(const Eigen::ArrayBase<Expression>& costs) {
    const Vec2i& size = map().size();
    if (costs.cols() != size.x() || costs.rows() != size.y()) {
      return Error{ErrorCode::invalid_argument, "the costs need ", size.y(), " rows of ", size.x()};
    }
    if (!(costs >= typename Expression::Scalar{0}).all()) {
      return Error{ErrorCode::invalid_argument, "every cost must be at least 0"};
    }
    const double most = scent_.max_cost();
    for (int y = 0; y < size.y(); ++y) {
      for (int x = 0; x < size.x(); ++x) {
        scent_.set_cost({x, y}, (std::min)(static_cast<double>(costs(y, x)), most)).value();
      }
    }
    outdate();
    return {};
  }

  /// Call this before `Targeting::update`. It lays routes that are out of date, whole and in turn,
  /// and tells the town whose costs have changed, who is cut off, and who no longer is.
  Result<Progress> update(Targeting& town, Budget budget = {}) {
    for (const std::uint32_t index : in_use_) {
      if (town.contains(routes_[index].poi)) {
        THRONG_TRY(position_of(town, routes_[index].poi));
      }
    }
    Meter meter(budget);
    const auto refresh_all = [&](auto first, auto last) {
      const auto waiting = std::find_if(
          first, last, [&](std::uint32_t index) { return !refresh(town, routes_[index], meter); });
      turn_ = waiting == last ? turn_ : *waiting;
      return waiting == last;
    };
    const auto next = std::lower_bound(in_use_.begin(), in_use_.end(), turn_);
    const bool done = refresh_all(next, in_use_.end()) && refresh_all(in_use_.begin(), next);
    std::erase_if(in_use_, [&](std::uint32_t index) { return !routes_[index].poi; });
    report_reach(town);
    return meter.progress(done);
  }

  /// About the length of the way from a position's cell, in world units. It is infinite if there is
  /// no way or the position is off the map, and NaN if the POI was never added.
  [[nodiscard]] double distance(PoiId poi, const Vec2f& from) const {
    const Route* route = find(poi);
    if (route == nullptr) {
      return std::numeric_limits<double>::quiet_NaN();
    }
    const auto cell = cell_of(from);
    return cell ? frame_.cell * route->table.distance(scent_, *cell)
                : std::numeric_limits<double>::infinity();
  }

  /// Goes at most `reach` world units toward a POI: from center to center of the cells that the
  /// scent leads through, and at last to the POI's own position. A new wall in the way makes it
  /// `stuck`, until the route is laid again.
  Result<Stride> stride(PoiId poi, const Vec2f& from, double reach) const {
    THRONG_TRY(detail::require_reach(reach));
    const Route* route = find(poi);
    if (route == nullptr) {
      return Error{ErrorCode::invalid_argument, "POI ", poi.index, " has no route: add it first"};
    }
    return follow(*route, from, reach);
  }

  /// Gives a stride to each living agent whose POI has a route, and returns how many moved.
  Result<std::size_t> walk(Targeting& town, double reach) const {
    THRONG_TRY(detail::require_reach(reach));
    std::size_t moved = 0;
    for (const std::uint32_t index : in_use_) {
      const Route& route = routes_[index];
      for (std::size_t seat = 0; seat < town.occupants(route.poi).size(); ++seat) {
        const AgentId agent = town.occupants(route.poi)[seat];
        const Vec2f from = town.positions()[agent.index];
        const bool stays = from == route.end || town.is_dead(agent);
        const Vec2f to = stays ? from : follow(route, from, reach).to;
        if (to != from) {
          THRONG_TRY(town.set_position(agent, to));
          ++moved;
        }
      }
    }
    return moved;
  }

  [[nodiscard]] Snapshot save() const { return save_snapshot(format, *this, context_.memory); }
  [[nodiscard]] std::uint64_t state_hash() const { return hash_state(format, *this); }

  Result<> restore(std::span<const std::byte> bytes) {
    BasicScentRoutes loaded =
        create(GridMap::create({1, 1}, context_.memory).value(), {}, context_).value();
    THRONG_TRY(load_snapshot(format, bytes, loaded));
    *this = std::move(loaded);
    return {};
  }

  template <class Archive>
  void serialize(Archive& archive) {
    auto count = static_cast<std::uint32_t>(routes_.size());
    archive(scent_, frame_, cut_off_, turn_, count);
    if constexpr (Archive::loading) {
      for (std::uint32_t index = 0; index < count && archive.ok(); ++index) {
        Route& route = routes_.emplace_back(context_.memory);
        archive(route);
        archive.require(
            is_finite(route.end) && (route.poi ? route.table.fits(map()) : route.table.empty()),
            "a route does not fit its map");
        if (route.poi) {
          in_use_.push_back(index);
        }
      }
      archive.require(frame_.validate().ok() && !scent_.busy() && turn_ < (std::max)(count, 1U) &&
                          std::is_sorted(cut_off_.begin(), cut_off_.end()),
                      "its frame, its scent or its records are out of range");
    } else {
      archive.elements(std::span(routes_));
    }
  }

 private:
  static constexpr SnapshotFormat format{.kind = "scent routes", .version = 1};
  static constexpr std::uint64_t units_per_cell = 2;

  struct Route {
    PoiId poi;
    Vec2f end{0, 0};
    bool stale = false;
    detail::RouteTable table;

    explicit Route(std::pmr::memory_resource* memory) : table(memory) {}
    void serialize(auto& archive) { archive(poi, end, stale, table); }
  };

  BasicScentRoutes(S scent, const GridFrame<2>& frame, const Context& context)
      : scent_(std::move(scent)),
        frame_(frame),
        context_(context),
        routes_(context.memory),
        in_use_(context.memory),
        cut_off_(context.memory) {}

  [[nodiscard]] const Route* find(PoiId poi) const {
    const bool known = poi && poi.index < routes_.size() && routes_[poi.index].poi == poi;
    return known ? &routes_[poi.index] : nullptr;
  }

  Result<Vec2f> position_of(const Targeting& town, PoiId poi) const {
    auto position = town.position(poi);
    if (position && !cell_of(*position)) {
      return off_the_map(*position, "POI ", poi.index);
    }
    return position;
  }

  static Error off_the_map(const Vec2f& at, const auto&... name) {
    return {ErrorCode::invalid_argument, name..., " is off the map, at ", at.x(), ", ", at.y()};
  }

  /// The scent wants a flood if, and only if, its terrain has changed since a route was last laid.
  void outdate() {
    if (scent_.flood_due() && !std::exchange(all_stale_, true)) {
      for (const std::uint32_t index : in_use_) {
        routes_[index].stale = true;
      }
    }
  }

  Result<> lay(Targeting& town, Route& route, const Vec2f& end) {
    route.table.lay(scent_, *cell_of(end));
    route.end = end;
    route.stale = all_stale_ = false;
    return town.touch(route.poi);
  }

  /// False if the budget has no room for it.
  bool refresh(Targeting& town, Route& route, Meter& meter) {
    if (!town.contains(route.poi)) {
      route = Route(context_.memory);
      return true;
    }
    const Vec2f end = *town.position(route.poi);
    if (!route.stale && cell_of(end) == cell_of(route.end)) {
      route.end = end;
      return true;
    }
    return meter.allow(units_per_cell * map().walls().size()) && lay(town, route, end).ok();
  }

  /// Targeting lets holders stay whatever their cost, so it is told of those that have no way.
  void report_reach(Targeting& town) {
    const auto has_no_way = [&](AgentId agent, PoiId poi) {
      return std::isinf(distance(poi, town.positions()[agent.index]));
    };
    std::erase_if(cut_off_, [&](const auto& pair) {
      const auto [agent, poi] = pair;
      return !town.contains(agent) || !town.contains(poi) ||
             (!has_no_way(agent, poi) && town.set_reachable(agent, poi, true).ok());
    });
    const auto known = std::ssize(cut_off_);
    for (const std::uint32_t index : in_use_) {
      const Route& route = routes_[index];
      for (const AgentId agent : town.occupants(route.poi)) {
        const std::pair pair(agent, route.poi);
        if (has_no_way(agent, route.poi) &&
            !std::binary_search(cut_off_.begin(), cut_off_.begin() + known, pair)) {
          cut_off_.push_back(pair);
        }
      }
    }
    if (std::ssize(cut_off_) > known) {
      std::for_each(cut_off_.begin() + known, cut_off_.end(), [&](const auto& pair) {
        town.set_reachable(pair.first, pair.second, false).value();
      });
      std::sort(cut_off_.begin(), cut_off_.end());
    }
  }

  /// A line from anywhere in a cell to the next one's center stays within the cells tested here.
  [[nodiscard]] bool passable(const Vec2i& cell, const Vec2i& next) const {
    return map().open(next) && (!map().open(cell) || (map().open({cell.x(), next.y()}) &&
                                                      map().open({next.x(), cell.y()})));
  }

  [[nodiscard]] ScentMove move_from(const Route& route, const Vec2i& cell) const {
    const Vec2i next = route.table.uphill(scent_, cell);
    if (next != cell) {
      return passable(cell, next) ? ScentMove{next, Climb::moving} : ScentMove{cell, Climb::stuck};
    }
    if (!route.table.scented(map(), cell)) {
      return {cell, Climb::unreachable};
    }
    return {cell, map().open(cell) && cell == cell_of(route.end) ? Climb::arrived : Climb::stuck};
  }

  [[nodiscard]] Stride follow(const Route& route, const Vec2f& from, double reach) const {
    return detail::stride_along(
        frame_, map().size(), from, reach,
        [&](const Vec2i& cell) { return move_from(route, cell); },
        [&](const Vec2i& /*cell*/) { return Vec2d(route.end.template cast<double>()); });
  }

  S scent_;  ///< Holds the terrain, and is flooded for each route in turn.
  GridFrame<2> frame_;
  Context context_;
  std::pmr::vector<Route> routes_;                       ///< By `PoiId::index`.
  std::pmr::vector<std::uint32_t> in_use_;               ///< Those of them that have a POI; sorted.
  std::pmr::vector<std::pair<AgentId, PoiId>> cut_off_;  ///< Reported unreachable; sorted.
  std::uint32_t turn_ = 0;  ///< The route that `update` looks at first, so that none starves.
  bool all_stale_ = false;  ///< Spares a run of edits from marking every route again.
};

using ScentRoutes = BasicScentRoutes<Scent>;

/// A selector: the least total walking distance, around walls. Use it by one of the names below.
template <class Routes, bool Rebalances, bool Assigns>
class WalkingSelector {
 public:
  static constexpr bool rebalances = Rebalances;
  static constexpr bool assigns = Assigns;

  /// The routes must stay where they are for as long as the activity does.
  explicit WalkingSelector(const Routes& routes) : routes_(&routes) {}
  explicit WalkingSelector(const Routes&&) = delete;

  [[nodiscard]] double cost(const AgentView& agent, const SpaceView& space) const {
    return routes_->distance(space.poi, agent.position);
  }

 private:
  const Routes* routes_;
};

/// Whoever has a seat keeps it.
using WalkingDistance = WalkingSelector<ScentRoutes, false, false>;
/// Holders change POIs when the terrain makes another placement cheaper.
using WalkingRebalanced = WalkingSelector<ScentRoutes, true, false>;
/// For jobs and homes: whoever it places is assigned, as by `PersistentAssignment`.
using WalkingAssignment = WalkingSelector<ScentRoutes, false, true>;

/// Whether the agent stands on its POI, as it does at the end of a walk. False for a stale id.
[[nodiscard]] bool has_arrived(const std::derived_from<Targeting> auto& town, AgentId agent) {
  const auto target = town.target(agent);
  return target && target->poi && *town.position(target->poi) == *town.position(agent);
}

}  // namespace throng
