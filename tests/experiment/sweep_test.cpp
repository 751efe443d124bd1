#include <fstream>
#include <set>
#include <sstream>
#include <stdexcept>
#include <throng/core/random.hpp>
#include <throng/experiment/npy.hpp>
#include <throng/experiment/sweep.hpp>
#include "experiment/scratch.hpp"
#include "support/support.hpp"

namespace {

using throng::Sweep;
using throng::SweepRun;
using Model = std::function<throng::Result<>(SweepRun&)>;
using Cells = std::vector<std::string>;

throng::Result<> walk(SweepRun& run) {
  throng::Random random(run.seed());
  double position = 0;
  while (run.record(position)) {
    position += random.normal();
  }
  return {};
}

const Sweep walks{.grid = {{"a", {1, 2, 3}}}, .measures = {"x"}, .replicates = 3, .steps = 2};

std::string table_of(const Sweep& sweep, const Model& model = walk,
                     const throng::SweepOptions& options = {}) {
  const test::Scratch scratch;
  CHECK(test::must(throng::run_sweep(sweep, scratch / "t.csv", model, options)).complete);
  return test::read_file(scratch / "t.csv");
}

/// For tables with no comma or line end inside a cell.
Cells column_of(const std::string& table, std::size_t column) {
  Cells cells;
  std::istringstream lines(table.substr(table.find('\n') + 1));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream row(line + ',');
    cells.emplace_back();
    for (std::size_t skipped = 0; skipped <= column; ++skipped) {
      std::getline(row, cells.back(), ',');
    }
  }
  return cells;
}

std::string cell_of(const throng::SweepValue& value) {
  std::string cell;
  value.append_to(cell);
  return cell.substr(0, cell.size() - 1);
}

}  // namespace

TEST_CASE("a grid gives every combination, for each replicate") {
  const std::string table = table_of({.grid = {{"size", {1, 2.5}}, {"rule", {"a", "b"}}},
                                      .measures = {"twice"},
                                      .replicates = 2,
                                      .steps = 0},
                                     [](SweepRun& run) {
                                       run.record(2 * run.get("size"));
                                       return throng::Result<>{};
                                     });
  CHECK(table.starts_with(
      R"("run","point","replicate","seed","size","rule","step","twice","ok","error")"
      "\n"));
  CHECK(column_of(table, 1) == Cells{"0", "0", "1", "1", "2", "2", "3", "3"});
  CHECK(column_of(table, 2) == Cells{"0", "1", "0", "1", "0", "1", "0", "1"});
  CHECK(column_of(table, 5)[2] == "\"b\"");
  CHECK(column_of(table, 7) == Cells{"2", "2", "2", "2", "5", "5", "5", "5"});
}

TEST_CASE("a hypercube samples each stratum of each range once") {
  using enum throng::SweepScale;
  const std::string table = table_of(
      {.hypercube = {20, {{"a", -10, 10}, {"b", 1, 1e20, logarithmic}, {"c", 1, 4, whole}}},
       .measures = {"x"},
       .steps = 0});
  std::vector<int> linear_strata;
  std::vector<int> decades;
  for (std::size_t point = 0; point < 20; ++point) {
    linear_strata.push_back(static_cast<int>(std::stod(column_of(table, 4)[point]) + 10));
    decades.push_back(static_cast<int>(std::log10(std::stod(column_of(table, 5)[point]))));
  }
  CHECK(std::set(decades.begin(), decades.end()).size() == 20);
  CHECK(std::ranges::is_permutation(linear_strata, decades));
  CHECK(linear_strata != decades);
  for (const char* number : {"1", "2", "3", "4"}) {
    CHECK(std::ranges::count(column_of(table, 6), number) == 5);
  }
}

TEST_CASE("seeds differ between runs and sweeps, and fit in 15 digits") {
  std::set<std::uint64_t> seeds;
  for (const std::uint64_t seed : {0U, 1U, 2U}) {
    const Sweep sweep{.replicates = 5000, .seed = seed};
    const auto design = test::must(throng::detail::sweep::Design::create(sweep));
    for (std::size_t run = 0; run < design.runs(); ++run) {
      seeds.insert(design.seed_of(run));
    }
  }
  CHECK(seeds.size() == 15000);
  CHECK(*seeds.rbegin() < 1'000'000'000'000'000);
}

TEST_CASE("the last step has one row, by either loop") {
  struct Case {
    std::int64_t steps, every, ends_at;
    Cells rows;
  };
  for (const Case& sample :
       {Case{7, 3, 99, {"0", "3", "6", "7"}}, Case{6, 3, 99, {"0", "3", "6"}},
        Case{9, 3, 4, {"0", "3", "4"}}, Case{9, 0, 4, {"4"}}, Case{0, 5, 99, {"0"}}}) {
    const Sweep sweep{.measures = {"n"}, .steps = sample.steps, .every = sample.every};
    const std::string table = table_of(sweep, [&](SweepRun& run) {
      for (int step = 0; run.record(step) && step < sample.ends_at;) {
        ++step;
      }
      return throng::Result<>{};
    });
    CHECK(column_of(table, 4) == sample.rows);
    CHECK(column_of(table, 5) == sample.rows);
    std::size_t measured = 0;
    const std::string lazily = table_of(sweep, [&](SweepRun& run) {
      int step = 0;
      run.simulate(
          [&] {
            ++step;
            return step < sample.ends_at;
          },
          [&] {
            ++measured;
            return std::tuple{step};
          });
      return throng::Result<>{};
    });
    CHECK(lazily == table);
    CHECK(measured == sample.rows.size());
  }
}

TEST_CASE("the table is the same on every executor") {
  for (const throng::Context& context : test::contexts()) {
    CHECK(table_of(walks, walk, {.executor = context.executor}) == table_of(walks));
  }
}

TEST_CASE("a failed run is recorded, and the rest go on") {
  const std::string table =
      table_of({.grid = {{"half", {0.5}}}, .measures = {"x"}, .replicates = 7, .steps = 0},
               [](SweepRun& run) -> throng::Result<> {
                 switch (run.index()) {
                   case 0:
                     return throng::Error{throng::ErrorCode::infeasible, "no seats"};
                   case 1:
                     run.record(5);
                     throw std::runtime_error("diverged");
                   case 2:
                     run.record(run.get("hlaf"));
                     break;
                   case 3:
                     run.record(run.get<int>("half"));
                     break;
                   case 4:
                     run.record(1, 2);
                     break;
                   case 5:
                     break;
                   default:
                     run.record(run.get<float>("half"));
                 }
                 return {};
               });
  CHECK(column_of(table, 6) == Cells{"", "5", "", "", "", "", "0.5"});
  CHECK(std::ranges::count(column_of(table, 7), "FALSE") == 6);
  for (const char* words : {"no seats", "diverged", "no parameter 'hlaf'", "'half' does not fit",
                            "records 2 values", "recorded nothing"}) {
    CHECK(table.find(words) != std::string::npos);
  }
}

TEST_CASE("a report gives the first error, half way, at the end and afterwards") {
  const test::Scratch scratch;
  const Model fragile = [](SweepRun& run) -> throng::Result<> {
    if (run.index() == 3 || run.index() == 6) {
      return throng::Error{throng::ErrorCode::infeasible, "no\nseats"};
    }
    return walk(run);
  };
  const auto first_error = [&](throng::Shard shard) {
    const auto report = throng::run_sweep(walks, scratch / "t.csv", fragile, {.shard = shard});
    return std::string(report->first_error ? report->first_error->message() : "none");
  };
  CHECK(first_error({1, 4}) == "none");
  CHECK(first_error({2, 4}) == "run 6: no seats");
  CHECK(first_error({}) == "run 3: no seats");
  CHECK(first_error({}) == "run 3: no seats");
  CHECK_FALSE(std::filesystem::exists(scratch / "t.csv.failed"));
}

TEST_CASE("a table in which every run failed is set aside for the mended program") {
  const test::Scratch scratch;
  Sweep mistaken = walks;
  mistaken.measures.clear();
  for (int attempt = 0; attempt < 2; ++attempt) {
    const auto report = test::must(throng::run_sweep(mistaken, scratch / "t.csv", Model(walk)));
    CHECK((report.complete && report.performed == 9 && report.failed == 9));
  }
  const std::string failures = test::read_file(scratch / "t.csv");
  for (const std::size_t shard : {0U, 1U}) {
    test::must(throng::run_sweep(walks, scratch / "t.csv", Model(walk), {.shard = {shard, 2}}));
  }
  CHECK(test::read_file(scratch / "t.csv") == table_of(walks));
  CHECK(test::read_file(scratch / "t.csv.failed") == failures);
}

TEST_CASE("a float is another setting than the double with the same digits") {
  const test::Scratch scratch;
  const auto run = [&](throng::SweepValue rate) {
    return throng::run_sweep({.grid = {{"rate", {std::move(rate)}}}, .measures = {"x"}},
                             scratch / "t.csv", Model(walk));
  };
  test::must(run(0.1F));
  CHECK(test::fails_with(run(0.1), "other settings"));
}

TEST_CASE("text that a reader would take for something else gets an apostrophe") {
  for (const std::string text :
       {"=1+1",       "+x",    "-x",         "@x",   " \t=x",
        "'x",         "007",   "1e5",        "3/4",  "12:30",
        "2024-01-02", "SEPT2", "Mar-1",      "NA",   "None",
        "true",       "T",     "0x1F",       "1i",   "Inf ",
        "1.#IND",     "1-Mar", "1 Jan 2020", "5 PM", "2024-01-02T10:00Z"}) {
    CHECK(cell_of(text) == "\"'" + text + '"');
  }
  for (const std::string text :
       {"none", "a=b", "map7", "e", "market1", "3 wolves", "t", "p1", "", "é€😀"}) {
    CHECK(cell_of(text) == '"' + text + '"');
  }
  CHECK(cell_of("a\"b") == R"("a""b")");
  CHECK(cell_of(std::string("\xED\xA0\0", 3)) == "\"\xEF\xBF\xBD\xEF\xBF\xBD\xEF\xBF\xBD\"");
  CHECK(cell_of(-0.1F) == "-0.1");
  CHECK(cell_of(0.1 + 0.2) == "0.30000000000000004");
  CHECK(cell_of(UINT64_MAX) == "18446744073709551615");
  CHECK(cell_of(std::nan("")) == "NaN");
}

TEST_CASE("a log cut or damaged at any byte costs only runs that are then redone") {
  const std::string whole = table_of(walks);
  const test::Scratch first;
  CHECK_FALSE(test::must(throng::run_sweep(walks, first / "t.csv", Model(walk), {.shard = {0, 2}}))
                  .complete);
  const std::string log = test::read_file(first / "t.csv.runs/0.0/log");
  std::set<std::size_t> redone;
  for (std::size_t at = 0; at <= log.size(); at += at + 13 < log.size() ? 13U : 1U) {
    std::string damaged = log + '\0';
    damaged[at] ^= 1;
    for (const std::string& kept : {log.substr(0, at), damaged}) {
      const test::Scratch scratch;
      std::filesystem::create_directories(scratch / "t.csv.runs/0.0");
      std::ofstream(scratch / "t.csv.runs/0.0/log", std::ios::binary) << kept;
      redone.insert(test::must(throng::run_sweep(walks, scratch / "t.csv", Model(walk))).performed);
      CHECK(test::read_file(scratch / "t.csv") == whole);
    }
  }
  CHECK(redone == std::set<std::size_t>{4, 5, 6, 7, 8, 9});
}

TEST_CASE("any number of shards, in any order, give the one table") {
  const test::Scratch scratch;
  const Sweep sweep{.measures = {"x"}, .replicates = 300, .steps = 1};
  for (std::size_t shard = 140; shard-- > 0;) {
    const auto report =
        throng::run_sweep(sweep, scratch / "t.csv", Model(walk), {.shard = {shard, 140}});
    CHECK(report->complete == (shard == 0));
  }
  CHECK(test::read_file(scratch / "t.csv") == table_of(sweep));
  CHECK_FALSE(std::filesystem::exists(scratch / "t.csv.runs"));
}

TEST_CASE("other settings are refused, half way and at the end") {
  const test::Scratch scratch;
  const auto run = [&](const Sweep& sweep, throng::Shard shard = {}) {
    return throng::run_sweep(sweep, scratch / "t.csv", Model(walk), {.shard = shard});
  };
  std::vector<Sweep> others(8, walks);
  others[0].grid[0].values[2] = 3.0000001;
  others[1].measures = {"y"};
  others[2].replicates = 4;
  others[3].steps = 3;
  others[4].every = 2;
  others[5].seed = 1;
  others[6].version = "b";
  others[7].hypercube = {1, {{"b"}}};
  for (const std::size_t shard : {0U, 1U}) {
    CHECK(run(walks, {shard, 2})->performed == 5 - shard);
    for (const Sweep& other : others) {
      CHECK(test::fails_with(run(other), "other settings"));
    }
  }
  CHECK(run(walks)->performed == 0);
  std::filesystem::remove(scratch / "t.csv");
  CHECK(run(others[2])->performed == 12);
  std::ofstream(scratch / "t.csv") << "my notes";
  CHECK(test::fails_with(run(others[2]), "is not as a sweep left it"));
  CHECK(test::read_file(scratch / "t.csv") == "my notes");
}

TEST_CASE("a bad sweep is refused before anything is written") {
  const test::Scratch scratch;
  const auto refused = [&](const Sweep& sweep, std::string_view words, throng::Shard shard = {}) {
    return test::fails_with(
        throng::run_sweep(sweep, scratch / "t.csv", Model(walk), {.shard = shard}), words);
  };
  CHECK(refused({.grid = {{"a", {}}}}, "'a' has no values"));
  CHECK(refused({.grid = {{"seed", {1}}}}, "two columns would be named 'seed'"));
  CHECK(refused({.measures = {""}}, "has no name"));
  CHECK(refused({.hypercube = {0, {{"a"}}}}, "both points and ranges"));
  CHECK(refused({.hypercube = {5, {{"a", 2, 1}}}}, "finite and in order"));
  CHECK(refused({.hypercube = {5, {{"a", 0, 1, throng::SweepScale::logarithmic}}}}, "above zero"));
  CHECK(refused({.hypercube = {INT32_MAX, {{"a"}}}, .replicates = INT32_MAX}, "the limit is"));
  CHECK(refused({.replicates = 0}, "at least 1"));
  CHECK(refused(walks, "no shard 2 among 2", {2, 2}));
  CHECK(test::fails_with(throng::run_sweep(walks, scratch / "out/", Model(walk)), "no file"));
  CHECK(std::filesystem::is_empty(scratch / ""));
  std::ofstream(scratch / "file") << "x";
  CHECK(test::fails_with(throng::run_sweep(walks, scratch / "file/t.csv", Model(walk)),
                         "cannot be written"));
}

TEST_CASE("progress counts every run, and the time left ignores resumed ones") {
  std::vector<std::size_t> done;
  table_of(walks, walk, {.progress = [&](const auto& progress) { done.push_back(progress.done); }});
  CHECK(done == std::vector<std::size_t>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
  const throng::SweepProgress progress{
      .total = 400, .done = 120, .resumed = 80, .failed = 1, .seconds = 599.9};
  CHECK(progress.text() == "120/400 runs (80 resumed, 1 failed), 1:10:00 left");
}

TEST_CASE("an array is saved in C order, whatever its own") {
  const test::Scratch scratch;
  Eigen::Matrix<std::uint8_t, 2, 3> cells;
  cells << 'a', 'b', 'c', 'd', 'e', 'f';
  test::must(throng::save_npy(scratch / "a.npy", cells.rightCols(2)));
  const std::string bytes = test::read_file(scratch / "a.npy");
  CHECK(bytes.find("{'descr': '|u1', 'fortran_order': False, 'shape': (2, 2, )}") == 10);
  CHECK(bytes.substr(127) == "\nbcef");
  CHECK(test::fails_with(throng::save_npy(scratch / "a.npy", std::vector{1, 2, 3}, {2, 2}),
                         "does not fit 3"));
  CHECK(test::fails_with(throng::save_npy(scratch / "no/a.npy", cells), "No such file"));
}
