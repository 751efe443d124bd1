#include "pursuit/maps.hpp"
#include <algorithm>
#include <memory>
#include <throng/diffusion/moving_ai.hpp>
#include "common/app.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#include <stb_image.h>

namespace pursuit {
namespace {

GridMap read_mask(const std::string& file, const std::string& path) {
  const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
  const int length = static_cast<int>(file.size());
  Vec2i size;
  int channels = 0;
  if (stbi_info_from_memory(bytes, length, &size.x(), &size.y(), &channels) == 0) {
    example::fail(path + ": the PNG's header is corrupt, or gives an absurd size");
  }
  GridMap map = example::must(GridMap::create(size), path);
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(bytes, length, &size.x(), &size.y(), &channels, 2), stbi_image_free);
  if (!pixels) {
    example::fail(path + ": " + stbi_failure_reason());
  }
  const stbi_uc* first = pixels.get();
  const stbi_uc* gray_and_alpha = first;
  bool blank = true;
  for (std::uint8_t& wall : map.walls()) {
    wall = gray_and_alpha[0] < 128 && gray_and_alpha[1] >= 128 ? 1 : 0;
    blank &= gray_and_alpha[0] == first[0] && gray_and_alpha[1] == first[1];
    gray_and_alpha += 2;
  }
  // Such as a mask of 0 and 1, or pale walls: there is a drawing, and none of it would count.
  if (!blank && std::ranges::count(map.walls(), 1 - map.walls()[0]) == 0) {
    example::fail(path + ": " + (map.walls()[0] != 0 ? "every" : "no") +
                  " pixel is opaque and darker than middle gray: draw black walls on white");
  }
  return map;
}

}  // namespace

GridMap load_map(const std::string& path) {
  const std::string file = example::read_file(path);
  return file.starts_with("\x89PNG")
             ? read_mask(file, path)
             : example::must(throng::read_map(file), path + " is no PNG, and as a .map file");
}

std::vector<Vec2i> largest_area(const GridMap& map) {
  GridMap unseen = map;
  std::vector<Vec2i> largest;
  std::vector<Vec2i> area;
  const auto take = [&](const Vec2i& cell) {
    if (unseen.open(cell)) {
      unseen.set_wall(cell).value();
      area.push_back(cell);
    }
  };
  for (int y = 0; y < map.size().y(); ++y) {
    for (int x = 0; x < map.size().x(); ++x) {
      area.clear();
      take({x, y});
      for (std::size_t next = 0; next < area.size();) {
        for_each_move(map, Vec2i(area[next++]), take);
      }
      if (area.size() > largest.size()) {
        largest.swap(area);
      }
    }
  }
  return largest;
}

}  // namespace pursuit
