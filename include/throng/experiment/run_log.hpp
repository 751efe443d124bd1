#pragma once

// A log is a series of records, each a head and then a body: why the run failed, if it did, and its
// lines of the table.

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <throng/core/error.hpp>
#include <throng/core/hash.hpp>
#include <throng/experiment/files.hpp>

namespace throng::detail::sweep {

/// A finished run.
struct Record {
  std::string text;
  std::string error{};  ///< Empty unless it failed.
};

/// Stored as it is.
struct RecordHead {
  static constexpr std::uint32_t settings = UINT32_MAX;  ///< The `run` of a log's first record.

  std::uint32_t run = 0;
  std::uint32_t error_size = 0;
  std::uint64_t size = 0;  ///< Of the whole body.
  std::uint64_t checksum = 0;

  [[nodiscard]] std::uint64_t checksum_with(std::string_view body) const {
    Hasher hasher;
    hasher.write(std::as_bytes(std::span(this, 1)).first(offsetof(RecordHead, checksum)));
    hasher.write(std::as_bytes(std::span(body)));
    return hasher.digest();
  }
};

/// Keeps as much of the error as an `Error` holds, on one line. The table has all of it.
inline void write_record(std::ofstream& log, std::uint32_t run, const Record& record) {
  std::string body = record.error.substr(0, Error::max_length);
  for (char& letter : body) {
    letter = letter == '\n' || letter == '\r' ? ' ' : letter;
  }
  RecordHead head{run, static_cast<std::uint32_t>(body.size()), body.size() + record.text.size()};
  head.checksum = head.checksum_with(body += record.text);
  log.write(reinterpret_cast<const char*>(&head), sizeof head) << body << std::flush;
}

template <class = void>
class BasicLogReader {
 public:
  explicit BasicLogReader(const files::Path& path)
      : stream_(path, std::ios::binary | std::ios::ate) {
    position_ = size_ = stream_ ? static_cast<std::uint64_t>(stream_.tellg()) : 0;
  }

  /// The head of the record at `offset`, if the file is long enough for all of it.
  std::optional<RecordHead> head_at(std::uint64_t offset) {
    RecordHead head;
    if (offset + sizeof head > size_) {
      return std::nullopt;
    }
    go_to(offset);
    const bool whole =
        read(reinterpret_cast<char*>(&head), sizeof head) && head.size <= size_ - position_;
    return whole ? std::optional(head) : std::nullopt;
  }

  /// The record whose head was just read, if it is intact.
  std::optional<Record> record_of(const RecordHead& head) {
    std::string body(static_cast<std::size_t>(head.size), '\0');
    if (!read(body.data(), body.size()) || head.checksum != head.checksum_with(body)) {
      return std::nullopt;
    }
    std::string error = body.substr(0, head.error_size);
    return Record{std::move(body.erase(0, error.size())), std::move(error)};
  }

  std::optional<Record> record_at(std::uint64_t offset) {
    const auto head = head_at(offset);
    return head ? record_of(*head) : std::nullopt;
  }

 private:
  /// A seek throws away what the stream has read ahead, so a short way is read instead.
  void go_to(std::uint64_t offset) {
    constexpr std::uint64_t short_way = 4096;
    if (offset < position_ || offset > position_ + short_way) {
      stream_.seekg(static_cast<std::streamoff>(offset));
    } else if (offset > position_) {
      stream_.ignore(static_cast<std::streamsize>(offset - position_));
    }
    position_ = offset;
  }

  bool read(char* bytes, std::size_t count) {
    position_ += count;
    return !stream_.read(bytes, static_cast<std::streamsize>(count)).fail();
  }

  std::ifstream stream_;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
};

using LogReader = BasicLogReader<>;

}  // namespace throng::detail::sweep
