// polya dirichlet: what a prior means, alone and after some counts.
#include "polya/dirichlet.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <ostream>

#include "cli/commands.hpp"
#include "cli/dirichlet_input.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "polya/ids.hpp"
#include "report/simplex.hpp"
#include "report/table_writer.hpp"

namespace polya::cli {
namespace {

using Eigen::VectorXd;
using Json = nlohmann::ordered_json;

Json list_of(const VectorXd& values) { return std::vector<double>(values.begin(), values.end()); }

Json describe(const Dirichlet& dirichlet, double level) {
  const std::optional<VectorXd> mode = dirichlet.mode();
  Json result{{"alpha", list_of(dirichlet.alpha())},
              {"mean", list_of(dirichlet.mean())},
              {"mode", mode ? list_of(*mode) : Json()}};
  for (Eigen::Index k = 0; k < dirichlet.size(); ++k) {
    const Interval interval = dirichlet.marginal(k).interval(level);
    result["low"].push_back(interval.low);
    result["high"].push_back(interval.high);
  }
  return result;
}

Json describe_counts(const VectorXd& counts, const Dirichlet& prior) {
  return {{"count", list_of(counts)},
          {"mle", counts.isZero(0) ? Json() : list_of(multinomial_mle(counts))},
          {"predictive", list_of(prior.predictive(counts))}};
}

/// One row a component and one column a key, with a dash where a list does not exist.
void print_lists(Output& output, std::string_view heading, const Json& lists) {
  std::vector<TextTable::Column> columns{{"component", TextTable::Align::kRight}};
  for (const auto& list : lists.items()) columns.push_back({list.key(), TextTable::Align::kRight});
  TextTable table(columns);
  for (std::size_t k = 0; k < lists.front().size(); ++k) {
    std::vector cells{std::to_string(k)};
    for (const Json& list : lists) {
      // Alpha and the counts come first, and deserve all their digits.
      const int digits = cells.size() == 1 ? 10 : 4;
      cells.push_back(list.is_null() ? "-" : fmt::format("{:.{}g}", list[k].get<double>(), digits));
    }
    table.add_row(cells);
  }
  output.stream() << heading << '\n';
  table.print(output.stream(), output.terminal());
  output.stream() << '\n';
}

std::string probability(std::string_view of, double log_probability) {
  const double plain = std::exp(log_probability);
  return fmt::format("Polya probability of {:<31}ln p = {:.6g}{}\n", of, log_probability,
                     plain > 0 ? fmt::format(", p = {:.4g}", plain) : "");
}

void print_explanation(Output& output, const Json& facts) {
  if (facts.contains("fit")) {
    output.stream() << fmt::format("Fitted to {} rows, with a log likelihood of {:.6g}.\n\n",
                                   facts["fit"]["rows"].get<std::size_t>(),
                                   facts["fit"]["log_likelihood"].get<double>());
  }
  print_lists(output, "Prior", facts["prior"]);
  if (facts.contains("observed")) {
    print_lists(output, "Observed (mle: maximum likelihood; predictive: the next draw's chances)",
                facts["observed"]);
    print_lists(output, "Posterior", facts["posterior"]);
    output.stream() << probability("one sequence with these counts", facts["log_p_sequence"])
                    << probability("these counts in any order", facts["log_p_counts"]) << '\n';
  }
  output.stream() << fmt::format("Each share lies between low and high with probability {:g}.\n",
                                 facts["level"].get<double>());
}

class DirichletCommand : public Command {
 public:
  Help help() const override {
    return {.usage = "(--alpha A | --fit FILE) [options]",
            .summary = "Explain, draw from, picture or fit a Dirichlet prior",
            .examples =
                "polya dirichlet --alpha 2,2,2 --counts 7,2,0 --svg simplex.svg\n"
                "polya dirichlet --alpha 0.1 -k 20 --draws 5\n"
                "polya dirichlet --fit counts.csv --json"};
  }

  void add_options(po::options_description& options) override {
    auto add = options.add_options();
    add("alpha", po::value(&alpha_)->value_name("A"), "one value, or one a component: 2,3,5");
    add("components,k", po::value(&components_)->value_name("K")->notifier(at_least(2, "-k")),
        "the number of components, where --alpha is one value");
    add("fit", po::value(&fit_)->value_name("FILE"),
        "fit alpha to a table of counts, one row a line");
    add("counts", po::value(&counts_)->value_name("N"), "observed counts, one a component: 4,0,1");
    add("level", po::value(&level_)->value_name("P")->default_value(0.95, "0.95"),
        "the probability that each interval holds");
    add("draws", po::value(&draws_)->value_name("N")->notifier(at_least(1, "--draws")),
        "print only N draws, as CSV: from the posterior if there are counts");
    add("seed", po::value(&seed_)->value_name("S")->default_value(kDefaultSeed), "for the draws");
    add("svg", po::value(&svg_)->value_name("FILE"), "draw the density of two or three components");
    add("json", po::bool_switch(&json_), "print JSON");
    add("output,o", po::value(&path_)->value_name("FILE"), "write here, not to standard output");
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& given) override {
    expect_arguments(arguments, {});
    if (alpha_.empty() == fit_.empty()) throw UsageError("give either --alpha or --fit");
    if (!svg_.empty() && same_destination(svg_, path_)) {
      throw UsageError("--svg and the other output need different files; name one with -o");
    }
    const std::vector inputs(fit_.empty() ? 0 : 1, fit_);
    Output output(path_, inputs);
    std::optional<Output> picture;
    if (!svg_.empty()) picture.emplace(svg_, inputs);

    std::optional<VectorXd> counts;
    if (given.contains("counts")) counts = parse_numbers(counts_, "--counts");
    Json facts{{"level", level_}};
    const Dirichlet prior = fit_.empty() ? given_prior(counts) : fitted_prior(facts);
    if (components_ > 0 && components_ != prior.size()) {
      throw UsageError(fmt::format("-k is {}, but alpha has {} values", components_, prior.size()));
    }
    if (picture) picture->stream() << density_svg(prior, counts);
    if (draws_ > 0) {
      write_draws(output.stream(), counts ? prior.posterior(*counts) : prior);
    } else {
      explain(output, prior, counts, facts);
    }
    if (picture) picture->finish();
    output.finish();
  }

 private:
  static bool same_destination(const std::string& a, const std::string& b) {
    const auto resolved = [](const std::string& path) {
      return std::filesystem::weakly_canonical(
          std::filesystem::absolute(path.empty() ? "-" : path));
    };
    return resolved(a) == resolved(b);
  }

  Dirichlet given_prior(const std::optional<VectorXd>& counts) const {
    const VectorXd alpha = parse_numbers(alpha_, "--alpha");
    if (alpha.size() != 1) return Dirichlet(alpha);
    if (components_ == 0 && !counts) throw UsageError("one value of --alpha needs -k or --counts");
    if (components_ > kMaxTopics) throw UsageError(fmt::format("-k can be at most {}", kMaxTopics));
    return Dirichlet(VectorXd::Constant(components_ > 0 ? components_ : counts->size(), alpha[0]));
  }

  Dirichlet fitted_prior(Json& facts) const {
    const Eigen::MatrixXd rows = read_count_rows(fit_);
    const PolyaFit fit = fit_polya(rows);
    facts["fit"] = {{"rows", rows.rows()},
                    {"log_likelihood", fit.log_likelihood},
                    {"converged", fit.converged}};
    if (!fit.converged) {
      log::warn(
          "the fit did not settle: the rows are too alike, or too far apart, to fix alpha's sum");
    }
    return fit.prior;
  }

  void explain(Output& output, const Dirichlet& prior, const std::optional<VectorXd>& counts,
               Json& facts) const {
    facts["prior"] = describe(prior, level_);
    if (counts) {
      facts["observed"] = describe_counts(*counts, prior);
      facts["posterior"] = describe(prior.posterior(*counts), level_);
      facts["log_p_sequence"] = polya_sequence_log_probability(*counts, prior);
      facts["log_p_counts"] = polya_counts_log_probability(*counts, prior);
    }
    if (json_) {
      output.stream() << facts.dump(2) << '\n';
    } else {
      print_explanation(output, facts);
    }
  }

  void write_draws(std::ostream& out, const Dirichlet& dirichlet) const {
    std::vector<std::string> columns;
    for (Eigen::Index k = 0; k < dirichlet.size(); ++k)
      columns.push_back(fmt::format("share_{}", k));
    TableWriter table(out, columns,
                      {.format = json_ ? TableFormat::kJson : table_format_of(path_)});
    Rng rng(seed_);
    for (int draw = 0; draw < draws_; ++draw) {
      for (const double share : dirichlet.draw(rng)) table.number(share);
    }
    table.finish();
  }

  std::string alpha_;
  int components_ = 0;
  std::string fit_;
  std::string counts_;
  double level_ = 0;
  int draws_ = 0;
  std::uint64_t seed_ = 0;
  std::string svg_;
  bool json_ = false;
  std::string path_;
};

}  // namespace

std::unique_ptr<Command> make_dirichlet() { return std::make_unique<DirichletCommand>(); }

}  // namespace polya::cli
