#include <throng/adapters/tbb.hpp>
#include "support/executor_audit.hpp"

TEST_CASE("a oneTBB arena is an executor") {
  for (const int threads : {1, 2}) {
    tbb::task_arena arena(threads);
    const throng::TbbExecutor executor(arena);
    test::audit_executor(executor);
  }
}
