#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <throng/assembly/work.hpp>
#include <throng/core/vec.hpp>

namespace throng {

/// What a matcher decides at a trigger. All of it lasts until the matcher's work is done.
struct PortMatching {
  static constexpr std::uint32_t no_port = UINT32_MAX;

  std::span<const Vec3f> agents;  ///< In the anchor's frame.
  std::span<const Vec3f> ports;   ///< There may be more or fewer than agents, but not none.
  /// The answer, for each agent; `no_port` at first. An agent that is left with that, or with a
  /// port that does not exist or is an earlier agent's, looks for the nearest by itself.
  std::span<std::uint32_t> port_of;
  Context lent;

  [[nodiscard]] const Context& context() const { return lent; }
};

/// The paper's matcher: each agent heads for its nearest port, whoever else does.
struct NearestPort {};

/// Gives agents their ports: at once, or as `SlicedWork` to keep within the budget. It must depend
/// on the task alone.
template <class M>
concept PortMatcher = std::same_as<M, NearestPort> || std::invocable<const M&, const PortMatching&>;

}  // namespace throng
