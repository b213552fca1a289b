// Bytes that are put aside, so that they do not fill memory.
#pragma once

#include <cstddef>
#include <cstdint>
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
  void spill();

  FileHandle file_;
  std::uint64_t on_disk_ = 0;
  std::vector<std::byte> tail_;
};

}  // namespace polya
