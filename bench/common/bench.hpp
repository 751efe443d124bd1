#pragma once

#include <benchmark/benchmark.h>
#include <functional>
#include <string>

namespace bench {

using Body = std::function<void(benchmark::State&)>;

/// Enters one contender in a case, such as "spatial/radius 2D uniform". After the run, a table
/// gives each other contender's time over that of the one named "throng". Contenders that set the
/// counter "answer" must agree on it to four digits, or the program fails.
benchmark::internal::Benchmark* add(const std::string& name, const std::string& contender,
                                    Body body);

/// Calls `fn` before `main`: `const bench::Cases cases([] { bench::add(...); });`
struct Cases {
  explicit Cases(const std::function<void()>& fn) { fn(); }
};

}  // namespace bench
