// libFuzzer's entry points. THRONG_FUZZ names the target; without it, the targets are listed. If
// the first argument is a folder, the target's seeds are added to it.

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <sys/time.h>
#include <utility>
#include "target.hpp"

namespace fuzz {
namespace {

std::map<std::string, Target>& targets() {
  static std::map<std::string, Target> all;
  return all;
}

const Target* chosen = nullptr;

/// In CPU time, so that a busy machine is not taken for a hang.
void allow_seconds(int seconds) {
  const itimerval timer{.it_interval = {}, .it_value = {.tv_sec = seconds, .tv_usec = 0}};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

}  // namespace

Listed::Listed(const char* name, Target target) { targets().emplace(name, std::move(target)); }

void require(bool holds, const char* claim) {
  if (!holds) {
    std::fprintf(stderr, "FAILED: %s\n", claim);
    std::abort();
  }
}

std::string source_file(std::string_view path) {
  std::ifstream file(std::filesystem::path(THRONG_SOURCE_DIR) / path, std::ios::binary);
  require(file.is_open(), "a seed's file opens");
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace fuzz

// NOLINTNEXTLINE(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  using namespace fuzz;
  const char* name = std::getenv("THRONG_FUZZ");
  if (name == nullptr || !targets().contains(name)) {
    for (const auto& target : targets()) {
      std::puts(target.first.c_str());
    }
    std::exit(name == nullptr ? 0 : 2);
  }
  chosen = &targets().at(name);
  if (const std::filesystem::path corpus = *argc > 1 ? (*argv)[1] : ""; is_directory(corpus)) {
    int number = 0;
    for (const std::string& seed : chosen->seeds()) {
      std::ofstream(corpus / ("seed-" + std::to_string(number++)), std::ios::binary) << seed;
    }
  }
  std::signal(SIGVTALRM, [](int) { require(false, "an input takes under five seconds"); });
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::allow_seconds(5);
  fuzz::chosen->read({reinterpret_cast<const char*>(data), size});
  fuzz::allow_seconds(0);
  return 0;
}
