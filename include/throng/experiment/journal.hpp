#pragma once

// Where a sweep keeps its runs until the table is whole. For a table T:
//
//   T.runs/<shard>.<launch>/log   what one process finished: its settings, then a record a run
//   T.sweep                       once T is written: its size, its failed runs and its settings
//
// A process appends to a log of its own and only reads the others, so nothing needs a lock, and
// being killed can tear only a log's last record, which its checksum then rules out.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <throng/core/function_ref.hpp>
#include <throng/core/hash.hpp>
#include <throng/core/result.hpp>
#include <throng/experiment/files.hpp>

namespace throng::detail::sweep {

/// Stored as it is, before the run's text.
struct RecordHead {
  static constexpr std::uint32_t settings = UINT32_MAX;  ///< The `run` of a log's first record.

  std::uint32_t run = 0;
  std::uint32_t failed = 0;
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;

  [[nodiscard]] std::uint64_t checksum_with(std::string_view text) const {
    Hasher hasher;
    hasher.write(std::as_bytes(std::span(this, 1)).first(offsetof(RecordHead, checksum)));
    hasher.write(std::as_bytes(std::span(text)));
    return hasher.digest();
  }
};

class LogReader {
 public:
  explicit LogReader(const files::Path& path) : stream_(path, std::ios::binary | std::ios::ate) {
    size_ = stream_ ? static_cast<std::uint64_t>(stream_.tellg()) : 0;
  }

  /// The head of the record at `offset`, if the file is long enough for all of it.
  std::optional<RecordHead> head_at(std::uint64_t offset) {
    RecordHead head;
    const bool read = stream_.seekg(static_cast<std::streamoff>(offset)) &&
                      offset + sizeof head <= size_ &&
                      stream_.read(reinterpret_cast<char*>(&head), sizeof head);
    return read && head.size <= size_ - offset - sizeof head ? std::optional(head) : std::nullopt;
  }

  /// The text after the head just read, if it is intact.
  std::optional<std::string> text_of(const RecordHead& head) {
    std::string text(static_cast<std::size_t>(head.size), '\0');
    stream_.read(text.data(), static_cast<std::streamsize>(text.size()));
    return stream_ && head.checksum == head.checksum_with(text) ? std::optional(std::move(text))
                                                                : std::nullopt;
  }

 private:
  std::ifstream stream_;
  std::uint64_t size_ = 0;
};

class Journal {
 public:
  /// Where a finished run is kept.
  struct Entry {
    std::uint64_t offset = 0;  ///< 0 if the run is not finished.
    std::uint32_t log = 0;
    bool failed = false;

    [[nodiscard]] bool finished() const { return offset != 0; }
  };

  Journal(files::Path table, std::string settings, std::size_t runs)
      : table_(std::move(table)),
        folder_(files::with_suffix(table_, ".runs")),
        receipt_(files::with_suffix(table_, ".sweep")),
        settings_(std::move(settings)),
        entries_(runs) {}

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

  /// The number of failed runs in the table, if it is written. Another file there is an error.
  [[nodiscard]] Result<std::optional<std::size_t>> written() const {
    if (!files::present(table_)) {
      return std::optional<std::size_t>();
    }
    std::ifstream receipt(receipt_, std::ios::binary);
    std::string word;
    std::uintmax_t bytes = 0;
    std::size_t failed = 0;
    std::error_code unreadable;
    receipt.imbue(std::locale::classic());
    if (!(receipt >> word >> bytes >> word >> failed).ignore() ||
        bytes != std::filesystem::file_size(table_, unreadable)) {
      return Error{ErrorCode::invalid_state, table_.string(),
                   " exists, and is not as a sweep left it: move it, or choose another name"};
    }
    THRONG_TRY(compare(std::string(std::istreambuf_iterator<char>(receipt), {}), table_));
    return std::optional(failed);
  }

  /// Reads every log, and verifies the text of the runs that `matters` picks.
  Result<> scan(FunctionRef<bool(std::size_t)> matters) {
    std::ranges::fill(entries_, Entry{});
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
        return append(RecordHead::settings, false, settings_);
      }
    }
    return files::unwritable(folder_, error);
  }

  /// Once this returns, the operating system has the record, and it outlives the process.
  Result<> append(std::size_t run, bool failed, std::string_view text) {
    RecordHead head{static_cast<std::uint32_t>(run), failed ? 1U : 0U, text.size()};
    head.checksum = head.checksum_with(text);
    log_.write(reinterpret_cast<const char*>(&head), sizeof head) << text << std::flush;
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
      const auto text = read(entry, readers);
      if (!text) {
        return Error{ErrorCode::malformed, logs_[entry.log].string(), " changed while it was read"};
      }
      table << *text;
      bytes += text->size();
    }
    const auto failed = std::ranges::count_if(entries_, &Entry::failed);
    THRONG_TRY(files::write(receipt_,
                            "bytes: " + std::to_string(bytes) +
                                "\nfailed: " + std::to_string(failed) + '\n' + settings_,
                            own_ / "receipt"));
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
  /// Names the first line in which other settings differ from ours.
  Result<> compare(std::string_view theirs, const files::Path& holder) const {
    if (theirs == settings_) {
      return {};
    }
    const auto same =
        static_cast<std::size_t>(std::ranges::mismatch(theirs, settings_).in1 - theirs.begin());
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
    const auto settings = head ? log.text_of(*head) : std::nullopt;
    if (!settings) {
      return {};
    }
    THRONG_TRY(compare(*settings, folder_));
    for (std::uint64_t offset = 0;
         (head = log.head_at(offset += sizeof(RecordHead) + head->size));) {
      if (head->run < entries_.size() && (!matters(head->run) || log.text_of(*head))) {
        entries_[head->run] = {offset, static_cast<std::uint32_t>(logs_.size() - 1),
                               head->failed != 0};
      }
    }
    return {};
  }

  /// Keeps only the first logs open, since a process may have few files open at once.
  std::optional<std::string> read(const Entry& entry,
                                  std::vector<std::optional<LogReader>>& readers) const {
    constexpr std::uint32_t most_open = 128;
    std::optional<LogReader>& reader = readers[(std::min)(entry.log, most_open)];
    if (!reader || entry.log >= most_open) {
      reader.emplace(logs_[entry.log]);
    }
    const auto head = reader->head_at(entry.offset);
    return head ? reader->text_of(*head) : std::nullopt;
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

}  // namespace throng::detail::sweep
