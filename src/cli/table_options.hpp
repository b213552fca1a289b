// The options of the commands that write a table.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "polya/export.hpp"

namespace polya::cli {

/// --output, --to, --raw, --top and --by-source.
class TableFlags {
 public:
  void add_to(po::options_description& options);

  /// Empty for standard output.
  const std::string& path() const { return path_; }

  ExportOptions options() const;

 private:
  std::string path_;
  std::string format_;
  bool raw_ = false;
  int top_ = 0;
  bool by_source_ = false;
};

}  // namespace polya::cli
