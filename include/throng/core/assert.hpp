#pragma once

/// Guards the library's own invariants, never the caller's data. Define it before including any
/// throng header, the same way in every translation unit, to send failures to the host.
#ifndef THRONG_ASSERT
#include <cassert>
#define THRONG_ASSERT(condition) assert(condition)
#endif
