#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/core/context.hpp>
#include <throng/core/late.hpp>
#include <throng/core/simd.hpp>
#include <throng/targeting/bit_rows.hpp>
#include <throng/targeting/records.hpp>
#include <throng/targeting/seating.hpp>

namespace throng::detail::targeting {

/// One activity's assignment problem: a row for each waiting agent, and a column for each space
/// that has room. No cost is stored. Add all the POIs before the first agent.
///
/// Spaces that ask for the same labels share a rule, and agents whom the same rules admit are one
/// kind, so labels are compared once for each rule and not for each pair.
template <class Use = void>
class BasicProblem {
 public:
  struct Row {
    std::uint32_t agent = 0;
    std::uint32_t kind = 0;
    Vec2f position{0, 0};
    double bias = 0;
    std::uint32_t own = none;    ///< The column that it held before a rebalancing.
    std::uint32_t price = none;  ///< Its list of exact costs.
    bool banned = false;
  };

  /// A POI's columns.
  struct Site {
    std::uint32_t poi = 0;
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    bool needy = false;
    bool held = false;
    bool was_open = false;  ///< Before a rebalancing.
  };

  explicit BasicProblem(const Context& context)
      : rows(context.memory),
        sites(context.memory),
        spaces(context.memory),
        capacities(context.memory),
        needs(context.memory),
        xs_(context.memory),
        ys_(context.memory),
        offsets_(context.memory),
        rule_of_(context.memory),
        rules_(context.memory),
        kinds_(context.memory),
        supplies_(context.memory),
        allowed_(context.memory),
        prices_(context.memory),
        simd_(context.simd) {}

  void reset(const Frozen& city, std::uint32_t activity) {
    city_ = city;
    activity_ = activity;
    const auto clear = [](auto&... vectors) { (vectors.clear(), ...); };
    clear(rows, sites, spaces, capacities, needs, xs_, ys_, offsets_, rule_of_, rules_, supplies_,
          prices_);
  }

  [[nodiscard]] const AnySelector& selector() const { return city_.activities[activity_].selector; }
  [[nodiscard]] std::size_t rules() const { return rules_.size(); }
  [[nodiscard]] Seat seat(std::size_t column) const {
    return {spaces[column].poi.index, static_cast<std::uint32_t>(spaces[column].space)};
  }
  [[nodiscard]] AgentView view(std::size_t row) const {
    return city_.view(rows[row].agent, activity_);
  }

  /// Leaves out a POI that has too little room to meet its minima.
  void add_poi(const PoiRecord& poi, const Seating& seating) {
    const auto room = [&](std::uint32_t space) {
      return poi.spaces[space].assigned_only ? 0 : seating.room(poi, space);
    };
    Site site{.poi = poi.id.index,
              .first = static_cast<std::uint32_t>(spaces.size()),
              .needy = seating.is_needy(poi),
              .held = !seating.targets.at(poi.id.index).empty(),
              .was_open = selector().rebalances && poi.waiting_since == infinity};
    for (std::uint32_t space = 0; space < poi.space_count() && site.needy; ++space) {
      if (seating.need(poi, space) > room(space)) {
        return;
      }
    }
    for (std::uint32_t space = 0; space < poi.space_count(); ++space) {
      if (const int seats = room(space); seats > 0) {
        add_column(poi, space, seats, site.needy ? seating.need(poi, space) : 0);
      }
    }
    site.last = static_cast<std::uint32_t>(spaces.size());
    if (site.last > site.first) {
      sites.push_back(site);
    }
  }

  /// Leaves out an agent whom no space admits. Returns the units of work.
  std::uint64_t add_agent(std::uint32_t index) {
    if (supplies_.empty()) {
      begin_rows();
    }
    const AgentRecord& agent = city_.agents[index];
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
      kinds_.mark(rule, rules_[rule].space->admits(agent.labels));
    }
    const std::uint32_t kind = kinds_.intern();
    const bool is_new = kind == supplies_.size();
    if (is_new) {
      add_kind(kind);
    }
    if (kind != 0) {
      ++supplies_[kind];
      rows.push_back({.agent = index,
                      .kind = kind,
                      .position = city_.positions[index],
                      .own = selector().rebalances ? column_of(agent.seat) : none,
                      .banned = !agent.bans.empty()});
      if (selector().bias != nullptr) {
        rows.back().bias = selector().bias(selector().object, view(rows.size() - 1));
      }
    }
    return rules_.size() + (is_new ? spaces.size() : 0);
  }

  /// Takes the seats of POIs whose minima are more than all the agents admitted there. Returns
  /// whether any seat is left that someone is admitted to.
  bool drop_hopeless() {
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
      for (std::uint32_t kind = 1; kind < supplies_.size(); ++kind) {
        rules_[rule].admitted += kinds_.test(kind, rule) ? supplies_[kind] : 0;
      }
    }
    bool any = false;
    for (const Site& site : sites) {
      bool hopeless = false;
      for (std::uint32_t column = site.first; column < site.last; ++column) {
        hopeless |= needs[column] > rules_[rule_of_[column]].admitted;
      }
      for (std::uint32_t column = site.first; column < site.last; ++column) {
        const int most = hopeless ? 0 : rules_[rule_of_[column]].admitted;
        capacities[column] = (std::min)(capacities[column], most);
        any |= capacities[column] > 0;
      }
    }
    return any;
  }

  /// Writes a row's costs. Any number of threads may call it at once.
  void fill(std::size_t index, std::span<double> costs) const {
    const Row& row = rows[index];
    if (selector().bias != nullptr) {
      fill_distances(row, costs);
    } else {
      std::fill(costs.begin(), costs.end(), infinity);
      selector().price(selector().object, view(index), spaces.data(), allowed_[row.kind],
                       costs.data());
      for (std::size_t column = 0; options().aging != 0 && column < costs.size(); ++column) {
        costs[column] += offsets_[column];
      }
    }
    for (std::uint32_t at = row.price; at != none; at = prices_[at].next) {
      costs[prices_[at].column] = prices_[at].cost + offsets_[prices_[at].column];
    }
    if (row.own != none) {
      costs[row.own] -= options().switching_cost;
    }
    if (row.banned) {
      forbid_banned(row, costs);
    }
  }

  /// Whether the row's finite costs are just those that its kind is admitted to.
  [[nodiscard]] bool is_plain(const Row& row) const {
    return selector().bias != nullptr && !row.banned;
  }
  [[nodiscard]] std::uint32_t kinds() const { return kinds_.size(); }

  [[nodiscard]] bool is_priced(std::size_t row, std::uint32_t column) const {
    std::uint32_t at = rows[row].price;
    while (at != none && prices_[at].column != column) {
      at = prices_[at].next;
    }
    return at != none;
  }

  void set_price(std::size_t row, std::uint32_t column, double cost) {
    prices_.push_back({cost, column, rows[row].price});
    rows[row].price = static_cast<std::uint32_t>(prices_.size() - 1);
  }

  std::pmr::vector<Row> rows;
  std::pmr::vector<Site> sites;
  LateVector<SpaceView, Use> spaces;  ///< By column, as are the next two.
  std::pmr::vector<int> capacities;
  std::pmr::vector<int> needs;

 private:
  struct Rule {
    const SpaceRecord* space;
    int admitted = 0;
  };

  struct Price {
    double cost;
    std::uint32_t column;
    std::uint32_t next;
  };

  [[nodiscard]] const ActivityOptions& options() const {
    return city_.activities[activity_].options;
  }

  void add_column(const PoiRecord& poi, std::uint32_t space, int seats, int need) {
    const SpaceRecord& record = poi.spaces[space];
    const auto rule = std::find_if(rules_.begin(), rules_.end(), [&](const Rule& other) {
      return other.space->required == record.required &&
             other.space->prohibited == record.prohibited;
    });
    rule_of_.push_back(static_cast<std::uint32_t>(rule - rules_.begin()));
    if (rule == rules_.end()) {
      rules_.push_back({&record});
    }
    spaces.push_back(poi.view(space));
    capacities.push_back(seats);
    needs.push_back(need);
    xs_.push_back(poi.position.x());
    ys_.push_back(poi.position.y());
    offsets_.push_back(-options().aging * (std::max)(city_.now - poi.waiting_since, 0.0));
  }

  /// Kind 0 is admitted nowhere.
  void begin_rows() {
    for (auto* values : {&xs_, &ys_, &offsets_}) {
      values->resize(spaces.size() + simd::max_lanes<double>);
    }
    kinds_.reset(rules_.size());
    allowed_.reset(spaces.size());
    add_kind(kinds_.intern());
  }

  void add_kind(std::uint32_t kind) {
    for (std::size_t column = 0; column < spaces.size(); ++column) {
      allowed_.mark(column, kinds_.test(kind, rule_of_[column]));
    }
    allowed_.keep();
    supplies_.push_back(0);
  }

  /// The first column of this POI or a later one.
  [[nodiscard]] std::size_t first_column(std::uint32_t poi) const {
    const auto before = [&](const SpaceView& space) { return space.poi.index < poi; };
    return static_cast<std::size_t>(std::partition_point(spaces.begin(), spaces.end(), before) -
                                    spaces.begin());
  }

  [[nodiscard]] std::uint32_t column_of(Seat held) const {
    for (std::size_t at = first_column(held.poi); at < spaces.size() && seat(at).poi == held.poi;
         ++at) {
      if (seat(at) == held) {
        return static_cast<std::uint32_t>(at);
      }
    }
    return none;
  }

  void forbid_banned(const Row& row, std::span<double> costs) const {
    for (const Ban& ban : city_.agents[row.agent].bans) {
      for (std::size_t at = first_column(ban.poi.index);
           at < spaces.size() && spaces[at].poi == ban.poi; ++at) {
        costs[at] = infinity;
      }
    }
  }

  void fill_distances(const Row& row, std::span<double> costs) const {
    const std::uint64_t* allowed = allowed_[row.kind].data();
    const double* xs = xs_.data();
    const double* ys = ys_.data();
    const double* offsets = offsets_.data();
    simd::dispatch(simd_, [=]<class Isa>(Isa) THRONG_KERNEL {
      using Doubles = simd::Pack<double, Isa>;
      using Mask = typename Doubles::Mask;
      for (std::size_t at = 0; at < costs.size(); at += Doubles::size) {
        const Doubles across = Doubles::load(xs + at) - double{row.position.x()};
        const Doubles down = Doubles::load(ys + at) - double{row.position.y()};
        const Doubles cost =
            sqrt(across * across + down * down) + row.bias + Doubles::load(offsets + at);
        const auto bits = static_cast<std::uint32_t>(allowed[at / 64] >> (at % 64));
        const Doubles found = select(Mask::from_bits(bits), cost, Doubles(infinity));
        if (at + Doubles::size <= costs.size()) {
          found.store(costs.data() + at);
        } else {
          found.store(costs.data() + at, Mask::first(costs.size() - at));
        }
      }
    });
  }

  Frozen city_;
  std::uint32_t activity_ = 0;
  std::pmr::vector<double> xs_;
  std::pmr::vector<double> ys_;
  std::pmr::vector<double> offsets_;  ///< What aging takes off each column.
  std::pmr::vector<std::uint32_t> rule_of_;
  std::pmr::vector<Rule> rules_;
  BitRows kinds_;  ///< The rules that admit each kind.
  std::pmr::vector<int> supplies_;
  BitRows allowed_;  ///< The columns that admit each kind.
  std::pmr::vector<Price> prices_;
  SimdLevel simd_;
};
using Problem = BasicProblem<>;

}  // namespace throng::detail::targeting
