// Bytes that are put aside, so that they do not fill memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "support/file_handle.hpp"

namespace polya {

/// Holds its last megabytes in memory and the rest in a nameless temporary file. Any number of
/// threads may read while none appends.
class Spool {
 public:
  std::uint64_t size() const { return on_disk_ + tail_.size(); }

  void append(std::span<const std::byte> bytes);

  /// Fills `out` with bytes that were appended.
  void read(std::uint64_t offset, std::span<std::byte> out) const;

 private:
  /// A stretch of the file, so that short reads in a row need not each ask the system.
  struct Window {
    std::mutex mutex;
    std::uint64_t offset = 0;
    std::vector<std::byte> bytes;
  };

  void spill();
  void read_file(std::uint64_t offset, std::span<std::byte> out) const;
  void read_short(std::uint64_t offset, std::span<std::byte> out) const;

  FileHandle file_;
  std::uint64_t on_disk_ = 0;
  std::vector<std::byte> tail_;
  std::unique_ptr<Window> window_;  // Made with the file.
};

}  // namespace polya
