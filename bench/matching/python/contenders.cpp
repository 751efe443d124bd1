// The benchmark's problems and its C++ contenders, for peers.py to call.

#include <chrono>
#include <cstdio>
#include <throng/matching.hpp>
#include "matching/lemon_network.hpp"

namespace {

const std::vector<bench::Assignment> problems = bench::dense_assignments();

/// The mean time of one call, in seconds.
double time_calls(int calls, double* answer, const auto& solve) {
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < calls; ++call) {
    *answer = solve();
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
}

}  // namespace

extern "C" {

std::size_t problem_count() { return problems.size(); }

void describe(std::size_t index, char* title, std::size_t room, int* shape) {
  const bench::Assignment& problem = problems[index];
  std::snprintf(title, room, "%s", problem.title().c_str());
  std::ranges::copy(
      std::array{problem.rows, problem.columns, problem.capacity, int{problem.row_major}}, shape);
}

void write_cells(std::size_t index, double* cells) {
  std::ranges::copy(problems[index].cells(), cells);
}

double time_throng(std::size_t index, const double* cells, int calls, double* answer) {
  const auto matrix = problems[index].matrix(cells);
  const auto capacities = problems[index].capacities();
  return time_calls(calls, answer, [&] { return throng::match(matrix, capacities)->cost; });
}

double time_lemon(std::size_t index, const double* cells, int calls, double* answer) {
  const bench::LemonNetwork network(problems[index], cells);
  return time_calls(calls, answer, [&] { return network.solve(); });
}
}
