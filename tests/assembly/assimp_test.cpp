#include <filesystem>
#include <fstream>
#include <throng/adapters/assimp.hpp>
#include "fixtures.hpp"

namespace test {
namespace {

throng::Result<throng::Mesh> load_text(const std::string& name, std::string_view text) {
  const auto path = std::filesystem::current_path() / ("assimp_test_" + name);
  std::ofstream(path, std::ios::binary) << text;
  auto mesh = throng::load_mesh(path.string().c_str());
  std::filesystem::remove(path);
  return mesh;
}

TEST_CASE("quads become triangles, and lines are left out") {
  const auto mesh = must(
      load_text("quad.obj", "v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nv 9 9 9\nf 1 2 3 4\nl 1 5\n"));
  CHECK(must(throng::Surface::create(mesh)).area() == 6);
  CHECK(must(throng::bounds_of(mesh)).high == throng::Vec3d(2, 3, 0));
}

TEST_CASE("each use of a mesh is where its nodes put it") {
  // The buffer holds the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0).
  const auto mesh = must(load_text("nodes.gltf", R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"translation": [10, 0, 0], "children": [1, 2]}, {"mesh": 0},
              {"mesh": 0, "scale": [2, 2, 2], "translation": [0, 0, 5]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri":
      "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]
  })"));
  CHECK(must(throng::bounds_of(mesh)).low == throng::Vec3d(10, 0, 0));
  CHECK(must(throng::bounds_of(mesh)).high == throng::Vec3d(12, 2, 5));
}

TEST_CASE("a file that is missing or unusable is an error that names it") {
  CHECK(fails_with(throng::load_mesh("missing.obj"), "missing.obj"));
  CHECK(fails_with(load_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"), "out of range"));
  CHECK(fails_with(load_text("b.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n"), "NaN"));
  CHECK(fails_with(load_text("c.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n"), "zero area"));
}

TEST_CASE("every public mesh gives voxels that cover its surface, and assembles" *
          doctest::test_suite("data")) {
  for (const std::string name :
       {"chest.glb", "coin.glb", "plate_holes.STL", "shield_badge.gltf", "sphere.ply", "spot.obj",
        "spot_control_mesh.obj", "sword_1handed.gltf"}) {
    const auto path = data_path("meshes/" + name);
    if (!path) {
      return;
    }
    CAPTURE(name);
    const auto mesh = must(throng::load_mesh(path->string().c_str()));
    const auto shape = must(throng::ports_from_mesh(mesh, {.count = 3000}));
    CHECK(shape.size() > 2400);
    const auto samples = must(throng::ports_from_surface(mesh, {.count = 200}));
    for (const Vec3f& sample : samples.positions()) {
      REQUIRE(distance_to_nearest(sample, shape.positions()) < 0.87F * shape.spacing());
    }
    auto swarm = must(throng::Ensemble<>::create({.agents = 3000, .speed = 99 * shape.spacing()}));
    must(swarm.assemble(shape));
    finish(swarm);
    CHECK(filled_ports(swarm) == shape.size());
  }
}

TEST_CASE("closed meshes keep all their area, and the coin loses its doubled faces" *
          doctest::test_suite("data")) {
  for (const std::string name : {"spot.obj", "sphere.ply", "plate_holes.STL", "coin.glb"}) {
    if (const auto path = data_path("meshes/" + name)) {
      CAPTURE(name);
      const auto mesh = must(throng::load_mesh(path->string().c_str()));
      const double share = must(throng::Surface::create(mesh)).area() /
                           must(throng::Surface::create(mesh, throng::SurfaceFaces::all)).area();
      CHECK((name == "coin.glb" ? share < 0.95 : share == doctest::Approx(1)));
    }
  }
}

}  // namespace
}  // namespace test
