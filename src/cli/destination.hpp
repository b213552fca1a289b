// For commands that write two files.
#pragma once

#include <filesystem>
#include <string>

namespace polya::cli {

/// Whether two outputs, which need not exist yet, are one. "" and "-" are standard output.
inline bool same_destination(const std::string& a, const std::string& b) {
  const auto resolved = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path.empty() ? "-" : path));
  };
  return resolved(a) == resolved(b);
}

}  // namespace polya::cli
