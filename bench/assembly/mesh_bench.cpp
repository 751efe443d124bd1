// trimesh_bench.py times the same jobs in trimesh.

#include <filesystem>
#include <throng/adapters/assimp.hpp>
#include "assembly/workloads.hpp"
#include "common/bench.hpp"

namespace bench::assembly {
namespace {

/// From the triangles on, with room for the samples made in each run.
void sample_plainly(const throng::Mesh& mesh) {
  const auto surface = throng::Surface::create(mesh, throng::SurfaceFaces::all).value();
  std::vector<Vec3f> positions(1'000'000);
  std::vector<Vec3f> normals(positions.size());
  surface.sample(1, positions, normals).value();
  benchmark::DoNotOptimize(positions.data());
  benchmark::DoNotOptimize(normals.data());
}

void sample_evenly(const throng::Mesh& mesh) {
  const auto ports = throng::ports_from_surface(mesh, {100'000, throng::SampleSpread::even});
  benchmark::DoNotOptimize(ports->size());
}

void find_outer_surface(const throng::Mesh& mesh) {
  benchmark::DoNotOptimize(throng::Surface::create(mesh)->area());
}

void voxelize_solid(const throng::Mesh& mesh) {
  const double cell = throng::bounds_of(mesh)->longest_side() / 128;
  benchmark::DoNotOptimize(throng::voxelize(mesh, {.cell = cell})->count());
}

void fit_ports(const throng::Mesh& mesh) {
  benchmark::DoNotOptimize(throng::ports_from_mesh(mesh, {.count = 100'000})->size());
}

const Cases mesh_cases([] {
  for (const std::string file : {"spot.obj", "chest.glb", "plate_holes.STL"}) {
    const std::string path = THRONG_DATA_DIR "/meshes/" + file;
    const std::string prefix = "assembly/" + file + ", ";
    const auto add_job = [&](const std::string& title, void (*job)(const throng::Mesh&)) {
      add(prefix + title, "throng", [=](benchmark::State& state) {
        const auto mesh = throng::load_mesh(path.c_str()).value();
        for (auto _ : state) {
          job(mesh);
        }
      });
    };
    if (std::filesystem::exists(path)) {
      add_job("1000000 plain samples", sample_plainly);
      add_job("100000 even samples", sample_evenly);
      add_job("outer surface", find_outer_surface);
      add_job("solid 128", voxelize_solid);
      add_job("fitted to 100000", fit_ports);
    }
  }
});

}  // namespace
}  // namespace bench::assembly
