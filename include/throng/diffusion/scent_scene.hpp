#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory_resource>
#include <numbers>
#include <span>
#include <utility>
#include <throng/core/id.hpp>
#include <throng/core/line_buffer.hpp>
#include <throng/core/math.hpp>
#include <throng/core/result.hpp>
#include <throng/diffusion/links.hpp>
#include <throng/diffusion/scent_medium.hpp>
#include <throng/diffusion/scent_options.hpp>

namespace throng::detail {

/// The part of a `Scent` that the host edits: walls, terrain, cover and goals. An edit shows here
/// at once, and in the scent after the next flood or step that starts.
template <class Map>
class ScentScene {
 public:
  [[nodiscard]] const Map& map() const { return map_; }
  [[nodiscard]] const ScentOptions& options() const { return options_; }
  /// How many times scent halves in each cell of a plain corridor.
  [[nodiscard]] double halvings_per_cell() const { return halvings_; }

  Result<ScentGoalId> add_goal(const ScentGoal& goal) {
    THRONG_TRY(validate(goal));
    THRONG_TRY(require_open(goal.cell));
    const ScentGoalId id = ids_.create();
    goals_.resize(ids_.extent());
    goals_[id.index] = {goal, goal.cell};
    ++goals_in_[map_.index(goal.cell)];
    flood_due_ = true;
    return id;
  }

  Result<ScentGoal> goal(ScentGoalId id) const {
    THRONG_TRY(ids_.require(id, "goal"));
    return goals_[id.index].goal;
  }

  /// One legal move between updates is followed by plain steps, and a longer jump by a flood.
  Result<> move_goal(ScentGoalId id, const Vec2i& cell) {
    THRONG_TRY(ids_.require(id, "goal"));
    THRONG_TRY(require_open(cell));
    Placed& placed = goals_[id.index];
    --goals_in_[map_.index(placed.goal.cell)];
    ++goals_in_[map_.index(cell)];
    drifting_ |= cell != placed.goal.cell;
    flood_due_ |= !within_one_move(placed.seeded_at, cell);
    placed.goal.cell = cell;
    return {};
  }

  Result<> set_strength(ScentGoalId id, double strength) {
    THRONG_TRY(ids_.require(id, "goal"));
    ScentGoal& goal = goals_[id.index].goal;
    THRONG_TRY(validate({goal.cell, strength}));
    flood_due_ |= strength != goal.strength;
    goal.strength = strength;
    return {};
  }

  Result<> remove_goal(ScentGoalId id) {
    THRONG_TRY(ids_.require(id, "goal"));
    --goals_in_[map_.index(goals_[id.index].goal.cell)];
    goals_[id.index] = {};
    ids_.destroy(id);
    flood_due_ = true;
    return {};
  }

  void clear_goals() {
    for (std::size_t index = 0; index < ids_.extent(); ++index) {
      if (const ScentGoalId id = ids_.at(index)) {
        remove_goal(id).value();
      }
    }
  }

  /// A goal under a wall gives no scent until the wall opens.
  Result<> set_wall(const Vec2i& cell, bool wall = true) {
    THRONG_TRY(require_in_grid(cell, map_.size()));
    if (map_.open(cell) == wall) {
      map_.set_wall(cell, wall).value();
      touch(cell);
    }
    return {};
  }

  /// The terrain's lambda: below 1 it damps, and above 1 it amplifies, up to 0.95 / decay.
  Result<> set_lambda(const Vec2i& cell, double lambda) {
    THRONG_TRY(require_in_grid(cell, map_.size()));
    THRONG_TRY(require_between(lambda, least_lambda, max_field_lambda, "a scent's lambda"));
    const std::int32_t factor = wide::to_factor(lambda);
    if (const std::int32_t old = std::exchange(lambdas_[map_.index(cell)], factor); old != factor) {
      terrain_cells_ += (factor != 0 ? 1 : 0) - (old != 0 ? 1 : 0);
      touch(cell);
    }
    return {};
  }

  /// Sets the lambda that makes the cell as long as `cost` plain cells.
  Result<> set_cost(const Vec2i& cell, double cost) {
    THRONG_TRY(require_between(cost, 0, max_cost(), "a cost"));
    return set_lambda(cell, math::exp((1 - cost) * halvings_per_cell() * std::numbers::ln2));
  }

  /// The most that `set_cost` takes: 267 with the default options.
  [[nodiscard]] double max_cost() const { return std::floor(1 + 799 / halvings_per_cell()); }

  /// Says where agents stand, in place of the last call. Their cells get a further lambda.
  Result<> set_cover(std::span<const Vec2i> cells, double lambda = cover::hiding) {
    THRONG_TRY(require_between(lambda, least_cover, 1, "the lambda of cover"));
    for (const Vec2i& cell : cells) {
      THRONG_TRY(require_in_grid(cell, map_.size()));
    }
    if (lambda != cover_lambda_ ||
        !std::equal(cells.begin(), cells.end(), cover_.begin(), cover_.end())) {
      for (const Vec2i& cell : cover_) {
        touch(cell);
      }
      cover_.assign(cells.begin(), cells.end());
      cover_lambda_ = lambda;
      flood_due_ = true;
    }
    return {};
  }

  /// Covers one more cell, with the lambda of the last `set_cover`.
  Result<> add_cover(const Vec2i& cell) {
    THRONG_TRY(require_in_grid(cell, map_.size()));
    cover_.push_back(cell);
    flood_due_ = true;
    return {};
  }

  /// Makes the next `update` a flood.
  void request_flood() { flood_due_ = true; }
  [[nodiscard]] bool flood_due() const { return flood_due_; }

 protected:
  ScentScene(Map map, const ScentOptions& options, std::pmr::memory_resource* memory)
      : map_(std::move(map)),
        options_(options),
        lambdas_(map_.walls().size(), 0, memory),
        goals_in_(map_.walls().size(), 0, memory),
        cover_(memory),
        ids_(memory),
        goals_(memory),
        touched_(memory) {
    touched_.reserve(most_touched());
  }

  [[nodiscard]] bool drifting() const { return drifting_; }
  [[nodiscard]] bool has_cover() const { return !cover_.empty(); }
  [[nodiscard]] bool has_terrain() const { return terrain_cells_ != 0; }
  [[nodiscard]] bool has_goal(const Vec2i& cell) const {
    return map_.open(cell) && goals_in_[map_.index(cell)] != 0;
  }

  [[nodiscard]] std::int32_t gain_of(const Vec2i& cell, double further_lambda = 1) const {
    const double gain = wide::from_factor(lambdas_[map_.index(cell)]) * options_.decay;
    return wide::to_factor((std::min)(gain, 0.95) * further_lambda);
  }

  /// About what the scent's logarithm falls by in a cell that nobody covers, as a wide factor.
  [[nodiscard]] std::int32_t toll_of(const Vec2i& cell) const {
    const std::int32_t gain = lambdas_[map_.index(cell)] + wide::to_factor(options_.decay);
    return -(std::min)(gain, wide::to_factor(0.95)) - wide::to_factor(options_.diffusion);
  }

  /// Brings the medium up to date for a flood or for steps. Calls `changed(site)` for each cell
  /// that may now be updated differently.
  void freeze(auto& medium, bool for_flood, const auto& changed) {
    freeze_ground(medium, changed);
    for (const Vec2i& cell : cover_) {
      medium.set_gain(medium.layout.index(to_site(cell)), gain_of(cell, cover_lambda_));
      changed(to_site(cell));
    }
    for (const ScentSeed& seed : medium.seeds) {
      changed(medium.layout.site(seed.index));
    }
    medium.seeds.clear();
    for (std::size_t index = 0; index < goals_.size(); ++index) {
      auto& [goal, seeded_at] = goals_[index];
      seeded_at = goal.cell;
      if (ids_.at(index) && map_.open(goal.cell)) {
        medium.seeds.push_back({static_cast<std::uint32_t>(medium.layout.index(to_site(goal.cell))),
                                wide::exp2(goal.strength * halvings_), goal.emitting});
        changed(to_site(goal.cell));
      }
    }
    medium.sort_seeds(for_flood);
    flood_due_ &= !for_flood;
    drifting_ &= !for_flood;
  }

  /// Everything but the map's size and the options.
  template <class Archive>
  void transfer(Archive& archive) {
    archive.elements(map_.walls());
    archive.elements(std::span(lambdas_));
    archive(cover_, cover_lambda_, ids_, goals_, flood_due_, drifting_);
    if constexpr (Archive::loading) {
      archive.require(adopt_loaded(), "a goal, a lambda or the cover is out of range");
    }
  }

  /// The cells that the next `freeze` will call changed.
  template <class Archive>
  void transfer_touched(Archive& archive) {
    archive(touched_, all_touched_);
    if constexpr (Archive::loading) {
      for (const Vec2i& cell : touched_) {
        archive.require(in_grid(cell, map_.size()), "an edited cell is off its map");
      }
    }
  }

 private:
  static constexpr double least_lambda = 0x1p-800;
  static constexpr double least_cover = 0x1p-128;

  struct Placed {
    ScentGoal goal;
    Vec2i seeded_at = Vec2i::Zero();

    void serialize(auto& archive) { archive(goal, seeded_at); }
  };

  Result<> validate(const ScentGoal& goal) const {
    THRONG_TRY(require_in_grid(goal.cell, map_.size()));
    return require_between(goal.strength, -max_goal_strength, max_goal_strength, "strength");
  }

  Result<> require_open(const Vec2i& cell) const {
    THRONG_TRY(require_in_grid(cell, map_.size()));
    if (!map_.open(cell)) {
      return cell_error(cell, "is a wall");
    }
    return {};
  }

  [[nodiscard]] bool within_one_move(const Vec2i& from, const Vec2i& to) const {
    return std::abs(to.x() - from.x()) <= 1 && std::abs(to.y() - from.y()) <= 1 &&
           map_.open({from.x(), to.y()}) && map_.open({to.x(), from.y()});
  }

  [[nodiscard]] std::size_t most_touched() const { return map_.walls().size() / 16 + 64; }

  void touch(const Vec2i& cell) {
    flood_due_ = true;
    all_touched_ |= touched_.size() >= most_touched();
    if (!all_touched_) {
      touched_.push_back(cell);
    }
  }

  void freeze_ground(auto& medium, const auto& changed) {
    const auto wall_at = [&](GridSite site) {
      return map_.open({site[0], site[2]}) ? Wall::none : Wall::insulate;
    };
    const auto refresh = [&](const Vec2i& cell, bool is_news) {
      medium.set_gain(medium.layout.index(to_site(cell)), gain_of(cell));
      if (is_news) {
        changed(to_site(cell));
      }
    };
    if (!std::exchange(frozen_before_, true) || all_touched_) {
      medium.links.assign(wall_at);
      for (int y = 0; y < map_.size().y(); ++y) {
        for (int x = 0; x < map_.size().x(); ++x) {
          refresh({x, y}, all_touched_);
        }
      }
    }
    for (const Vec2i& cell : touched_) {
      const GridSite site = to_site(cell);
      if (medium.links.wall(medium.layout.index(site)) != wall_at(site)) {
        medium.links.set(site, wall_at(site));
      }
      refresh(cell, true);
    }
    touched_.clear();
    all_touched_ = false;
  }

  bool adopt_loaded() {
    bool valid =
        goals_.size() == ids_.extent() && cover_lambda_ >= least_cover && cover_lambda_ <= 1;
    for (const std::int32_t lambda : lambdas_) {
      valid &=
          lambda >= wide::to_factor(least_lambda) && lambda <= wide::to_factor(max_field_lambda);
      terrain_cells_ += lambda != 0 ? 1 : 0;
    }
    for (const Vec2i& cell : cover_) {
      valid &= in_grid(cell, map_.size());
    }
    for (std::size_t index = 0; valid && index < goals_.size(); ++index) {
      valid = validate(goals_[index].goal).ok() && in_grid(goals_[index].seeded_at, map_.size());
      if (valid && ids_.at(index)) {
        ++goals_in_[map_.index(goals_[index].goal.cell)];
      }
    }
    return valid;
  }

  Map map_;
  ScentOptions options_;
  double halvings_ = -math::log(options_.diffusion * options_.decay) * std::numbers::log2e;
  LineBuffer<std::int32_t> lambdas_;  ///< Wide factors, indexed as the map is.
  std::int32_t terrain_cells_ = 0;    ///< Those whose lambda is not 1.
  LineBuffer<std::uint32_t> goals_in_;
  LineBuffer<Vec2i> cover_;
  double cover_lambda_ = cover::hiding;
  IdPool<ScentGoalTag> ids_;
  LineBuffer<Placed> goals_;
  LineBuffer<Vec2i> touched_;  ///< Cells where the medium is out of date, unless all are.
  bool all_touched_ = true;
  bool frozen_before_ = false;  ///< Since it was made or loaded. If not, the medium is filled anew.
  bool flood_due_ = false;
  bool drifting_ = false;  ///< A goal has moved since the last flood.
};

}  // namespace throng::detail
