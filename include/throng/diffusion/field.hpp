#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <throng/core/budget.hpp>
#include <throng/core/context.hpp>
#include <throng/core/result.hpp>
#include <throng/core/snapshot.hpp>
#include <throng/core/vec.hpp>
#include <throng/diffusion/field_kernel.hpp>
#include <throng/diffusion/field_options.hpp>
#include <throng/diffusion/links.hpp>
#include <throng/diffusion/rules.hpp>
#include <throng/diffusion/sweep.hpp>

namespace throng {
namespace detail {
struct FieldAccess;
}

/// Layers of a quantity that diffuses over one map: heat, smoke, pheromone, influence.
///
/// While a budgeted `step` is unfinished, edits of single cells wait until it ends, and those of
/// whole layers fail.
template <std::floating_point T = float, Stencil S = Square4, CellRule<T> Rule = Diffuse>
class Field {
 public:
  static constexpr int dim = S::dim;
  using Scalar = T;
  using Cell = Vec<int, dim>;
  using Point = Vec<T, dim>;
  /// Indexed (y, x); in 3D, (z * height + y, x).
  using Array = Eigen::Array<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using View = Eigen::Map<const Array, Eigen::Unaligned, Eigen::OuterStride<>>;

  static Result<Field> create(const FieldOptions<S>& options, const Context& context = {}) {
    return create(options, Rule{}, context);
  }

  static Result<Field> create(FieldOptions<S> options, const Rule& rule,
                              const Context& context = {}) {
    options.layers = options.layers == 0 ? int{Rule::layers} : options.layers;
    THRONG_TRY(detail::validate(options, int{Rule::layers}));
    Field field(rule, context);
    field.allocate(options);
    return field;
  }

  [[nodiscard]] const Cell& size() const { return size_; }
  [[nodiscard]] const std::array<Edge, dim>& edges() const { return edges_; }
  [[nodiscard]] int layers() const { return static_cast<int>(layers_.size()); }
  [[nodiscard]] const Rule& rule() const { return rule_; }
  [[nodiscard]] bool contains(const Cell& cell) const { return detail::in_grid(cell, size_); }
  /// False for a wall, and outside the grid.
  [[nodiscard]] bool open(const Cell& cell) const {
    return contains(cell) && links_.open(index(cell));
  }

  /// Takes `count` steps, several times faster than one by one and with the same result. If the
  /// budget runs out, readers see the field after some whole number of them, and further calls go
  /// on with these steps, whatever their `count`, until one is done.
  Progress step(int count = 1, Budget budget = {}) {
    if (!busy()) {
      sweep_.owe((std::max)(count, 0));
    }
    Meter meter(budget);
    const auto kernel_of = [&](std::size_t group) {
      return detail::FieldKernel<T, S, Rule>(rule_, links_, &layers_[group * Rule::layers]);
    };
    if (!sweep_.advance(kernel_of, count, meter, budget.unlimited())) {
      return meter.progress(false);
    }
    for (const Edit& edit : waiting_) {
      apply(edit);
    }
    waiting_.clear();
    return meter.progress(true);
  }

  /// Whether a budgeted `step` is unfinished.
  [[nodiscard]] bool busy() const { return sweep_.owed() > 0; }

  Result<T> value(const Cell& cell, int layer = 0) const {
    THRONG_TRY(require_place(cell, layer));
    return sweep_.front(static_cast<std::size_t>(layer))[index(cell)];
  }

  /// A layer in place, until the next `step` or `restore`. Walls hold zero.
  Result<View> values(int layer = 0) const {
    THRONG_TRY(require_layer(layer));
    return view_of<View>(sweep_.front(static_cast<std::size_t>(layer)));
  }

  // Edits of one cell. A wall keeps the lambda and the source that it is given, for when it opens.

  Result<> set(const Cell& cell, T value, int layer = 0) {
    return submit({Action::set, layer, cell, value});
  }
  Result<> add(const Cell& cell, T amount, int layer = 0) {
    return submit({Action::add, layer, cell, amount});
  }
  /// Holds the cell at a value, in place of any source that it had.
  Result<> pin(const Cell& cell, T value, int layer = 0) {
    return submit({Action::pin, layer, cell, value});
  }
  /// Adds `rate` to the cell in every step, in place of any source that it had.
  Result<> set_emission(const Cell& cell, T rate, int layer = 0) {
    return submit({Action::feed, layer, cell, rate});
  }
  Result<> remove_source(const Cell& cell, int layer = 0) { return set_emission(cell, 0, layer); }
  /// Multiplies the cell in every step: near 0 it blocks, below 1 it damps, above 1 it amplifies.
  Result<> set_lambda(const Cell& cell, T lambda, int layer = 0) {
    return submit({Action::lambda, layer, cell, lambda});
  }
  /// For all layers. What the cell held is lost.
  Result<> set_wall(const Cell& cell, Wall wall = Wall::insulate) {
    return submit({Action::wall, 0, cell, static_cast<T>(wall)});
  }

  // Edits of whole layers.

  /// Sets a layer to an Eigen array expression, which may read any layer, this one too.
  template <class Expression>
  Result<> assign(const Eigen::ArrayBase<Expression>& expression, int layer = 0) {
    THRONG_TRY(require_bulk(layer, expression.rows(), expression.cols()));
    const auto at = static_cast<std::size_t>(layer);
    sweep_.wake(at);
    view_of<Eigen::Map<Array, Eigen::Unaligned, Eigen::OuterStride<>>>(sweep_.back(at)) =
        expression;
    return adopt_back(at);
  }

  /// Sets the lambda of every cell in a layer.
  template <class Expression>
  Result<> assign_lambda(const Eigen::ArrayBase<Expression>& expression, int layer = 0) {
    THRONG_TRY(require_bulk(layer, expression.rows(), expression.cols()));
    if (!(expression >= T{0} && expression <= T{max_field_lambda}).all()) {
      return Error{ErrorCode::invalid_argument, "every lambda must be from 0 to ",
                   max_field_lambda};
    }
    auto& marks = layers_[static_cast<std::size_t>(layer)].marks;
    for (std::size_t line = 0; line < layout().lines(); ++line) {
      marks.assign_lambdas(layout(), line + 1, [&](std::size_t x) {
        return expression(static_cast<Eigen::Index>(line), static_cast<Eigen::Index>(x));
      });
    }
    sweep_.wake(static_cast<std::size_t>(layer));
    return {};
  }

  /// Replaces all walls. `mask` has a byte for each cell, x first, as `GridMap::walls` does.
  Result<> assign_walls(std::span<const std::uint8_t> mask, Wall kind = Wall::insulate) {
    THRONG_TRY(require_idle());
    THRONG_TRY(validate({Action::wall, 0, Cell::Zero(), static_cast<T>(kind)}));
    if (const std::size_t cells = layout().lines() * layout().width(); mask.size() != cells) {
      return Error{ErrorCode::invalid_argument, "the mask has ", mask.size(),
                   " cells, and the field ", cells};
    }
    std::size_t next = 0;
    links_.assign([&](detail::GridSite /*site*/) { return mask[next++] != 0 ? kind : Wall::none; });
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
      publish(sweep_.front(layer), layer);
    }
    return {};
  }

  Result<> configure(const LayerOptions& options, int layer = 0) {
    THRONG_TRY(require_layer(layer));
    THRONG_TRY(require_idle());
    THRONG_TRY(detail::validate(options));
    layers_[static_cast<std::size_t>(layer)].options = options;
    sweep_.wake(static_cast<std::size_t>(layer));
    return {};
  }

  Result<> set_rule(const Rule& rule) {
    THRONG_TRY(require_idle());
    rule_ = rule;
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
      sweep_.wake(layer);
    }
    return {};
  }

  /// A rule that has members needs a `serialize` function for these.
  [[nodiscard]] Snapshot save(
      std::pmr::memory_resource* memory = std::pmr::get_default_resource()) const {
    return save_snapshot(format, paced(*this), memory);
  }
  [[nodiscard]] std::uint64_t state_hash() const { return hash_state(format, *this); }

  Result<> restore(std::span<const std::byte> bytes) {
    Field loaded(rule_, sweep_.context());
    auto stored = paced(loaded);
    THRONG_TRY(load_snapshot(format, bytes, stored));
    *this = std::move(loaded);
    return {};
  }

  template <class Archive>
  void serialize(Archive& archive) {
    constexpr std::array<std::uint8_t, 4> own_type{sizeof(T), dim, S::size, Rule::layers};
    std::array type = own_type;
    FieldOptions<S> options{.size = size_, .edges = edges_, .layers = layers()};
    std::int32_t owed = sweep_.owed();
    archive(type, options.size, options.edges, options.layers, owed);
    if constexpr (Archive::loading) {
      if (!archive.require(type == own_type, "it has another scalar type, stencil or rule") ||
          !allocate_for(archive, options)) {
        return;
      }
    }
    archive(rule_, links_, waiting_);
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
      archive(layers_[layer].options);
      layout().transfer(archive, sweep_.front(layer));
      layers_[layer].marks.transfer(archive, layout());
    }
    if constexpr (Archive::loading) {
      archive.require(adopt_loaded(owed), "its options or waiting edits are out of range");
    }
  }

 private:
  friend detail::FieldAccess;
  static constexpr SnapshotFormat format{.kind = "field", .version = 2};

  enum class Action : std::uint8_t { set, add, pin, feed, lambda, wall };

  struct Edit {
    Action action{};
    std::int32_t layer = 0;
    Cell cell = Cell::Zero();
    T value = 0;

    void serialize(auto& archive) { archive(action, layer, cell, value); }
  };

  Field(const Rule& rule, const Context& context)
      : rule_(rule),
        sweep_(context),
        links_(context.memory),
        layers_(context.memory),
        waiting_(context.memory) {}

  static auto paced(auto& field) {
    return detail::Paced(field, [&field](auto& archive) { archive(field.sweep_); });
  }

  void allocate(const FieldOptions<S>& options) {
    size_ = options.size;
    edges_ = options.edges;
    const detail::GridLayout grid(detail::to_site(size_, 1),
                                  detail::to_site(edges_, Edge::reflect));
    const auto count = static_cast<std::size_t>(options.layers);
    sweep_.reset(grid, count);
    links_.reset(grid);
    layers_.assign(count, {options.each, {grid, sweep_.context().memory}});
  }

  bool allocate_for(Reader& archive, const FieldOptions<S>& options) {
    if (const Result<> valid = detail::validate(options, int{Rule::layers}); !valid) {
      archive.fail(valid.error());
      return false;
    }
    const int values = options.size.prod() * options.layers;
    if (archive.admit(static_cast<std::uint64_t>(values), sizeof(T)) != 0) {
      allocate(options);
    }
    return archive.ok();
  }

  bool adopt_loaded(std::int32_t owed) {
    sweep_.owe(owed);
    bool valid = owed > 0 || (owed == 0 && waiting_.empty());
    for (const Edit& edit : waiting_) {
      valid &= validate(edit).ok();
    }
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
      valid &= detail::validate(layers_[layer].options).ok();
      publish(sweep_.front(layer), layer);  // whatever the bytes say, walls hold zero
    }
    return valid;
  }

  [[nodiscard]] const detail::GridLayout& layout() const { return sweep_.layout(); }
  [[nodiscard]] std::size_t index(const Cell& cell) const {
    return layout().index(detail::to_site(cell));
  }

  template <class Map>
  Map view_of(auto* plane) const {
    return Map(plane + layout().index(1, 0), static_cast<Eigen::Index>(layout().lines()), size_[0],
               Eigen::OuterStride<>(static_cast<Eigen::Index>(layout().stride)));
  }

  Result<> require_layer(int layer) const {
    if (layer < 0 || layer >= layers()) [[unlikely]] {
      return Error{ErrorCode::invalid_argument, "there is no layer ", layer, " among ", layers()};
    }
    return {};
  }

  Result<> require_place(const Cell& cell, int layer) const {
    THRONG_TRY(require_layer(layer));
    return detail::require_in_grid(cell, size_);
  }

  Result<> require_idle() const {
    if (busy()) {
      return Error{ErrorCode::invalid_state, "a budgeted step is unfinished: call step() first"};
    }
    return {};
  }

  Result<> require_bulk(int layer, Eigen::Index rows, Eigen::Index columns) const {
    THRONG_TRY(require_layer(layer));
    if (std::cmp_not_equal(rows, layout().lines()) || columns != size_[0]) {
      return Error{ErrorCode::invalid_argument, "the array has ", rows,   " rows of ", columns,
                   ", and the field ",          layout().lines(), " of ", size_[0]};
    }
    return require_idle();
  }

  Result<> validate(const Edit& edit) const {
    THRONG_TRY(require_place(edit.cell, edit.layer));
    if (edit.action == Action::lambda) {
      return detail::require_between(edit.value, 0, T{max_field_lambda}, "lambda");
    }
    if (edit.action >= Action::wall) {
      return detail::require_between(edit.value, -2, 0, "the kind of a wall");
    }
    return detail::require_between(edit.value, -max_field_value<T>, max_field_value<T>, "a value");
  }

  Result<> submit(const Edit& edit) {
    THRONG_TRY(validate(edit));
    if (busy()) {
      waiting_.push_back(edit);
    } else {
      apply(edit);
    }
    return {};
  }

  void apply(const Edit& edit) {
    const detail::GridSite site = detail::to_site(edit.cell);
    const std::size_t at = layout().index(site);
    const auto layer = static_cast<std::size_t>(edit.layer);
    T value = sweep_.front(layer)[at];
    if (edit.action == Action::set || edit.action == Action::pin) {
      value = edit.value;
    } else if (edit.action == Action::add) {
      value = std::clamp(value + edit.value, -max_field_value<T>, max_field_value<T>);
    }
    if (edit.action >= Action::wall) {
      apply_wall(site, static_cast<Wall>(static_cast<int>(edit.value)));
      return;
    }
    if (edit.action >= Action::pin) {
      const detail::CellMark<T> old = layers_[layer].marks.at(at);
      layers_[layer].marks.set(
          layout(), site,
          edit.action == Action::lambda
              ? detail::CellMark<T>{edit.value, old.feed, old.pinned}
              : detail::CellMark<T>{old.lambda, edit.value, edit.action == Action::pin});
    }
    sweep_.front(layer)[at] = links_.open(at) ? value : 0;
    sweep_.wake(layer, site);
  }

  void apply_wall(detail::GridSite site, Wall wall) {
    links_.set(site, wall);
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
      T& value = sweep_.front(layer)[layout().index(site)];
      value = wall == Wall::none ? value : 0;
      sweep_.wake(layer, site);
    }
  }

  Result<> adopt_back(std::size_t layer) {
    const T* values = sweep_.back(layer);
    const std::size_t bad =
        detail::first_beyond_limit(layout(), values, links_.first(), sweep_.context().simd);
    if (bad != 0) {
      return detail::cell_error(detail::to_cell<dim>(layout().site(bad)), "would hold ",
                                values[bad], ", and the limit is ", max_field_value<T>);
    }
    publish(values, layer);
    return {};
  }

  void publish(const T* values, std::size_t layer) {
    detail::copy_open_cells(layout(), values, links_.first(), sweep_.front(layer),
                            sweep_.context().simd);
    sweep_.wake(layer);
  }

  Rule rule_;
  Cell size_ = Cell::Zero();
  std::array<Edge, dim> edges_{};
  detail::GridSweep<T, dim, Rule::layers> sweep_;
  detail::GridLinks<S> links_;
  detail::LineBuffer<detail::FieldLayer<T>> layers_;
  detail::LineBuffer<Edit> waiting_;
};

namespace detail {

/// What the free functions on fields read, past the checks that they have made themselves.
struct FieldAccess {
  static const GridLayout& layout(const auto& field) { return field.layout(); }
  static const auto& links(const auto& field) { return field.links_; }
  static const auto& layers(const auto& field) { return field.layers_; }
  static Result<> require_layer(const auto& field, int layer) { return field.require_layer(layer); }
  static auto& sweep(auto& field) { return field.sweep_; }
  static const auto* plane(const auto& field, int layer) {
    return field.sweep_.front(static_cast<std::size_t>(layer));
  }
};

}  // namespace detail
}  // namespace throng
