#include <fstream>
#include <string>
#include <throng/adapters/assimp.hpp>
#include "experiment/scratch.hpp"
#include "limits.hpp"

namespace {

throng::Result<throng::Mesh> load_bytes(const std::string& name, const std::string& bytes) {
  const test::Scratch folder;
  std::ofstream(folder / name, std::ios::binary) << bytes;
  return throng::load_mesh((folder / name).c_str());
}

}  // namespace

TEST_CASE("a short mesh file that claims a huge size is refused") {
  CHECK_REFUSED("a.stl", load_bytes("a.stl", std::string(80, 'x') + "\xFF\xFF\xFF\x7F"));
  CHECK_REFUSED("a.off", load_bytes("a.off", "OFF\n2000000000 2000000000 0\n0 0 0\n"));
  CHECK_REFUSED("a.obj", load_bytes("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 2000000000\n"));
  CHECK_REFUSED("a.ply", load_bytes("a.ply",
                                    "ply\nformat ascii 1.0\nelement vertex 2000000000\n"
                                    "property float x\nproperty float y\nproperty float z\n"
                                    "end_header\n0 0 0\n"));
}
