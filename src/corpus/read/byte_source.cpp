#include "corpus/read/byte_source.hpp"

#include <zstd.h>

#include <algorithm>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/read.hpp>
#include <cstdio>
#include <string_view>
#include <utility>

#include "corpus/unicode.hpp"
#include "support/file_handle.hpp"

namespace polya {
namespace {

namespace io = boost::iostreams;
using namespace std::string_view_literals;

constexpr std::size_t kMagicBytes = 10;
constexpr std::streamsize kPackedBlock = 64 << 10;

class File : public ByteSource {
 public:
  explicit File(const std::filesystem::path& path)
      : name_(path.string()),
        file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb"),
              [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); }),
        head_(kMagicBytes, '\0') {
    if (!file_) throw_file_error("read", name_);
    head_.resize(read_on(head_.data(), head_.size()));
  }

  /// The first bytes, which read() has yet to give.
  std::string_view head() const { return head_; }

  std::size_t read(char* out, std::size_t size) override {
    const std::size_t held = head_.copy(out, size);
    head_.erase(0, held);
    return held + read_on(out + held, size - held);
  }

 private:
  std::size_t read_on(char* out, std::size_t size) {
    const std::size_t got = std::fread(out, 1, size, file_.get());
    if (std::ferror(file_.get()) != 0) throw_file_error("read", name_);
    return got;
  }

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::string head_;
};

/// A ByteSource as Boost.Iostreams sees one.
struct Device {
  using char_type = char;
  using category = io::source_tag;

  std::streamsize read(char* out, std::streamsize size) const {
    const std::size_t got = source->read(out, size);
    return got > 0 ? static_cast<std::streamsize>(got) : -1;
  }

  ByteSource* source;
};

template <typename Filter>
class Unpacker : public ByteSource {
 public:
  template <typename... Arguments>
  explicit Unpacker(std::unique_ptr<ByteSource> packed, Arguments... arguments)
      : packed_(std::move(packed)), filter_(arguments...) {}

  std::size_t read(char* out, std::size_t size) override {
    Device device{packed_.get()};
    std::size_t done = 0;
    try {
      while (done < size && !ended_) {
        const auto got =
            filter_.read(device, out + done, static_cast<std::streamsize>(size - done));
        ended_ = got < 0;
        if (!ended_) done += got;
      }
    } catch (const io::lzma_error& error) {
      constexpr int kMemoryLimitError = 6;  // liblzma's. Boost sets the limit at 100 MB.
      if (error.error() != kMemoryLimitError) throw DamagedStream();
      throw DamagedStream(
          "this was packed with a dictionary of 100 MB or more; unpack it first, or pipe it in "
          "from xz -dc");
    } catch (const std::ios_base::failure&) {
      throw DamagedStream();
    }
    return done;
  }

 private:
  std::unique_ptr<ByteSource> packed_;
  Filter filter_;
  bool ended_ = false;
};

/// Boost's zstd filter takes a cut-off stream for a whole one, so this calls libzstd itself.
class ZstdUnpacker : public ByteSource {
 public:
  explicit ZstdUnpacker(std::unique_ptr<ByteSource> packed) : packed_(std::move(packed)) {
    if (!stream_) throw std::bad_alloc();
    // Archives made with `zstd --long=31`, as large text dumps are, need the widest window.
    ZSTD_DCtx_setParameter(stream_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  std::size_t read(char* out, std::size_t size) override {
    ZSTD_outBuffer output{out, size, 0};
    while (output.pos < size) {
      if (input_.pos == input_.size) {
        input_ = {block_.data(), packed_->read(block_.data(), block_.size()), 0};
      }
      if (input_.size == 0 && !inside_frame_) break;
      const std::size_t before = output.pos;
      const std::size_t wanted = ZSTD_decompressStream(stream_.get(), &output, &input_);
      inside_frame_ = wanted != 0;
      const bool starved = input_.size == 0 && inside_frame_ && output.pos == before;
      if (ZSTD_isError(wanted) != 0 || starved) throw DamagedStream();
    }
    return output.pos;
  }

 private:
  std::unique_ptr<ByteSource> packed_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> stream_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string block_ = std::string(kPackedBlock, '\0');
  ZSTD_inBuffer input_{};
  bool inside_frame_ = false;
};

bool is_bzip2(std::string_view head) {
  return head.starts_with("BZh") && (head.ends_with("1AY&SY") || head.ends_with("\x17rE8P\x90"));
}

bool is_zstd(std::string_view head) {
  return head.starts_with("\x28\xB5\x2F\xFD") || head.starts_with("\x50\x2A\x4D\x18");
}

}  // namespace

std::unique_ptr<ByteSource> open_bytes(const std::filesystem::path& file) {
  auto bytes = std::make_unique<File>(file);
  const std::string_view head = bytes->head();
  if (head.size() < kMagicBytes && unpacked_name(file) != fold(file.filename().string())) {
    throw DamagedStream();
  }
  if (head.starts_with("\x1F\x8B")) {
    return std::make_unique<Unpacker<io::gzip_decompressor>>(
        std::move(bytes), io::gzip::default_window_bits, kPackedBlock);
  }
  if (is_bzip2(head)) {
    return std::make_unique<Unpacker<io::bzip2_decompressor>>(std::move(bytes), false,
                                                              kPackedBlock);
  }
  if (head.starts_with("\xFD\x37zXZ\0"sv)) {
    return std::make_unique<Unpacker<io::lzma_decompressor>>(std::move(bytes), kPackedBlock);
  }
  if (is_zstd(head)) return std::make_unique<ZstdUnpacker>(std::move(bytes));
  return bytes;
}

std::string unpacked_name(const std::filesystem::path& file) {
  std::string name = fold(file.filename().string());
  for (const std::string_view ending : {".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd"}) {
    if (name.ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return name;
}

}  // namespace polya
