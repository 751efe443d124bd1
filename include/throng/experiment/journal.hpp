#pragma once

// Where a sweep keeps its runs until the table is whole. For a table T:
//
//   T.runs/<shard>.<launch>/log   what one process finished: its settings, then a record a run
//   T.sweep                       once T is written: its size, its failures and its settings
//   T.failed                      an earlier T in which every run failed
//
// A process appends to a log of its own and only reads the others, so nothing needs a lock, and
// being killed can tear only a log's last record, which its checksum then rules out.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <throng/core/function_ref.hpp>
#include <throng/core/result.hpp>
#include <throng/experiment/files.hpp>
#include <throng/experiment/receipt.hpp>
#include <throng/experiment/run_log.hpp>

namespace throng::detail::sweep {

template <class = void>
class BasicJournal {
 public:
  /// Where a finished run is kept.
  struct Entry {
    std::uint64_t offset = 0;  ///< 0 if the run is not finished.
    std::uint32_t log = 0;
    bool failed = false;

    [[nodiscard]] bool finished() const { return offset != 0; }
  };

  BasicJournal(files::Path table, std::string settings, std::size_t runs)
      : table_(std::move(table)),
        folder_(files::with_suffix(table_, ".runs")),
        receipt_(files::with_suffix(table_, ".sweep")),
        settings_(std::move(settings)),
        entries_(runs) {}

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

  /// What failed in the table, if it is written. Another file there is an error.
  [[nodiscard]] Result<std::optional<Failures>> written() const {
    const bool was_present = files::present(table_);
    const std::optional<Receipt> receipt = was_present ? own_receipt() : std::nullopt;
    if (!was_present || !files::present(table_)) {
      return std::optional<Failures>();
    }
    if (!receipt) {
      return Error{ErrorCode::invalid_state, table_.string(),
                   " exists, and is not as a sweep left it: move it, or choose another name"};
    }
    THRONG_TRY(compare(receipt->settings, table_));
    return std::optional(receipt->failures);
  }

  /// A table in which every run failed is the work of a broken program, and must not stand in the
  /// way of the mended one. Another process may move it first.
  void set_aside_if_all_failed() const {
    if (const auto receipt = own_receipt(); receipt && receipt->failures.count == receipt->runs) {
      std::error_code ignored;
      std::filesystem::rename(table_, files::with_suffix(table_, ".failed"), ignored);
    }
  }

  [[nodiscard]] bool all_finished() const {
    return std::all_of(entries_.begin(), entries_.end(),
                       [](const Entry& entry) { return entry.finished(); });
  }

  /// Among the runs of the last scan.
  [[nodiscard]] Failures failures() const {
    Failures found;
    for (std::size_t run = 0; run < entries_.size(); ++run) {
      if (entries_[run].failed && ++found.count == 1) {
        const auto record = LogReader(logs_[entries_[run].log]).record_at(entries_[run].offset);
        found.first = "run " + std::to_string(run) + ": " + (record ? record->error : "failed");
      }
    }
    return found;
  }

  /// Reads every log, and verifies the text of the runs that `matters` picks.
  Result<> scan(FunctionRef<bool(std::size_t)> matters) {
    entries_.assign(entries_.size(), {});
    logs_.clear();
    std::error_code error;
    for (std::filesystem::directory_iterator launch(folder_, error), end; !error && launch != end;
         launch.increment(error)) {
      logs_.push_back(launch->path() / "log");
      THRONG_TRY(scan_last_log(matters));
    }
    return {};
  }

  /// Starts this process's own log. Making a folder is the step that only one process can win.
  Result<> begin(std::size_t shard) {
    std::error_code error;
    std::filesystem::create_directories(folder_, error);
    for (int launch = 0; !error; ++launch) {
      own_ = folder_ / (std::to_string(shard) + '.' + std::to_string(launch));
      if (std::filesystem::create_directory(own_, error)) {
        log_.open(own_ / "log", std::ios::binary);
        return append(RecordHead::settings, {settings_});
      }
    }
    return files::unwritable(folder_, error);
  }

  /// Once this returns, the operating system has the record, and it outlives the process.
  Result<> append(std::size_t run, const Record& record) {
    write_record(log_, static_cast<std::uint32_t>(run), record);
    return log_ ? Result<>{} : files::unwritable(own_ / "log");
  }

  /// Closing is what shows a file to other machines on a network file system.
  void end() { log_.close(); }

  /// Joins the runs in order. All must be finished.
  Result<> write_table(std::string_view header) {
    const files::Path draft = own_ / "table";
    std::ofstream table(draft, std::ios::binary);
    table << header;
    std::uintmax_t bytes = header.size();
    std::vector<std::optional<LogReader>> readers(logs_.size());
    for (const Entry& entry : entries_) {
      const auto record = read(entry, readers);
      if (!record) {
        return Error{ErrorCode::malformed, logs_[entry.log].string(), " changed while it was read"};
      }
      table << record->text;
      bytes += record->text.size();
    }
    const Receipt receipt{bytes, entries_.size(), failures(), settings_};
    THRONG_TRY(files::write(receipt_, receipt.text(), own_ / "receipt"));
    return files::publish(table, draft, table_);
  }

  /// For when the table is written. Removes only what a journal makes.
  void discard() const {
    std::error_code error;
    std::error_code ignored;
    for (std::filesystem::directory_iterator launch(folder_, error), end; !error && launch != end;
         launch.increment(error)) {
      if (std::filesystem::remove(launch->path() / "log", ignored) ||
          launch->is_directory(ignored)) {
        std::filesystem::remove(launch->path() / "table", ignored);
        std::filesystem::remove(launch->path() / "receipt", ignored);
        std::filesystem::remove(launch->path(), ignored);
      }
    }
    std::filesystem::remove(folder_, ignored);
  }

 private:
  /// The receipt, if the table is there and is the one that it describes.
  [[nodiscard]] std::optional<Receipt> own_receipt() const {
    std::error_code unreadable;
    const std::uintmax_t bytes = std::filesystem::file_size(table_, unreadable);
    const auto receipt = unreadable ? std::nullopt : Receipt::read(receipt_);
    return receipt && receipt->bytes == bytes ? receipt : std::nullopt;
  }

  /// Names the first line in which other settings differ from ours.
  Result<> compare(std::string_view theirs, const files::Path& holder) const {
    if (theirs == settings_) {
      return {};
    }
    const auto same = static_cast<std::size_t>(
        std::mismatch(theirs.begin(), theirs.end(), settings_.begin(), settings_.end()).first -
        theirs.begin());
    const std::size_t start = theirs.substr(0, same).rfind('\n') + 1;
    const auto line = [&](std::string_view text) {
      return text.substr(start, text.find('\n', start) - start).substr(0, 90);
    };
    return Error{ErrorCode::invalid_state,
                 holder.filename().string(),
                 " is of a sweep with other settings ('",
                 line(theirs),
                 "' there, '",
                 line(settings_),
                 "' here): restore them, choose another name, or delete it"};
  }

  Result<> scan_last_log(FunctionRef<bool(std::size_t)> matters) {
    LogReader log(logs_.back());
    auto head = log.head_at(0);
    const auto settings = head ? log.record_of(*head) : std::nullopt;
    if (!settings) {
      return {};
    }
    THRONG_TRY(compare(settings->text, folder_));
    for (std::uint64_t offset = 0;
         (head = log.head_at(offset += sizeof(RecordHead) + head->size));) {
      if (head->run < entries_.size() && (!matters(head->run) || log.record_of(*head))) {
        entries_[head->run] = {offset, static_cast<std::uint32_t>(logs_.size() - 1),
                               head->error_size != 0};
      }
    }
    return {};
  }

  /// Keeps only the first logs open, since a process may have few files open at once.
  std::optional<Record> read(const Entry& entry,
                             std::vector<std::optional<LogReader>>& readers) const {
    constexpr std::uint32_t most_open = 128;
    std::optional<LogReader>& reader = readers[(std::min)(entry.log, most_open)];
    if (!reader || entry.log >= most_open) {
      reader.emplace(logs_[entry.log]);
    }
    return reader->record_at(entry.offset);
  }

  files::Path table_;
  files::Path folder_;
  files::Path receipt_;
  files::Path own_;
  std::string settings_;
  std::vector<Entry> entries_;
  std::vector<files::Path> logs_;
  std::ofstream log_;
};

using Journal = BasicJournal<>;

}  // namespace throng::detail::sweep
