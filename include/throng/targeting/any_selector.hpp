#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <throng/core/simd.hpp>
#include <throng/targeting/bit_rows.hpp>
#include <throng/targeting/selectors.hpp>

namespace throng::detail::targeting {

/// Any selector, which it does not own, behind one indirect call for a row of costs.
struct AnySelector {
  /// Writes the costs of the spaces whose bits are set in `allowed`.
  void (*price)(const void*, const AgentView&, const SpaceView* spaces,
                std::span<const std::uint64_t> allowed, double* costs) = nullptr;
  /// Set for the library's own selectors, whose cost for the unassigned is distance plus this.
  double (*bias)(const void*, const AgentView&) = nullptr;
  bool (*pins)(const void*, const AgentView&) = nullptr;
  void (*exact_costs)(const void*, std::span<const Pairing>, std::span<double>) = nullptr;
  const void* object = nullptr;
  bool rebalances = false;
  bool assigns = false;
  bool keeps_households = false;

  [[nodiscard]] double cost(const std::same_as<AgentView> auto& agent,
                            const SpaceView& space) const {
    const std::uint64_t first = 1;
    double found = 0;
    price(object, agent, &space, {&first, 1}, &found);
    return found;
  }

  template <TargetSelector S>
  static AnySelector of(const void* selector) {
    AnySelector any{.price = price_with<S>, .object = selector, .rebalances = S::rebalances};
    if constexpr (std::same_as<S, MedicalTreatment>) {
      any.bias = [](const void* self, const AgentView& agent) { return as<S>(self).bias(agent); };
    } else if constexpr (std::same_as<S, Nearest> || std::same_as<S, PersistentAssignment> ||
                         std::same_as<S, Households>) {
      any.bias = [](const void*, const AgentView&) { return 0.0; };
    }
    if constexpr (requires { &S::pins; }) {
      any.pins = [](const void* self, const AgentView& agent) -> bool {
        return as<S>(self).pins(agent);
      };
    }
    if constexpr (requires { &S::exact_costs; } || LazySelector<S>) {
      static_assert(LazySelector<S>, "exact_costs takes (span<const Pairing>, span<double>) const");
      any.exact_costs = [](const void* self, std::span<const Pairing> pairs,
                           std::span<double> costs) { as<S>(self).exact_costs(pairs, costs); };
    }
    if constexpr (requires { S::assigns; }) {
      any.assigns = S::assigns;
    }
    if constexpr (requires { S::keeps_households; }) {
      static_assert(S::assigns || !S::keeps_households, "to keep households, a selector assigns");
      any.keeps_households = S::keeps_households;
    }
    return any;
  }

 private:
  template <class S>
  static const S& as(const void* self) {
    return *static_cast<const S*>(self);
  }

  template <class S>
  THRONG_FLATTEN static void price_with(const void* self, const AgentView& agent,
                                        const SpaceView* spaces,
                                        std::span<const std::uint64_t> allowed, double* costs) {
    for_each_bit(allowed, [&](std::uint32_t at) {
      costs[at] = static_cast<double>(as<S>(self).cost(agent, spaces[at]));
    });
  }
};

}  // namespace throng::detail::targeting
