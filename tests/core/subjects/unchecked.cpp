// Reads a failed Result, and turns the abort into a clean exit so that CTest reads what it said.

#include <csignal>
#include <cstdlib>
#include <throng/core/result.hpp>

int main() {
  std::signal(SIGABRT, [](int /*signal*/) { std::_Exit(0); });
  throng::Result<int> result = throng::Error{throng::ErrorCode::not_found, "no wolf ", 7};
  return result.value();
}
