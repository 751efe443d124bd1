#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>
#include <throng/core/simd.hpp>
#include <throng/diffusion/band.hpp>
#include <throng/diffusion/cell.hpp>
#include <throng/diffusion/field_options.hpp>
#include <throng/diffusion/links.hpp>
#include <throng/diffusion/marks.hpp>
#include <throng/diffusion/rules.hpp>

namespace throng::detail {

template <class T>
struct FieldLayer {
  LayerOptions options;
  CellMarks<T> marks;

  [[nodiscard]] T negligible() const {
    return static_cast<T>((std::max)(options.negligible, sizeof(T) == 4 ? 0x1p-80 : 0x1p-900));
  }
};

/// Updates a band of one group of layers. With n neighbors, D above 1/n would overshoot, so a step
/// is then 2 or 4 equal updates, each with that share of D and that root of decay and lambda.
template <class T, Stencil S, class Rule>
class FieldKernel {
 public:
  struct Layer {
    T diffusion;
    T decay;
    T negligible;
    const CellMarks<T>* marks;
    const std::uint32_t* marks_in_line;
  };

  int substeps = 1;

  FieldKernel(const Rule& rule, const GridLinks<S>& links, const FieldLayer<T>* layers)
      : rule_(rule),
        links_(links.first()),
        more_links_(links.more()),
        insulated_(links.insulated()) {
    for (std::size_t layer = 0; layer < Rule::layers; ++layer) {
      // The slack lets 1/6, rounded to a float, pass.
      while (layers[layer].options.diffusion * S::size > substeps * (1 + 1e-7)) {
        substeps *= 2;
      }
    }
    dt_ = T{1} / static_cast<T>(substeps);
    for (std::size_t layer = 0; layer < Rule::layers; ++layer) {
      const FieldLayer<T>& from = layers[layer];
      layers_[layer] = {static_cast<T>(from.options.diffusion / substeps),
                        static_cast<T>(substep_root(from.options.decay, substeps)),
                        from.negligible(), &from.marks, from.marks.in_line.data()};
      any_marks_ |= !from.marks.lambda.empty();
      decays_ |= from.options.decay != 1;
    }
  }

  [[nodiscard]] const std::int8_t* links() const { return links_; }
  [[nodiscard]] const Layer& constants(std::size_t layer) const { return layers_[layer]; }

  template <class Isa>
  THRONG_KERNEL void operator()(Isa isa, const Band<T>& band) const {
    const bool marked = any_marks_ && has_marks(band);
    if (band.streams && !marked) {
      diffuse<true, true, true>(isa, band);
    } else if (insulated_) {
      decays_ ? diffuse<false, true, true>(isa, band) : diffuse<false, false, true>(isa, band);
    } else {
      decays_ ? diffuse<false, true, false>(isa, band) : diffuse<false, false, false>(isa, band);
    }
    for (Band<T> rest = band; marked && rest.lines > 0; rest.template advance<S::dim>()) {
      for (std::size_t layer = 0; layer < Rule::layers; ++layer) {
        if (layers_[layer].marks_in_line[rest.line] != 0) {
          mark(isa, rest, layers_[layer], rest.out + layer * rest.out_pitch);
        }
      }
    }
  }

 private:
  [[nodiscard]] bool has_marks(const Band<T>& band) const {
    std::uint32_t any = 0;
    for (const Layer& layer : layers_) {
      for (std::size_t line = band.line; line < band.line + band.lines; ++line) {
        any |= layer.marks_in_line[line];
      }
    }
    return any != 0;
  }

  /// Numbers whose sign bit is set on walls.
  template <class Isa>
  THRONG_KERNEL static auto signs_of(Isa /*isa*/, const std::int8_t* counts) {
    using Widened = std::conditional_t<sizeof(T) == 4, std::int32_t, T>;
    return simd::Pack<Widened, Isa>::load(counts).template as<T>();
  }

  /// `settle` in one comparison: a wall lends its sign to the magnitude.
  template <class V>
  THRONG_KERNEL static V settle_by_sign(const V& value, const V& signs, const V& negligible) {
    using Int = simd::IntegerLane<T>;
    const auto sign = signs.template as<Int>();
    const auto magnitude =
        ((value.template as<Int>() ^ sign) & (std::numeric_limits<Int>::max)()) ^ sign;
    return select(magnitude.template as<T>() >= negligible, value, V(0));
  }

  /// Leaving out `Decays` or `Insulated` saves work that would change nothing.
  template <bool Streams, bool Decays, bool Insulated, class Isa>
  THRONG_KERNEL void diffuse(Isa isa, const Band<T>& band) const {
    for (Band<T> rest = band; rest.lines > 0; rest.template advance<S::dim>()) {
      diffuse_line<Streams, Decays, Insulated>(isa, rest);
    }
  }

  template <bool Streams, bool Decays, bool Insulated, class Isa>
  THRONG_KERNEL void diffuse_line(Isa isa, const Band<T>& band) const {
    using V = simd::Pack<T, Isa>;
    const auto offsets = S::offsets(band.odd);
    LineWindow<V> windows[Rule::layers];
    for_each_constant<Rule::layers>([&](auto layer) THRONG_KERNEL {
      windows[layer] = LineWindow<V>(band.slices[1] + layer * band.in_pitch);
    });
    for (std::size_t x = 0; x < band.count; x += V::size) {
      const std::int8_t* counts = links_ + band.index + x;
      const V links = Insulated ? V::load(counts) : V(4);
      const V more_links = Insulated ? V::load(more_links_ + band.index + x) : V(S::size - 4);
      const V signs = Insulated ? links : signs_of(isa, counts);
      FieldCell<V, S::size> cells[Rule::layers];
      for_each_constant<Rule::layers>([&](auto layer) THRONG_KERNEL {
        auto& cell = cells[layer];
        const std::size_t at = layer * band.in_pitch + x;
        windows[layer].move_to(band.slices[1] + at);
        cell.value = windows[layer].at(0);
        for_each_constant<S::size>([&](auto which) THRONG_KERNEL {
          const GridSite offset = to_site<S::dim>(offsets[which]);
          cell.neighbors[which] = offset[1] == 0 && offset[2] == 0
                                      ? windows[layer].at(offset[0])
                                      : V::load(band.toward(offset) + at);
        });
        cell.flow = V(layers_[layer].diffusion) * imbalance(cell, links, more_links);
        cell.dt = dt_;
        cell.next = cell.value;
      });
      apply_rule(rule_, cells, std::make_index_sequence<Rule::layers>{});
      for_each_constant<Rule::layers>([&](auto layer) THRONG_KERNEL {
        const V next = Decays ? cells[layer].next * layers_[layer].decay : cells[layer].next;
        band.template put<Streams>(settle_by_sign(next, signs, V(layers_[layer].negligible)), layer,
                                   x, links_ + band.index);
      });
    }
  }

  template <class Isa>
  THRONG_KERNEL void mark(Isa isa, const Band<T>& band, const Layer& layer, T* out) const {
    using V = simd::Pack<T, Isa>;
    const T* lambdas = &layer.marks->lambda[band.index];
    const T* feeds = &layer.marks->feed[band.index];
    const std::int8_t* pins = &layer.marks->pinned[band.index];
    for (std::size_t x = 0; x < band.count; x += V::size) {
      const V pinned = V::load(pins + x);
      const V feed = V::load(feeds + x) * maximum(pinned, V(dt_));
      const V marked = apply_marks(V::load(out + x), substep_root(V::load(lambdas + x), substeps),
                                   feed, pinned, V(max_field_value<T>));
      settle_by_sign(marked, signs_of(isa, links_ + band.index + x), V(layer.negligible))
          .store(out + x);
    }
  }

  Rule rule_;
  const std::int8_t* links_;
  const std::int8_t* more_links_;
  bool insulated_;
  T dt_;
  bool decays_ = false;
  bool any_marks_ = false;
  std::array<Layer, Rule::layers> layers_{};
};

/// The index of an open cell that holds NaN or too large a value, or 0.
template <class T>
std::size_t first_beyond_limit(const GridLayout& layout, const T* values, const std::int8_t* links,
                               SimdLevel level) {
  return simd::dispatch(level, [&]<class Isa>(Isa) THRONG_KERNEL -> std::size_t {
    using V = simd::Pack<T, Isa>;
    for (std::size_t line = 1; line <= layout.lines(); ++line) {
      for (std::size_t at = layout.index(line, 0), end = at + layout.width(); at < end;
           at += V::size) {
        const auto fine = (abs(V::load(values + at)) <= max_field_value<T>) |
                          (V::load(links + at) < T{0}) | !V::Mask::first(end - at);
        if (!fine.all()) {
          return at + static_cast<std::size_t>(std::countr_one(fine.bits()));
        }
      }
    }
    return 0;
  });
}

/// Copies a plane, with zero for each wall.
template <class T>
void copy_open_cells(const GridLayout& layout, const T* from, const std::int8_t* links, T* to,
                     SimdLevel level) {
  simd::dispatch(level, [&]<class Isa>(Isa) THRONG_KERNEL {
    using V = simd::Pack<T, Isa>;
    for (std::size_t at = 0, end = layout.plane_size(); at < end; at += V::size) {
      select(V::load(links + at) < T{0}, V(0), V::load(from + at)).store(to + at);
    }
  });
}

}  // namespace throng::detail
