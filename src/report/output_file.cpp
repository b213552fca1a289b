#include "report/output_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "polya/error.hpp"
#include "polya/input.hpp"
#include "polya/run.hpp"

namespace polya {
namespace {

namespace fs = std::filesystem;

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

/// Whether `file` is `place`, or lies in it at any depth.
bool is_in(const fs::path& file, const fs::path& place) {
  std::error_code nameless;  // As a file is that was opened and then removed.
  for (fs::path path = fs::canonical(file, nameless); path.has_relative_path();
       path = path.parent_path()) {
    if (same_file(path, place)) return true;
  }
  return false;
}

bool is_part_of(const fs::path& file, const fs::path& run) {
  const auto is_file = [&](const fs::path& part) { return same_file(file, part); };
  return is_run(run) && std::ranges::any_of(run_files(run), is_file);
}

/// A path from the command that made a run. Where that was typed is not known, but it is likely a
/// folder above the run.
fs::path found_above(const fs::path& run, const fs::path& typed) {
  std::error_code ignored;
  for (fs::path folder = fs::canonical(run); folder.has_relative_path();) {
    folder = folder.parent_path();
    if (fs::exists(folder / typed, ignored)) return folder / typed;
  }
  return typed;
}

bool was_read_for(const fs::path& file, const fs::path& run) {
  const std::vector<std::string> command = Run(run).record().command;
  for (std::size_t at = 2; at < command.size(); ++at) {  // After "polya train".
    const std::string& word = command[at];
    const fs::path typed = word.starts_with("--") ? word.substr(word.find('=') + 1) : word;
    const bool follows_option = command[at - 1].starts_with('-');
    for (const fs::path& input : {typed, found_above(run, typed)}) {
      if (same_file(file, input) || same_file(file, vocab_beside(input))) return true;
      // No option names a folder of texts, and one that holds the run holds its outputs too.
      if (!follows_option && is_in(file, input) && !is_in(run, input)) return true;
    }
  }
  return false;
}

bool replaces(const fs::path& output, const fs::path& input) {
  if (!is_run(input)) return is_in(output, input);
  return is_part_of(output, input) || was_read_for(output, input);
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
  std::error_code missing;
  const fs::path replaced = fs::canonical(path, missing);
  if (!missing && is_part_of(replaced, replaced.parent_path())) {
    throw InputError(
        fmt::format("{} is part of a run; give the output another name", path.string()));
  }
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
