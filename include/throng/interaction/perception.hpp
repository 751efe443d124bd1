#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <throng/interaction/cast.hpp>
#include <throng/interaction/search.hpp>
#include <throng/interaction/sight.hpp>

namespace throng {

/// A `Perception`. A trigger whose one parameter is `const WorldView auto&` takes no source.
template <class V>
concept WorldView = V::is_view;

/// A list that a search made. It cannot be copied, and frees its storage when it goes.
template <class F, class Real>
class Perceived : public Targets<F> {
 public:
  Perceived(detail::ioda::Roster<F> roster, detail::ioda::Hits<Real>& hits, std::size_t begin)
      : Targets<F>(roster, hits.since(begin)), lease_(hits, begin) {}

 private:
  detail::ioda::HitsLease<Real> lease_;
};

/// The world as an agent of family `Source` perceives it now. Nothing is searched until asked for.
/// Searches go through the halo, leave the agent itself out, and include their radius.
template <class Cast, class Source, bool Writable>
class Perception {
 protected:
  using Space = typename Cast::Space;
  using Place = detail::ioda::Place;
  template <class F>
  using Seen = std::conditional_t<Writable, F, const F>;

 public:
  using Point = typename Space::Point;
  using Real = typename Space::Real;
  static constexpr bool is_view = true;
  static constexpr double anywhere = std::numeric_limits<double>::infinity();

  Perception(Cast& cast, detail::ioda::Hits<Real>& hits, Place source)
      : cast_(cast), hits_(hits), source_(source) {}

  /// How many steps came before this one.
  [[nodiscard]] std::uint64_t number() const { return cast_.steps; }
  /// Simulated seconds in a step.
  [[nodiscard]] double dt() const { return cast_.clock.step(); }
  [[nodiscard]] const typename Space::Shape& domain() const { return cast_.domain; }

  /// The world's instance of an interaction or a score.
  template <class T>
  [[nodiscard]] const T& get(Of<T> /*type*/) const {
    return cast_.template instance<T>();
  }

  /// Makes this the step's error, unless it has one. The step still runs to its end.
  void fail(const Error& error) const { cast_.refuse(hits_, error); }

  [[nodiscard]] Point position() const { return home().positions[detail::ioda::slot_of(source_)]; }

  /// A false agent fails the step, and reads as the source.
  template <class F>
  [[nodiscard]] Point position(Agent<F> agent) const {
    if (!agent) [[unlikely]] {
      return position(EntityId{});
    }
    return cast_.template population<F>().positions[agent.id().slot()];
  }

  /// A stale id fails the step, and reads as the source.
  [[nodiscard]] Point position(EntityId id) const {
    if (!cast_.knows(id)) [[unlikely]] {
      cast_.refuse_stale(hits_, id);
      return position();
    }
    return cast_.position_of(id.index);
  }

  /// The shortest move from the source to an agent or an id.
  [[nodiscard]] Point offset_to(const auto& other) const {
    return cast_.ruler.offset(position(), position(other));
  }

  [[nodiscard]] Real distance_to(const auto& other) const {
    return Space::Distance::distance(cast_.ruler.measure(position(), position(other)));
  }

  [[nodiscard]] bool alive(EntityId id) const { return cast_.alive(id); }

  [[nodiscard]] std::uint64_t host(EntityId id) const {
    return cast_.knows(id) ? cast_.home_of(id.index).host_at(id.slot()) : 0;
  }

  /// Any agent, perceived or not. False if it is dead or of another family.
  template <Family F>
  [[nodiscard]] Agent<Seen<F>> find(Of<F> /*family*/, EntityId id) const {
    return cast_.template find<Seen<F>>(id);
  }

  /// The cell at a point, which is first wrapped or stopped at the walls.
  template <CellFamily F>
  [[nodiscard]] Agent<Seen<F>> cell(Of<F> /*family*/, const Point& point) const {
    return cast_.template cell<Seen<F>>(point);
  }

  template <CellFamily F>
  [[nodiscard]] Agent<Seen<F>> cell(Of<F> /*family*/) const {
    const std::uint32_t slot = cast_.domain.number_of(position());
    return cast_.template roster<Seen<F>>()[detail::ioda::place_of(Cast::template number<F>, slot)];
  }

  /// In an arbitrary order, which is the same on every machine.
  template <Family F>
  [[nodiscard]] Perceived<Seen<F>, Real> neighbors(Of<F> family, double radius = anywhere) const {
    const std::size_t begin = hits_.top;
    const auto scope = own_scope();
    const Real limit = detail::ioda::narrow<Real>(radius);
    bool done = false;
    if constexpr (!Space::has_cells && Sight<F>::by_position && !Sight<F>::by_agent) {
      done = search(family, scope).list_covered(limit, Sight<F>::halo(cast_, source_));
    }
    if (!done) {
      search(family, scope).list(limit);
      keep_seen(family, begin);
    }
    return {cast_.template roster<Seen<F>>(), hits_, begin};
  }

  template <Family F>
  [[nodiscard]] std::size_t count(Of<F> /*family*/, double radius = anywhere) const {
    return count_among<F>(cast_.template population<F>(), radius);
  }

  /// Counts the source's own family.
  [[nodiscard]] std::size_t count_kin(double radius = anywhere) const {
    return count_among<Source>(home(), radius);
  }

  /// The nearest that `accept(agent)` holds for, or a false agent.
  template <Family F, std::predicate<Agent<const F>> Accept>
  [[nodiscard]] THRONG_NOINLINE Agent<Seen<F>> nearest(Of<F> family, double radius,
                                                       const Accept& accept) const {
    const std::size_t begin = hits_.top;
    const auto scope = own_scope();
    const auto roster = cast_.template roster<Seen<F>>();
    search(family, scope).list_closest(detail::ioda::narrow<Real>(radius), [&](std::size_t first) {
      keep_seen(family, first);
      hits_.keep_if(first, [&](std::size_t at) { return accept(roster[hits_.places[at]]); });
    });
    const std::size_t end = std::exchange(hits_.top, begin);
    const Real* const least = std::min_element(hits_.measures + begin, hits_.measures + end);
    return begin == end ? Agent<Seen<F>>() : roster[hits_.places[least - hits_.measures]];
  }

  template <Family F>
  [[nodiscard]] Agent<Seen<F>> nearest(Of<F> family, double radius = anywhere) const {
    return nearest(family, radius, [](Agent<const F> /*agent*/) { return true; });
  }

 protected:
  [[nodiscard]] detail::ioda::Scope<Real> own_scope() const {
    return detail::ioda::scope_of<Real>(Sight<Source>::halo(cast_, source_));
  }

  Cast& cast_;                      // NOLINT(readability-identifier-naming)
  detail::ioda::Hits<Real>& hits_;  // NOLINT(readability-identifier-naming)
  Place source_;                    // NOLINT(readability-identifier-naming)

 private:
  template <class F>
  using Sight = detail::ioda::Sight<Cast, Source, F>;

  using Population = detail::ioda::Population<Space>;

  [[nodiscard]] Population& home() const {
    if constexpr (!std::same_as<Source, detail::ioda::Anyone>) {
      return cast_.template population<Source>();
    } else {
      return cast_.home_of(source_);
    }
  }

  template <class F>
  [[nodiscard]] detail::ioda::Search<Space> search(Of<F> /*family*/,
                                                   const detail::ioda::Scope<Real>& scope) const {
    return {cast_, hits_, source_, cast_.template population<F>(), scope};
  }

  template <class F>
  void keep_seen(Of<F> /*family*/, std::size_t begin) const {
    if constexpr (Sight<F>::by_agent || Sight<F>::by_position) {
      Sight<F>::keep_seen(cast_, hits_, source_, begin);
    }
  }

  /// Whether a lattice's counts can answer for a family, without a list.
  template <class F>
  static constexpr bool countable = Space::has_cells && Sight<F>::plain;

  template <class F>
  [[nodiscard]] std::size_t count_among(Population& among, double radius) const {
    if constexpr (countable<F>) {
      if (among.index.counts.usual.has_radius(in_sight(radius))) [[likely]] {
        return among.index.counts.usual.around(position()) - own_share<F>();
      }
    }
    return count_anyhow<F>(cast_, hits_, source_, among, radius);
  }

  [[nodiscard]] double in_sight(double radius) const {
    return detail::ioda::HasHalo<Source, Point>
               ? detail::ioda::nearer<double>(radius, own_scope().radius)
               : radius;
  }

  /// What the source adds to a family's counts.
  template <class F>
  [[nodiscard]] std::size_t own_share() const {
    if constexpr (std::same_as<Source, detail::ioda::Anyone> && !std::same_as<F, Source>) {
      return detail::ioda::family_of(source_) == Cast::template number<F>;
    }
    return std::same_as<F, Source> &&
           (!Writable || home().is_alive(detail::ioda::slot_of(source_)));
  }

  template <class F>
  THRONG_NOINLINE static std::size_t count_anyhow(Cast& cast, detail::ioda::Hits<Real>& hits,
                                                  Place source, Population& among, double radius) {
    const Perception view(cast, hits, source);
    if constexpr (countable<F>) {
      const double reach = view.in_sight(radius);
      auto& counts = among.index.counts;
      if (among.index.is_square(view.position(), reach) && cast.ensure_counts(among, hits) &&
          counts.sums_fit()) {
        const typename detail::ioda::LatticeCounts<Space::dimensions>::Square square(counts, reach);
        if (!hits.frozen && !among.index.wraps()) {
          counts.usual = square;
        }
        return square.around(view.position()) - view.own_share<F>();
      }
    }
    const std::size_t begin = hits.top;
    const auto scope = view.own_scope();
    detail::ioda::Search<Space>{cast, hits, source, among, scope}.list(
        detail::ioda::narrow<Real>(radius));
    view.keep_seen(of<F>, begin);
    return std::exchange(hits.top, begin) - begin;
  }
};

}  // namespace throng
