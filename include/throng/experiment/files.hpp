#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>
#include <throng/core/result.hpp>

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

namespace throng::detail::files {

using Path = std::filesystem::path;

inline Path with_suffix(Path path, std::string_view suffix) { return path += suffix; }

inline Path draft_of(const Path& path) { return with_suffix(path, ".throng-draft"); }

inline bool present(const Path& path) {
  std::error_code unreadable;
  return std::filesystem::exists(path, unreadable);
}

inline Error unwritable(const Path& path,
                        std::error_code cause = {errno, std::generic_category()}) {
  return {ErrorCode::invalid_state, path.string(), " cannot be written: ", cause.message()};
}

/// Waits until a file is on its disk. A full or remote one may refuse it only now.
inline std::error_code flush_to_disk([[maybe_unused]] const Path& path) {
  std::error_code cause;
#ifndef _WIN32
  const int descriptor = ::open(path.c_str(), O_RDONLY);
  if (::fsync(descriptor) != 0 && (errno == EIO || errno == ENOSPC || errno == EDQUOT)) {
    cause.assign(errno, std::generic_category());
  }
  ::close(descriptor);
#endif
  return cause;
}

/// Closes a draft and puts it in place of `path` in one step, so that `path` is never half written.
inline Result<> publish(std::ofstream& stream, const Path& draft, const Path& path) {
  stream.close();
  std::error_code cause(stream ? 0 : (errno == 0 ? EIO : errno), std::generic_category());
  cause = cause ? cause : flush_to_disk(draft);
  if (!cause) {
    std::filesystem::rename(draft, path, cause);
  }
  if (cause) {
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    return unwritable(path, cause);
  }
  return {};
}

inline Result<> write(const Path& path, std::string_view bytes, const Path& draft) {
  std::ofstream stream(draft, std::ios::binary);
  stream << bytes;
  return publish(stream, draft, path);
}

inline Result<> write(const Path& path, std::string_view bytes) {
  return write(path, bytes, draft_of(path));
}

}  // namespace throng::detail::files
