// Writing a file so that it appears whole or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/file_handle.hpp"

namespace polya {

/// Writes a new file beside the destination, and renames it on commit(). Without a commit the
/// destination stays as it was. A link is followed; a device or a pipe is written directly.
/// Every failure throws FileError.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path destination);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  /// Buffered, so small pieces are cheap.
  void write(std::string_view bytes);

  /// Syncs the bytes to disk and puts the file in place.
  void commit();

  /// Whether `file` is the hidden file of a write to `destination`, as a killed process leaves it.
  static bool is_partial(const std::filesystem::path& file,
                         const std::filesystem::path& destination);

 private:
  void write_through(std::string_view bytes);

  std::filesystem::path destination_;
  bool replaces_ = false;          ///< False for a device or a pipe.
  std::filesystem::path partial_;  ///< The name of the new file, while it has a hidden one.
  FileHandle handle_;
  std::string buffer_;
};

}  // namespace polya
