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
  CHECK(fails_with(load_text("d.ply", "ply\nformat ascii 1.0\nelement vertex 3\n"), "cut short"));
  CHECK(fails_with(load_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"), "out of range"));
  CHECK(fails_with(load_text("b.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n"), "NaN"));
  CHECK(fails_with(load_text("c.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n"), "zero area"));
}

TEST_CASE("a header that lists more than its file can hold is refused") {
  CHECK(fails_with(load_text("e.off", "OFF\n30000000 1 0\n"), "lists 30000000 items"));
  CHECK(fails_with(load_text("f.OFF", "# a note\nCOFF 3 99999999999999999999999 0\n"), "lists 9"));
  CHECK(
      fails_with(load_text("g.ply", "ply\nformat ascii 1.0\nelement vertex 30000000\nend_header\n"),
                 "lists 30000000 items"));
}

TEST_CASE("a byte order mark changes nothing") {
  const std::string corners = "0 0 0\n2 0 0\n0 3 0\n3 0 1 2\n";
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"marked.obj",
            "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 9 9 9\n" + std::string(20'000, '\n') + "f 1 2 3\n"},
           {"marked.off", "OFF\n3 1 0\n" + corners},
           {"marked.ply",
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
            "property float z\nelement face 1\nproperty list uchar int vertex_indices\n"
            "end_header\n" +
                corners}}) {
    CAPTURE(name);
    CHECK(must(throng::Surface::create(must(load_text(name, text)))).area() == 3);
    CHECK(must(throng::Surface::create(must(load_text(name, "\xEF\xBB\xBF" + text)))).area() == 3);
  }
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
      REQUIRE(distance_to_nearest(sample, shape.positions()) < 2.6F * shape.spacing());
    }
    auto swarm = must(throng::Ensemble<>::create({.agents = 3000, .speed = 99 * shape.spacing()}));
    must(swarm.assemble(shape));
    finish(swarm);
    CHECK(filled_ports(swarm) == shape.size());
  }
}

TEST_CASE("the plate's voxels have its volume and its five holes" * doctest::test_suite("data")) {
  const auto path = data_path("meshes/plate_holes.STL");
  if (!path) {
    return;
  }
  const auto mesh = must(throng::load_mesh(path->string().c_str()));
  double volume = 0;
  throng::detail::assembly::for_each_triangle(mesh, [&](const auto& triangle) {
    volume += throng::dot(triangle.corners[0], triangle.area_vector()) / 6;
  });
  const double cell = must(throng::bounds_of(mesh)).size().z() / 4;
  const auto grid = must(throng::voxelize(mesh, {.cell = cell}));
  CHECK(static_cast<double>(grid.count()) * cell * cell * cell ==
        doctest::Approx(volume).epsilon(0.03));
  // A layer's Euler number: its parts less its holes.
  int euler = 0;
  grid.for_each([&](const Vec3i& at) {
    const bool right = grid.filled(at + Vec3i(1, 0, 0));
    const bool above = grid.filled(at + Vec3i(0, 1, 0));
    const bool square = right && above && grid.filled(at + Vec3i(1, 1, 0));
    euler += at.z() == 1 ? 1 - int{right} - int{above} + int{square} : 0;
  });
  CHECK(euler == 1 - 5);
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
