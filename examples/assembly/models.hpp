#pragma once

#include <string>
#include <throng/assembly/mesh.hpp>

namespace assembly {

/// A mesh, moved to the origin and scaled to fit the scene.
struct Model {
  static constexpr double longest_side = 6;

  std::string name;
  throng::Mesh mesh;
  throng::Bounds original;

  Model(std::string title, throng::Mesh source);

  /// Of the ball around the origin that holds it.
  [[nodiscard]] float radius() const;
  [[nodiscard]] throng::Vec3d in_own_units(const throng::Vec3f& point) const;
};

Model shield();
Model sword();
Model knot();
Model load_model(const std::string& path);

}  // namespace assembly
