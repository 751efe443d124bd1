#pragma once

// Mesh files, through the Open Asset Import Library. Link with `assimp::assimp`.

#include <array>
#include <assimp/IOStream.hpp>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>
#include <throng/assembly/mesh.hpp>
#include <throng/core/context.hpp>
#include <throng/core/text.hpp>

namespace throng {
namespace detail {

/// Assimp 5.2 never returns from a PLY file that ends inside its header.
inline bool ends_in_ply_header(Assimp::IOSystem& files, const char* path) {
  std::array<char, 16384> start{};
  Assimp::IOStream* file = files.Open(path, "rb");
  if (file == nullptr) {
    return false;
  }
  const std::string_view text(start.data(), file->Read(start.data(), 1, start.size()));
  files.Close(file);
  return text.size() < start.size() && equal_ignoring_case(text.substr(0, 3), "ply") &&
         text.find("end_header") == std::string_view::npos;
}

}  // namespace detail

/// Every face in a file, as triangles, each where its nodes put it. Points and lines are left out.
/// `path` is UTF-8. Assimp's own memory does not come from the context.
inline Result<Mesh> load_mesh(const char* path, const Context& context = {}) {
  Assimp::Importer importer;
  if (detail::ends_in_ply_header(*importer.GetIOHandler(), path)) {
    return Error{ErrorCode::malformed, "the file is cut short, inside its PLY header"}.at(path);
  }
  const aiScene* scene =
      importer.ReadFile(path, aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                                  aiProcess_PreTransformVertices);
  if (scene == nullptr) {
    return Error{ErrorCode::malformed, importer.GetErrorString()}.at(path);
  }
  Mesh mesh{std::pmr::vector<Vec3f>(context.memory),
            std::pmr::vector<std::uint32_t>(context.memory)};
  for (const aiMesh* part : std::span(scene->mMeshes, scene->mNumMeshes)) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const aiVector3D& vertex : std::span(part->mVertices, part->mNumVertices)) {
      mesh.vertices.emplace_back(vertex.x, vertex.y, vertex.z);
    }
    for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices == 3 ? 3 : 0)) {
        mesh.indices.push_back(first + index);
      }
    }
  }
  if (const auto usable = bounds_of(mesh); !usable) {
    return usable.error().at(path);
  }
  return mesh;
}

}  // namespace throng
