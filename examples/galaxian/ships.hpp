#pragma once

// The six families of the battle. Lengths are in the paper's units, and times in steps.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <string_view>
#include <throng/interaction.hpp>

namespace galaxian {

using namespace throng;

struct Flier {
  Vec3f heading = Vec3f::UnitX();
  EntityId target;
  std::uint32_t reloaded_at = 0;
};

struct Fighter : Flier {
  EntityId cruiser;
  EntityId attacker;  ///< Who hit it last.
  std::uint32_t shaken_until = 0;
  std::int32_t hull = 3;

  static RadiusHalo halo() { return {1000}; }
  void serialize(auto& archive) {
    archive(heading, target, reloaded_at, cruiser, attacker, shaken_until, hull);
  }
};

struct WFighter;
struct BCruiser;
struct WCruiser;

struct BFighter : Fighter {
  static constexpr std::string_view name = "BFighter";
  using Enemy = WFighter;
  using Cruiser = BCruiser;
};

struct WFighter : Fighter {
  static constexpr std::string_view name = "WFighter";
  using Enemy = BFighter;
  using Cruiser = WCruiser;
  EntityId squad;
  std::uint32_t rallies_at = 0;  ///< Until then it flies alone.

  void serialize(auto& archive) {
    Fighter::serialize(archive);
    archive(squad, rallies_at);
  }
};

struct WSquad : Flier {
  static constexpr std::string_view name = "WSquad";
  std::array<EntityId, 9> members{};  ///< By place in the formation; an empty place is false.
  std::uint32_t gives_up_at = 0;

  [[nodiscard]] std::size_t size() const { return members.size() - room(); }
  [[nodiscard]] std::size_t room() const {
    return static_cast<std::size_t>(std::ranges::count(members, EntityId{}));
  }
  void serialize(auto& archive) { archive(heading, target, reloaded_at, members, gives_up_at); }
};

struct BFrigate {
  static constexpr std::string_view name = "BFrigate";
  std::int32_t hull = 60;
  std::uint32_t reloaded_at = 0;
  void serialize(auto& archive) { archive(hull, reloaded_at); }
};

struct Cruiser {
  std::int32_t hangar = 0;  ///< Each fighter lost is replaced, so the fleet keeps its size.
  void serialize(auto& archive) { archive(hangar); }
};

struct BCruiser : Cruiser {
  static constexpr std::string_view name = "BCruiser";
  static constexpr float facing = -1;
  using Launches = BFighter;
};

struct WCruiser : Cruiser {
  static constexpr std::string_view name = "WCruiser";
  static constexpr float facing = 1;
  using Launches = WFighter;
};

template <class F>
concept AnyFighter = std::derived_from<F, Fighter>;

inline std::uint32_t now(const auto& view) { return static_cast<std::uint32_t>(view.number()); }

/// Turns toward a direction, or away from a wall that is close ahead, and flies on.
inline void fly(Flier& ship, auto& step, const Vec3f& toward, float speed = 12) {
  const Vec3f ahead = step.position() + Vec3f(350, 300, 100).cwiseProduct(ship.heading);
  const Vec3f back_inside = step.domain().confine(ahead) - ahead;
  const float turn = step.random().uniform(0.02F, 0.34F);  // a steady one would circle forever
  ship.heading = normalized(ship.heading + turn * normalized(toward) + 0.001F * back_inside);
  step.move_by(speed * ship.heading);
}

}  // namespace galaxian
