// Bytes that are put aside, so that they do not fill memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace polya {

/// Holds its last megabytes in memory and the rest in a nameless temporary file. Any number of
/// threads may read while none appends.
class Spool {
 public:
  Spool() = default;
  ~Spool();
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  std::uint64_t size() const { return on_disk_ + tail_.size(); }

  void append(std::string_view bytes);

  /// Replaces `out` with `count` bytes, which one call of append must have written.
  void read(std::uint64_t offset, std::size_t count, std::string& out) const;

 private:
  void spill();

  int file_ = -1;
  std::uint64_t on_disk_ = 0;
  std::string tail_;
};

}  // namespace polya
