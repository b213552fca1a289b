// The bytes of a file, unpacked if it is compressed.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>

namespace polya {

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  /// Fills `out` unless the bytes end first, and returns how many it gave.
  virtual std::size_t read(char* out, std::size_t size) = 0;
};

/// What read() throws where compressed data cannot be unpacked. The message has no file name.
struct DamagedStream : std::runtime_error {
  explicit DamagedStream(
      const char* message =
          "the compressed data is damaged or cut off; download or copy the file again")
      : std::runtime_error(message) {}
};

/// Opens a file, or standard input for "-". Its first bytes say how it is compressed.
std::unique_ptr<ByteSource> open_bytes(const std::filesystem::path& file);

/// A file's name in lower case, without an ending such as ".gz".
std::string unpacked_name(const std::filesystem::path& file);

}  // namespace polya
