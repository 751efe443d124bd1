#pragma once

// Mesh files, through the Open Asset Import Library. Link with `assimp::assimp`.

#include <algorithm>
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
#include <vector>
#include <throng/assembly/mesh.hpp>
#include <throng/core/context.hpp>
#include <throng/core/text.hpp>

namespace throng {
namespace detail {

/// Takes the next word off a header, past blanks and comments. It is empty at the end.
inline std::string_view next_word(std::string_view& text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto take_until = [&](std::size_t end) {
    const std::string_view taken = text.substr(0, end);
    text.remove_prefix(taken.size());
    return taken;
  };
  for (take_until(text.find_first_not_of(blanks)); text.starts_with('#');
       take_until(text.find_first_not_of(blanks))) {
    take_until(text.find_first_of("\r\n"));
  }
  return take_until(text.find_first_of(blanks));
}

/// Assimp 5.2 makes room for all that a PLY or OFF header lists, each of which takes a byte at
/// least.
inline Result<> validate_count(std::string_view word, std::size_t file_size) {
  const std::string_view digits = word.substr(0, word.find_first_not_of("0123456789"));
  if (!digits.empty() && parse_number<std::uint64_t>(digits).value_or(UINT64_MAX) > file_size) {
    return Error{ErrorCode::malformed,
                 "the file is cut short: its header lists ",
                 excerpt(digits),
                 " items, and it has ",
                 file_size,
                 " bytes"};
  }
  return {};
}

/// It also never returns from a PLY file that ends inside its header.
inline Result<> validate_ply_header(std::string_view text, std::size_t file_size) {
  const bool whole_file = text.size() == file_size;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix((std::min)(line.size() + 1, text.size()));
    const std::string_view keyword = next_word(line);
    if (keyword == "end_header") {
      return {};
    }
    if (keyword == "element") {
      next_word(line);
      THRONG_TRY(validate_count(next_word(line), file_size));
    }
  }
  if (whole_file) {
    return Error{ErrorCode::malformed, "the file is cut short, inside its PLY header"};
  }
  return Error{ErrorCode::limit_exceeded, "a PLY header may have at most 16 KiB"};
}

/// Refuses the files that would hang Assimp, or have it take gigabytes.
inline Result<> validate_header(std::string_view text, std::size_t file_size,
                                std::string_view extension) {
  if (equal_ignoring_case(text.substr(0, 3), "ply")) {
    return validate_ply_header(text, file_size);
  }
  const std::string_view first = next_word(text);
  if (equal_ignoring_case(first.substr(0, 3), "off") || equal_ignoring_case(extension, "off")) {
    // The counts of vertices and faces come after a keyword and a dimension, which may be left out.
    const std::string_view attached =
        first.substr((std::min)(first.find_first_not_of("STCN4nOF"), first.size()));
    for (const std::string_view word : {attached, next_word(text), next_word(text)}) {
      THRONG_TRY(validate_count(word, file_size));
    }
  }
  return {};
}

/// The scene belongs to the importer.
inline Result<const aiScene*> read_scene(Assimp::Importer& importer, const char* path,
                                         std::pmr::memory_resource* memory) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  constexpr std::size_t header_size = 16384;
  constexpr unsigned steps =
      aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_PreTransformVertices;
  Assimp::IOSystem& files = *importer.GetIOHandler();
  Assimp::IOStream* file = files.Open(path, "rb");
  if (file == nullptr) {
    return Error{ErrorCode::not_found, "the file cannot be opened"};
  }
  std::pmr::vector<char> bytes(header_size, memory);
  bytes.resize(file->Read(bytes.data(), 1, header_size));
  const char* extension = path + (std::string_view(path).rfind('.') + 1);
  // Assimp would take the mark for a part of the first line. A glTF file must stay by its buffers.
  const bool marked = std::string_view(bytes.data(), bytes.size()).starts_with(byte_order_mark) &&
                      !equal_ignoring_case(extension, "gltf");
  const std::size_t size = file->FileSize();
  if (marked && size > header_size) {
    bytes.resize(size);
    bytes.resize(header_size + file->Read(&bytes[header_size], 1, size - header_size));
  }
  files.Close(file);
  const std::size_t skipped = marked ? byte_order_mark.size() : 0;
  const std::string_view text(bytes.data() + skipped, bytes.size() - skipped);
  THRONG_TRY(validate_header(text.substr(0, header_size), size - skipped, extension));
  const aiScene* scene =
      marked ? importer.ReadFileFromMemory(bytes.data() + skipped, text.size(), steps, extension)
             : importer.ReadFile(path, steps);
  if (scene == nullptr) {
    return Error{ErrorCode::malformed, importer.GetErrorString()};
  }
  return scene;
}

}  // namespace detail

/// Every face in a file, as triangles, each where its nodes put it. Points and lines are left out.
/// `path` is UTF-8. Assimp's own memory does not come from the context.
inline Result<Mesh> load_mesh(const char* path, const Context& context = {}) {
  Assimp::Importer importer;
  const auto read = detail::read_scene(importer, path, context.memory);
  if (!read) {
    return read.error().at(path);
  }
  const aiScene* scene = *read;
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
