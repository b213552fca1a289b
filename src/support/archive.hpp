// The container of every file that Polya stores: a header, fields in a fixed order, a checksum.
// docs/files.md gives the bytes.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "support/atomic_file.hpp"
#include "support/file_handle.hpp"

namespace polya {

static_assert(std::endian::native == std::endian::little, "stored numbers are little-endian");

/// What a file holds, and the newest version of its fields.
struct ArchiveFormat {
  std::string_view kind;  ///< At most 12 letters, such as "model". Messages use it.
  std::uint32_t version = 1;
};

template <typename T>
concept StoredNumber = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;

/// The kind of a stored file; nothing if it is not one of Polya's, or not a regular file.
std::optional<std::string> archive_kind(const std::filesystem::path& file);

class Checksum;

/// Writes fields one after another. Nothing appears at the destination before commit().
/// Name the type at each call, `number<std::uint32_t>(n)`, so that the format is plain to see.
class ArchiveWriter {
 public:
  ArchiveWriter(const std::filesystem::path& file, ArchiveFormat format);
  ~ArchiveWriter();

  template <StoredNumber T>
  void number(std::type_identity_t<T> value) {
    bytes(std::as_bytes(std::span(&value, 1)));
  }

  /// A 64-bit count, then the values.
  template <StoredNumber T>
  void array(std::span<const std::type_identity_t<T>> values) {
    number<std::uint64_t>(values.size());
    bytes(std::as_bytes(values));
  }

  void flag(bool value) { number<std::uint8_t>(value ? 1 : 0); }
  void string(std::string_view text) { array<char>(text); }
  void strings(std::span<const std::string> texts);

  /// With no count. To write an array piece by piece, write its count and then its pieces.
  void bytes(std::span<const std::byte> data);

  void commit();

 private:
  AtomicFile file_;
  std::unique_ptr<Checksum> checksum_;
};

/// Reads the fields in the order they were written. It checks kind, version and checksum when it
/// opens the file, and each count against the bytes that are left before it allocates. Whether the
/// values make sense is for the caller to require(). A bad file throws InputError.
class ArchiveReader {
 public:
  ArchiveReader(std::filesystem::path file, ArchiveFormat format);

  /// The version of the file: from 1 to that of the format.
  std::uint32_t version() const { return version_; }

  template <StoredNumber T>
  T number() {
    T value{};
    bytes(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  template <StoredNumber T>
  std::vector<T> array() {
    std::vector<T> values(count(sizeof(T)));
    bytes(std::as_writable_bytes(std::span(values)));
    return values;
  }

  bool flag();
  std::string string();
  std::vector<std::string> strings();

  /// A 64-bit count of items that follow, each of at least `item_bytes`.
  std::size_t count(std::size_t item_bytes);
  void bytes(std::span<std::byte> data);

  /// For fields left on disk: note position(), skip() them, and call bytes_at() from any thread.
  /// The file stays open, so replacing it does no harm.
  std::uint64_t position() const { return position_; }
  void skip(std::uint64_t size);
  void bytes_at(std::uint64_t offset, std::span<std::byte> data) const;

  /// Refuses the file unless `holds`. `otherwise` is the fault, such as "a topic is out of range".
  void require(bool holds, std::string_view otherwise) const {
    if (!holds) refuse(otherwise);
  }
  [[noreturn]] void refuse(std::string_view fault) const;

  /// Refuses the file if fields are left unread.
  void finish() const;

 private:
  void verify_checksum();

  std::filesystem::path file_;
  FileHandle handle_;
  std::uint32_t version_ = 0;
  std::uint64_t position_ = 0;
  std::uint64_t end_ = 0;          ///< Where the checksum starts.
  std::vector<std::byte> window_;  ///< A copy of the file's bytes from window_start_.
  std::uint64_t window_start_ = 0;
};

}  // namespace polya
