// Where a command's result goes.
#pragma once

#include <cstdio>
#include <iosfwd>
#include <memory>
#include <streambuf>
#include <string>
#include <vector>

#include "report/terminal.hpp"

namespace polya {
class OutputFile;
}

namespace polya::cli {

/// The width of the terminal behind `stream` and whether to use colour, which NO_COLOR turns off.
Terminal terminal_of(std::FILE* stream);

/// While it lives, a failed write to std::cout throws FileError with the system's reason.
class CheckedStandardOutput : private std::streambuf {
 public:
  CheckedStandardOutput();
  ~CheckedStandardOutput() override;
  CheckedStandardOutput(const CheckedStandardOutput&) = delete;
  CheckedStandardOutput& operator=(const CheckedStandardOutput&) = delete;

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override;
  int_type overflow(int_type byte) override;
  int sync() override;

  std::streambuf* unchecked_;
};

/// Standard output, or a file that appears whole at finish() or not at all. Make it before the
/// work, so that a bad path is refused at once. A failed write throws.
class Output {
 public:
  /// An empty `path`, or "-", is standard output. `inputs` are the files and folders that the
  /// command reads, which `path` must not replace.
  Output(const std::string& path, const std::vector<std::string>& inputs);
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  std::ostream& stream();
  Terminal terminal() const;
  void finish();

 private:
  std::unique_ptr<OutputFile> file_;
};

}  // namespace polya::cli
