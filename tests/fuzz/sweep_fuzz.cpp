// What a sweep reads. An input's first letter says what the rest is: a Log as it stands, a log to
// be given valid Checksums, the Receipt of a table, Slurm's variables, or Text for a cell.

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <unistd.h>
#include <throng/experiment/sweep.hpp>
#include "target.hpp"

namespace fuzz {
namespace {

namespace fs = std::filesystem;

/// A folder for a sweep of four runs, one of which fails.
class Laboratory {
 public:
  Laboratory() { fs::create_directories(log.parent_path()); }
  Laboratory(const Laboratory&) = delete;
  ~Laboratory() { fs::remove_all(folder); }

  [[nodiscard]] throng::Result<throng::SweepReport> sweep(throng::Shard shard = {}) const {
    const throng::Sweep design{.grid = {{"k", {1, "b"}}}, .measures = {"m"}, .replicates = 2};
    const auto model = [](throng::SweepRun& run) { run.index() == 2 || run.record(0.5); };
    return throng::run_sweep(design, table, model, {.shard = shard});
  }

  const fs::path folder = fs::temp_directory_path() / ("throng-fuzz-" + std::to_string(getpid()));
  const fs::path table = folder / "t.csv";
  const fs::path receipt = folder / "t.csv.sweep";
  const fs::path log = folder / "t.csv.runs" / "0.0" / "log";
};

std::string contents(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string with_checksums(std::string log) {
  throng::detail::sweep::RecordHead head;
  for (std::size_t at = 0; log.size() - at >= sizeof head; at += sizeof head + head.size) {
    std::memcpy(&head, &log[at], sizeof head);
    if (head.size > log.size() - at - sizeof head) {
      break;
    }
    head.checksum = head.checksum_with(std::string_view(log).substr(at + sizeof head, head.size));
    std::memcpy(&log[at], &head, sizeof head);
  }
  return log;
}

void resume_from(const std::string& log) {
  const Laboratory lab;
  std::ofstream(lab.log, std::ios::binary) << log;
  if (const auto report = lab.sweep()) {
    require(report->complete && report->failed <= 4, "a sweep that resumes does every run");
  } else {
    require(contents(lab.log) == log, "a log that is refused is kept");
  }
}

void reopen_with(const std::string& receipt) {
  const Laboratory lab;
  std::ofstream(lab.table) << "kept";
  std::ofstream(lab.receipt, std::ios::binary) << receipt;
  attempt(lab.sweep());
  require(contents(lab.table) == "kept" || contents(lab.folder / "t.csv.failed") == "kept",
          "a table is never overwritten");
}

void read_slurm(const std::string& values) {
  std::istringstream words(values);
  for (const std::string name : {"ID", "MIN", "MAX", "COUNT", "STEP"}) {
    std::string value;
    words >> value;
    setenv(("SLURM_ARRAY_TASK_" + name).c_str(), value.c_str(), 1);
  }
  const auto shard = throng::slurm_shard();
  require(!shard || shard->index < shard->count, "a task's shard exists");
}

void write_text(std::string_view text) {
  std::string cell;
  throng::detail::csv::append(cell, text);
  require(cell.find_first_of("=+-@", 1) != 1, "a cell is no formula");
}

void read_sweep_input(std::string_view input) {
  const std::string rest(input.substr(input.empty() ? 0 : 1));
  if (input.starts_with('L')) {
    resume_from(rest);
  } else if (input.starts_with('C')) {
    resume_from(with_checksums(rest));
  } else if (input.starts_with('R')) {
    reopen_with(rest);
  } else if (input.starts_with('S')) {
    read_slurm(rest);
  } else {
    write_text(rest);
  }
}

std::vector<std::string> sweep_seeds() {
  const Laboratory lab;
  fs::remove(lab.log.parent_path());
  lab.sweep({0, 2}).value();
  const std::string log = contents(lab.log);
  lab.sweep().value();
  const std::string receipt = contents(lab.receipt);
  return {'L' + log, 'C' + log, "Rbytes: 4" + receipt.substr(receipt.find('\n')), "S20 0 30 4 10",
          "TMar-1 \"\xE2\x82\xAC\""};
}

const Listed sweep("sweep", {sweep_seeds, read_sweep_input});

}  // namespace
}  // namespace fuzz
