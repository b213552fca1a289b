#include "corpus/spool.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "polya/error.hpp"

namespace polya {
namespace {

constexpr std::size_t kMemoryBytes = 2 << 20;
constexpr std::size_t kShortBytes = 1 << 10;
constexpr std::uint64_t kWindowBytes = 16 << 10;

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
    window_ = std::make_unique<Window>();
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

void Spool::read_file(std::uint64_t offset, std::span<std::byte> out) const {
  while (!out.empty()) {
    const auto got = ::pread(file_.get(), out.data(), out.size(), static_cast<off_t>(offset));
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) fail();
    offset += got;
    out = out.subspan(got);
  }
}

void Spool::read_short(std::uint64_t offset, std::span<std::byte> out) const {
  Window& window = *window_;
  const std::scoped_lock lock(window.mutex);
  if (offset < window.offset || offset + out.size() > window.offset + window.bytes.size()) {
    std::vector<std::byte> bytes(std::min(kWindowBytes, on_disk_ - offset));
    read_file(offset, bytes);
    window.offset = offset;
    window.bytes = std::move(bytes);
  }
  std::copy_n(&window.bytes[offset - window.offset], out.size(), out.begin());
}

void Spool::read(std::uint64_t offset, std::span<std::byte> out) const {
  if (offset < on_disk_ && !out.empty()) {
    const auto part = out.first(std::min<std::uint64_t>(out.size(), on_disk_ - offset));
    part.size() < kShortBytes ? read_short(offset, part) : read_file(offset, part);
    offset += part.size();
    out = out.subspan(part.size());
  }
  if (!out.empty()) std::copy_n(&tail_[offset - on_disk_], out.size(), out.begin());
}

}  // namespace polya
