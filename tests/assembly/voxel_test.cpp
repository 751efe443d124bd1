#include <cmath>
#include <numbers>
#include "fixtures.hpp"

namespace test {
namespace {

using throng::voxelize;

/// A ring around the z axis, of radii 1 and 0.3, turned by a pose.
throng::Mesh torus(const throng::PoseAxes& pose) {
  const auto point = [&](int around, int across) {
    const float u = static_cast<float>(around % 96) * std::numbers::pi_v<float> / 48;
    const float v = static_cast<float>(across % 48) * std::numbers::pi_v<float> / 24;
    const float radius = 1 + 0.3F * std::cos(v);
    return pose.to_world({radius * std::cos(u), radius * std::sin(u), 0.3F * std::sin(v)});
  };
  throng::Mesh mesh;
  for (int u = 0; u < 96; ++u) {
    for (int v = 0; v < 48; ++v) {
      add_quad(mesh, {point(u, v), point(u + 1, v), point(u + 1, v + 1), point(u, v + 1)});
    }
  }
  return mesh;
}

void for_each_cell(const Vec3i& size, const auto& fn) {
  for (int at = 0; at < size.prod(); ++at) {
    fn(Vec3i(at % size.x(), at / size.x() % size.y(), at / size.x() / size.y()));
  }
}

TEST_CASE("a cube gives n x n x n voxels at any scale or offset") {
  for (const auto [side, offset] : std::vector<std::array<float, 2>>{
           {1, 0}, {0.3F, -7.1F}, {1e-20F, 0}, {3e25F, 1e26F}, {0.7F, 1000}, {8, 1e5F}}) {
    const auto cube = box_mesh(Vec3f::Constant(offset), Vec3f::Constant(offset + side));
    for (const std::size_t n : {1U, 2U, 3U, 10U, 65U}) {
      CAPTURE(side);
      CAPTURE(n);
      const double cell = side / static_cast<double>(n);
      const std::size_t inner = n > 2 ? n - 2 : 0;
      CHECK(must(voxelize(cube, {.cell = cell})).count() == n * n * n);
      CHECK(must(voxelize(cube, {.cell = cell, .fill = throng::VoxelFill::surface})).count() ==
            n * n * n - inner * inner * inner);
    }
    CHECK(must(voxelize(cube, {.count = 1000})).count() == 1000);
    CHECK(must(voxelize(cube, {.count = 999})).count() == 729);
  }
}

TEST_CASE("a solid keeps its hole: it is the cells whose centers are in a torus") {
  const throng::PoseAxes pose({{5, -2, 1}, throng::Rotation::about({1, 2, 3}, 0.9F)});
  const auto grid = must(voxelize(torus(pose), {.cell = 0.035}));
  int wrong = 0;
  for_each_cell(grid.layout().size, [&](const Vec3i& cell) {
    const Vec3f local = pose.to_local(grid.center(cell).cast<float>());
    const float outside = std::hypot(std::hypot(local.x(), local.y()) - 1, local.z()) - 0.3F;
    wrong += (grid.filled(cell) ? outside > 0.003F : outside < -0.003F) ? 1 : 0;
  });
  CHECK(wrong == 0);
}

TEST_CASE("parts that touch, overlap or lie apart fill exactly their union, however wound") {
  throng::Mesh parts = box_mesh({0, 0, 0}, {6, 1, 4});
  add_box(parts, {0, 1, 0}, {2, 5, 4});
  add_box(parts, {1, 3, 1}, {3, 4, 2});
  add_box(parts, {5, 4, 2}, {6, 5, 3});
  CHECK(must(voxelize(parts, {.cell = 0.5})).count() == (24 + 32 + 1 + 1) * 8);
  std::ranges::reverse(parts.indices);
  CHECK(must(voxelize(parts, {.cell = 0.5})).count() == (24 + 32 + 1 + 1) * 8);
}

TEST_CASE("an open box stays a cup, and a sheet is one cell thick") {
  throng::Mesh cup = box_mesh();
  cup.indices.resize(30);
  CHECK(must(voxelize(cup, {.cell = 0.1})).count() == 1000 - 8 * 8 * 9);
  cup.indices.resize(6);
  CHECK(must(voxelize(cup, {.cell = 0.1})).count() == 100);
}

TEST_CASE("a slot narrower than a cell stays open, and thin rods and plates stay whole") {
  throng::Mesh slotted = box_mesh({0, 0, 0}, {4.2F, 9, 9});
  add_box(slotted, {4.8F, 0, 0}, {9, 9, 9});
  CHECK(must(voxelize(slotted, {.cell = 1})).count() == 8 * 9 * 9);

  throng::Mesh pinned = box_mesh({0, 0, 0}, {4, 4, 4});
  add_box(pinned, {1.1F, 1.1F, 3}, {1.2F, 1.2F, 10});
  CHECK(must(voxelize(pinned, {.cell = 1})).count() == 64 + 6);

  const throng::PoseAxes tilt({.rotation = throng::Rotation::about({1, 2, 0}, 0.4F)});
  throng::Mesh plate = box_mesh({0, 0, 0}, {20, 20, 0.5F});
  for (Vec3f& vertex : plate.vertices) {
    vertex = tilt.to_world(vertex);
  }
  const auto grid = must(voxelize(plate, {.cell = 1}));
  for_each_cell({12, 12, 1}, [&](Vec3i cell) {
    for (cell += Vec3i(4, 4, 0); grid.contains(cell) && !grid.filled(cell);) {
      ++cell.z();
    }
    CHECK(grid.filled(cell));
  });
}

TEST_CASE("a fitted cell size fills nearly as many cells as asked for, and never more") {
  const auto ring = torus(throng::PoseAxes({.rotation = throng::Rotation::about({1, 1, 0}, 1)}));
  for (const std::size_t count : {1U, 700U, 20'000U}) {
    const std::size_t filled = must(throng::ports_from_mesh(ring, {.count = count})).size();
    CHECK(filled <= count);
    CHECK(filled >= count - count / 50);
  }
}

TEST_CASE("a long, thin, slanted triangle fills the cells along it, and no others") {
  const std::vector<Vec3f> corners{{0, 0, 0}, {9, 7, 5}, {9, 7.05F, 5}};
  const std::vector<std::uint32_t> face{0, 1, 2};
  const auto grid = must(voxelize({corners, face}, {.cell = 0.1}));
  std::vector<Vec3f> along(2001);
  for (std::size_t at = 1; at < along.size(); ++at) {
    along[at] = (corners[1] + corners[2]) * static_cast<float>(at) / 4001;
    CHECK(grid.filled(((along[at].cast<double>() - grid.layout().origin) / 0.1).cast<int>()));
  }
  grid.for_each([&](const Vec3i& cell) {
    REQUIRE(distance_to_nearest(grid.center(cell).cast<float>(), std::span(along).subspan(1)) <
            0.12F);
  });
}

TEST_CASE("enclosed cells are those that a plain search from outside does not reach") {
  throng::Random random(5);
  for (const Vec3i& size : {Vec3i(1, 1, 1), Vec3i(64, 5, 6), Vec3i(131, 7, 5), Vec3i(9, 20, 20)}) {
    std::vector<std::uint8_t> bytes(static_cast<std::size_t>(size.prod()));
    std::ranges::generate(bytes, [&] { return random.chance(0.62); });
    auto grid = must(throng::VoxelGrid::create({.size = size}, bytes));
    auto reached = must(throng::VoxelGrid::create({.size = size}));
    for (bool growing = true; std::exchange(growing, false);) {
      for_each_cell(size, [&](const Vec3i& cell) {
        for (const Vec3i& side : throng::GrowthSite::sides()) {
          if (!grid.filled(cell) && !reached.filled(cell) &&
              (!grid.contains(cell + side) || reached.filled(cell + side))) {
            growing = reached.set(cell);
          }
        }
      });
    }
    grid = grid.with_enclosed();
    int wrong = 0;
    for_each_cell(size, [&](const Vec3i& at) { wrong += grid.filled(at) == reached.filled(at); });
    CHECK(wrong == 0);
    CHECK(grid.count() + reached.count() == bytes.size());
  }
}

TEST_CASE("a grid's ports are the centers of its filled cells") {
  const std::vector<std::uint8_t> bytes{0, 1, 0, 0, 0, 0, 9, 0};
  const auto grid = must(throng::VoxelGrid::create({{2, 2, 2}, 0.5, {10, 0, 0}}, bytes));
  const auto ports = must(throng::ports_from_voxels(grid));
  REQUIRE(ports.size() == 2);
  CHECK(ports.positions()[0] == Vec3f(10.75F, 0.25F, 0.25F));
  CHECK(ports.positions()[1] == Vec3f(10.25F, 0.75F, 0.75F));
  CHECK(fails_with(throng::VoxelGrid::create({{2, 2, 3}}, bytes), "12 cells, not 8"));
  CHECK(fails_with(throng::ports_from_voxels(must(throng::VoxelGrid::create({}))), "one port"));
}

TEST_CASE("bad meshes and cell sizes are named errors") {
  const auto refused = [](const throng::Mesh& mesh, std::string_view words) {
    return fails_with(voxelize(mesh, {.cell = 0.1}), words) &&
           fails_with(throng::Surface::create(mesh), words);
  };
  throng::Mesh mesh = box_mesh();
  for (const double cell : {1e-5, 1e-300, 5e-324}) {
    CHECK(fails_with(voxelize(mesh, {.cell = cell}), "use larger cells"));
  }
  CHECK(fails_with(voxelize(mesh, {.cell = -1}), "positive and finite"));
  CHECK(fails_with(voxelize(mesh, {.cell = std::nan("")}), "positive and finite"));
  CHECK(fails_with(voxelize(mesh, {}), "either"));
  CHECK(fails_with(throng::ports_from_mesh(mesh, {.count = 1U << 25U}), "at most 16777216"));
  mesh.indices[7] = 24;
  CHECK(refused(mesh, "triangle 2: index 24"));
  mesh.vertices[3].y() = std::nanf("");
  CHECK(refused(mesh, "vertex 3 is NaN"));
  mesh.indices.pop_back();
  CHECK(refused(mesh, "35 indices"));
  CHECK(refused(box_mesh({0, 0, 0}, {1, 0, 0}), "zero area"));
  CHECK(refused({}, "zero area"));
}

/// Cells that touch at a corner count as joined.
int count_parts(throng::VoxelGrid grid) {
  std::vector<Vec3i> cells;
  grid.for_each([&](const Vec3i& cell) { cells.push_back(cell); });
  int parts = 0;
  for (const Vec3i& first : cells) {
    parts += grid.filled(first) ? 1 : 0;
    for (std::vector<Vec3i> open{first}; !open.empty();) {
      const Vec3i cell = open.back();
      open.pop_back();
      if (grid.filled(cell)) {
        grid.set(cell, false);
        for_each_cell({3, 3, 3},
                      [&](const Vec3i& step) { open.emplace_back(cell + step - Vec3i::Ones()); });
      }
    }
  }
  return parts;
}

TEST_CASE("a slanted rod of any thickness stays in one piece") {
  throng::Random random(4);
  for (int trial = 0; trial < 200; ++trial) {
    const float thickness = random.uniform(0.1F, 2.0F);
    const throng::PoseAxes tilt({.rotation = throng::Rotation::about(random.direction<float, 3>(),
                                                                     random.uniform(0.0F, 3.0F))});
    throng::Mesh rod = box_mesh({0, 0, 0}, {thickness, thickness, 35});
    for (Vec3f& vertex : rod.vertices) {
      vertex = tilt.to_world(vertex);
    }
    CAPTURE(thickness);
    CHECK(count_parts(must(voxelize(rod, {.cell = 1}))) == 1);
  }
}

TEST_CASE("a solid at the limit is refused before any grid is allocated") {
  CountingResource memory;
  CHECK(fails_with(voxelize(box_mesh(), {.cell = 1.0 / 1024}, {.memory = &memory}), "to spare"));
  CHECK(memory.peak_bytes < 1'000'000);
}

}  // namespace
}  // namespace test
