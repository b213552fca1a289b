// polya import-mallet: a MALLET state as a run.
#include <iostream>

#include "cli/commands.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "polya/mallet.hpp"
#include "polya/run.hpp"
#include "report/topic_table.hpp"

namespace polya::cli {
namespace {

class ImportMalletCommand : public Command {
 public:
  Help help() const override {
    return {"STATE -o RUN", "Turn a model trained by MALLET into a run",
            "mallet train-topics --input texts.mallet --num-topics 20 --output-state state.gz\n"
            "polya import-mallet state.gz -o run"};
  }

  void add_options(po::options_description& options) override {
    auto add = options.add_options();
    add("output,o", po::value(&folder_)->value_name("RUN")->required(), "the run folder to write");
    add("encoding", po::value(&encoding_)->value_name("NAME"), "of the state; UTF-8 by default");
    add("force", po::bool_switch(&force_), "replace a run that is there");
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& /*given*/) override {
    expect_arguments(arguments, {"STATE"});
    RunWriter writer(folder_, {.force = force_, .inputs = {arguments[0]}});
    const auto [model, corpus, assignments] = read_mallet_state(arguments[0], encoding_);
    writer.save(model, corpus, assignments, {.command = command_line()});
    log::info("{} documents, {} tokens and {} words; ln p(w,z)/N = {:.5f}",
              with_commas(model.training.documents), with_commas(model.training.tokens),
              with_commas(model.vocabulary.size()), model.training.log_likelihood_per_token);
    log::info("New text will be {}.",
              model.text.pretokenized ? "split at white space" : "split into case-folded words");
    print_topics(std::cout, terminal_of(stdout), model);
  }

 private:
  std::string folder_;
  std::string encoding_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_import_mallet() { return std::make_unique<ImportMalletCommand>(); }

}  // namespace polya::cli
