// An open file descriptor, and the errors of the system calls made on it.
#pragma once

#include <filesystem>
#include <string_view>
#include <utility>

namespace polya {

/// Closes its descriptor when it goes. A negative descriptor, from a failed open(), is empty.
class FileHandle {
 public:
  explicit FileHandle(int descriptor = -1) : descriptor_(descriptor) {}
  FileHandle(FileHandle&& other) noexcept : descriptor_(other.release()) {}
  FileHandle& operator=(FileHandle&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileHandle();

  explicit operator bool() const { return descriptor_ >= 0; }
  int get() const { return descriptor_; }
  int release() { return std::exchange(descriptor_, -1); }

 private:
  int descriptor_;
};

/// Throws FileError for errno: "cannot <action> <path>: <the system's reason>".
[[noreturn]] void throw_file_error(std::string_view action, const std::filesystem::path& path);

/// Makes the renames done in a folder survive a power cut, where the file system can.
void sync_folder(const std::filesystem::path& folder);

}  // namespace polya
