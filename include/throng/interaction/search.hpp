#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <throng/interaction/halo.hpp>
#include <throng/interaction/stage.hpp>

namespace throng::detail::ioda {

/// Looks for one family's agents around a source. Each call appends a list to `hits`.
template <class Space>
struct Search {
  using Real = typename Space::Real;
  using Distance = typename Space::Distance;

  Stage<Space>& stage;
  Hits<Real>& hits;
  Place source;
  Population<Space>& among;
  const Scope<Real>& scope;

  [[nodiscard]] const typename Space::Point& center() const { return stage.position_of(source); }

  [[nodiscard]] Real within(Real limit) const { return nearer(limit, scope.radius); }

  /// Lists the living within both the limit and the scope. Measures may be left out unless asked
  /// for.
  THRONG_NOINLINE void list(Real limit, bool measured = false) const {
    const Real radius = within(limit);
    if (!(radius >= 0) || among.living == 0) {
      return;
    }
    if (scope.by_id()) {
      list_by_id(radius);
      return;
    }
    if (!list_from_index(radius, measured)) {
      list_every_slot(radius);
    }
  }

  /// The same within what a halo `covers`, if the index can do that. Otherwise returns false.
  [[nodiscard]] bool list_covered(Real limit, const auto& halo) const {
    const Real radius = within(limit);
    return radius >= 0 && among.living > 0 && !scope.by_id() &&
           list_from_index(radius, false, halo);
  }

  /// Lists a few that `sift(begin)` keeps, among them the nearest, by widening the search.
  void list_closest(Real limit, const auto& sift) const {
    const Real radius = within(limit);
    const std::size_t begin = hits.top;
    const auto finds = [&](Real reach) {
      list(reach, true);
      sift(begin);
      return hits.top > begin;
    };
    if (!scope.by_id() && stage.ensure_index(among, hits)) {
      bool widens = true;
      for (Real reach = among.index.close_range(); widens && reach < radius; reach *= 2) {
        if (finds(reach)) {
          return;
        }
        widens =
            !among.index.covers_all(center(), reach) && among.index.helps(reach, among.extent());
      }
    }
    finds(radius);
  }

  /// Lists one agent, if it is alive and within the measure.
  void consider(Place place, Real most) const {
    const std::uint32_t slot = slot_of(place);
    if (place != source && among.is_alive(slot)) {
      if (const Real measure = stage.ruler.measure(center(), among.positions[slot]);
          measure <= most) {
        hits.push(place, measure);
      }
    }
  }

 private:
  [[nodiscard]] bool list_from_index(Real radius, bool measured, const auto&... halo) const {
    if (!stage.ensure_index(among, hits) || !among.index.helps(radius, among.extent())) {
      return false;
    }
    const std::size_t begin = hits.top;
    among.index.list(center(), radius, source, measured, hits, halo...);
    if (hits.spoiled) [[unlikely]] {
      hits.top = begin;  // the turn will be redone, but goes on for now with as many as fit
    }
    return !hits.spoiled;
  }

  THRONG_NOINLINE void list_every_slot(Real radius) const {
    const Real most = measure_limit<Distance>(radius);
    for (std::uint32_t slot = 0; slot < among.extent(); ++slot) {
      consider(among.place_at(slot), most);
    }
  }

  [[nodiscard]] bool is_member(EntityId id) const {
    return id.index == among.place_at(id.slot()) && among.knows(id);
  }

  void list_by_id(Real radius) const {
    if (!scope.focused) {
      list_links(radius);
    } else if (is_member(scope.focus) &&
               (!scope.linked || std::ranges::count(scope.links, scope.focus) > 0)) {
      consider(scope.focus.index, measure_limit<Distance>(radius));
    }
  }

  THRONG_NOINLINE void list_links(Real radius) const {
    const std::size_t begin = hits.top;
    for (const EntityId link : scope.links) {
      if (is_member(link)) {
        hits.push(link.index, 0);
      }
    }
    std::sort(hits.places + begin, hits.places + hits.top);
    const Place* const end = std::unique(hits.places + begin, hits.places + hits.top);
    const Real most = measure_limit<Distance>(radius);
    hits.top = begin;
    for (const Place* link = hits.places + begin; link != end; ++link) {
      consider(*link, most);
    }
  }
};

}  // namespace throng::detail::ioda
