// What each subcommand of the program provides.
#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <boost/program_options/variables_map.hpp>
#include <string>
#include <vector>

namespace polya::cli {

namespace po = boost::program_options;

/// One subcommand. It binds options to its own members, and reports failure by throwing.
class Command {
 public:
  virtual ~Command() = default;

  struct Help {
    std::string usage;     ///< What follows the command's name, such as "RUN INPUT...".
    std::string summary;   ///< One line.
    std::string examples;  ///< Whole command lines, one a line.
  };
  virtual Help help() const = 0;

  virtual void add_options(po::options_description& options) = 0;

  /// `arguments` are the words of the command line that belong to no option.
  virtual void run(const std::vector<std::string>& arguments, const po::variables_map& given) = 0;
};

}  // namespace polya::cli
