// polya generate: drawing a corpus from the LDA model.
#include "polya/generate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <ostream>

#include "cli/chain_options.hpp"
#include "cli/commands.hpp"
#include "cli/destination.hpp"
#include "cli/output.hpp"
#include "polya/interrupt.hpp"

namespace polya::cli {
namespace {

/// The words as tokens: with nothing that would split one, or that a terminal would obey.
std::vector<std::string> spellings(const Vocabulary& vocabulary) {
  std::vector<std::string> words = vocabulary.words();
  for (std::string& word : words) {
    word = printable(word);
    std::ranges::replace(word, ' ', '_');
  }
  return words;
}

class Generate : public Command {
 public:
  Help help() const override {
    return {.usage = "[RUN]",
            .summary = "Draw a corpus from random topics, or from a trained model",
            .examples =
                "polya generate -k 12 -o planted.txt --save-model truth.polya\n"
                "polya select planted.txt --format tokens -k 6,9,12,15,20\n"
                "polya generate run --documents 5 --length 20",
            .details = "Writes one document a line, as `--format tokens` reads them."};
  }

  void add_options(po::options_description& options) override {
    const auto number = [](auto& value, const char* name) {
      return po::value(&value)->default_value(value, fmt::format("{}", value))->value_name(name);
    };
    auto add = options.add_options();
    add("output,o", po::value(&path_)->value_name("FILE"), "default: standard output");
    add("documents", number(documents_, "N")->notifier(at_least(1, "--documents")), "to draw");
    add("length", number(length_, "N")->notifier(at_least(1, "--length")), "tokens in each");
    add_seed_option(options, plant_.seed);
    add("topics,k", number(plant_.topics, "K"), "without RUN: topics to draw");
    add("vocabulary", number(plant_.vocabulary, "V"), "without RUN: made-up words");
    add("alpha", number(plant_.alpha, "A"), "without RUN: the prior on shares, per topic");
    add("beta", number(plant_.beta, "B"), "without RUN: the prior on a topic's words");
    add("save-model", po::value(&model_path_)->value_name("FILE"),
        "without RUN: keep the true topics in a new model file");
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& given) override {
    if (!arguments.empty()) check_run_alone(arguments, given);
    if (!model_path_.empty()) check_model_path();
    Output output(path_, arguments);
    const Model model = arguments.empty() ? plant_model(plant_) : load_model(arguments[0]);
    write_documents(output.stream(), model);
    if (!model_path_.empty()) save_model(model, model_path_);
    output.finish();
  }

 private:
  static void check_run_alone(const std::vector<std::string>& arguments,
                              const po::variables_map& given) {
    expect_arguments(arguments, {"RUN"});
    for (const char* name : {"topics", "vocabulary", "alpha", "beta", "save-model"}) {
      if (given.count(name) == 0 || given[name].defaulted()) continue;
      throw UsageError(fmt::format("--{} is for random topics; give it or RUN, not both", name));
    }
  }

  void check_model_path() const {
    if (same_destination(model_path_, path_)) throw UsageError("--save-model needs its own file");
    if (std::filesystem::exists(model_path_)) {
      throw InputError(fmt::format("{} already exists; choose another name", model_path_));
    }
    const Output is_writable(model_path_, {});
  }

  void write_documents(std::ostream& out, const Model& model) const {
    const Generator generator(model, plant_.seed);
    const std::vector<std::string> words = spellings(model.vocabulary);
    std::string line;
    for (int number = 0; number < documents_; ++number) {
      check_interrupt();
      line.clear();
      for (const WordId word : generator.draw(static_cast<std::uint64_t>(number), length_).tokens) {
        line.append(words[word]).push_back(' ');
      }
      line.back() = '\n';
      out << line;
    }
  }

  PlantOptions plant_;
  int documents_ = Generator::kDocuments;
  int length_ = Generator::kLength;
  std::string path_;
  std::string model_path_;
};

}  // namespace

std::unique_ptr<Command> make_generate() { return std::make_unique<Generate>(); }

}  // namespace polya::cli
