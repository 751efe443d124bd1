#include <array>
#include "hostile_macros.hpp"
// clang-format off: the macros must come first
#include <throng/throng.hpp>
#include "scene.hpp"
#include "scenes/assembly.hpp"
#include "scenes/diffusion.hpp"
#include "scenes/interaction.hpp"
#include "scenes/matching.hpp"
#include "scenes/targeting.hpp"
// clang-format on

namespace engine {
namespace {

template <class S>
  requires throng::Restorable<decltype(S::model)>
constexpr Scene scene(const char* name) {
  return {name,
          [](const throng::Context& context) -> void* { return new S(context); },
          [](void* self) { delete static_cast<S*>(self); },
          [](void* self, int number) { return static_cast<S*>(self)->step(number); },
          [](const void* self) { return static_cast<const S*>(self)->model.state_hash(); },
          [](const void* self) { return static_cast<const S*>(self)->model.save(); },
          [](void* self, std::span<const std::byte> bytes) {
            return static_cast<S*>(self)->model.restore(bytes);
          }};
}

constexpr std::array all{scene<Dispatch>("matching"), scene<Town>("targeting"),
                         scene<Guards>("behavior"),   scene<Pasture>("interaction"),
                         scene<Reaction>("field"),    scene<Hunt>("scent"),
                         scene<Swarm>("assembly"),    scene<Shell>("ports")};

}  // namespace

#ifdef ENGINE_PLUGIN
[[gnu::visibility("default")]] std::span<const Scene> plugin_scenes() { return all; }
#else
std::span<const Scene> scenes() { return all; }
#endif

}  // namespace engine
