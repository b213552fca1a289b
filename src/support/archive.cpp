#include "support/archive.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <new>
#include <utility>

#include "polya/error.hpp"

namespace polya {

/// A running 64-bit XXH3 hash.
class Checksum {
 public:
  Checksum() {
    if (!state_) throw std::bad_alloc();
    XXH3_64bits_reset(state_.get());
  }
  void add(std::span<const std::byte> data) {
    XXH3_64bits_update(state_.get(), data.data(), data.size());
  }
  std::uint64_t value() const { return XXH3_64bits_digest(state_.get()); }

 private:
  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(),
                                                                  XXH3_freeState};
};

namespace {

namespace fs = std::filesystem;

constexpr std::array<char, 8> kSignature{'\x89', 'P', 'O', 'L', 'Y', 'A', '\r', '\n'};
constexpr std::size_t kWindowBytes = std::size_t{1} << 16;
constexpr std::string_view kCutShort = "it ends too early";

struct Header {
  std::array<char, 8> signature = kSignature;
  std::array<char, 12> padded_kind{};
  std::uint32_t version = 0;

  std::string kind() const {
    const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
    return {padded_kind.begin(), std::ranges::find_if_not(padded_kind, is_letter)};
  }
};
static_assert(sizeof(Header) == 24);

// Without O_NONBLOCK, opening a pipe would wait for its writer.
FileHandle open_to_read(const fs::path& file) {
  return FileHandle(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

/// The header, if the file starts with the signature. The rest of it may be cut off.
std::optional<Header> read_header(const FileHandle& handle) {
  Header header{.signature = {}};
  if (::pread(handle.get(), &header, sizeof header, 0) < 0) return std::nullopt;
  return header.signature == kSignature ? std::optional(header) : std::nullopt;
}

}  // namespace

std::optional<std::string> archive_kind(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return std::nullopt;
  const auto header = read_header(open_to_read(file));
  return header ? std::optional(header->kind()) : std::nullopt;
}

ArchiveWriter::ArchiveWriter(const fs::path& file, ArchiveFormat format)
    : file_(file), checksum_(std::make_unique<Checksum>()) {
  Header header{.version = format.version};
  format.kind.copy(header.padded_kind.data(), header.padded_kind.size());
  bytes(std::as_bytes(std::span(&header, 1)));
}

ArchiveWriter::~ArchiveWriter() = default;

void ArchiveWriter::strings(std::span<const std::string> texts) {
  number<std::uint64_t>(texts.size());
  for (const std::string& text : texts) string(text);
}

void ArchiveWriter::bytes(std::span<const std::byte> data) {
  if (data.empty()) return;
  checksum_->add(data);
  file_.write({reinterpret_cast<const char*>(data.data()), data.size()});
}

void ArchiveWriter::commit() {
  number<std::uint64_t>(checksum_->value());
  file_.commit();
}

ArchiveReader::ArchiveReader(fs::path file, ArchiveFormat format)
    : file_(std::move(file)), handle_(open_to_read(file_)), position_(sizeof(Header)) {
  if (!handle_) throw_file_error("read", file_);
  const auto header = read_header(handle_);
  if (!header) {
    throw InputError(fmt::format("{} is not a Polya {} file, or its start is damaged",
                                 file_.string(), format.kind));
  }
  verify_checksum();
  if (header->kind() != format.kind) {
    throw InputError(fmt::format("{} is a Polya {} file, but a {} file is needed here",
                                 file_.string(), header->kind(), format.kind));
  }
  version_ = header->version;
  require(version_ > 0, "it has no version");
  if (version_ > format.version) {
    throw InputError(fmt::format("{} has format version {}, and this Polya reads up to {}; upgrade",
                                 file_.string(), version_, format.version));
  }
}

void ArchiveReader::verify_checksum() {
  struct stat status {};
  if (::fstat(handle_.get(), &status) != 0) throw_file_error("read", file_);
  std::uint64_t stored = 0;
  const auto size = static_cast<std::uint64_t>(status.st_size);
  require(size >= sizeof(Header) + sizeof stored, kCutShort);
  end_ = size - sizeof stored;
  bytes_at(end_, std::as_writable_bytes(std::span(&stored, 1)));

  Checksum checksum;
  std::vector<std::byte> piece;
  for (std::uint64_t offset = 0; offset < end_; offset += piece.size()) {
    piece.resize(std::min<std::uint64_t>(kWindowBytes, end_ - offset));
    bytes_at(offset, piece);
    checksum.add(piece);
  }
  require(checksum.value() == stored, "it was cut short or changed: the checksum does not match");
}

bool ArchiveReader::flag() {
  const auto value = number<std::uint8_t>();
  require(value <= 1, "a flag is neither 0 nor 1");
  return value == 1;
}

std::string ArchiveReader::string() {
  std::string text(count(1), '\0');
  bytes(std::as_writable_bytes(std::span(text)));
  return text;
}

std::vector<std::string> ArchiveReader::strings() {
  std::vector<std::string> texts(count(sizeof(std::uint64_t)));
  for (std::string& text : texts) text = string();
  return texts;
}

std::size_t ArchiveReader::count(std::size_t item_bytes) {
  const auto items = number<std::uint64_t>();
  require(items <= (end_ - position_) / item_bytes, "a list is longer than the file");
  return items;
}

void ArchiveReader::bytes(std::span<std::byte> data) {
  const std::uint64_t start = position_;
  skip(data.size());
  if (data.size() > kWindowBytes) {
    bytes_at(start, data);
    return;
  }
  if (position_ > window_start_ + window_.size()) {
    window_start_ = start;
    window_.resize(std::min<std::uint64_t>(kWindowBytes, end_ - start));
    bytes_at(start, window_);
  }
  std::ranges::copy(std::span(window_).subspan(start - window_start_, data.size()), data.begin());
}

void ArchiveReader::skip(std::uint64_t size) {
  require(size <= end_ - position_, kCutShort);
  position_ += size;
}

void ArchiveReader::bytes_at(std::uint64_t offset, std::span<std::byte> data) const {
  while (!data.empty()) {
    const ssize_t got =
        ::pread(handle_.get(), data.data(), data.size(), static_cast<off_t>(offset));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) throw_file_error("read", file_);
    require(got > 0, kCutShort);
    offset += static_cast<std::uint64_t>(got);
    data = data.subspan(static_cast<std::size_t>(got));
  }
}

void ArchiveReader::refuse(std::string_view fault) const {
  throw InputError(fmt::format("{} is damaged ({}); restore it from a copy, or make it again",
                               file_.string(), fault));
}

void ArchiveReader::finish() const { require(position_ == end_, "it has bytes left over"); }

}  // namespace polya
