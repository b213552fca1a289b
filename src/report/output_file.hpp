// A file that a report or an export is written to.
#pragma once

#include <filesystem>
#include <ostream>
#include <span>
#include <streambuf>

#include "support/atomic_file.hpp"

namespace polya {

/// Throws InputError if writing `output` would replace one of `inputs`: a file, a file in a folder
/// of texts, one of a run's own files, or a file that the run was trained on. Other files may be
/// written into a run's folder.
void check_not_an_input(const std::filesystem::path& output,
                        std::span<const std::filesystem::path> inputs);

/// A stream whose file appears whole at commit(), or not at all. A failed write throws FileError.
/// It never replaces a file of any run.
class OutputFile : private std::streambuf {
 public:
  explicit OutputFile(const std::filesystem::path& path);

  std::ostream& stream() { return stream_; }
  void commit() { file_.commit(); }

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override;
  int_type overflow(int_type byte) override;

  AtomicFile file_;
  std::ostream stream_;
};

}  // namespace polya
