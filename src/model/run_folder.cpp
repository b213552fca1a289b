#include "model/run_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <utility>

#include "polya/error.hpp"
#include "support/atomic_file.hpp"

namespace polya {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLockFile = ".polya-lock";
constexpr std::string_view kStagingFolder = ".polya-staging";
constexpr std::string_view kPendingFolder = ".polya-pending";

bool present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

/// Links are not followed, so that tidying up never reaches outside the run.
bool is_real_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(fs::symlink_status(path, ignored));
}

std::vector<fs::path> entries(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator listing(folder, error);
  if (error) throw FileError(fmt::format("cannot list {}: {}", folder.string(), error.message()));
  return {fs::begin(listing), fs::end(listing)};
}

void remove_partial_files(const fs::path& folder) {
  for (const fs::path& entry : entries(folder)) {
    const auto is_partial = [&](auto name) { return AtomicFile::is_partial(entry, name); };
    if (std::ranges::any_of(kRunFiles, is_partial)) ::unlink(entry.c_str());
  }
}

bool is_at(const FileHandle& handle, const fs::path& file) {
  struct stat opened {};
  struct stat named {};
  return ::fstat(handle.get(), &opened) == 0 && ::stat(file.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

}  // namespace

fs::path committed_file(const fs::path& folder, std::string_view name) {
  const fs::path pending = folder / kPendingFolder / name;
  return present(pending) ? pending : folder / name;
}

LockedFolder::LockedFolder(fs::path folder) : folder_(std::move(folder)) {
  try {
    make_folders();
    lock();
    finish_commit();
    remove_uncommitted();
  } catch (...) {
    release();
    throw;
  }
}

LockedFolder::~LockedFolder() { release(); }

bool LockedFolder::has(std::string_view name) const { return present(folder_ / name); }

bool LockedFolder::empty() const {
  return std::ranges::all_of(entries(folder_),
                             [](const fs::path& entry) { return entry.filename() == kLockFile; });
}

fs::path LockedFolder::stage() {
  remove_uncommitted();
  fs::path staging = folder_ / kStagingFolder;
  if (::mkdir(staging.c_str(), 0777) != 0) throw_file_error("write in", folder_);
  return staging;
}

void LockedFolder::commit() {
  if (std::rename((folder_ / kStagingFolder).c_str(), (folder_ / kPendingFolder).c_str()) != 0) {
    throw_file_error("write in", folder_);
  }
  sync_folder(folder_);
  finish_commit();
}

void LockedFolder::make_folders() {
  if (folder_.empty()) throw InputError("the name of the run folder is empty");
  std::error_code error;
  if (present(folder_) && !fs::is_directory(folder_, error)) {
    throw InputError(
        fmt::format("{} exists and is not a folder; choose another name", folder_.string()));
  }
  for (fs::path at = folder_; at.has_relative_path() && !present(at); at = at.parent_path()) {
    made_.push_back(at);
  }
  fs::create_directories(folder_, error);
  if (error) throw FileError(fmt::format("cannot make {}: {}", folder_.string(), error.message()));
}

void LockedFolder::lock() {
  const fs::path file = folder_ / kLockFile;
  while (!lock_) {
    FileHandle handle(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666));
    if (!handle) throw_file_error("write in", folder_);
    // Any other failure means a file system without locks, as on some clusters.
    if (::flock(handle.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw FileError(fmt::format(
          "another Polya is writing {}; wait for it, or choose another name", folder_.string()));
    }
    // The last holder may have removed the file between our open() and flock().
    if (is_at(handle, file)) lock_ = std::move(handle);
  }
}

void LockedFolder::finish_commit() {
  const fs::path pending = folder_ / kPendingFolder;
  if (!is_real_folder(pending)) return;
  ::unlink((folder_ / kCheckpointFile).c_str());
  for (const std::string_view name : kRunFiles) {
    if (std::rename((pending / name).c_str(), (folder_ / name).c_str()) != 0 && errno != ENOENT) {
      throw_file_error("write", folder_ / name);
    }
  }
  sync_folder(folder_);
  ::rmdir(pending.c_str());
}

void LockedFolder::remove_uncommitted() {
  remove_partial_files(folder_);
  const fs::path staging = folder_ / kStagingFolder;
  if (!is_real_folder(staging)) return;
  remove_partial_files(staging);
  for (const std::string_view name : kRunFiles) ::unlink((staging / name).c_str());
  ::rmdir(staging.c_str());
}

void LockedFolder::release() noexcept {
  if (lock_) {
    try {
      remove_uncommitted();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next writer tidies up.
    }
    ::unlink((folder_ / kLockFile).c_str());
    lock_ = FileHandle();
  }
  for (const fs::path& folder : made_) ::rmdir(folder.c_str());
}

}  // namespace polya
