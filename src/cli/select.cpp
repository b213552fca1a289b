// polya select: comparing numbers of topics.
#include "polya/select.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <ostream>
#include <sstream>

#include "cli/chain_options.hpp"
#include "cli/commands.hpp"
#include "cli/input_options.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "report/table_writer.hpp"
#include "support/parse_number.hpp"

namespace polya::cli {
namespace {

using Json = nlohmann::ordered_json;

/// "10,20,50", with or without spaces.
std::vector<int> parse_numbers(const std::string& list) {
  std::string spaced = list;
  std::ranges::replace(spaced, ',', ' ');
  std::istringstream words(spaced);
  std::vector<int> numbers;
  for (std::string word; words >> word;) {
    const std::optional<int> number = parse_number<int>(word);
    if (!number) {
      throw UsageError(fmt::format("-k takes whole numbers such as 10,20,50, not '{}'", list));
    }
    numbers.push_back(*number);
  }
  return numbers;
}

TextTable candidate_table() {
  std::vector<TextTable::Column> columns;
  for (const char* heading : {"topics", "perplexity", "NPMI", "C_V", "exclusivity", "stability"}) {
    columns.push_back({heading, TextTable::Align::kRight, 6});
  }
  return TextTable(columns);
}

std::vector<std::string> cells(const Candidate& row) {
  return {std::to_string(row.topics),
          fmt::format("{:.1f}", row.perplexity),
          fmt::format("{:.3f}", row.coherence.npmi),
          fmt::format("{:.3f}", row.coherence.cv),
          fmt::format("{:.3f}", row.exclusivity),
          row.stability ? fmt::format("{:.2f}", *row.stability) : "-"};
}

void print_advice(std::ostream& out, const Recommendation& advice) {
  out << "\nPerplexity is held out, and lower is better; for the others, higher is better.\n";
  if (advice.fewest == advice.most) {
    out << fmt::format("Recommended: {} topics.\n", advice.most);
  } else {
    out << fmt::format(
        "Recommended: {0} to {1} topics. {0} is the most coherent, and {1} predicts best.\n"
        "Read the topics at both ends before you choose.\n",
        advice.fewest, advice.most);
  }
  if (advice.try_more) out << "More topics than were tried may predict better still.\n";
}

Json selection_json(const Selection& selection) {
  Json json;
  for (const Candidate& row : selection.candidates) {
    json["candidates"].push_back({{"topics", row.topics},
                                  {"perplexity", row.perplexity},
                                  {"umass", row.coherence.umass},
                                  {"npmi", row.coherence.npmi},
                                  {"c_v", row.coherence.cv},
                                  {"exclusivity", row.exclusivity},
                                  {"stability", row.stability ? Json(*row.stability) : Json()}});
  }
  const Recommendation& advice = selection.recommendation;
  json["recommended"] = {
      {"fewest", advice.fewest}, {"most", advice.most}, {"try_more", advice.try_more}};
  return json;
}

class Select : public Command {
 public:
  Help help() const override {
    return {.usage = "INPUT...",
            .summary = "Compare numbers of topics, and recommend a range",
            .examples =
                "polya select speeches.csv -k 10,20,50\n"
                "polya select corpus.polya -k 20,30,40,60 --chains 3 --json",
            .details =
                "Every number of topics is trained on the same documents and scored on the rest.\n"
                "Nothing is saved: run `polya train` with the number that you choose."};
  }

  void add_options(po::options_description& options) override {
    auto add = options.add_options();
    add("topics,k", po::value(&topics_)->default_value(topics_)->value_name("LIST"),
        "the numbers of topics to try");
    add("chains",
        po::value(&select_.train.chains)->default_value(select_.train.chains)->value_name("N"),
        "seeds for each; stability needs two");
    add("holdout", po::value(&holdout_)->default_value(holdout_, "0.1")->value_name("SHARE"),
        "the part of the documents to score on");
    add("json", po::bool_switch(&json_), "print JSON");
    add_chain_options(options, select_.train);
    input_.add_to(options);
    corpus_.add_to(options);
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& given) override {
    expect_arguments(arguments, {"INPUT..."});
    select_.topics = parse_numbers(topics_);
    select_.alpha_sum = alpha_sum(given);
    validate(select_);
    if (holdout_ == 0) throw UsageError("select needs documents to score; give --holdout above 0");
    const Corpus corpus = load(arguments);

    Output output("", {});
    TextTable table = candidate_table();
    std::optional<TrainingProgress> progress;
    const auto show_sweep = [&](int topics, const SweepReport& report) {
      if (!progress || report.sweep == 1) {
        progress.emplace(
            fmt::format("K = {}, chain {} of {}", topics, report.chain + 1, select_.train.chains));
      }
      (*progress)(report);
    };
    const auto show_row = [&](const Candidate& row) {
      progress.reset();
      if (json_) return;
      table.add_row(cells(row));
      table.print(output.stream(), output.terminal());
      output.stream().flush();
    };
    const Selection selection = select_topics(corpus, select_, {show_sweep, show_row});
    if (json_) {
      output.stream() << json_text(selection_json(selection)) << '\n';
    } else {
      print_advice(output.stream(), selection.recommendation);
    }
    output.finish();
  }

 private:
  Corpus load(const std::vector<std::string>& inputs) const {
    LoadOptions options = corpus_.resolve();
    options.holdout = holdout_;
    options.seed = select_.train.seed;
    options.excerpts = false;
    options.threads = select_.train.threads;
    Loaded loaded = load_corpus(*input_.open(inputs), options);
    log_summary(loaded);
    return std::move(loaded.corpus);
  }

  SelectOptions select_;
  std::string topics_ = fmt::format("{}", fmt::join(select_.topics, ","));
  double holdout_ = SelectOptions::kHoldout;
  bool json_ = false;
  InputOptions input_;
  CorpusOptions corpus_;
};

}  // namespace

std::unique_ptr<Command> make_select() { return std::make_unique<Select>(); }

}  // namespace polya::cli
