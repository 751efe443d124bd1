#pragma once

#include <filesystem>
#include <random>
#include <string>

namespace test {

/// An empty folder that goes away with the object.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directories(path_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(path_); }

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("throng-" + std::to_string(std::random_device{}()));
};

}  // namespace test
