#pragma once

// Moves agents toward goals that are fixed in the anchor's frame. Positions stay as x, y, z
// triples, which is how hosts draw them; three blends part them into packs and three rejoin them.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <throng/assembly/pose.hpp>
#include <throng/core/context.hpp>
#include <throng/core/simd.hpp>

namespace throng::detail::assembly {

/// What moves an agent.
enum class Drive : std::uint8_t {
  none,
  cruising,  ///< At the common speed.
  paced,     ///< By the common share of its way.
  carried,   ///< It is at its goal, wherever the anchor goes.
};

/// The drives of 64 agents, a bit for each.
struct Squad {
  static constexpr std::size_t size = 64;

  std::uint64_t cruising = 0;
  std::uint64_t paced = 0;
  std::uint64_t carried = 0;
  std::uint64_t arrived = 0;  ///< In the last flight.

  void serialize(auto& archive) { archive(cruising, paced, carried); }
};

struct FlightStep {
  PoseAxes anchor;
  float reach = 0;     ///< The way that a cruising agent covers.
  float share = 0;     ///< At 1, paced agents arrive.
  bool carry = false;  ///< Whether the carried agents may be out of place.
};

/// As many points as a pack has lanes. Lane l holds the point p for which 3p = l, modulo the size.
template <class Floats>
struct PointPack {
  static constexpr std::size_t size = Floats::size;
  Floats x;
  Floats y;
  Floats z;

  /// The lanes of one of the three packs in memory that hold one axis.
  THRONG_KERNEL static auto lanes(std::size_t pack, std::size_t axis) {
    return Floats::Mask::from_bits(0x49249U << ((axis + 2 * pack * size) % 3));
  }

  THRONG_KERNEL static PointPack load(const Vec3f* points) {
    const Floats a = Floats::load(points->data());
    const Floats b = Floats::load(points->data() + size);
    const Floats c = Floats::load(points->data() + 2 * size);
    const auto part = [&](std::size_t axis) THRONG_KERNEL {
      return select(lanes(0, axis), a, select(lanes(1, axis), b, c));
    };
    const Floats second = part(1);
    const Floats third = part(2);
    return {part(0), second.template slide<1>(second), third.template slide<2>(third)};
  }

  THRONG_KERNEL void store(Vec3f* points) const {
    const Floats second = y.template slide<size - 1>(y);
    const Floats third = z.template slide<size - 2>(z);
    const auto join = [&](std::size_t pack) THRONG_KERNEL {
      select(lanes(pack, 0), x, select(lanes(pack, 1), second, third))
          .store(points->data() + pack * size);
    };
    join(0);
    join(1);
    join(2);
  }

  static constexpr auto bit_of_lane = [] {
    std::array<std::int32_t, size> bits{};
    for (std::size_t point = 0; point < size; ++point) {
      bits[3 * point % size] = 1 << point;
    }
    return bits;
  }();

  /// From a bit for each lane to a bit for each point, with no branch.
  static std::uint64_t points_of(std::uint32_t lanes) {
    return points_of_byte[0][lanes & 255U] | points_of_byte[1][lanes >> 8U];
  }

  static constexpr auto points_of_byte = [] {
    std::array<std::array<std::uint16_t, 256>, 2> points{};
    for (std::size_t lane = 0; lane < size; ++lane) {
      for (std::size_t byte = 0; byte < 256; ++byte) {
        const bool has_lane = ((byte >> (lane % 8)) & 1U) != 0;
        points[lane / 8][byte] |= static_cast<std::uint16_t>(has_lane ? bit_of_lane[lane] : 0);
      }
    }
    return points;
  }();
};

template <class Isa>
class Flyer {
  using Floats = simd::Pack<float, Isa>;
  using Integers = simd::Pack<std::int32_t, Isa>;
  using Mask = typename Floats::Mask;
  using Points = PointPack<Floats>;

 public:
  THRONG_KERNEL static void fly(const FlightStep& step, Squad& squad, Vec3f* positions,
                                const Vec3f* goals) {
    const std::uint64_t due = step.share >= 1 ? squad.paced : 0;
    const std::uint64_t placed = due | (step.carry ? squad.carried : 0);
    std::uint64_t arrived = due;
    for (std::uint64_t rest = squad.cruising | squad.paced | placed; rest != 0;) {
      const std::size_t first =
          static_cast<std::size_t>(std::countr_zero(rest)) & ~(Floats::size - 1);
      rest &= ~(((std::uint64_t{1} << Floats::size) - 1) << first);
      const Points from = Points::load(positions + first);
      const Points to = to_world(step.anchor, Points::load(goals + first));
      const Points way{to.x - from.x, to.y - from.y, to.z - from.z};
      const Floats distance = sqrt(way.x * way.x + way.y * way.y + way.z * way.z);
      const Mask cruising = lanes_of(squad.cruising >> first);
      const Mask landing = cruising & (distance <= step.reach);
      const Floats share = select(
          cruising, step.reach / maximum(distance, (std::max)(step.reach, 1e-30F)), step.share);
      const Mask there = landing | lanes_of(placed >> first);
      // A still agent keeps its bits: adding 0 to -0 would show which agents share a pack.
      const Mask moving = lanes_of((squad.cruising | squad.paced) >> first);
      const Points next{select(there, to.x, select(moving, from.x + way.x * share, from.x)),
                        select(there, to.y, select(moving, from.y + way.y * share, from.y)),
                        select(there, to.z, select(moving, from.z + way.z * share, from.z))};
      next.store(positions + first);
      arrived |= Points::points_of(landing.bits()) << first;
    }
    squad.arrived = arrived;
  }

 private:
  THRONG_KERNEL static Mask lanes_of(std::uint64_t bits) {
    return (Integers::load(Points::bit_of_lane.data()) & static_cast<std::int32_t>(bits)) != 0;
  }

  /// Term by term as `PoseAxes::to_world`.
  THRONG_KERNEL static Points to_world(const PoseAxes& pose, const Points& local) {
    const auto along = [&](std::size_t axis) THRONG_KERNEL {
      return local.x * pose.x_axis.data()[axis] + local.y * pose.y_axis.data()[axis] +
             local.z * pose.z_axis.data()[axis] + pose.origin.data()[axis];
    };
    return {along(0), along(1), along(2)};
  }
};

/// There is a position and a goal for every place in every squad.
template <class Point>
void fly(const FlightStep& step, std::span<Squad> squads, Point* positions, const Point* goals,
         const Context& context) {
  parallel_for(context.executor, squads.size(), 1024,
               [&](std::size_t begin, std::size_t end, std::size_t) {
                 simd::dispatch(context.simd, [&]<class Isa>(Isa) THRONG_KERNEL {
                   // No store can change a copy.
                   // NOLINTNEXTLINE(performance-unnecessary-copy-initialization)
                   const FlightStep own = step;
                   for (std::size_t at = begin; at < end; ++at) {
                     Flyer<Isa>::fly(own, squads[at], positions + at * Squad::size,
                                     goals + at * Squad::size);
                   }
                 });
               });
}

}  // namespace throng::detail::assembly
