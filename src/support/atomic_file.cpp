#include "support/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

namespace polya {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = std::size_t{1} << 18;
constexpr std::string_view kPartialSuffix = ".polya-partial";

std::string partial_prefix(const fs::path& destination) {
  constexpr std::size_t kLongestStem = 200;  // A file name has at most 255 bytes.
  return fmt::format(".{}.", destination.filename().string().substr(0, kLongestStem));
}

/// The first hidden name beside the destination at which `create` succeeds.
template <typename Create>
fs::path claim_partial_name(const fs::path& destination, const Create& create) {
  for (int attempt = 0;; ++attempt) {
    fs::path name =
        destination.parent_path() /
        fmt::format("{}{}-{}{}", partial_prefix(destination), ::getpid(), attempt, kPartialSuffix);
    if (create(name.c_str())) return name;
    if (errno != EEXIST) throw_file_error("write", destination);
  }
}

std::string link_to(const FileHandle& handle) {
  return fmt::format("/proc/self/fd/{}", handle.get());
}

/// A file that not even a kill can leave behind; empty where the system has no such files.
FileHandle open_nameless([[maybe_unused]] const fs::path& folder,
                         [[maybe_unused]] mode_t permissions) {
#ifdef O_TMPFILE
  FileHandle handle(
      ::open(folder.empty() ? "." : folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, permissions));
  if (handle && ::access(link_to(handle).c_str(), F_OK) == 0) return handle;
#endif
  return FileHandle();
}

/// The shell opened such a file, perhaps with >>, so it must not be replaced.
bool names_a_descriptor(const fs::path& path) {
  return path == "/dev/stdout" || path == "/dev/stderr" || path.parent_path() == "/dev/fd";
}

}  // namespace

AtomicFile::AtomicFile(fs::path destination) : destination_(std::move(destination)) {
  struct stat existing {};
  const bool exists = ::stat(destination_.c_str(), &existing) == 0;
  if (exists && (!S_ISREG(existing.st_mode) || names_a_descriptor(destination_))) {
    const int append = S_ISREG(existing.st_mode) ? O_APPEND : 0;
    handle_ = FileHandle(::open(destination_.c_str(), O_WRONLY | O_CLOEXEC | append));
    if (!handle_) throw_file_error("write", destination_);
    return;
  }
  if (exists && ::access(destination_.c_str(), W_OK) != 0) throw_file_error("write", destination_);
  if (exists && fs::is_symlink(destination_)) destination_ = fs::canonical(destination_);

  const mode_t permissions = exists ? existing.st_mode & 0777U : 0666U;
  replaces_ = true;
  handle_ = open_nameless(destination_.parent_path(), permissions);
  if (!handle_) {
    partial_ = claim_partial_name(destination_, [&](const char* name) {
      handle_ = FileHandle(::open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions));
      return static_cast<bool>(handle_);
    });
  }
  // The umask has taken some away. A file system without permissions may refuse, to no harm.
  if (exists) ::fchmod(handle_.get(), permissions);
}

AtomicFile::~AtomicFile() {
  if (!partial_.empty()) ::unlink(partial_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > kBufferBytes) {
    write_through(buffer_);
    buffer_.clear();
  }
  if (bytes.size() > kBufferBytes) {
    write_through(bytes);
  } else {
    buffer_ += bytes;
  }
}

void AtomicFile::commit() {
  write_through(buffer_);
  buffer_.clear();
  if (!replaces_) return;
  if (::fsync(handle_.get()) != 0) throw_file_error("write", destination_);
  if (partial_.empty()) {
    partial_ = claim_partial_name(destination_, [&](const char* name) {
      return ::linkat(AT_FDCWD, link_to(handle_).c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
  }
  if (::close(handle_.release()) != 0 || std::rename(partial_.c_str(), destination_.c_str()) != 0) {
    throw_file_error("write", destination_);
  }
  partial_.clear();
  sync_folder(destination_.parent_path());
}

bool AtomicFile::is_partial(const fs::path& file, const fs::path& destination) {
  const std::string name = file.filename().string();
  return name.starts_with(partial_prefix(destination)) && name.ends_with(kPartialSuffix);
}

void AtomicFile::write_through(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(handle_.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_file_error("write", destination_);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

}  // namespace polya
