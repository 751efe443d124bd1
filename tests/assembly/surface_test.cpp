#include <cmath>
#include <numeric>
#include "fixtures.hpp"

namespace test {
namespace {

using throng::SampleSpread;
using throng::Surface;

double outer_area(const throng::Mesh& mesh) { return must(Surface::create(mesh)).area(); }

TEST_CASE("samples fall on triangles, and within them, in proportion to area") {
  // Triangle k has legs of k + 1 and 1, at height k. Its midpoints cut it into four equal bins.
  throng::Mesh mesh;
  for (const float k : {0.0F, 1.0F, 2.0F, 3.0F, 4.0F, 5.0F, 6.0F, 7.0F, 8.0F, 9.0F}) {
    mesh.vertices.insert(mesh.vertices.end(), {{0, 0, k}, {k + 1, 0, k}, {0, 1, k}});
  }
  mesh.indices.resize(30);
  std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
  for (const auto faces : {throng::SurfaceFaces::all, throng::SurfaceFaces::outer}) {
    std::vector<Vec3f> points(220'000);
    must(must(Surface::create(mesh, faces)).sample(3, points));
    std::array<std::array<double, 4>, 10> bins{};
    bool inside = true;
    for (const Vec3f& point : points) {
      const float u = point.x() / (point.z() + 1);
      const float v = point.y();
      inside &= u >= 0 && v >= 0 && u + v <= 1.00001F;
      ++bins.at(
          static_cast<std::size_t>(point.z()))[(u > 0.5F) + 2U * (v > 0.5F) + 3U * (u + v < 0.5F)];
    }
    double chi_squared = 0;
    for (double expected = 0; const auto& quarters : bins) {
      expected += 220'000.0 / 55 / 4;
      for (const double seen : quarters) {
        chi_squared += (seen - expected) * (seen - expected) / expected;
      }
    }
    CHECK(inside);
    CHECK(chi_squared < 72.1);  // 39 degrees of freedom, p = 0.001
  }
}

TEST_CASE("only the outer surface counts, once") {
  throng::Mesh mesh = box_mesh();
  double area = 6;
  SUBCASE("inner faces") { add_box(mesh, {0.2F, 0.2F, 0.2F}, {0.8F, 0.8F, 0.8F}); }
  SUBCASE("doubled faces") { add_box(mesh, {0, 0, 0}, {1, 1, 1}); }
  SUBCASE("back faces, with other diagonals") { add_box(mesh, {1, 0, 0}, {0, 1, 1}); }
  SUBCASE("a decal") {
    add_quad(mesh, {{{0.1F, 0.1F, 1}, {0.6F, 0.1F, 1}, {0.6F, 0.7F, 1}, {0.1F, 0.7F, 1}}});
  }
  SUBCASE("parts that cut each other") {
    add_box(mesh, {0.5F, 0.5F, 0.5F}, {1.5F, 1.5F, 1.5F});
    area = 10.5;
  }
  SUBCASE("parts that overlap in shared planes") {
    add_box(mesh, {0.25F, 0, 0}, {2, 1, 1});
    area = 10;
  }
  SUBCASE("a part that stands on another") {
    add_box(mesh, {0.25F, 0.25F, 1}, {0.75F, 0.75F, 2});
    area = 8;
  }
  SUBCASE("a cup, with something in it") {
    mesh.indices.resize(30);
    add_box(mesh, {0.25F, 0.25F, 0.125F}, {0.75F, 0.75F, 0.625F});
    area = 6.5;
  }
  CHECK(outer_area(mesh) == doctest::Approx(area).epsilon(1e-5));
  for (const float scale : {1e-9F, 1.0F, 1e9F}) {
    const throng::PoseAxes pose({Vec3f(30, -9, 4) * scale, throng::Rotation::about({3, 1, 2}, 1)});
    throng::Mesh moved = mesh;
    for (Vec3f& vertex : moved.vertices) {
      vertex = pose.to_world(vertex * scale);
    }
    CHECK(outer_area(moved) / scale / scale == doctest::Approx(area).epsilon(1e-3));
  }
}

TEST_CASE("a fan of slivers, doubled, has the area of its polygon") {
  constexpr std::uint32_t sides = 600;
  const double angle = 2 * std::acos(-1.0) / sides;
  throng::Mesh fan{{{0, 0, 0}}, {}};
  for (std::uint32_t side = 0; side < sides; ++side) {
    fan.vertices.emplace_back(
        throng::Vec3d(std::cos(side * angle), std::sin(side * angle), 0).cast<float>());
    const std::uint32_t next = (side + 1) % sides + 1;
    fan.indices.insert(fan.indices.end(), {0, side + 1, next, 0, next, side + 1});
  }
  CHECK(must(throng::Surface::create(fan)).area() == doctest::Approx(sides * std::sin(angle) / 2));
}

TEST_CASE("ports come in exactly the count asked for, with normals that point out") {
  throng::Mesh mesh = box_mesh({-1, -1, -1}, {1, 1, 1});
  std::reverse(mesh.indices.begin(), mesh.indices.begin() + 18);
  for (const auto spread : {SampleSpread::random, SampleSpread::even}) {
    for (const std::size_t count : {1U, 2U, 777U}) {
      const auto ports = must(throng::ports_from_surface(mesh, {count, spread, 4}));
      REQUIRE(ports.size() == count);
      for (std::size_t port = 0; port < count; ++port) {
        CHECK(throng::dot(ports.positions()[port], ports.normals()[port]) == doctest::Approx(1));
      }
    }
  }
  CHECK(fails_with(throng::ports_from_surface(mesh, {.count = 0}), "at least one"));
  CHECK(fails_with(throng::ports_from_surface(mesh, {.count = SIZE_MAX}), "at most"));
}

TEST_CASE("even ports are neither close together nor far apart") {
  const auto surface = must(Surface::create(box_mesh({0, 0, 0}, {3, 1, 2})));
  const auto ports = must(throng::ports_from_surface(surface, {2000, SampleSpread::even}));
  const auto hexagonal = static_cast<float>(std::sqrt(2 * 22 / (std::sqrt(3.0) * 2000)));
  CHECK(least_distance(ports.positions()) > 0.62F * hexagonal);
  std::vector<Vec3f> probes(2000);
  must(surface.sample(9, probes));
  for (const Vec3f& probe : probes) {
    REQUIRE(distance_to_nearest(probe, ports.positions()) < 1.1F * hexagonal);
  }
}

TEST_CASE("samples depend on the seed alone") {
  throng::Mesh mesh = box_mesh();
  add_box(mesh, {0.3F, 0.4F, 0.5F}, {2, 2, 2});
  const auto hash = [&](std::uint64_t seed, const throng::Context& context) {
    return must(throng::ports_from_surface(mesh, {5000, SampleSpread::even, seed}, context))
        .state_hash();
  };
  const std::uint64_t first = hash(1, {});
  for (const auto& context : contexts()) {
    CHECK(hash(1, context) == first);
  }
  CHECK(hash(2, {}) != first);
}

TEST_CASE("ports are saved and loaded whole, and bad ones are refused") {
  const auto ports = must(throng::ports_from_surface(box_mesh(), {.count = 50}));
  auto bytes = ports.save();
  throng::Ports loaded;
  must(loaded.restore(bytes));
  CHECK(std::ranges::equal(loaded.positions(), ports.positions()));
  CHECK(std::ranges::equal(loaded.normals(), ports.normals()));
  CHECK(loaded.spacing() == ports.spacing());
  bytes.pop_back();
  CHECK(fails_with(loaded.restore(bytes), "cut short"));
  CHECK(loaded.size() == 50);

  std::vector<Vec3f> points{{0, 0, 0}, {0, 0, 2}, {0, 0, 2}, {0, 0, 4}};
  CHECK(must(throng::ports_from_points(points)).spacing() == 2);
  CHECK(fails_with(throng::ports_from_points(points, points), "port 0: its normal is zero"));
  CHECK(fails_with(throng::ports_from_points(points, ports.normals()), "4 ports but 50 normals"));
  points[2].x() = std::nanf("");
  CHECK(fails_with(throng::ports_from_points(points), "point 2"));
}

TEST_CASE("a rotation that faces a normal takes the z axis to it") {
  throng::Random random(2);
  std::vector<Vec3f> normals{{0, 0, 1}, {0, 0, -1}, {1e-4F, 0, -1}, {0, 1e-30F, -1}};
  while (normals.size() < 100) {
    normals.push_back(random.direction<float, 3>());
  }
  const auto turn = throng::Rotation::about({0, 0, 2}, 1.5707964F);
  for (const Vec3f& normal : normals) {
    const throng::PoseAxes axes({.rotation = turn * throng::Rotation::facing(normal)});
    CHECK(distance(axes.z_axis, {-normal.y(), normal.x(), normal.z()}) < 1e-5F);
  }
}

TEST_CASE("a folded sheet keeps the normals of its winding") {
  throng::Mesh groove;
  add_quad(groove, {{{-1, 0, 1.73F}, {0, 0, 0}, {0, 9, 0}, {-1, 9, 1.73F}}});
  add_quad(groove, {{{0, 0, 0}, {1, 0, 1.73F}, {1, 9, 1.73F}, {0, 9, 0}}});
  for (int copy = 1; copy < 40; ++copy) {  // a triangle is tried once, so it takes many
    const auto y = static_cast<float>(10 * copy);
    for (const std::size_t first : {0U, 4U}) {
      const auto moved = [&](std::size_t at) {
        return Vec3f(groove.vertices[first + at] + Vec3f(0, y, 0));
      };
      add_quad(groove, {moved(0), moved(1), moved(2), moved(3)});
    }
  }
  const auto ports = must(throng::ports_from_surface(groove, {.count = 2000}));
  CHECK(std::ranges::all_of(ports.normals(), [](const Vec3f& normal) { return normal.z() > 0; }));
}

}  // namespace
}  // namespace test
