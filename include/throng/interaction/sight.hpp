#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <throng/interaction/cast.hpp>
#include <throng/interaction/halo.hpp>

namespace throng {

template <class Cast, class Source, bool Writable = false>
class Perception;

namespace detail::ioda {

/// Stands for the source in code that serves every family without a halo.
struct Anyone {};

/// What the type of a source's halo says about its perception of the family `F`.
template <class Cast, class Source, class F>
struct Sight {
  using Space = typename Cast::Space;
  using View = Perception<Cast, Source>;
  using Halo = HaloOf<Source, typename Space::Point>;
  using Coordinates = std::array<NarrowPack<typename Space::Real>, std::size_t{Space::dimensions}>;

  static constexpr bool by_agent = requires(const Halo& halo, const View& view,
                                            Agent<const F> other) { halo.sees(view, other); };
  static constexpr bool by_position =
      requires(const Halo& halo, const Coordinates& at) { halo.covers(at); };
  /// The halo is its radius and nothing more.
  static constexpr bool plain = !by_agent && !by_position && !HasLinks<Halo>;

  static Halo halo(Cast& cast, Place source) {
    if constexpr (HasHalo<Source, typename Space::Point>) {
      return halo_of(cast.template states_of<Source>()[slot_of(source)],
                     cast.template population<Source>().positions[slot_of(source)]);
    } else {
      return {};
    }
  }

  THRONG_FLATTEN_APART static void keep_seen(Stage<Space>& stage, Hits<typename Space::Real>& hits,
                                             Place source, std::size_t begin) {
    Cast& cast = static_cast<Cast&>(stage);
    const Halo own = halo(cast, source);
    if constexpr (by_position) {
      const auto& positions = cast.template population<F>().positions;
      hits.keep_if(begin, [&](std::size_t at) {
        Coordinates lanes;
        for_axes<Space::dimensions>([&](auto axis) {
          lanes[axis] =
              static_cast<typename Space::Real>(positions[slot_of(hits.places[at])].data()[axis]);
        });
        return own.covers(lanes).any();
      });
    }
    if constexpr (by_agent) {
      const View view(cast, hits, source);
      const auto roster = cast.template roster<const F>();
      hits.keep_if(begin, [&](std::size_t at) { return own.sees(view, roster[hits.places[at]]); });
    }
  }

  static constexpr typename Binding<Space>::OnList code = [] {
    if constexpr (by_agent || by_position) {
      return &keep_seen;
    } else {
      return nullptr;
    }
  }();

  /// If a radius reaches only the source's cell, draws whoever is there and returns true.
  static bool draw_in_own_cell(Cast& cast, Hits<typename Cast::Real>& hits, Place source,
                               double radius, Random& random, Place& drawn) {
    if constexpr (Space::has_cells && plain && !std::same_as<Source, F>) {
      auto& among = cast.template population<F>();
      if (radius >= 0 && radius < 1 && halo(cast, source).radius >= 0 &&
          cast.ensure_index(among, hits)) [[likely]] {
        const auto& cell = cast.template population<Source>().positions[slot_of(source)];
        drawn = among.index.draw_in_cell(cell, random);
        return true;
      }
    }
    return false;
  }
};

}  // namespace detail::ioda
}  // namespace throng
