// polya topics: each topic's best words.
#include "polya/topics.hpp"

#include <fmt/core.h>

#include <ostream>

#include "cli/commands.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "polya/run.hpp"
#include "polya/summary.hpp"
#include "report/topic_table.hpp"

namespace polya::cli {
namespace {

constexpr std::string_view kConditionalOn =
    "Intervals are 95% Dirichlet credible intervals, conditional on the model's counts and priors. "
    "They do not cover the doubt about which tokens belong to a topic.";

class TopicsCommand : public Command {
 public:
  Help help() const override {
    return {"RUN", "Print each topic's best words",
            "polya topics run\n"
            "polya topics run -n 20 --rank relevance\n"
            "polya topics run --intervals --json"};
  }

  void add_options(po::options_description& options) override {
    auto add = options.add_options();
    add("words,n",
        po::value(&ranking_.words)
            ->value_name("N")
            ->default_value(ranking_.words)
            ->notifier(at_least(1, "-n")),
        "words for each topic");
    add("rank", po::value(&rank_by_)->value_name("BY")->default_value(rank_by_),
        "probability, relevance or frex");
    add("lambda", real(ranking_.lambda), "for relevance: 1 is probability, 0 is lift");
    add("frex-weight", real(ranking_.frex_weight), "for frex: 1 is exclusivity, 0 is probability");
    add("intervals", po::bool_switch(&intervals_), "give each probability a 95% credible interval");
    add("json", po::bool_switch(&json_), "print JSON");
    add("output,o", po::value(&path_)->value_name("FILE"), "write here, not to standard output");
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& given) override {
    expect_arguments(arguments, {"RUN"});
    settle_ranking(given);
    Output output(path_, arguments);
    const Model model = load_model(arguments[0]);
    const std::vector<double> stability =
        is_run(arguments[0]) ? Run(arguments[0]).record().stability : std::vector<double>();
    if (json_) {
      output.stream() << topics_json(model, ranking_, intervals_, stability) << '\n';
    } else if (intervals_) {
      print_intervals(output, model);
    } else {
      // A number of words that was asked for is not cut to the terminal's width.
      Terminal terminal = output.terminal();
      if (!given["words"].defaulted()) terminal.width = 0;
      print_topics(output.stream(), terminal, model, ranking_, stability);
    }
    output.finish();
    if (intervals_) log::info("{}", kConditionalOn);
  }

 private:
  static po::typed_value<double>* real(double& value) {
    return po::value(&value)->value_name("X")->default_value(value, fmt::format("{}", value));
  }

  /// A weight implies its ranking.
  void settle_ranking(const po::variables_map& given) {
    bool chosen = !given["rank"].defaulted();
    for (const auto& [weight, name] : {std::pair("lambda", "relevance"), {"frex-weight", "frex"}}) {
      if (given[weight].defaulted()) continue;
      if (chosen && rank_by_ != name) {
        throw UsageError(fmt::format("--{} goes with --rank {}", weight, name));
      }
      rank_by_ = name;
      chosen = true;
    }
    ranking_.by = parse_ranking(rank_by_);
  }

  void print_intervals(Output& output, const Model& model) const {
    constexpr auto kRight = TextTable::Align::kRight;
    TextTable table(
        {{"topic"}, {"word"}, {"probability", kRight}, {"lower", kRight}, {"upper", kRight}});
    const auto digits = [](double value) { return fmt::format("{:#.3g}", value); };
    const TopicWords phi(model);
    const auto best = top_words(model, ranking_);
    for (std::size_t k = 0; k < model.topics(); ++k) {
      for (const RankedWord& entry : best[k]) {
        const auto [lower, upper] = phi.credible_interval(entry.word, k);
        table.add_row({fmt::format("{} {}", k, topic_name(model, k)), model.vocabulary[entry.word],
                       digits(entry.probability), digits(lower), digits(upper)});
      }
    }
    table.print(output.stream(), output.terminal());
  }

  RankOptions ranking_;
  std::string rank_by_ = "probability";
  bool intervals_ = false;
  bool json_ = false;
  std::string path_;
};

}  // namespace

std::unique_ptr<Command> make_topics() { return std::make_unique<TopicsCommand>(); }

}  // namespace polya::cli
