#include "report/facts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <numeric>

#include "report/terminal.hpp"

namespace polya {
namespace {

std::string describe_alpha(const std::vector<double>& alpha) {
  const auto [least, most] = std::ranges::minmax(alpha);
  const double sum = std::accumulate(alpha.begin(), alpha.end(), 0.0);
  if (least == most) return fmt::format("{:.4g} a topic, {:.4g} in all", least, sum);
  return fmt::format("{:.4g} to {:.4g} a topic, {:.4g} in all", least, most, sum);
}

std::string describe_text(const TextSettings& text) {
  std::vector<std::string> parts{text.pretokenized ? "tokens as given" : "words, case folded"};
  const auto add = [&](bool applies, const std::string& part) {
    if (applies) parts.push_back(part);
  };
  add(!text.languages.empty(), fmt::format("language {}", fmt::join(text.languages, ", ")));
  add(!text.stop_words.empty(), with_commas(text.stop_words.size()) + " stop words");
  add(!text.stemmer.empty(), "stemmed");
  add(!text.phrases.empty(), with_commas(text.phrases.size()) + " phrases");
  add(text.chunk > 0, fmt::format("passages of at most {} words", text.chunk));
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string describe_sweeps(const TrainingSummary& training) {
  if (training.iterations == 0) return "none by Polya";
  return fmt::format("{} from seed {}; the likelihood had {}", with_commas(training.iterations),
                     training.seed, training.settled ? "settled" : "not settled");
}

}  // namespace

Facts describe_model(const Model& model, const RunRecord& record) {
  const TrainingSummary& training = model.training;
  const std::string_view priors = training.fixed_priors ? " (fixed)" : "";
  Facts facts{
      {"topics", with_commas(model.topics())},
      {"documents", with_commas(training.documents)},
      {"vocabulary", with_commas(model.vocabulary.size())},
      {"tokens", with_commas(training.tokens)},
      {"text", describe_text(model.text)},
      {"sweeps", describe_sweeps(training)},
      {"alpha", fmt::format("{}{}", describe_alpha(model.priors.alpha), priors)},
      {"beta", fmt::format("{:.4g}{}", model.priors.beta, priors)},
      {"ln p(w,z)/N", fmt::format("{:.4f}", training.log_likelihood_per_token)},
  };
  if (record.held_out) {
    facts.emplace_back(
        "held-out perplexity",
        fmt::format("{:.1f} by document completion, on {} tokens of {} documents; lower is better",
                    record.held_out->perplexity(), with_commas(record.held_out->scored_tokens),
                    with_commas(record.held_out->documents - record.held_out->skipped_documents)));
  }
  if (record.chains > 1) facts.emplace_back("chains", std::to_string(record.chains));
  return facts;
}

std::string shell_command(std::span<const std::string> words) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
  std::string command;
  for (const std::string& word : words) {
    if (!command.empty()) command += ' ';
    const bool plain = !word.empty() && word.find_first_not_of(kPlain) == std::string::npos;
    command += plain ? word : "'" + boost::replace_all_copy(word, "'", R"('\'')") + "'";
  }
  return command;
}

}  // namespace polya
