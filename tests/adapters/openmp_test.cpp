#include <throng/adapters/openmp.hpp>
#include "support/executor_audit.hpp"

TEST_CASE("OpenMP is an executor") {
  const throng::OpenMpExecutor executor(3);
  test::audit_executor(executor);
}
