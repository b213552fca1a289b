// Picks a subcommand, parses its options, and turns its failures into messages and exit codes.
#include "cli/program.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <boost/program_options/parsers.hpp>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <new>
#include <span>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"

namespace polya::cli {
namespace {

constexpr int kExitUsage = 2;
constexpr int kExitInterrupted = 130;
constexpr unsigned kHelpWidth = 100;

std::vector<std::string> started_with{};  // Set once, by run_main.

void print_overview(std::ostream& out) {
  out << "Polya finds the topics of a collection of texts, by latent Dirichlet allocation.\n\n"
         "Usage: polya COMMAND [options]\n\nCommands:\n";
  for (const auto& [name, make] : commands()) {
    out << fmt::format("  {:<15}{}\n", name, make()->help().summary);
  }
  out << "\nExamples:\n"
         "  polya train articles.csv -k 20 -o run\n"
         "  polya report run -o report.html\n"
         "  polya export run doc-topics -o shares.csv\n\n"
         "'polya COMMAND --help' describes a command; 'polya --version' gives the version.\n";
}

void print_help(std::string_view name, const Command::Help& help,
                const po::options_description& options) {
  std::cout << fmt::format("Usage: polya {} {}\n\n{}\n\n", name, help.usage, help.summary);
  if (!help.details.empty())
    std::cout << help.details << (help.details.ends_with('\n') ? "\n" : "\n\n");
  std::cout << options << "\nExamples:\n";
  std::istringstream examples(help.examples);
  for (std::string line; std::getline(examples, line);) std::cout << "  " << line << '\n';
}

std::unique_ptr<Command> make_command(std::string_view wanted) {
  std::vector<std::string> names;
  for (const auto& [name, make] : commands()) {
    if (name == wanted) return make();
    names.emplace_back(name);
  }
  throw UsageError(fmt::format("there is no command '{}'{}", wanted, did_you_mean(wanted, names)));
}

/// A prefix of an option is not taken for it: a later release may add one that shares it.
po::parsed_options parse(const std::vector<std::string>& words,
                         const po::options_description& options) {
  namespace style = po::command_line_style;
  try {
    return po::command_line_parser(words)
        .options(options)
        .style(style::unix_style ^ style::allow_guessing)
        .run();
  } catch (const po::unknown_option& unknown) {
    std::vector<std::string> names;
    for (const auto& option : options.options()) names.push_back("--" + option->long_name());
    const std::string typed = unknown.get_option_name();
    throw UsageError(fmt::format("there is no option '{}'{}", typed,
                                 did_you_mean(typed.substr(0, typed.find('=')), names)));
  }
}

void run_command(std::string_view name, Command& command, const std::vector<std::string>& words) {
  po::options_description options("Options", kHelpWidth, kHelpWidth * 2 / 3);
  command.add_options(options);
  options.add_options()("quiet,q", "print only results, warnings and errors");
  options.add_options()("help,h", "show this help");

  const po::parsed_options parsed = parse(words, options);
  po::variables_map given;
  po::store(parsed, given);
  if (given.contains("help")) return print_help(name, command.help(), options);
  po::notify(given);
  if (given.contains("quiet")) log::be_quiet();
  command.run(po::collect_unrecognized(parsed.options, po::include_positional), given);
}

/// Sets `usage` to what should follow a complaint about the command line.
void dispatch(std::vector<std::string> words, std::string& usage) {
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  const std::string name = words[0];
  if (name == "--help" || name == "-h" || name == "help") return print_overview(std::cout);
  if (name == "--version") {
    std::cout << "polya " POLYA_VERSION "\n";
    return;
  }
  const std::unique_ptr<Command> command = make_command(name);
  usage = fmt::format("Usage: polya {0} {1}\n'polya {0} --help' lists the options.", name,
                      command->help().usage);
  run_command(name, *command, {words.begin() + 1, words.end()});
}

int fail(int status, std::string_view message, std::string_view usage = {}) {
  log::error("{}", message);
  if (!usage.empty()) std::cerr << usage << '\n';
  return status;
}

int run_program(const std::vector<std::string>& words) {
  if (words.empty()) {
    print_overview(std::cerr);
    return kExitUsage;
  }
  std::string usage = "'polya --help' lists the commands.";
  try {
    const CheckedStandardOutput checked;
    dispatch(words, usage);
    std::cout.flush();
    return EXIT_SUCCESS;
  } catch (const po::error& error) {
    return fail(kExitUsage, error.what(), usage);
  } catch (const UsageError& error) {
    return fail(kExitUsage, error.what(), usage);
  } catch (const Interrupted& error) {
    return fail(kExitInterrupted, error.what());
  } catch (const std::bad_alloc&) {
    return fail(EXIT_FAILURE, "out of memory; use fewer topics, words or documents");
  } catch (const std::exception& error) {
    return fail(EXIT_FAILURE, error.what());
  }
}

/// Otherwise an output file could take the number of a closed stream, and get its messages too.
/// Writing to the stream still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
}

}  // namespace

const std::vector<std::string>& command_line() { return started_with; }

int run_main(int argc, char** argv) {
  // A closed pipe ends the program quietly, and a file size limit is an error like a full disk.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);
  occupy_closed_streams();

  const std::vector<std::string> words(argv + 1, argv + argc);
  started_with = words;
  started_with.insert(started_with.begin(), "polya");
  return run_program(words);
}

}  // namespace polya::cli
