#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <throng/core/budget.hpp>
#include <throng/core/context.hpp>
#include <throng/core/result.hpp>
#include <throng/core/snapshot.hpp>
#include <throng/diffusion/flood.hpp>
#include <throng/diffusion/grid_map.hpp>
#include <throng/diffusion/scent_medium.hpp>
#include <throng/diffusion/scent_options.hpp>
#include <throng/diffusion/scent_scene.hpp>
#include <throng/diffusion/steepest.hpp>
#include <throng/diffusion/sweep.hpp>

namespace throng {
namespace detail {
struct ScentAccess;
}

/// Diffusion for finding the way: any number of agents climb it to the goals, from any distance.
/// Its edits are in `ScentScene`. Use it as `Scent`, which is compiled only where it is used.
/// Calls that are const may run on many threads at once.
template <std::same_as<GridMap> Map>
class BasicScent : public detail::ScentScene<Map> {
  using Scene = detail::ScentScene<Map>;

 public:
  using Scene::flood_due;
  using Scene::map;
  using Scene::options;

  /// Copies the map.
  static Result<BasicScent> create(const Map& map, const ScentOptions& options = {},
                                   const Context& context = {}) {
    THRONG_TRY(detail::validate(options));
    Map copy = Map::create(map.size(), context.memory).value();
    std::transform(map.walls().begin(), map.walls().end(), copy.walls().begin(),
                   [](std::uint8_t wall) { return wall != 0; });
    return BasicScent(std::move(copy), options, context);
  }

  // If the budget of one of the next three runs out, readers keep the last complete scent, and any
  // of the three goes on with the same work until one is done.

  /// Call this once in each tick. It floods if that is due, takes a plain step if goals have only
  /// walked since the last flood, and otherwise does nothing.
  Progress update(Budget budget = {}) {
    return flood_due() ? flood(budget) : step(this->drifting() ? 1 : 0, budget);
  }

  /// Lays the scent anew over the whole map.
  Progress flood(Budget budget = {}) {
    if (!busy()) {
      prepare(true);
      flooding_ = true;
      flood_.start(medium_);
      flood_units_ = 0;
    }
    return resume(0, budget);
  }

  /// Plain steps of the diffusion equation.
  Progress step(int count = 1, Budget budget = {}) {
    if (!busy() && count > 0) {
      prepare(false);
      sweep_.owe(count);
    }
    return resume(count, budget);
  }

  /// Whether budgeted work is unfinished.
  [[nodiscard]] bool busy() const { return flooding_ || sweep_.owed() > 0; }

  /// The steepest of eight moves up the scent, cutting no corner. A climber that is stuck makes the
  /// next `update` a flood.
  Result<ScentMove> climb(const Vec2i& from) {
    THRONG_TRY(detail::require_in_grid(from, map().size()));
    ScentMove move = best_move<true>(from);
    note(move.outcome == Climb::stuck);
    return move;
  }

  /// Moves each of a crowd as `climb` would, and returns how many moved. `outcomes` may be empty.
  Result<std::size_t> advance(std::span<Vec2i> climbers, std::span<Climb> outcomes = {}) {
    if (!outcomes.empty() && outcomes.size() != climbers.size()) {
      return Error{ErrorCode::invalid_argument,
                   "there are ",
                   climbers.size(),
                   " climbers and ",
                   outcomes.size(),
                   " outcomes"};
    }
    for (const Vec2i& cell : climbers) {
      THRONG_TRY(detail::require_in_grid(cell, map().size()));
    }
    std::size_t moved = 0;
    bool stuck = false;
    const Ground on = ground();
    for (std::size_t index = 0; index < climbers.size(); ++index) {
      const Climb outcome = move_up(on, climbers[index].x(), climbers[index].y());
      moved += outcome == Climb::moving ? 1 : 0;
      stuck |= outcome == Climb::stuck;
      if (!outcomes.empty()) {
        outcomes[index] = outcome;
      }
    }
    note(stuck);
    return moved;
  }

  /// `climb`, for threads: whoever sees `stuck` must arrange for `request_flood`.
  Result<ScentMove> uphill(const Vec2i& from) const {
    THRONG_TRY(detail::require_in_grid(from, map().size()));
    return best_move<true>(from);
  }

  /// The steepest move down the scent, which ends in the first corner. `flee` looks ahead.
  Result<Vec2i> downhill(const Vec2i& from) const {
    THRONG_TRY(detail::require_in_grid(from, map().size()));
    return best_move<false>(from).to;
  }

  /// Calls `visit(cell)` for each cell on the way up from `from`, and says how the way ends. It
  /// must leave the scent as it is.
  template <std::invocable<const Vec2i&> Visit>
  Result<ScentMove> trace(const Vec2i& from, Visit&& visit) const {
    THRONG_TRY(detail::require_in_grid(from, map().size()));
    const Ground on = ground();
    for (int x = from.x(), y = from.y();;) {
      if (const Climb outcome = move_up(on, x, y); outcome != Climb::moving) {
        return ScentMove{{x, y}, outcome};
      }
      visit(Vec2i(x, y));
    }
  }

  /// The scent's base-2 logarithm, to within 0.09; it is 0 on a goal of strength 0. Minus infinity
  /// where there is none, as in a wall or outside the map.
  [[nodiscard]] double level(const Vec2i& cell) const {
    const std::uint32_t value = map().open(cell) ? *place(cell) : 0;
    return value < detail::wide::faintest
               ? -std::numeric_limits<double>::infinity()
               : (static_cast<double>(value) - detail::wide::one) / detail::wide::doubling;
  }

  /// After a flood, about the cost of the way to the best goal, less its strength; or infinity.
  [[nodiscard]] double distance(const Vec2i& cell) const {
    return 0 - level(cell) / this->halvings_per_cell();
  }

  [[nodiscard]] Snapshot save(
      std::pmr::memory_resource* memory = std::pmr::get_default_resource()) const {
    return save_snapshot(format, paced(*this), memory);
  }
  [[nodiscard]] std::uint64_t state_hash() const { return hash_state(format, *this); }

  Result<> restore(std::span<const std::byte> bytes) {
    BasicScent loaded(Map::create({1, 1}, sweep_.context().memory).value(), {}, sweep_.context());
    auto stored = paced(loaded);
    THRONG_TRY(load_snapshot(format, bytes, stored));
    *this = std::move(loaded);
    return {};
  }

  template <class Archive>
  void serialize(Archive& archive) {
    Vec2i size = map().size();
    ScentOptions settings = options();
    std::int32_t owed = sweep_.owed();
    archive(size, settings, owed);
    if constexpr (Archive::loading) {
      if (!allocate_for(archive, size, settings)) {
        return;
      }
    }
    archive(flooding_);
    this->transfer(archive);
    medium_.layout.transfer(archive, sweep_.front(0));
    if (flooding_ || owed != 0) {
      archive(medium_);
    }
    if constexpr (Archive::loading) {
      archive.require(owed == 0 || (owed > 0 && !flooding_), "its unfinished work is out of range");
      sweep_.owe(owed);
      medium_.sort_seeds(flooding_);
      flood_.start(medium_);
    }
  }

 private:
  friend detail::ScentAccess;
  using Medium = detail::ScentMedium<detail::GridLinks<Square4>>;
  static constexpr SnapshotFormat format{.kind = "scent", .version = 2};

  BasicScent(Map own_map, const ScentOptions& settings, const Context& context)
      : Scene(std::move(own_map), settings, context.memory),
        medium_(context.memory),
        sweep_(context),
        flood_(context.memory) {
    const detail::GridLayout layout(detail::to_site(map().size(), 1));
    medium_.reset(layout, settings.diffusion, settings.decay);
    sweep_.reset(layout, 1);
  }

  /// `Writer` changes nothing that it is given.
  static auto paced(auto& scent) {
    return detail::Paced(
        scent, [&scent](auto& archive) { const_cast<BasicScent&>(scent).transfer_pace(archive); });
  }

  template <class Archive>
  void transfer_pace(Archive& archive) {
    archive(sweep_, flood_units_);
    this->transfer_touched(archive);
    if (!busy()) {
      archive(medium_.seeds);  // the next step wakes their tiles
    }
    if constexpr (Archive::loading) {
      flood_behind_ = flooding_ && flood_units_ > 0;
      for (const detail::ScentSeed& seed : medium_.seeds) {
        archive.require(medium_.layout.holds(seed.index), "a goal is off its map");
      }
    }
  }

  bool allocate_for(Reader& archive, const Vec2i& size, const ScentOptions& settings) {
    const bool valid = detail::GridLayout::validate(detail::to_site(size, 1)).ok() &&
                       detail::validate(settings).ok();
    if (archive.require(valid, "its size or options are out of range") &&
        archive.admit(static_cast<std::uint64_t>(size.prod()), 9) != 0) {
      const Context context = sweep_.context();
      *this = BasicScent(Map::create(size, context.memory).value(), settings, context);
    }
    return archive.ok();
  }

  void prepare(bool for_flood) {
    this->freeze(medium_, for_flood, [&](detail::GridSite site) {
      if (!for_flood) {
        const std::size_t index = medium_.layout.index(site);
        std::uint32_t& value = sweep_.front(0)[index];
        value = medium_.links.open(index) || value < detail::wide::faintest ? value : 0;
        sweep_.wake(0, site);
      }
    });
  }

  Progress resume(int count, Budget budget) {
    if (std::exchange(flood_behind_, false)) {
      Meter paid(Budget::units(flood_units_));
      flood_.advance(medium_, sweep_.back(0), sweep_.context().simd, paid);
    }
    Meter meter(budget);
    if (!flooding_) {
      const auto kernel_of = [&](std::size_t /*group*/) { return detail::ScentKernel(medium_); };
      sweep_.advance(kernel_of, count, meter, budget.unlimited());
    } else if (flood_.advance(medium_, sweep_.back(0), sweep_.context().simd, meter)) {
      sweep_.swap_planes();
      sweep_.wake(0);
      flooding_ = false;
    } else {
      flood_units_ += meter.spent();
    }
    return meter.progress(!busy());
  }

  void note(bool stuck) {
    if (stuck && !flooding_) {
      this->request_flood();
    }
  }

  [[nodiscard]] const std::uint32_t* place(const Vec2i& cell) const {
    return sweep_.front(0) + medium_.layout.index(detail::to_site(cell));
  }

  /// What a loop over many moves reads once.
  struct Ground {
    const std::uint32_t* origin;
    std::ptrdiff_t stride;
    bool plain;  ///< The scent knows every wall, and there is no cover or terrain.
  };

  [[nodiscard]] Ground ground() const {
    return {place({0, 0}), static_cast<std::ptrdiff_t>(medium_.layout.stride),
            !flood_due() && !busy() && !this->has_cover() && !this->has_terrain()};
  }

  /// `best_move<true>`, with its commonest case in line.
  [[nodiscard]] THRONG_FORCE_INLINE Climb move_up(const Ground& on, int& x, int& y) const {
    using detail::Surroundings;
    if (on.plain) [[likely]] {
      const std::uint32_t* center = on.origin + y * on.stride + x;
      const std::size_t best = Surroundings(center, on.stride).steepest(*center, *center);
      if (best != Surroundings::nowhere) [[likely]] {
        x += Surroundings::offsets[best].x;
        y += Surroundings::offsets[best].y;
        return Climb::moving;
      }
    }
    const ScentMove move = best_move<true>({x, y});
    x = move.to.x();
    y = move.to.y();
    return move.outcome;
  }

  template <bool Up>
  [[nodiscard]] THRONG_NOINLINE THRONG_FLATTEN ScentMove best_move(const Vec2i& from) const {
    using detail::Surroundings;
    const std::uint32_t* center = place(from);
    Surroundings around(center, static_cast<std::ptrdiff_t>(medium_.layout.stride));
    std::uint32_t here = *center;
    if (flood_due() || busy()) {  // the scent may not know every wall yet
      here = map().open(from) ? here : 0;
      detail::for_each_constant<8>([&](auto which) {
        constexpr StencilOffset offset = Surroundings::offsets[which];
        around.values[which] *= map().open({from.x() + offset.x, from.y() + offset.y}) ? 1U : 0U;
      });
    }
    if (!Up) {
      around.invert();
      here = here < detail::wide::faintest ? here : Surroundings::inverse(here);
    }
    const std::int64_t base = Up && this->has_cover() ? uncovered(from, here, around) : here;
    const std::size_t best = Up ? steepest(around, from, here, base) : around.steepest(here, base);
    if (best == Surroundings::nowhere) {
      return {from, why_no_move(from, here)};
    }
    const StencilOffset offset = Surroundings::offsets[best];
    return {{from.x() + offset.x, from.y() + offset.y}, Climb::moving};
  }

  [[nodiscard]] std::size_t steepest(const detail::Surroundings& around, const Vec2i& from,
                                     std::uint32_t here, std::int64_t base) const {
    if (!this->has_terrain()) {
      return around.steepest(here, base);
    }
    return around.steepest(here, base, [&](StencilOffset offset) {
      return this->toll_of({from.x() + offset.x, from.y() + offset.y});
    });
  }

  /// The least that a cell would hold with nobody on it. From its own dark cell, a pursuer would
  /// find every diagonal less steep.
  [[nodiscard]] std::int64_t uncovered(const Vec2i& cell, std::int64_t value,
                                       const detail::Surroundings& around) const {
    const std::int64_t greatest = detail::wide::greatest_of_four(around.values.data());
    return (std::max)(
        value, greatest + this->gain_of(cell) + detail::wide::to_factor(options().diffusion));
  }

  [[nodiscard]] Climb why_no_move(const Vec2i& cell, std::int64_t value) const {
    if (this->has_goal(cell)) {
      return Climb::arrived;
    }
    if (value > detail::wide::faintest || flood_due() || flooding_) {
      return Climb::stuck;
    }
    return value == detail::wide::faintest ? Climb::too_far : Climb::unreachable;
  }

  Medium medium_;
  detail::GridSweep<std::uint32_t, 2, 1> sweep_;
  detail::ScentFlood<Medium> flood_;
  std::uint64_t flood_units_ = 0;  ///< Spent so far on the flood under way.
  bool flooding_ = false;
  bool flood_behind_ = false;  ///< Restored: those units are to be done again.
};

using Scent = BasicScent<GridMap>;

namespace detail {

/// For those who keep copies of a flood, and climb them later.
struct ScentAccess {
  /// The wide numbers that climbers read.
  static std::span<const std::uint32_t> row(const auto& scent, int y) {
    return {scent.place({0, y}), scent.medium_.layout.width()};
  }

  /// `Surroundings::steepest` from a cell, over the scent's terrain.
  static std::size_t steepest(const auto& scent, const Surroundings& around, const Vec2i& cell,
                              std::uint32_t here) {
    return scent.steepest(around, cell, here, here);
  }
};

}  // namespace detail
}  // namespace throng
