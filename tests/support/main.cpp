#define DOCTEST_CONFIG_IMPLEMENT
#include <fstream>
#include <iostream>
#include <iterator>
#include <throng/core/thread_pool.hpp>
#include "support/support.hpp"

namespace {

bool data_was_missing = false;

}  // namespace

namespace test {

std::optional<std::filesystem::path> data_path(std::string_view relative) {
  auto path = std::filesystem::path(THRONG_DATA_DIR) / relative;
  if (std::filesystem::exists(path)) {
    return path;
  }
  std::cout << "skipped: no public data at " << path << '\n';
  data_was_missing = true;
  return std::nullopt;
}

std::string read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  REQUIRE_MESSAGE(file.is_open(), "cannot open " << path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<throng::SimdLevel> simd_levels() {
  using enum throng::SimdLevel;
  std::vector levels{baseline, avx2, avx512};
  std::erase_if(levels, [](auto level) { return level > throng::supported_simd_level(); });
  return levels;
}

std::vector<throng::Context> contexts() {
  static throng::ThreadPool pool(3);
  static ReverseExecutor reverse;
  std::vector<throng::Context> all;
  for (const auto level : simd_levels()) {
    all.push_back({.simd = level});
  }
  all.push_back({.executor = pool});
  all.push_back({.executor = reverse});
  return all;
}

}  // namespace test

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  const int status = doctest::Context(argc, argv).run();
  return status == 0 && data_was_missing ? skipped : status;
}
