#include <cstddef>
#include <sys/mman.h>
#include <sys/resource.h>
#include "limits.hpp"

#ifdef THRONG_SANITIZED

TEST_CASE("the process cannot take 1 GB") {
  MESSAGE("skipped: a sanitizer maps more than the cap, so the refusals are checked without it");
}

#else

namespace {

constexpr std::size_t cap_bytes = 1'000'000'000;
constexpr rlimit cap{cap_bytes, cap_bytes};
const int cap_status = setrlimit(RLIMIT_DATA, &cap);

}  // namespace

TEST_CASE("the process cannot take 1 GB") {
  CHECK(cap_status == 0);
  CHECK(mmap(nullptr, cap_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
        MAP_FAILED);
}

#endif
