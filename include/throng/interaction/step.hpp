#pragma once

// What `perform` can do. A request that cannot be met, such as a move to NaN, does nothing, and
// the step ends with its error.

#include <cstdint>
#include <optional>
#include <utility>
#include <throng/core/random.hpp>
#include <throng/interaction/perception.hpp>
#include <throng/interaction/selection.hpp>
#include <throng/interaction/vacancies.hpp>

namespace throng {

template <class Cast>
class InteractionMatrix;

namespace detail::ioda {

/// A view with a stream of random numbers: what both kinds of step have.
template <class Cast, class Source, bool Writable>
class Chooser : public Perception<Cast, Source, Writable> {
  using Base = Perception<Cast, Source, Writable>;

 public:
  Chooser(const Base& view, const Random& random) : Base(view), random_(random) {}

  /// A stream of this step, this source and this line alone.
  Random& random() { return random_; }

  /// A uniform one of `neighbors(family, radius)`, or a false agent. It lists them only if few are.
  template <Family F>
  auto random_neighbor(Of<F> /*family*/, double radius = Base::anywhere) {
    const auto roster = this->cast_.template roster<typename Base::template Seen<F>>();
    Place place = no_place;
    if (!Sight<Cast, Source, F>::draw_in_own_cell(this->cast_, this->hits_, this->source_, radius,
                                                  random_, place)) {
      place = draw_as_a_line<F>(this->cast_, this->hits_, this->source_, radius, split(random_));
    }
    return place == no_place ? decltype(roster[place])() : roster[place];
  }

 private:
  template <class F>
  THRONG_NOINLINE static Place draw_as_a_line(Cast& cast, Hits<typename Cast::Real>& hits,
                                              Place source, double radius, Random random) {
    Line<typename Cast::Space> line;
    line.text.target = type_name<F>;
    line.key.target = Cast::template number<F>;
    line.distance = narrow<typename Cast::Real>(radius);
    line.keep_seen = Sight<Cast, Source, F>::code;
    line.choices = random;
    const std::size_t top = hits.top;
    const auto scope = Chooser({cast, hits, source}, random).own_scope();
    const Place place = Selector<typename Cast::Space>(cast, hits, source).draw_one(line, scope);
    hits.top = top;
    return place;
  }

  Random random_;
};

}  // namespace detail::ioda

/// Given to a source-only interaction. It perceives from where the source started, and the source
/// moves when `perform` returns.
template <class Cast, class Source>
class OwnStep : public detail::ioda::Chooser<Cast, Source, false> {
  using Base = detail::ioda::Chooser<Cast, Source, false>;

 public:
  using typename Base::Point;

  OwnStep(const Perception<Cast, Source>& view, const Random& random, Point& destination)
      : Base(view, random), destination_(destination) {}

  void move_to(Point point) {
    static_assert(!CellFamily<Source>, "a cell cannot move");
    if (Cast::Space::admits(point)) [[likely]] {
      Cast::Space::confine(this->domain(), point);
      destination_ = point;
    } else {
      this->cast_.refuse_place(this->hits_, Point(point), "moving a ", type_name<Source>);
    }
  }

  void move_by(const Point& offset) {
    move_to(destination_ + Cast::Space::shortened(this->domain(), offset));
  }
  void wander() { move_to(destination_ + Cast::Space::draw_stride(this->random())); }

 private:
  Point& destination_;
};

/// Given to every other interaction. All that it does takes effect at once.
template <class Cast, class Source>
class Step : public detail::ioda::Chooser<Cast, Source, true> {
  using Base = detail::ioda::Chooser<Cast, Source, true>;
  using Space = typename Cast::Space;

 public:
  using Base::Base;
  using typename Base::Point;

  /// Edits count from the next step.
  [[nodiscard]] InteractionMatrix<Cast>& matrix() const {
    return *static_cast<InteractionMatrix<Cast>*>(this->cast_.matrix);
  }

  /// Moves the source, wrapping round periodic axes and stopping at walls.
  void move_to(const Point& point) { move(of<Source>, this->source_, point); }
  void move_by(const Point& offset) {
    move_to(this->position() + Space::shortened(this->domain(), offset));
  }
  /// Moves it by one unit in a uniform direction: on a lattice, to a cell at a distance of 1.
  void wander() { move_to(this->position() + Space::draw_stride(this->random())); }

  template <class F>
  void move_to(Agent<F> agent, const Point& point) {
    if (agent) {
      move(of<std::remove_const_t<F>>, agent.id().index, point);
    }
  }

  /// The newborn can be perceived at once, and acts from the next step.
  template <Family F>
  Agent<F> spawn(const Point& position, F state, std::uint64_t host = 0) {
    if (!this->cast_.template can_spawn<F>(position)) [[unlikely]] {
      this->cast_.refuse_place(this->hits_, position, "spawning a ", type_name<F>);
      return {};
    }
    const Agent<F> born = this->cast_.spawn(position, std::move(state), host);
    detail::ioda::push(this->cast_.births, {born.id(), host});
    return born;
  }

  /// Killing the dead does nothing.
  template <class F>
  void kill(Agent<F> agent) {
    static_assert(!CellFamily<std::remove_const_t<F>>, "a cell cannot die");
    auto& population = this->cast_.template population<F>();
    if (agent && population.is_alive(agent.id().slot())) {
      this->cast_.kill(population, agent.id());
    }
  }

  void kill(EntityId id) { this->cast_.kill(id); }

  /// A uniform cell with no agent in it, families of cells apart, if there is one.
  std::optional<Point> empty_cell()
    requires Space::has_cells
  {
    return detail::ioda::Vacancies(this->cast_).draw(this->random());
  }

 private:
  template <class F>
  void move(Of<F> /*family*/, detail::ioda::Place place, Point point) {
    static_assert(!CellFamily<F>, "a cell cannot move");
    auto& population = this->cast_.template population<F>();
    if (!Space::admits(point)) [[unlikely]] {
      this->cast_.refuse_place(this->hits_, Point(point), "moving a ", type_name<F>);
    } else if (population.is_alive(detail::ioda::slot_of(place))) [[likely]] {
      Space::confine(this->domain(), point);
      population.move(detail::ioda::slot_of(place), point);
    }
  }
};

}  // namespace throng
