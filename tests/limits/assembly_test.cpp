#include <array>
#include <cstdint>
#include <throng/assembly.hpp>
#include "limits.hpp"

namespace {

const std::array<throng::Vec3f, 4> corners{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
const std::array<std::uint32_t, 12> faces{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
const throng::MeshView tetrahedron{corners, faces};

}  // namespace

TEST_CASE("there are at most 2^24 agents and 2^24 ports") {
  constexpr int past = (1 << 24) + 1;
  const test::Zeros<throng::Vec3f> points(past);
  CHECK_REFUSED("16777216", throng::Ensemble<>::create({.agents = past}));
  CHECK_REFUSED("16777216", throng::Ports::create({.positions = points.span(), .spacing = 1}));
  CHECK_REFUSED("16777216", throng::ports_from_points(points.span()));
  CHECK_REFUSED("16777216", throng::ports_from_surface(tetrahedron, {.count = past}));
  CHECK_REFUSED("16777216", throng::ports_from_mesh(tetrahedron, {.count = past}));
}

TEST_CASE("a mesh has at most 2^26 triangles") {
  const test::Zeros<std::uint32_t> indices(3 * ((std::size_t{1} << 26U) + 1));
  CHECK_REFUSED("67108864", throng::voxelize({corners, indices.span()}, {.cell = 1}));
  CHECK_REFUSED("67108864", throng::ports_from_surface({corners, indices.span()}, {.count = 1}));
}

TEST_CASE("a grid of voxels has at most 2^30 cells") {
  CHECK_REFUSED("2^30", throng::VoxelGrid::create({.size = {1024, 1024, 1025}}));
  CHECK_REFUSED("2^30", throng::VoxelGrid::create({.size = throng::Vec3i::Constant(INT32_MAX)}));
  CHECK_REFUSED("2^30", throng::voxelize(tetrahedron, {.cell = 1e-4}));
  CHECK_REFUSED("2^30", throng::voxelize(tetrahedron, {.cell = 1e-300}));
  CHECK_REFUSED("2^30", throng::voxelize(tetrahedron, {.count = (1U << 30U) + 1}));
}

TEST_CASE("coordinates are within 1e15, and growth within 2^20 agent sizes") {
  auto swarm = *throng::Ensemble<>::create({.agents = 0, .size = 1});
  CHECK_REFUSED("1e+15", swarm.add_agent({2e15F, 0, 0}));
  CHECK_REFUSED("1e15", swarm.set_speed(2e15F));
  test::must(swarm.add_agent({0x1p21F, 0, 0}));
  CHECK_REFUSED("2^20", swarm.grow());
}
