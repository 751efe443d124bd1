#pragma once

#include <cstddef>
#include <doctest/doctest.h>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <throng/core/context.hpp>
#include <throng/core/result.hpp>
#include "support/host.hpp"

namespace test {

/// The path of a file or folder of public data. If it is missing, says so and marks the run as
/// skipped. For cases in `doctest::test_suite("data")`.
std::optional<std::filesystem::path> data_path(std::string_view relative);

std::string read_file(const std::filesystem::path& path);

/// Every SIMD level that this machine runs.
std::vector<throng::SimdLevel> simd_levels();

/// Each SIMD level alone, a pool of three threads, and an executor that runs ranges in reverse.
/// A result must be the same in all of them.
std::vector<throng::Context> contexts();

/// The value, or a failed test that shows the error.
template <class T>
auto must(throng::Result<T> result) {
  if (!result) {
    FAIL(std::string(result.error().message()));
  }
  return std::move(result).value();
}

/// Whether the call failed with a message that holds `words`. Shows the message if not.
template <class T>
bool fails_with(const throng::Result<T>& result, std::string_view words) {
  if (!result && result.error().message().find(words) == std::string_view::npos) {
    MESSAGE("the error reads: " << std::string(result.error().message()));
    return false;
  }
  return !result;
}

}  // namespace test
