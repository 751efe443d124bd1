#pragma once

#include <string>
#include <vector>
#include <throng/assembly/mesh.hpp>
#include <throng/assembly/pose.hpp>
#include "common/picture.hpp"

namespace assembly {

/// Draws lit cubes and meshes into a square, with a depth buffer.
class Camera {
 public:
  static constexpr int pixels = 560;

  /// Looks at the origin, and sees `radius` to each side of it.
  Camera(float radius, bool z_up);

  void cube(const throng::Pose& pose, float side, example::Color color);
  void mesh(throng::MeshView mesh, example::Color color);

  [[nodiscard]] example::Picture develop(const std::string& caption) const;

 private:
  static constexpr int samples = 2 * pixels;

  struct Sample {
    float nearness = -1e9F;
    example::Color color = example::colors::night;
  };

  void triangle(const throng::Vec3f& a, const throng::Vec3f& b, const throng::Vec3f& c,
                example::Color color);
  [[nodiscard]] const Sample& at(int x, int y) const;
  [[nodiscard]] example::Color shaded(int x, int y) const;

  throng::PoseAxes view_;
  float zoom_;
  std::vector<Sample> film_;
};

/// The pictures in rows, under a title and a legend.
example::Picture contact_sheet(const std::string& title,
                               const std::vector<example::LegendEntry>& legend,
                               const std::vector<example::Picture>& pictures);

}  // namespace assembly
