#pragma once

/// Guards the library's own invariants, never the caller's data. Define it before including any
/// throng header, the same way in every translation unit, to send failures to the host.
#ifndef THRONG_ASSERT
#include <cassert>
#define THRONG_ASSERT(condition) assert(condition)
#endif

/// Is given the reason just before the program is aborted for reading a failed `Result`.
#ifndef THRONG_LAST_WORDS
#include <cstdio>
#define THRONG_LAST_WORDS(reason) static_cast<void>(std::fprintf(stderr, "throng: %s\n", reason))
#endif
