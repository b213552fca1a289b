#include "cli/table_options.hpp"

#include <unistd.h>

namespace polya::cli {

void TableFlags::add_to(po::options_description& options) {
  auto add = options.add_options();
  add("output,o", po::value(&path_)->value_name("FILE"), "write here, not to standard output");
  add("to", po::value(&format_)->value_name("FORMAT"),
      "csv, tsv or json; by default from the output's name, or csv");
  add("top", po::value(&top_)->value_name("N")->notifier(at_least(1, "--top")),
      "only the N largest entries of each, one a row");
  add("by-source", po::bool_switch(&by_source_), "sum the passages of each source into one row");
  add("raw", po::bool_switch(&raw_), "do not put ' before text that a spreadsheet would run");
}

ExportOptions TableFlags::options() const {
  const TableFormat format = format_.empty() ? table_format_of(path_) : parse_table_format(format_);
  const bool on_terminal = (path_.empty() || path_ == "-") && isatty(STDOUT_FILENO) != 0;
  return {.table = {.format = format, .raw = raw_, .for_terminal = on_terminal},
          .top = static_cast<std::size_t>(top_),
          .by_source = by_source_};
}

}  // namespace polya::cli
