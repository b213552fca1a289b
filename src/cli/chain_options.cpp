#include "cli/chain_options.hpp"

#include <fmt/core.h>

namespace polya::cli {

void add_seed_option(po::options_description& options, std::uint64_t& seed) {
  options.add_options()("seed", po::value(&seed)->default_value(seed)->value_name("S"),
                        "the same seed gives the same result");
}

void add_chain_options(po::options_description& options, TrainOptions& train) {
  const auto prior = [](double& value) {
    return po::value(&value)->default_value(value, fmt::format("{}", value));
  };
  auto add = options.add_options();
  add("iterations",
      po::value(&train.iterations)->value_name("N")->notifier(at_least(1, "--iterations")),
      "exactly N sweeps; by default, a number that suits the corpus");
  add("alpha", prior(train.alpha)->value_name("A"), "the prior on a document's topics, per topic");
  add("alpha-sum", po::value<double>()->value_name("A"), "the same, as a total over the topics");
  add("beta", prior(train.beta)->value_name("B"), "the prior on a topic's words");
  add("fixed-priors", po::bool_switch(&train.fixed_priors),
      "keep these priors throughout: no learning, warm-up or averaging");
  add_seed_option(options, train.seed);
  add_threads_option(options, train.threads);
}

std::optional<double> alpha_sum(const po::variables_map& given) {
  if (given.count("alpha-sum") == 0) return std::nullopt;
  if (!given["alpha"].defaulted()) throw UsageError("give --alpha or --alpha-sum, not both");
  return given["alpha-sum"].as<double>();
}

}  // namespace polya::cli
