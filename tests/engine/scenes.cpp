#include <array>
#include "hostile_macros.hpp"
// clang-format off: the macros must come first
#include <throng/throng.hpp>
#include "scene.hpp"
#include "scenes/assembly.hpp"
#include "scenes/compose.hpp"
#include "scenes/core.hpp"
#include "scenes/diffusion.hpp"
#include "scenes/interaction.hpp"
#include "scenes/matching.hpp"
#include "scenes/plans.hpp"
#include "scenes/targeting.hpp"
// clang-format on

namespace engine {
namespace {

constexpr std::array all{
    scene_of<Dispatch>("matching"),
    scene_of<Town, 1>("targeting"),
    scene_of<Guards>("behavior"),
    scene_of<Pasture>("interaction"),
    scene_of<Reaction, 1>("field"),
    scene_of<Hunt, 1>("scent"),
    scene_of<Swarm, 1>("assembly"),
    scene_of<Shell>("ports"),
    scene_of<Frames>("fixed-step"),
    scene_of<Errands>("plans"),
    scene_of<Village, 24>("society"),
    scene_of<Couriers, 12>("routes"),
    scene_of<Builders, 20>("crew"),
    scene_of<Town, 4>("large-targeting"),
    scene_of<Stampede>("large-interaction"),
    scene_of<Reaction, 5>("large-field"),
    scene_of<Hunt, 5>("large-scent"),
    scene_of<Drones>("large-assembly"),
    scene_of<Swarm, 8>("large-planning"),
};

}  // namespace

#ifdef ENGINE_PLUGIN
[[gnu::visibility("default")]] std::span<const Scene> plugin_scenes() { return all; }
#else
std::span<const Scene> scenes() { return all; }
#endif

}  // namespace engine
