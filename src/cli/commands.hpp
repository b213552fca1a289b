// The program's subcommands. Each is defined in the file of its name.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "cli/command.hpp"

namespace polya::cli {

// Training
std::unique_ptr<Command> make_train();

// Preparing text
std::unique_ptr<Command> make_import();
std::unique_ptr<Command> make_tokenize();

// Reading a model
std::unique_ptr<Command> make_topics();
std::unique_ptr<Command> make_report();
std::unique_ptr<Command> make_docs();
std::unique_ptr<Command> make_name();
std::unique_ptr<Command> make_export();
std::unique_ptr<Command> make_info();
std::unique_ptr<Command> make_import_mallet();

// Applying and judging a model
std::unique_ptr<Command> make_infer();
std::unique_ptr<Command> make_evaluate();
std::unique_ptr<Command> make_select();
std::unique_ptr<Command> make_generate();

// Exploring a prior
std::unique_ptr<Command> make_dirichlet();

struct NamedCommand {
  std::string_view name;
  std::unique_ptr<Command> (*make)();
};

/// In the order of `polya --help`.
inline std::vector<NamedCommand> commands() {
  return {
      // Training
      {"train", make_train},

      // Preparing text
      {"import", make_import},
      {"tokenize", make_tokenize},

      // Reading a model
      {"topics", make_topics},
      {"report", make_report},
      {"docs", make_docs},
      {"name", make_name},
      {"export", make_export},
      {"info", make_info},
      {"import-mallet", make_import_mallet},

      // Applying and judging a model
      {"infer", make_infer},
      {"evaluate", make_evaluate},
      {"select", make_select},
      {"generate", make_generate},

      // Exploring a prior
      {"dirichlet", make_dirichlet},
  };
}

}  // namespace polya::cli
