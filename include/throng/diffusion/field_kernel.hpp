#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <throng/core/simd.hpp>
#include <throng/diffusion/cell.hpp>
#include <throng/diffusion/field_options.hpp>
#include <throng/diffusion/links.hpp>
#include <throng/diffusion/marks.hpp>
#include <throng/diffusion/rules.hpp>
#include <throng/diffusion/wavefront.hpp>

namespace throng::detail {

template <class T>
struct FieldLayer {
  LayerOptions options;
  CellMarks<T> marks;

  [[nodiscard]] T negligible() const {
    return static_cast<T>((std::max)(options.negligible, sizeof(T) == 4 ? 0x1p-80 : 0x1p-900));
  }
};

/// Updates a line of one group of layers. With n neighbors, D above 1/n would overshoot, so a step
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
      decays_ |= from.options.decay != 1;
    }
  }

  [[nodiscard]] const std::int8_t* links() const { return links_; }
  [[nodiscard]] const Layer& constants(std::size_t layer) const { return layers_[layer]; }

  template <class Isa>
  THRONG_KERNEL void operator()(Isa isa, const LineJob<T>& job) const {
    bool marked = false;
    for (const Layer& layer : layers_) {
      marked |= layer.marks_in_line[job.line] != 0;
    }
    if (job.streams && !marked) {
      diffuse<true, true, true>(isa, job);
    } else if (insulated_) {
      decays_ ? diffuse<false, true, true>(isa, job) : diffuse<false, false, true>(isa, job);
    } else {
      decays_ ? diffuse<false, true, false>(isa, job) : diffuse<false, false, false>(isa, job);
    }
    for (std::size_t layer = 0; marked && layer < Rule::layers; ++layer) {
      if (layers_[layer].marks_in_line[job.line] != 0) {
        mark(isa, job, layers_[layer], job.out + layer * job.out_pitch);
      }
    }
  }

 private:
  /// Leaving out `Decays` or `Insulated` saves work that would change nothing.
  template <bool Streams, bool Decays, bool Insulated, class Isa>
  THRONG_KERNEL void diffuse(Isa /*isa*/, const LineJob<T>& job) const {
    using V = simd::Pack<T, Isa>;
    const auto offsets = S::offsets(job.odd);
    LineWindow<V> windows[Rule::layers];
    for_each_constant<Rule::layers>([&](auto layer) THRONG_KERNEL {
      windows[layer] = LineWindow<V>(job.slices[1] + layer * job.in_pitch);
    });
    for (std::size_t x = 0; x < job.count; x += V::size) {
      const std::int8_t* counts = links_ + job.index + x;
      const V links = Insulated ? V::load(counts) : V(4);
      const V more_links = Insulated ? V::load(more_links_ + job.index + x) : V(S::size - 4);
      const auto open = Insulated ? links >= T{0} : V::Mask::not_negative(counts);
      FieldCell<V, S::size> cells[Rule::layers];
      for_each_constant<Rule::layers>([&](auto layer) THRONG_KERNEL {
        auto& cell = cells[layer];
        const std::size_t at = layer * job.in_pitch + x;
        windows[layer].move_to(job.slices[1] + at);
        cell.value = windows[layer].at(0);
        for_each_constant<S::size>([&](auto which) THRONG_KERNEL {
          const GridSite offset = to_site<S::dim>(offsets[which]);
          cell.neighbors[which] = offset[1] == 0 && offset[2] == 0
                                      ? windows[layer].at(offset[0])
                                      : V::load(job.toward(offset) + at);
        });
        cell.flow = V(layers_[layer].diffusion) * imbalance(cell, links, more_links);
        cell.dt = dt_;
        cell.next = cell.value;
      });
      apply_rule(rule_, cells, std::make_index_sequence<Rule::layers>{});
      for_each_constant<Rule::layers>([&](auto layer) THRONG_KERNEL {
        const V next = Decays ? cells[layer].next * layers_[layer].decay : cells[layer].next;
        job.template put<Streams>(settle(next, open, V(layers_[layer].negligible)), layer, x,
                                  links_ + job.index);
      });
    }
  }

  template <class Isa>
  THRONG_KERNEL void mark(Isa /*isa*/, const LineJob<T>& job, const Layer& layer, T* out) const {
    using V = simd::Pack<T, Isa>;
    const T* lambdas = &layer.marks->lambda[job.index];
    const T* feeds = &layer.marks->feed[job.index];
    const std::int8_t* pins = &layer.marks->pinned[job.index];
    for (std::size_t x = 0; x < job.count; x += V::size) {
      const V pinned = V::load(pins + x);
      const V feed = V::load(feeds + x) * maximum(pinned, V(dt_));
      const V marked = apply_marks(V::load(out + x), substep_root(V::load(lambdas + x), substeps),
                                   feed, pinned, V(max_field_value<T>));
      settle(marked, V::Mask::not_negative(links_ + job.index + x), V(layer.negligible))
          .store(out + x);
    }
  }

  Rule rule_;
  const std::int8_t* links_;
  const std::int8_t* more_links_;
  bool insulated_;
  T dt_;
  bool decays_ = false;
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
