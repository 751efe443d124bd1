#pragma once

// Mesh files, through the Open Asset Import Library. Link with `assimp::assimp`.

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <throng/assembly/mesh.hpp>
#include <throng/core/context.hpp>

namespace throng {

/// Every face in a file, as triangles, each where its nodes put it. Points and lines are left out.
/// `path` is UTF-8. Assimp's own memory does not come from the context.
inline Result<Mesh> load_mesh(const char* path, const Context& context = {}) {
  Assimp::Importer importer;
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
