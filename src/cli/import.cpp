// polya import: tokenize once, and save the corpus.
#include "cli/commands.hpp"
#include "cli/input_options.hpp"
#include "cli/log.hpp"
#include "report/output_file.hpp"

namespace polya::cli {
namespace {

class Import : public Command {
 public:
  Help help() const override {
    return {.usage = "INPUT... -o FILE",
            .summary = "Tokenize documents once, into a file that every command reads",
            .examples =
                "polya import speeches.csv --chunk 200 --phrases -o speeches.corpus\n"
                "polya import docword.kos.txt.gz --vocab vocab.kos.txt -o kos.corpus\n"};
  }

  void add_options(po::options_description& options) override {
    options.add_options()("output,o", po::value(&output_)->value_name("FILE")->required(),
                          "the corpus file to write");
    add_threads_option(options, threads_);
    input_.add_to(options);
    corpus_.add_to(options);
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& /*given*/) override {
    expect_arguments(arguments, {"INPUT..."});
    for (const auto& read : {input_.files_read(arguments), corpus_.files_read()}) {
      check_not_an_input(output_, std::vector<std::filesystem::path>(read.begin(), read.end()));
    }
    LoadOptions options = corpus_.resolve();
    options.threads = threads_;
    log_lines(describe(import_corpus(*input_.open(arguments), output_, options)));
    log::info("wrote {}", output_);
  }

 private:
  InputOptions input_;
  CorpusOptions corpus_;
  std::string output_;
  int threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_import() { return std::make_unique<Import>(); }

}  // namespace polya::cli
