#pragma once

// What `perform` can do. A request that cannot be met, such as a move to NaN, does nothing, and
// the step ends with its error.

#include <cstdint>
#include <optional>
#include <utility>
#include <throng/core/random.hpp>
#include <throng/interaction/perception.hpp>

namespace throng {

template <class Cast>
class InteractionMatrix;

/// Given to a source-only interaction. It perceives from where the source started, and the source
/// moves when `perform` returns.
template <class Cast, class Source>
class OwnStep : public Perception<Cast, Source> {
  using Base = Perception<Cast, Source>;

 public:
  using typename Base::Point;

  OwnStep(const Base& view, const Random& random, Point& destination)
      : Base(view), random_(random), destination_(destination) {}

  /// A stream of this step, this source and this line alone.
  Random& random() { return random_; }

  void move_to(Point point) {
    static_assert(!CellFamily<Source>, "a cell cannot move");
    if (Cast::Space::admits(point)) [[likely]] {
      Cast::Space::confine(this->domain(), point);
      destination_ = point;
    } else {
      this->cast_.refuse_place(this->hits_, Point(point), "moving a ", Source::name);
    }
  }

  void move_by(const Point& offset) { move_to(destination_ + offset); }

 private:
  Random random_;
  Point& destination_;
};

/// Given to every other interaction. All that it does takes effect at once.
template <class Cast, class Source>
class Step : public Perception<Cast, Source, true> {
  using Base = Perception<Cast, Source, true>;
  using Space = typename Cast::Space;

 public:
  using typename Base::Point;

  Step(const Base& view, const Random& random) : Base(view), random_(random) {}

  /// A stream of this step, this source and this line alone.
  Random& random() { return random_; }

  /// Edits count from the next step.
  [[nodiscard]] InteractionMatrix<Cast>& matrix() const {
    return *static_cast<InteractionMatrix<Cast>*>(this->cast_.matrix);
  }

  /// Moves the source, wrapping round periodic axes and stopping at walls.
  void move_to(const Point& point) { move(of<Source>, this->source_, point); }
  void move_by(const Point& offset) { move_to(this->position() + offset); }

  template <class F>
  void move_to(Agent<F> agent, const Point& point) {
    if (agent) {
      move(of<std::remove_const_t<F>>, agent.id().place, point);
    }
  }

  /// The newborn can be perceived at once, and acts from the next step.
  template <Family F>
  Agent<F> spawn(const Point& position, F state, std::uint64_t host = 0) {
    if (!this->cast_.template can_spawn<F>(position)) [[unlikely]] {
      this->cast_.refuse_place(this->hits_, position, "spawning a ", F::name);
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
    return this->cast_.empty_cell(detail::ioda::split(random_));
  }

 private:
  template <class F>
  void move(Of<F> /*family*/, detail::ioda::Place place, Point point) {
    static_assert(!CellFamily<F>, "a cell cannot move");
    auto& population = this->cast_.template population<F>();
    if (!Space::admits(point)) [[unlikely]] {
      this->cast_.refuse_place(this->hits_, Point(point), "moving a ", F::name);
    } else if (population.is_alive(detail::ioda::slot_of(place))) {
      Space::confine(this->domain(), point);
      population.move(detail::ioda::slot_of(place), point);
    }
  }

  Random random_;
};

}  // namespace throng
