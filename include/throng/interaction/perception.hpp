#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <throng/interaction/cast.hpp>
#include <throng/interaction/search.hpp>

namespace throng {

template <class Cast, class Source, bool Writable = false>
class Perception;

namespace detail::ioda {

/// The part of a halo that looks at each agent.
template <class Cast, class Source, class F>
struct Sight {
  using Space = typename Cast::Space;
  using View = Perception<Cast, Source>;

  static constexpr bool filters =
      requires(const HaloOf<Source, typename Space::Point>& halo, const View& view,
               Agent<const F> other) { halo.sees(view, other); };

  THRONG_FLATTEN_APART static void keep_seen(Stage<Space>& stage, Hits<typename Space::Real>& hits,
                                             Place source, std::size_t begin) {
    Cast& cast = static_cast<Cast&>(stage);
    const View view(cast, hits, source);
    const auto halo = halo_of(cast.template states_of<Source>()[slot_of(source)], view.position());
    const auto roster = cast.template roster<const F>();
    hits.keep_if(begin, [&](std::size_t at) { return halo.sees(view, roster[hits.places[at]]); });
  }

  static constexpr typename Binding<Space>::OnList code = [] {
    if constexpr (filters) {
      return &keep_seen;
    } else {
      return nullptr;
    }
  }();
};

}  // namespace detail::ioda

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

  [[nodiscard]] Point position() const { return position_in(of<Source>, source_); }

  template <class F>
  [[nodiscard]] Point position(Agent<F> agent) const {
    return position_in(of<F>, agent.id().place);
  }

  /// A stale id fails the step, and reads as the source.
  [[nodiscard]] Point position(EntityId id) const {
    if (!cast_.knows(id)) [[unlikely]] {
      cast_.refuse_stale(hits_, id);
      return position();
    }
    return cast_.position_of(id.place);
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
    return cast_.knows(id) ? cast_.home_of(id.place).host_at(id.slot()) : 0;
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
    search(family, scope).list(detail::ioda::narrow<Real>(radius));
    keep_seen(family, begin);
    return {cast_.template roster<Seen<F>>(), hits_, begin};
  }

  template <Family F>
  [[nodiscard]] std::size_t count(Of<F> family, double radius = anywhere) const {
    if constexpr (Space::has_cells && !Sight<F>::filters && !detail::ioda::HasLinks<Halo>) {
      const auto& among = cast_.template population<F>();
      const auto scope = own_scope();
      const Real reach = search(family, scope).within(radius);
      if (among.indexed && reach >= 0) [[likely]] {
        if (const std::uint32_t counted = among.index.quick_count(position(), reach);
            counted != among.index.uncounted) [[likely]] {
          const bool with_self = std::same_as<F, Source> &&
                                 (!Writable || among.is_alive(detail::ioda::slot_of(source_)));
          return counted - (with_self ? 1 : 0);
        }
      }
    }
    return count_listed<F>(cast_, hits_, source_, radius);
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
  Cast& cast_;                      // NOLINT(readability-identifier-naming)
  detail::ioda::Hits<Real>& hits_;  // NOLINT(readability-identifier-naming)
  Place source_;                    // NOLINT(readability-identifier-naming)

 private:
  using Halo = detail::ioda::HaloOf<Source, Point>;
  template <class F>
  using Sight = detail::ioda::Sight<Cast, Source, F>;

  template <class F>
  [[nodiscard]] const Point& position_in(Of<F> /*family*/, Place place) const {
    return cast_.template population<F>().positions[detail::ioda::slot_of(place)];
  }

  [[nodiscard]] const Source& own_state() const {
    return cast_.template states_of<Source>()[detail::ioda::slot_of(source_)];
  }

  [[nodiscard]] detail::ioda::Scope<Real> own_scope() const {
    return detail::ioda::scope_of<Real>(own_state(), position());
  }

  template <class F>
  [[nodiscard]] detail::ioda::Search<Space> search(Of<F> /*family*/,
                                                   const detail::ioda::Scope<Real>& scope) const {
    return {cast_, hits_, source_, cast_.template population<F>(), scope};
  }

  template <class F>
  void keep_seen(Of<F> /*family*/, std::size_t begin) const {
    if constexpr (Sight<F>::filters) {
      Sight<F>::keep_seen(cast_, hits_, source_, begin);
    }
  }

  template <class F>
  THRONG_NOINLINE static std::size_t count_listed(Cast& cast, detail::ioda::Hits<Real>& hits,
                                                  Place source, double radius) {
    return Perception(cast, hits, source).neighbors(of<F>, radius).size();
  }
};

}  // namespace throng
