// polya info: the facts of a model.
#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "cli/commands.hpp"
#include "polya/run.hpp"
#include "polya/summary.hpp"
#include "report/facts.hpp"
#include "report/terminal.hpp"

namespace polya::cli {
namespace {

class InfoCommand : public Command {
 public:
  Help help() const override {
    return {"RUN", "Describe a model and how it was trained",
            "polya info run\npolya info run/model.polya --json"};
  }

  void add_options(po::options_description& options) override {
    options.add_options()("json", po::bool_switch(&json_), "print JSON");
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& /*given*/) override {
    expect_arguments(arguments, {"RUN"});
    if (is_run(arguments[0])) {
      const Run run(arguments[0]);
      print(run.model(), run.record());
    } else {
      print(load_model(arguments[0]), {});
    }
  }

 private:
  void print(const Model& model, const RunRecord& record) const {
    if (json_) {
      std::cout << info_json(model, record) << '\n';
      return;
    }
    Facts facts = describe_model(model, record);
    if (!record.command.empty()) facts.emplace_back("command", shell_command(record.command));
    std::size_t width = 0;
    for (const auto& fact : facts) width = std::max(width, fact.first.size());
    for (const auto& [label, value] : facts) {
      std::cout << fmt::format("{:{}}  {}\n", label, width, printable(value));
    }
  }

  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_info() { return std::make_unique<InfoCommand>(); }

}  // namespace polya::cli
