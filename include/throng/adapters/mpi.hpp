#pragma once

// A sweep under MPI. Link MPI yourself: nothing else in throng includes this header.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <mpi.h>
#include <type_traits>
#include <throng/experiment/sweep.hpp>

namespace throng {
namespace detail::sweep {

template <class T>
  requires std::is_trivially_copyable_v<T>
void broadcast(T& value, int from, MPI_Comm ranks) {
  MPI_Bcast(&value, static_cast<int>(sizeof value), MPI_BYTE, from, ranks);
}

/// Waits for every rank, and gives all of them the error of the first that failed.
template <class T>
Result<> agree(const Result<T>& own, Shard rank, MPI_Comm ranks) {
  int first = static_cast<int>(own ? rank.count : rank.index);
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, ranks);
  if (first == static_cast<int>(rank.count)) {
    return {};
  }
  Error error = own ? Error{ErrorCode::invalid_state} : own.error();
  broadcast(error, first, ranks);
  return error.at("rank ", first);
}

}  // namespace detail::sweep

/// `run_sweep` over the ranks of a communicator, which all call it and all get the same result.
/// Each rank takes a shard, so the table's folder must be one that they share. Rank 0 reports the
/// progress of its own. Only the calling thread uses MPI: `MPI_THREAD_FUNNELED` allows an executor.
template <SweepModel Model>
Result<SweepReport> run_sweep(MPI_Comm ranks, const Sweep& sweep,
                              const std::filesystem::path& table, const Model& model,
                              SweepOptions options = {}) {
  using detail::sweep::agree;
  int started = 0;
  MPI_Initialized(&started);
  if (started == 0) {
    return Error{ErrorCode::invalid_state, "call MPI_Init before a sweep under MPI"};
  }
  if (options.shard.count != 1) {
    return Error{ErrorCode::invalid_argument, "under MPI the ranks are the shards: set no shard"};
  }
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(ranks, &rank);
  MPI_Comm_size(ranks, &size);
  options.shard = {static_cast<std::size_t>(rank), static_cast<std::size_t>(size)};
  if (rank != 0) {
    options.progress = nullptr;
  }

  const auto design = detail::sweep::Design::create(sweep);
  THRONG_TRY(agree(design, options.shard, ranks));
  detail::sweep::Launch launch(*design, table);
  THRONG_TRY(agree(launch.work(model, options), options.shard, ranks));
  Result<SweepReport> report = rank == 0 ? launch.collect() : SweepReport{};
  THRONG_TRY(agree(report, options.shard, ranks));
  detail::sweep::broadcast(*report, 0, ranks);
  if (!report->complete) {
    return Error{ErrorCode::invalid_state, "rank 0 cannot see every rank's runs: put ",
                 table.string(), " on a file system that they share"};
  }
  std::uint64_t performed = launch.performed();
  MPI_Allreduce(MPI_IN_PLACE, &performed, 1, MPI_UINT64_T, MPI_SUM, ranks);
  report->performed = static_cast<std::size_t>(performed);
  return report;
}

}  // namespace throng
