// polya tokenize: show the words that Polya finds.
#include <ostream>

#include "cli/commands.hpp"
#include "cli/input_options.hpp"
#include "cli/output.hpp"

namespace polya::cli {
namespace {

class Tokenize : public Command {
 public:
  Help help() const override {
    return {.usage = "INPUT...",
            .summary = "Print the tokens before pruning, one document a line",
            .examples =
                "polya tokenize articles.csv | head\n"
                "echo 'Is C++ faster than C#?' | polya tokenize - --keep-words 'c++,c#'\n"};
  }

  void add_options(po::options_description& options) override {
    options.add_options()("output,o", po::value(&output_)->value_name("FILE"),
                          "default: standard output");
    add_threads_option(options, threads_);
    input_.add_to(options);
    corpus_.add_word_options_to(options);
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& /*given*/) override {
    expect_arguments(arguments, {"INPUT..."});
    LoadOptions options = corpus_.resolve();
    options.threads = threads_;
    std::vector<std::string> read = input_.files_read(arguments);
    for (const std::string& list : corpus_.files_read()) read.push_back(list);
    Output output(output_, read);
    std::string line;
    const auto print = [&](std::span<const std::string_view> tokens) {
      line.clear();
      for (const std::string_view token : tokens)
        line.append(line.empty() ? "" : " ").append(token);
      output.stream() << line << '\n';
    };
    const std::vector<std::string> notes = tokenize(*input_.open(arguments), options, print);
    output.finish();
    log_lines(notes);
  }

 private:
  InputOptions input_;
  CorpusOptions corpus_;
  std::string output_;
  int threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_tokenize() { return std::make_unique<Tokenize>(); }

}  // namespace polya::cli
