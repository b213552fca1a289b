#include "corpus/spool.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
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

void Spool::append(std::span<const std::byte> bytes) {
  tail_.insert(tail_.end(), bytes.begin(), bytes.end());
  if (tail_.size() >= kMemoryBytes) spill();
}

void Spool::spill() {
  if (!file_) {
    std::string name = temporary_folder() + "/polya-XXXXXX";
    file_ = FileHandle(::mkostemp(name.data(), O_CLOEXEC));
    if (!file_) fail();
    ::unlink(name.c_str());
  }
  for (std::size_t done = 0; done < tail_.size();) {
    const auto written = ::pwrite(file_.get(), tail_.data() + done, tail_.size() - done,
                                  static_cast<off_t>(on_disk_ + done));
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) done += written;
  }
  on_disk_ += tail_.size();
  tail_.clear();
}

void Spool::read(std::uint64_t offset, std::span<std::byte> out) const {
  while (!out.empty() && offset < on_disk_) {
    const auto got = ::pread(file_.get(), out.data(), out.size(), static_cast<off_t>(offset));
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) fail();
    offset += got;
    out = out.subspan(got);
  }
  if (!out.empty()) std::copy_n(&tail_[offset - on_disk_], out.size(), out.begin());
}

}  // namespace polya
