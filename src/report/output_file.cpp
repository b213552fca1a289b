#include "report/output_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "polya/error.hpp"
#include "polya/run.hpp"

namespace polya {
namespace {

namespace fs = std::filesystem;

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

bool replaces(const fs::path& output, const fs::path& input) {
  if (!fs::is_directory(input)) return same_file(output, input);
  if (is_run(input)) {
    const auto is_output = [&](const fs::path& file) { return same_file(output, file); };
    return std::ranges::any_of(run_files(input), is_output) ||
           std::ranges::any_of(Run(input).record().command, is_output);
  }
  for (fs::path path = fs::canonical(output); path.has_relative_path();) {
    path = path.parent_path();
    if (same_file(path, input)) return true;
  }
  return false;
}

}  // namespace

void check_not_an_input(const fs::path& output, std::span<const fs::path> inputs) {
  std::error_code missing;
  if (!fs::is_regular_file(output, missing)) return;
  for (const fs::path& input : inputs) {
    if (replaces(output, input == "-" ? "/dev/stdin" : input)) {
      throw InputError(fmt::format(
          "{} is an input and would be replaced; give the output another name", output.string()));
    }
  }
}

OutputFile::OutputFile(const fs::path& path) : file_(path), stream_(this) {
  stream_.exceptions(std::ios::badbit);  // Lets the file's own errors through.
}

std::streamsize OutputFile::xsputn(const char* bytes, std::streamsize count) {
  file_.write({bytes, static_cast<std::size_t>(count)});
  return count;
}

OutputFile::int_type OutputFile::overflow(int_type byte) {
  const char value = traits_type::to_char_type(byte);
  if (byte != traits_type::eof()) xsputn(&value, 1);
  return traits_type::not_eof(byte);
}

}  // namespace polya
