#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <tuple>
#include <throng/core/line_buffer.hpp>
#include <throng/core/simd.hpp>
#include <throng/diffusion/band.hpp>
#include <throng/diffusion/wide.hpp>

namespace throng::detail {

/// A goal, as floods and steps see it.
struct ScentSeed {
  std::uint32_t index = 0;
  std::uint32_t value = 0;
  bool emitting = false;

  void serialize(auto& archive) { archive(index, value, emitting); }
};

/// What a flood or a run of steps reads. It changes only between them.
template <class Links>
struct ScentMedium {
  /// Bounds on lambda times decay. At 1 or more, a cell could outshine all its neighbors.
  static constexpr std::int32_t least_gain = wide::to_factor(0x1p-940);
  static constexpr std::int32_t most_gain = wide::to_factor(0.95);

  GridLayout layout;
  Links links;
  LineBuffer<std::uint32_t> gains;  ///< A plane of wide factors.
  LineBuffer<ScentSeed> seeds;
  float diffusion = 0;
  std::uint32_t usual_gain = 0;
  std::size_t unusual_gains = 0;

  explicit ScentMedium(std::pmr::memory_resource* memory)
      : links(memory), gains(memory), seeds(memory) {}

  void reset(const GridLayout& grid, double share, double decay) {
    layout = grid;
    links.reset(grid);
    diffusion = static_cast<float>(share);
    usual_gain = static_cast<std::uint32_t>(wide::to_factor(decay));
    gains.assign(grid.plane_size(), usual_gain);
  }

  void set_gain(std::size_t index, std::int32_t factor) {
    const auto gain = static_cast<std::uint32_t>(factor);
    unusual_gains += gain != usual_gain ? 1U : 0U;
    unusual_gains -= gains[index] != usual_gain ? 1U : 0U;
    gains[index] = gain;
  }

  void sort_seeds(bool strongest_first) {
    const auto key = [&](const ScentSeed& seed) {
      return std::tuple(strongest_first ? ~seed.value : 0, seed.index, seed.value, seed.emitting);
    };
    std::sort(seeds.begin(), seeds.end(),
              [&](const ScentSeed& a, const ScentSeed& b) { return key(a) < key(b); });
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(links, seeds);
    layout.transfer(archive, gains.data());
    if constexpr (Archive::loading) {
      bool valid = true;
      for (const std::uint32_t gain : gains) {
        const auto factor = static_cast<std::int32_t>(gain);
        valid &= factor >= least_gain && factor <= most_gain;
        unusual_gains += gain != usual_gain ? 1U : 0U;
      }
      for (const ScentSeed& seed : seeds) {
        valid &= layout.holds(seed.index) && links.open(seed.index) && seed.value >= wide::faintest;
      }
      archive.require(valid, "the inputs of its unfinished work are out of range");
    }
  }
};

/// Gives a band of scent one plain step. The medium's seeds must be in order of index.
template <class Medium>
class ScentKernel {
 public:
  static constexpr int substeps = 1;

  explicit ScentKernel(const Medium& medium) : medium_(&medium) {}

  [[nodiscard]] const std::int8_t* links() const { return medium_->links.first(); }

  template <class Isa>
  THRONG_KERNEL void operator()(Isa isa, const Band<std::uint32_t>& band) const {
    if (medium_->unusual_gains != 0) {
      diffuse<false, true>(isa, band);
    } else if (band.streams) {
      diffuse<true, false>(isa, band);
    } else {
      diffuse<false, false>(isa, band);
    }
    apply_seeds(band);
  }

 private:
  template <bool Streams, bool Uneven, class Isa>
  THRONG_KERNEL void diffuse(Isa /*isa*/, Band<std::uint32_t> band) const {
    using U = simd::Pack<std::uint32_t, Isa>;
    using F = simd::Pack<float, Isa>;
    const U usual_gain(medium_->usual_gain);
    const F diffusion(medium_->diffusion);
    for (; band.lines > 0; band.advance<2>()) {
      const std::int8_t* line_links = links() + band.index;
      const std::uint32_t* gains = &medium_->gains[band.index];
      LineWindow<U> window(band.slices[1]);
      for (std::size_t x = 0; x < band.count; x += U::size) {
        window.move_to(band.slices[1] + x);
        const U neighbors[4]{window.at(-1), window.at(1), U::load(band.slices[0] + x),
                             U::load(band.slices[2] + x)};
        const U gain = Uneven ? U::load(gains + x) : usual_gain;
        const U next =
            wide::update(window.at(0), neighbors, U::load(line_links + x), diffusion, gain);
        band.put<Streams>(next, 0, x, line_links);
      }
    }
  }

  void apply_seeds(Band<std::uint32_t> band) const {
    const auto& seeds = medium_->seeds;
    for (auto seed = seeds.begin(); band.lines > 0; band.advance<2>()) {
      seed = std::partition_point(seed, seeds.end(),
                                  [&](const ScentSeed& one) { return one.index < band.index; });
      for (; seed != seeds.end() && seed->index < band.index + band.count; ++seed) {
        std::uint32_t& value = band.out[seed->index - band.index];
        const wide::Scale<std::uint32_t> scale((std::max)(value, seed->value));
        value = seed->emitting ? scale.product(scale.real(value) + scale.real(seed->value), 0)
                               : (std::max)(value, seed->value);
      }
    }
  }

  const Medium* medium_;
};

}  // namespace throng::detail
