#pragma once

// A scent for each POI, which gives targeting its costs and agents their way.

#include <algorithm>
#include <cmath>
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
#include <throng/core/snapshot.hpp>
#include <throng/diffusion/scent.hpp>
#include <throng/targeting.hpp>

namespace throng {

struct RouteOptions {
  GridFrame<2> frame{};
  ScentOptions scent{};
};

/// Where a walk ends. It is `stuck` if a new wall is in the way, until the route is laid again.
struct Stride {
  Vec2f to;
  Climb outcome;
};

/// The ways to some of a town's POIs, over one map. Const calls may run on many threads at once.
class ScentRoutes {
 public:
  /// Copies the map.
  static Result<ScentRoutes> create(const GridMap& map, const RouteOptions& options = {},
                                    const Context& context = {}) {
    THRONG_TRY(options.frame.validate());
    auto scent = Scent::create(map, options.scent, context);
    THRONG_TRY(scent);
    return ScentRoutes(std::move(*scent), options.frame, context);
  }

  [[nodiscard]] const GridMap& map() const { return scent_.map(); }
  [[nodiscard]] const GridFrame<2>& frame() const { return frame_; }

  /// Nothing if the position is off the map.
  [[nodiscard]] std::optional<Vec2i> cell_of(const Vec2f& position) const {
    const Vec2d place = frame_.to_grid(position) + Vec2d(0.5, 0.5);
    const bool inside = place.x() >= 0 && place.x() < map().size().x() && place.y() >= 0 &&
                        place.y() < map().size().y();
    return inside ? std::optional<Vec2i>(place.cast<int>()) : std::nullopt;
  }

  /// Lays the way to a POI now. It follows the POI from then on, and goes when the POI does.
  Result<> add(Targeting& town, PoiId poi) {
    const auto position = position_of(town, poi);
    THRONG_TRY(position);
    while (routes_.size() <= poi.index) {
      routes_.emplace_back(context_.memory);
    }
    routes_[poi.index].poi = poi;
    return lay(town, routes_[poi.index], *position);
  }

  /// Walkers respect a wall at once, and routes after `update`.
  Result<> set_wall(const Vec2i& cell, bool wall = true) {
    const bool changes = map().open(cell) == wall;
    THRONG_TRY(scent_.set_wall(cell, wall));
    outdate(changes);
    return {};
  }

  /// Makes a cell as long as `cost` plain ones, for choosing POIs and ways. It slows no walker.
  Result<> set_cost(const Vec2i& cell, double cost) {
    THRONG_TRY(scent_.set_cost(cell, cost));
    outdate(true);
    return {};
  }

  /// Call this before `Targeting::update`. It lays routes that are out of date, whole and in turn,
  /// and tells the town whose costs have changed, who is cut off, and who no longer is.
  Result<Progress> update(Targeting& town, Budget budget = {}) {
    for (const Route& route : routes_) {
      if (town.contains(route.poi)) {
        THRONG_TRY(position_of(town, route.poi));
      }
    }
    Meter meter(budget);
    bool done = true;
    for (std::size_t left = routes_.size(); left > 0 && done; --left) {
      done = refresh(town, routes_[turn_], meter);
      turn_ = done ? (turn_ + 1) % static_cast<std::uint32_t>(routes_.size()) : turn_;
    }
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
    return cell ? frame_.cell * route->table.distances[map().index(*cell)]
                : std::numeric_limits<double>::infinity();
  }

  /// Goes at most `reach` world units toward a POI: from center to center of the cells that the
  /// scent leads through, and at last to the POI's own position.
  Result<Stride> stride(PoiId poi, const Vec2f& from, double reach) const {
    THRONG_TRY(require_reach(reach));
    const Route* route = find(poi);
    if (route == nullptr) {
      return Error{ErrorCode::invalid_argument, "POI ", poi.index, " has no route: add it first"};
    }
    return follow(*route, from, reach);
  }

  /// Gives a stride to each living agent whose POI has a route, and returns how many moved.
  Result<std::size_t> walk(Targeting& town, double reach) const {
    THRONG_TRY(require_reach(reach));
    std::size_t moved = 0;
    for (const Route& route : routes_) {
      for (std::size_t seat = 0; seat < town.occupants(route.poi).size(); ++seat) {
        const AgentId agent = town.occupants(route.poi)[seat];
        const Vec2f from = town.positions()[agent.index];
        const Vec2f to = town.is_dead(agent) ? from : follow(route, from, reach).to;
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
    ScentRoutes loaded =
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
        archive.require(route.table.fits(map()) && is_finite(route.end) &&
                            bool{route.poi} != route.table.moves.empty(),
                        "a route does not fit its map");
      }
      archive.require(frame_.validate().ok() && turn_ < (std::max)(count, 1U) &&
                          std::is_sorted(cut_off_.begin(), cut_off_.end()),
                      "its frame or its records are out of range");
    } else {
      archive.elements(std::span(routes_));
    }
  }

 private:
  static constexpr SnapshotFormat format{.kind = "scent routes", .version = 1};
  static constexpr std::uint64_t units_per_cell = 8;

  struct Route {
    PoiId poi;
    Vec2f end{0, 0};
    bool stale = false;
    detail::RouteTable table;

    explicit Route(std::pmr::memory_resource* memory) : table(memory) {}
    void serialize(auto& archive) { archive(poi, end, stale, table); }
  };

  ScentRoutes(Scent scent, const GridFrame<2>& frame, const Context& context)
      : scent_(std::move(scent)),
        frame_(frame),
        context_(context),
        routes_(context.memory),
        cut_off_(context.memory) {}

  [[nodiscard]] const Route* find(PoiId poi) const {
    const bool known = poi && poi.index < routes_.size() && routes_[poi.index].poi == poi;
    return known ? &routes_[poi.index] : nullptr;
  }

  Result<Vec2f> position_of(const Targeting& town, PoiId poi) const {
    const auto view = town.view(poi);
    THRONG_TRY(view);
    if (!cell_of(view->position)) {
      return Error{ErrorCode::invalid_argument, "POI ", poi.index,         " is off the map, at ",
                   view->position.x(),          ", ",   view->position.y()};
    }
    return view->position;
  }

  static Result<> require_reach(double reach) {
    return detail::require_between(reach, 0, std::numeric_limits<double>::infinity(), "a reach");
  }

  void outdate(bool changed) {
    for (Route& route : routes_) {
      route.stale |= changed;
    }
  }

  Result<> lay(Targeting& town, Route& route, const Vec2f& end) {
    route.table.lay(scent_, *cell_of(end));
    route.end = end;
    route.stale = false;
    return town.touch(route.poi);
  }

  /// False if the budget has no room for it.
  bool refresh(Targeting& town, Route& route, Meter& meter) {
    if (!town.contains(route.poi)) {
      route = Route(context_.memory);
      return true;
    }
    const Vec2f end = town.view(route.poi)->position;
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
    for (const Route& route : routes_) {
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

  [[nodiscard]] Stride follow(const Route& route, const Vec2f& from, double reach) const {
    const auto start = cell_of(from);
    if (!start || std::isinf(route.table.distances[map().index(*start)])) {
      return {from, Climb::unreachable};
    }
    Vec2d at = from.cast<double>();
    Vec2i cell = *start;
    // No way has more moves than the map has cells.
    for (std::size_t left = route.table.moves.size(); left > 0; --left) {
      const Vec2i next = cell + route.table.move_at(map().index(cell));
      const bool last = next == cell;
      if (!passable(cell, next) || (last && cell != cell_of(route.end))) {
        break;
      }
      const Vec2d aim = last ? Vec2d(route.end.cast<double>()) : frame_.to_world(next);
      const double gap = length(aim - at);
      if (gap > reach) {
        const Vec2d part = (aim - at) * (reach / gap);
        return {(at + part).cast<float>(), Climb::moving};
      }
      if (last) {
        return {route.end, Climb::arrived};
      }
      reach -= gap;
      at = aim;
      cell = next;
    }
    return {at.cast<float>(), Climb::stuck};
  }

  Scent scent_;  ///< Holds the terrain, and is flooded for each route in turn.
  GridFrame<2> frame_;
  Context context_;
  std::pmr::vector<Route> routes_;                       ///< By `PoiId::index`.
  std::pmr::vector<std::pair<AgentId, PoiId>> cut_off_;  ///< Reported unreachable; sorted.
  std::uint32_t turn_ = 0;  ///< The route that `update` looks at first, so that none starves.
};

/// A selector: the least total walking distance, around walls. Whoever has a seat keeps it.
struct WalkingDistance {
  static constexpr bool rebalances = false;

  /// The routes must stay where they are for as long as the activity does.
  explicit WalkingDistance(const ScentRoutes& routes) : routes_(&routes) {}
  explicit WalkingDistance(const ScentRoutes&&) = delete;

  [[nodiscard]] double cost(const AgentView& agent, const SpaceView& space) const {
    return routes_->distance(space.poi, agent.position);
  }

 private:
  const ScentRoutes* routes_;
};

/// The same for jobs and homes: whoever it places is assigned, as by `PersistentAssignment`.
struct WalkingAssignment : WalkingDistance {
  static constexpr bool assigns = true;

  using WalkingDistance::WalkingDistance;
};

/// Whether the agent stands on its POI, as it does at the end of a walk. False for a stale id.
[[nodiscard]] inline bool has_arrived(const Targeting& town, AgentId agent) {
  const auto target = town.target(agent);
  return target && target->poi && town.view(target->poi)->position == town.positions()[agent.index];
}

}  // namespace throng
