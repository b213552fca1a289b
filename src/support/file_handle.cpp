#include "support/file_handle.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "polya/error.hpp"

namespace polya {

FileHandle::~FileHandle() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void throw_file_error(std::string_view action, const std::filesystem::path& path) {
  const std::string reason = std::generic_category().message(errno);
  throw FileError(fmt::format("cannot {} {}: {}", action, path.string(), reason));
}

void sync_folder(const std::filesystem::path& folder) {
  const FileHandle handle(::open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_CLOEXEC));
  if (handle) ::fsync(handle.get());
}

}  // namespace polya
