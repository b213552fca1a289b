#include "corpus/read/listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "polya/error.hpp"
#include "polya/interrupt.hpp"

namespace polya {
namespace {

namespace fs = std::filesystem;

/// What systems leave in folders, and the files of a run that was put among its own documents.
bool is_skipped(const fs::path& path) {
  const std::string name = unpacked_name(path);
  return name.starts_with('.') || name.ends_with(".polya") || name == "thumbs.db" ||
         name == "desktop.ini" || name == "__macosx";
}

/// Follows links, except back into a folder that is being walked.
void walk(const fs::path& folder, std::vector<fs::path> above, std::vector<fs::path>& files) {
  check_interrupt();
  const fs::path real = fs::canonical(folder);
  if (std::ranges::find(above, real) != above.end()) return;
  above.push_back(real);
  std::vector<fs::directory_entry> entries{fs::directory_iterator(folder),
                                           fs::directory_iterator()};
  std::ranges::sort(
      entries, {}, [](const auto& entry) -> auto& { return entry.path().native(); });
  for (const fs::directory_entry& entry : entries) {
    if (is_skipped(entry.path())) continue;
    if (entry.is_directory()) {
      walk(entry.path(), above, files);
    } else if (entry.is_regular_file() || !entry.exists()) {
      files.push_back(entry.path());  // A broken link fails when it is read.
    }
  }
}

void add_folder(const fs::path& folder, const Format* format, Listing& listing) {
  std::vector<fs::path> files;
  walk(folder, {}, files);
  if (files.empty())
    throw InputError(fmt::format("the folder {} has no documents", folder.string()));
  listing.has_folder = true;
  if (format != nullptr) {
    const auto fits = [&](const fs::path& file) { return format_of(file).open == format->open; };
    if (std::ranges::any_of(files, fits))
      listing.skipped += std::erase_if(files, std::not_fn(fits));
  }
  const Format& first = format_of(files.front());
  for (const fs::path& file : files) {
    const Format& named = format != nullptr ? *format : format_of(file);
    if (format == nullptr && named.is_plain() != first.is_plain()) {
      throw InputError(fmt::format(
          "the folder {} mixes formats, such as {} and {}; pick one with --format {} or --format "
          "{}",
          folder.string(), files.front().string(), file.string(), first.name, named.name));
    }
    listing.files.push_back({.path = file, .format = &named});
  }
}

fs::path normal(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

fs::path common_folder(const std::vector<fs::path>& paths) {
  fs::path common;
  for (const fs::path& path : paths) {
    const fs::path folder =
        (fs::is_directory(path) ? normal(path) / "" : normal(path)).parent_path();
    if (common.empty()) common = folder;
    while (std::ranges::mismatch(common, folder).in1 != common.end()) common = common.parent_path();
  }
  return common;
}

}  // namespace

Listing list_files(const std::vector<fs::path>& paths, const Format* format) try {
  Listing listing;
  for (const fs::path& path : paths) {
    if (path != "-" && !fs::exists(path)) {
      throw FileError(fmt::format("cannot read {}: No such file or directory", path.string()));
    }
    if (path != "-" && fs::is_directory(path)) {
      add_folder(path, format, listing);
    } else {
      listing.files.push_back(
          {.path = path, .format = format != nullptr ? format : &format_of(path)});
    }
  }
  const fs::path root = common_folder(paths);
  for (ListedFile& file : listing.files) file.relative = normal(file.path).lexically_relative(root);
  return listing;
} catch (const fs::filesystem_error& error) {
  throw FileError(
      fmt::format("cannot read {}: {}", error.path1().string(), error.code().message()));
}

}  // namespace polya
