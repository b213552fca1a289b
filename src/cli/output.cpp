#include "cli/output.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "report/output_file.hpp"

namespace polya::cli {
namespace {

constexpr int kUsualWidth = 80;

std::string_view environment(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  return value != nullptr ? value : "";
}

void check_written(bool written) {
  if (!written) throw_file_error("write to", "standard output");
}

}  // namespace

CheckedStandardOutput::CheckedStandardOutput() : unchecked_(std::cout.rdbuf(this)) {
  std::cout.exceptions(std::ios::badbit);  // Lets this buffer's own errors through.
}

CheckedStandardOutput::~CheckedStandardOutput() {
  std::cout.exceptions(std::ios::goodbit);
  std::cout.rdbuf(unchecked_);
}

std::streamsize CheckedStandardOutput::xsputn(const char* bytes, std::streamsize count) {
  check_written(unchecked_->sputn(bytes, count) == count);
  return count;
}

CheckedStandardOutput::int_type CheckedStandardOutput::overflow(int_type byte) {
  const char value = traits_type::to_char_type(byte);
  if (byte != traits_type::eof()) xsputn(&value, 1);
  return traits_type::not_eof(byte);
}

int CheckedStandardOutput::sync() {
  check_written(unchecked_->pubsync() == 0);
  return 0;
}

Terminal terminal_of(std::FILE* stream) {
  if (isatty(fileno(stream)) == 0 || environment("TERM") == "dumb") return {};
  winsize size{};
  const bool known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return {.width = known ? size.ws_col : kUsualWidth, .colour = environment("NO_COLOR").empty()};
}

Output::Output(const std::string& path, const std::vector<std::string>& inputs) {
  if (path.empty() || path == "-") return;
  check_not_an_input(path, std::vector<std::filesystem::path>(inputs.begin(), inputs.end()));
  file_ = std::make_unique<OutputFile>(path);
}

Output::~Output() = default;

std::ostream& Output::stream() { return file_ ? file_->stream() : std::cout; }

Terminal Output::terminal() const { return file_ ? Terminal{} : terminal_of(stdout); }

void Output::finish() {
  stream().flush();
  if (file_) file_->commit();
}

}  // namespace polya::cli
