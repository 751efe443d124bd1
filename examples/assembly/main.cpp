// The three use cases of Truman and von Mammen's "Interactive Self-Assembling Agent Ensembles".

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>
#include <throng/assembly.hpp>
#include "show.hpp"

namespace {

using assembly::Model;
using assembly::Show;
using example::must;

struct Settings {
  std::string mode = "shapes";
  std::string matcher = "optimal";
  std::string rule = "all-sides";
  std::vector<Model> models;
  throng::EnsembleOptions ensemble{.agents = 0, .box = {5, 5, 5}, .speed = 4};
  throng::Context context;

  [[nodiscard]] std::size_t agents() const { return static_cast<std::size_t>(ensemble.agents); }
};

/// Figure 1: the agents form one shape after another.
template <class Matcher>
void form_shapes(Show& show, Settings settings, throng::Flight flight) {
  std::vector<throng::Ports> shapes;
  shapes.reserve(settings.models.size());
  for (const Model& model : settings.models) {
    shapes.push_back(must(throng::ports_from_mesh(model.mesh, {.count = settings.agents()})));
  }
  settings.ensemble.size = shapes[0].spacing();
  auto swarm = must(throng::Ensemble<Matcher>::create(settings.ensemble, settings.context));
  show.shot = {.agent_size = shapes[0].spacing() / 2};
  const example::Replay replay = show.film(swarm, "Shapes");
  show.photograph(swarm, std::to_string(swarm.size()) + " agents, scattered");
  for (std::size_t next = 0; next < shapes.size(); ++next) {
    const Model& model = settings.models[next];
    must(swarm.assemble(shapes[next], {}, {.flight = flight}));
    show.shot = {.radius = model.radius() * 1.1F, .agent_size = shapes[next].spacing()};
    if (next > 0) {
      show.run_partly(swarm, 0.5F);
      show.photograph(swarm, "changing shape");
    }
    show.run(swarm);
    show.photograph(swarm, model.name);
  }
  show.report(swarm, &settings.models.back());
}

/// Figure 2: the agents lock onto the closest of the ports that are sampled on a surface.
void cover_surfaces(Show& show, const Settings& settings) {
  auto swarm = must(throng::Ensemble<>::create(settings.ensemble, settings.context));
  const example::Replay replay = show.film(swarm, "Surfaces");
  for (const Model& model : settings.models) {
    const auto surface =
        must(throng::Surface::create(model.mesh, throng::SurfaceFaces::outer, settings.context));
    const auto cover = [&](throng::SampleSpread spread) {
      const auto ports = must(
          throng::ports_from_surface(surface, {settings.agents(), spread, settings.ensemble.seed}));
      must(swarm.assemble(ports));
      show.shot = {.radius = model.radius() * 1.1F,
                   .agent_size = 0.55F * ports.spacing(),
                   .backdrop = &model,
                   .ports = true,
                   .frames_all = false};
    };
    cover(throng::SampleSpread::random);
    show.run(swarm, 0.15F);
    show.photograph(swarm, "flying to " + model.name);
    show.run(swarm);
    show.photograph(swarm, "on random ports");
    cover(throng::SampleSpread::even);
    show.run(swarm);
    show.photograph(swarm, "on evenly spaced ports");
  }
  show.report(swarm, &settings.models.back());
}

/// Figure 3. The chosen rule gets all the agents; the others get a few thousand, to compare with.
template <throng::GrowthRule Rule>
void grow_clusters(Show& show, Settings settings, const std::string& rule) {
  throng::EnsembleOptions& options = settings.ensemble;
  options.agents = rule == settings.rule ? options.agents : std::min(options.agents, 4000);
  options.size = 0.13F;
  const double seeds = std::max(10.0, options.agents / 400.0);
  options.box *= static_cast<float>(throng::math::exp(throng::math::log(seeds / 10) / 3));
  auto swarm = must(throng::Ensemble<throng::NearestPort, Rule>::create(options, settings.context));
  must(swarm.grow({.seed_chance = std::min(seeds / options.agents, 1.0)}));
  show.shot = {.agent_size = options.size, .ports = true, .z_up = true};
  const example::Replay replay = show.film(swarm, "Growth: " + rule);
  show.run(swarm);
  show.photograph(swarm, "rule: " + rule);
  if (rule == settings.rule) {
    show.report(swarm, nullptr);
  }
}

Settings parse(example::App& app, int argc, char** argv) {
  Settings settings;
  std::vector<std::string> files;
  app.choice("--mode", settings.mode, "The use case", {"shapes", "surface", "growth"});
  app.files("--mesh", files, "Meshes to form or cover, in turn");
  app.option("--agents", settings.ensemble.agents, "0 is 20000 for shapes, and otherwise 4000", 0,
             throng::EnsembleOptions::max_agents);
  app.choice("--matcher", settings.matcher, "For shapes", {"optimal", "nearest"});
  app.choice("--rule", settings.rule, "For growth", {"all-sides", "planar", "most-recent"});
  app.parse(argc, argv);

  const bool shapes = settings.mode == "shapes";
  if (settings.mode == "growth" && !files.empty()) {
    example::fail("--mode growth takes no --mesh");
  }
  for (const std::string& file : files) {
    settings.models.push_back(assembly::load_model(file));
  }
  if (files.empty()) {
    settings.models =
        shapes ? std::vector{assembly::shield(), assembly::sword()} : std::vector{assembly::knot()};
  }
  if (settings.ensemble.agents == 0) {
    settings.ensemble.agents = shapes ? 20'000 : 4000;
  }
  settings.ensemble.seed = app.seed();
  settings.context = app.context();
  return settings;
}

}  // namespace

int main(int argc, char** argv) {
  example::App app("assembly", "Agents assemble into shapes, cover surfaces, or grow clusters");
  const Settings settings = parse(app, argc, argv);
  Show show(app);
  if (settings.mode == "growth") {
    grow_clusters<throng::AllSides>(show, settings, "all-sides");
    grow_clusters<throng::Planar>(show, settings, "planar");
    grow_clusters<throng::MostRecent>(show, settings, "most-recent");
    return show.finish("Self-assembly: clusters grow by three rules");
  }
  if (settings.mode == "surface") {
    cover_surfaces(show, settings);
    return show.finish("Self-assembly: agents cover a surface");
  }
  if (settings.matcher == "optimal") {
    form_shapes<throng::LeastSquares>(show, settings, throng::Flight::together);
  } else {
    form_shapes<throng::NearestPort>(show, settings, throng::Flight::constant_speed);
  }
  return show.finish("Self-assembly: agents form shapes");
}
