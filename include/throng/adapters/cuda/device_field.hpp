#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <memory_resource>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>
#include <throng/adapters/cuda/driver.hpp>
#include <throng/diffusion/field.hpp>
#include <throng/diffusion/sampling.hpp>

namespace throng::cuda {
namespace detail {

struct Release {
  Memory* memory = nullptr;
  void operator()(void* block) const { memory->release(block); }
};

template <class T>
using DeviceArray = std::unique_ptr<T[], Release>;

}  // namespace detail

/// A `Field` whose values stay on a GPU between steps, and get the same bits there. A `Field` on
/// the host checks each edit and keeps the walls and sources; its values are fetched on demand.
template <std::floating_point T = float, Stencil S = Square4, CellRule<T> Rule = Diffuse>
class DeviceField {
  static_assert(std::is_trivially_copyable_v<Rule>, "a rule goes to the device as bytes");

 public:
  using Host = Field<T, S, Rule>;
  using Cell = typename Host::Cell;
  using Point = typename Host::Point;

  static Result<DeviceField> create(const FieldOptions<S>& options, Stream stream = nullptr,
                                    const Context& context = {}) {
    Result<Host> field = Host::create(options, context);
    THRONG_TRY(field);
    return create(std::move(*field), stream);
  }

  /// Starts from a field's state, rule and context.
  static Result<DeviceField> create(Host field, Stream stream = nullptr) {
    return create(std::move(field), stream, gpu<T, S, Rule>());
  }

  static Result<DeviceField> create(Host field, Stream stream, Driver<T, S, Rule>& driver) {
    THRONG_TRY(driver.check(stream));
    DeviceField made(std::move(field), stream, driver);
    THRONG_TRY(made.upload());
    return made;
  }

  [[nodiscard]] const Cell& size() const { return host_.size(); }
  [[nodiscard]] int layers() const { return host_.layers(); }
  [[nodiscard]] bool open(const Cell& cell) const { return host_.open(cell); }

  /// Sends the waiting edits, and puts `count` steps on the stream without waiting for them.
  Result<> step(int count = 1) {
    using Fused = detail::FusedUpdates<T, S, Rule>;
    THRONG_TRY(flush());
    for (std::size_t first = 0; first < layers_.size(); first += Rule::layers) {
      auto pass = plan(first);
      for (auto left = std::int64_t{count} * pass.substeps; left > 0; left -= pass.updates) {
        pass.updates =
            static_cast<int>(std::min<std::int64_t>(left, Fused::pays ? Fused::depth : 1));
        for (std::size_t layer = 0; layer < Rule::layers; ++layer) {
          pass.layers[layer].in = layers_[first + layer].front.get();
          pass.layers[layer].out = layers_[first + layer].back.get();
        }
        THRONG_TRY(pass.updates > 1
                       ? driver_->launch(Fused{pass}, stream_)
                       : driver_->launch(detail::SingleUpdate<T, S, Rule>{pass}, stream_));
        for (std::size_t layer = first; layer < first + Rule::layers; ++layer) {
          layers_[layer].front.swap(layers_[layer].back);
        }
      }
    }
    return {};
  }

  Result<> wait() { return driver_->wait(stream_); }

  // As in `Field`. These go up in one batch before the next step or reading.

  Result<> set(const Cell& cell, T value, int layer = 0) {
    THRONG_TRY(upload());
    THRONG_TRY(host_.set(cell, value, layer));
    patch_value(cell, value, layer, Kind::set);
    return {};
  }
  Result<> add(const Cell& cell, T amount, int layer = 0) {
    THRONG_TRY(upload());
    THRONG_TRY(host_.add(cell, amount, layer));
    patch_value(cell, amount, layer, Kind::add);
    return {};
  }
  Result<> pin(const Cell& cell, T value, int layer = 0) {
    THRONG_TRY(mark(cell, layer, true, [&] { return host_.pin(cell, value, layer); }));
    patch_value(cell, value, layer, Kind::set);
    return {};
  }
  Result<> set_emission(const Cell& cell, T rate, int layer = 0) {
    return mark(cell, layer, rate != 0, [&] { return host_.set_emission(cell, rate, layer); });
  }
  Result<> remove_source(const Cell& cell, int layer = 0) { return set_emission(cell, 0, layer); }
  Result<> set_lambda(const Cell& cell, T lambda, int layer = 0) {
    return mark(cell, layer, lambda != 1, [&] { return host_.set_lambda(cell, lambda, layer); });
  }
  Result<> set_wall(const Cell& cell, Wall wall = Wall::insulate) {
    THRONG_TRY(upload());
    THRONG_TRY(host_.set_wall(cell, wall));
    with_neighbors(throng::detail::to_site(cell), [&](std::size_t at) {
      for (std::size_t plane = 0; plane < link_planes; ++plane, at += layout().plane_size()) {
        patch(links_.get() + at, Access::links(host_).first()[at], Kind::set_byte);
      }
    });
    for (std::size_t layer = 0; !open(cell) && layer < layers_.size(); ++layer) {
      patch(layers_[layer].front.get() + index(cell), 0, Kind::set);
    }
    return {};
  }
  Result<> configure(const LayerOptions& options, int layer = 0) {
    return host_.configure(options, layer);
  }
  Result<> set_rule(const Rule& rule) { return host_.set_rule(rule); }

  /// `throng::sample` at each position. Only the cells around them come back from the device.
  Result<> sample(std::span<const Point> positions, std::span<T> values, int layer = 0) {
    return read(positions, values, layer, false,
                [&](const Point& at) { return throng::sample(host_, at, layer); });
  }
  Result<> gradient(std::span<const Point> positions, std::span<Point> slopes, int layer = 0) {
    return read(positions, slopes, layer, true,
                [&](const Point& at) { return throng::gradient(host_, at, layer); });
  }

  /// Brings every layer back. The field is current until the next step or edit.
  Result<const Host*> download() {
    if (!layers_.empty()) {
      THRONG_TRY(flush());
    }
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
      Access::sweep(host_).wake(layer);
      THRONG_TRY(copy(Access::sweep(host_).front(layer), layers_[layer].front.get(),
                      layout().plane_size()));
    }
    return &host_;
  }

  /// Downloads the field, calls `change(field)`, and uploads it: for `assign`, `restore` and the
  /// like. If the upload fails, the host keeps the field and later calls try again.
  template <std::invocable<Host&> Change>
    requires std::same_as<std::invoke_result_t<Change, Host&>, Result<>>
  Result<> edit(Change change) {
    THRONG_TRY(download());
    layers_.clear();
    THRONG_TRY(change(host_));
    return upload();
  }

 private:
  using Access = throng::detail::FieldAccess;
  using Site = throng::detail::GridSite;
  using Patch = detail::Patch<T>;
  using Kind = typename Patch::Kind;
  static constexpr std::size_t link_planes = S::size > 4 ? 2 : 1;
  /// The most patches or readings in one launch.
  static constexpr std::size_t batch = 1 << 16;

  struct Marks {
    detail::DeviceArray<T> lambda;
    detail::DeviceArray<T> feed;
    detail::DeviceArray<std::int8_t> pinned;
    detail::DeviceArray<std::uint32_t> in_line;
    bool filled = false;
  };

  struct Layer {
    detail::DeviceArray<T> front;
    detail::DeviceArray<T> back;
    Marks marks;
  };

  DeviceField(Host field, Stream stream, Driver<T, S, Rule>& driver)
      : host_(std::move(field)),
        stream_(stream),
        driver_(&driver),
        layers_(memory()),
        patches_(memory()),
        readings_(memory()) {}

  std::pmr::memory_resource* memory() { return Access::sweep(host_).context().memory; }
  [[nodiscard]] const throng::detail::GridLayout& layout() const { return Access::layout(host_); }
  [[nodiscard]] std::size_t index(const Cell& cell) const {
    return layout().index(throng::detail::to_site(cell));
  }

  template <class U>
  Result<> allocate(detail::DeviceArray<U>& array, std::size_t count) {
    array.reset();
    const Result<void*> block = driver_->allocate(count * sizeof(U));
    THRONG_TRY(block);
    array = detail::DeviceArray<U>(static_cast<U*>(*block), {driver_});
    return {};
  }

  template <class U>
  Result<> copy(U* to, const U* from, std::size_t count) {
    return driver_->copy(to, from, count * sizeof(U), stream_);
  }

  /// Puts the host's field on the device, unless it is there.
  Result<> upload() {
    if (!layers_.empty()) [[likely]] {
      return {};
    }
    if (host_.busy()) {
      return Error{ErrorCode::invalid_state,
                   "a budgeted step is unfinished: call step() on the host's field first"};
    }
    const std::size_t size = layout().plane_size();
    THRONG_TRY(allocate(device_patches_, batch));
    THRONG_TRY(allocate(device_readings_, batch));
    THRONG_TRY(allocate(links_, link_planes * size));
    THRONG_TRY(copy(links_.get(), Access::links(host_).first(), link_planes * size));
    std::pmr::vector<Layer> made(Access::layers(host_).size(), memory());
    for (std::size_t layer = 0; layer < made.size(); ++layer) {
      for (auto* plane : {&made[layer].front, &made[layer].back}) {  // both need the zero margins
        THRONG_TRY(allocate(*plane, size));
        THRONG_TRY(copy<T>(plane->get(), Access::sweep(host_).front(layer), size));
      }
      if (!Access::layers(host_)[layer].marks.lambda.empty()) {
        THRONG_TRY(reserve(made[layer].marks));
        THRONG_TRY(fill(made[layer].marks, layer));
      }
    }
    layers_ = std::move(made);
    return {};
  }

  Result<> reserve(Marks& marks) {
    if (marks.in_line) {
      return {};
    }
    THRONG_TRY(allocate(marks.lambda, layout().plane_size()));
    THRONG_TRY(allocate(marks.feed, layout().plane_size()));
    THRONG_TRY(allocate(marks.pinned, layout().plane_size()));
    return allocate(marks.in_line, layout().lines() + 2);
  }

  Result<> fill(Marks& marks, std::size_t layer) {
    const auto& from = Access::layers(host_)[layer].marks;
    THRONG_TRY(copy(marks.lambda.get(), from.lambda.data(), from.lambda.size()));
    THRONG_TRY(copy(marks.feed.get(), from.feed.data(), from.feed.size()));
    THRONG_TRY(copy(marks.pinned.get(), from.pinned.data(), from.pinned.size()));
    THRONG_TRY(copy(marks.in_line.get(), from.in_line.data(), from.in_line.size()));
    marks.filled = true;
    return {};
  }

  /// Room for a layer's first mark is taken first, so that a lack of it changes nothing.
  Result<> mark(const Cell& cell, int layer, bool needs_room, const auto& edit_host) {
    THRONG_TRY(upload());
    THRONG_TRY(host_.value(cell, layer));
    const auto number = static_cast<std::size_t>(layer);
    Marks& marks = layers_[number].marks;
    if (needs_room) {
      THRONG_TRY(reserve(marks));
    }
    THRONG_TRY(edit_host());
    const auto& from = Access::layers(host_)[number].marks;
    if (!marks.filled) {
      return from.lambda.empty() ? Result<>() : fill(marks, number);
    }
    const std::size_t at = index(cell);
    const std::size_t line = at / layout().stride;
    patch(marks.lambda.get() + at, from.lambda[at], Kind::set);
    patch(marks.feed.get() + at, from.feed[at], Kind::set);
    patch(marks.pinned.get() + at, from.pinned[at], Kind::set_byte);
    patch(marks.in_line.get() + line, from.in_line[line], Kind::set_count);
    return {};
  }

  void patch(void* address, auto value, Kind kind) {
    patches_.push_back(
        {address, static_cast<T>(value), static_cast<std::uint32_t>(patches_.size()), kind});
  }

  void patch_value(const Cell& cell, T value, int layer, Kind kind) {
    if (open(cell)) {
      patch(layers_[static_cast<std::size_t>(layer)].front.get() + index(cell), value, kind);
    }
  }

  void with_neighbors(Site site, const auto& use_index) const {
    use_index(layout().index(site));
    for (std::size_t which = 0; which < S::size; ++which) {
      if (const auto next = Access::links(host_).neighbor(site, which); next.inside()) {
        use_index(next.index);
      }
    }
  }

  Result<> flush() {
    THRONG_TRY(upload());
    std::sort(patches_.begin(), patches_.end(), [](const Patch& a, const Patch& b) {
      return a.address == b.address ? a.order < b.order : std::less<>{}(a.address, b.address);
    });
    for (std::size_t first = 0; first < patches_.size(); first += batch) {
      const std::size_t count = (std::min)(batch, patches_.size() - first);
      THRONG_TRY(copy(device_patches_.get(), &patches_[first], count));
      THRONG_TRY(
          driver_->launch(detail::ApplyPatches<T>{device_patches_.get(), static_cast<int>(count),
                                                  max_field_value<T>},
                          stream_));
    }
    patches_.clear();
    return {};
  }

  /// The pass for the group of layers from `first` on, with the CPU kernel's own constants.
  [[nodiscard]] detail::Pass<T, S, Rule> plan(std::size_t first) const {
    const throng::detail::FieldKernel<T, S, Rule> kernel(host_.rule(), Access::links(host_),
                                                         &Access::layers(host_)[first]);
    const auto& grid = layout();
    detail::Pass<T, S, Rule> pass{
        .grid = {{grid.extent[0], grid.extent[1], grid.extent[2]},
                 {grid.wraps(0), grid.wraps(1), grid.wraps(2)},
                 static_cast<int>(grid.stride),
                 throng::detail::GridLayout::margin},
        .links = links_.get(),
        .more_links = links_.get() + (link_planes - 1) * grid.plane_size(),
        .layers = {},
        .rule = host_.rule(),
        .substeps = kernel.substeps,
        .updates = 0,
        .dt = T{1} / static_cast<T>(kernel.substeps),
        .limit = max_field_value<T>};
    for (std::size_t layer = 0; layer < Rule::layers; ++layer) {
      const auto& constants = kernel.constants(layer);
      const Marks& marks = layers_[first + layer].marks;
      pass.layers[layer] = {nullptr,
                            nullptr,
                            constants.diffusion,
                            constants.decay,
                            constants.negligible,
                            marks.filled ? marks.in_line.get() : nullptr,
                            marks.lambda.get(),
                            marks.feed.get(),
                            marks.pinned.get()};
    }
    return pass;
  }

  /// Refreshes the host's cells around the positions, and then asks the host's field.
  template <class Answer>
  Result<> read(std::span<const Point> positions, std::span<Answer> answers, int layer,
                bool neighbors_too, const auto& ask) {
    THRONG_TRY(host_.values(layer));
    if (positions.size() != answers.size()) {
      return Error{ErrorCode::invalid_argument, "there are ",   positions.size(),
                   " positions, and room for ", answers.size(), " answers"};
    }
    readings_.clear();
    const auto want = [&](std::size_t at) {
      readings_.push_back({static_cast<std::uint32_t>(at), 0});
    };
    for (const Point& position : positions) {
      if (!is_finite(position)) {
        return ask(position).error().at("position ", &position - positions.data());
      }
      throng::detail::for_each_corner<S>(layout(), position, [&](Site site, T /*weight*/) {
        if (const auto corner = Access::links(host_).locate(site); corner.wall == Wall::none) {
          neighbors_too ? with_neighbors(corner.site, want) : want(corner.index);
        }
      });
    }
    THRONG_TRY(fetch(static_cast<std::size_t>(layer)));
    std::ranges::transform(positions, answers.begin(),
                           [&](const Point& at) { return ask(at).value(); });
    return {};
  }

  Result<> fetch(std::size_t layer) {
    THRONG_TRY(flush());
    for (std::size_t first = 0; first < readings_.size(); first += batch) {
      const std::size_t count = (std::min)(batch, readings_.size() - first);
      THRONG_TRY(copy(device_readings_.get(), &readings_[first], count));
      THRONG_TRY(driver_->launch(detail::Gather<T>{layers_[layer].front.get(),
                                                   device_readings_.get(), static_cast<int>(count)},
                                 stream_));
      THRONG_TRY(copy(&readings_[first], device_readings_.get(), count));
    }
    for (const detail::Reading<T>& reading : readings_) {
      Access::sweep(host_).front(layer)[reading.index] = reading.value;
    }
    return {};
  }

  Host host_;
  Stream stream_;
  Driver<T, S, Rule>* driver_;
  std::pmr::vector<Layer> layers_;  ///< Empty while the values are on the host alone.
  std::pmr::vector<Patch> patches_;
  std::pmr::vector<detail::Reading<T>> readings_;
  detail::DeviceArray<std::int8_t> links_;
  detail::DeviceArray<Patch> device_patches_;
  detail::DeviceArray<detail::Reading<T>> device_readings_;
};

}  // namespace throng::cuda
