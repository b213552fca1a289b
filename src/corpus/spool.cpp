#include "corpus/spool.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "polya/error.hpp"

namespace polya {
namespace {

constexpr std::size_t kMemoryBytes = 2 << 20;

std::string temporary_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

[[noreturn]] void fail() {
  const std::string cause = std::generic_category().message(errno);
  throw FileError(fmt::format("cannot use a temporary file in {}: {}; set TMPDIR to another folder",
                              temporary_folder(), cause));
}

}  // namespace

Spool::~Spool() {
  if (file_ >= 0) ::close(file_);
}

void Spool::append(std::string_view bytes) {
  tail_ += bytes;
  if (tail_.size() >= kMemoryBytes) spill();
}

void Spool::spill() {
  if (file_ < 0) {
    std::string name = temporary_folder() + "/polya-XXXXXX";
    file_ = ::mkostemp(name.data(), O_CLOEXEC);
    if (file_ < 0) fail();
    ::unlink(name.c_str());
  }
  for (std::size_t done = 0; done < tail_.size();) {
    const auto written = ::pwrite(file_, tail_.data() + done, tail_.size() - done,
                                  static_cast<off_t>(on_disk_ + done));
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) done += written;
  }
  on_disk_ += tail_.size();
  tail_.clear();
}

void Spool::read(std::uint64_t offset, std::size_t count, std::string& out) const {
  if (offset >= on_disk_) {
    out.assign(tail_, offset - on_disk_, count);
    return;
  }
  out.resize(count);
  for (std::size_t done = 0; done < count;) {
    const auto got =
        ::pread(file_, out.data() + done, count - done, static_cast<off_t>(offset + done));
    if (got == 0 || (got < 0 && errno != EINTR)) fail();
    if (got > 0) done += got;
  }
}

}  // namespace polya
