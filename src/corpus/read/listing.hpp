// The files that a user's paths stand for.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "corpus/read/formats.hpp"

namespace polya {

struct ListedFile {
  std::filesystem::path path;
  std::filesystem::path relative;  ///< From the folder that holds all the inputs.
  const Format* format = nullptr;
};

struct Listing {
  std::vector<ListedFile> files;
  bool has_folder = false;
  /// Files in folders whose names show another format than was asked for.
  std::size_t skipped = 0;
};

/// Folders give their files in sorted order, at any depth, without the hidden ones. `format` is
/// null if each file's name is to decide.
Listing list_files(const std::vector<std::filesystem::path>& paths, const Format* format);

}  // namespace polya
