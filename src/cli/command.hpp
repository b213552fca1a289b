// What each subcommand of the program provides.
#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <boost/program_options/variables_map.hpp>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "polya/error.hpp"

namespace polya::cli {

namespace po = boost::program_options;

/// The command line itself is wrong. The program shows the command's usage and exits with 2.
class UsageError : public InputError {
 public:
  using InputError::InputError;
};

/// One subcommand. It binds options to its own members, and reports failure by throwing.
class Command {
 public:
  virtual ~Command() = default;

  struct Help {
    std::string usage;     ///< What follows the command's name, such as "RUN INPUT...".
    std::string summary;   ///< One line.
    std::string examples;  ///< Whole command lines, one a line.
    std::string details;   ///< Optional lines, shown below the summary.
  };
  virtual Help help() const = 0;

  /// Every command also has --help and --quiet.
  virtual void add_options(po::options_description& options) = 0;

  /// `arguments` are the words of the command line that belong to no option.
  virtual void run(const std::vector<std::string>& arguments, const po::variables_map& given) = 0;
};

/// Throws UsageError unless there is one argument for each name. A last name that ends in "..."
/// stands for one or more: `expect_arguments(arguments, {"RUN", "INPUT..."})`.
void expect_arguments(const std::vector<std::string>& arguments,
                      std::initializer_list<std::string_view> names);

/// A notifier that refuses a smaller number: `po::value(&n)->notifier(at_least(1, "-n"))`.
std::function<void(const int&)> at_least(int minimum, std::string_view option);

/// Adds --threads.
void add_threads_option(po::options_description& options, int& threads);

/// "; did you mean 'train'?" if one of `known` is close to `typed`, and otherwise nothing.
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& known);

/// The words that started this process, beginning with "polya".
const std::vector<std::string>& command_line();

}  // namespace polya::cli
