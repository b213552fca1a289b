// polya evaluate: perplexity, coherence and the quality of each topic.
#include "polya/evaluate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <ostream>

#include "cli/chain_options.hpp"
#include "cli/commands.hpp"
#include "cli/input_options.hpp"
#include "cli/output.hpp"
#include "polya/run.hpp"
#include "report/table_writer.hpp"
#include "report/topic_table.hpp"

namespace polya::cli {
namespace {

using Json = nlohmann::ordered_json;

void add_coherence(Json& json, const std::optional<Coherence>& coherence) {
  if (!coherence) return;
  json["umass"] = coherence->umass;
  json["npmi"] = coherence->npmi;
  json["c_v"] = coherence->cv;
}

Json topic_json(const Model& model, std::size_t k, const TopicDiagnostics& topic,
                std::span<const RankedWord> words) {
  Json json{{"topic", k},
            {"name", topic_name(model, k)},
            {"tokens", topic.tokens},
            {"share", topic.share}};
  add_coherence(json, topic.coherence);
  json["exclusivity"] = topic.exclusivity;
  json["corpus_distance"] = topic.corpus_distance;
  json["flags"] = topic.flags();
  json["junk"] = topic.junk();
  json["duplicate_of"] = topic.duplicate_of ? Json(*topic.duplicate_of) : Json();
  json["words"] = Json::array();
  for (const RankedWord& word : words) json["words"].push_back(model.vocabulary[word.word]);
  return json;
}

void print_json(std::ostream& out, const Model& model, const Evaluation& result,
                const EvaluateOptions& options) {
  Json json{{"perplexity", result.score ? Json(result.score->perplexity()) : Json()}};
  if (const auto& score = result.score) {
    json.update({{"method", name_of(options.perplexity.method)},
                 {"lower_is_better", true},
                 {"log_likelihood", score->log_likelihood},
                 {"documents", score->documents},
                 {"skipped_documents", score->skipped_documents},
                 {"scored_tokens", score->scored_tokens},
                 {"observed_tokens", score->observed_tokens},
                 {"unknown_tokens", score->unknown_tokens}});
  }
  const Diagnostics& quality = result.diagnostics;
  add_coherence(json, quality.coherence);
  json["coherence_by"] = result.has_word_order ? "windows" : "documents";
  json["exclusivity"] = quality.exclusivity;
  json["diversity"] = quality.diversity;
  const auto words = top_words(model, {.words = options.words});
  for (std::size_t k = 0; k < model.topics(); ++k) {
    json["topics"].push_back(topic_json(model, k, quality.topics[k], words[k]));
  }
  out << json_text(json) << '\n';
}

void print_score(std::ostream& out, const HeldOutScore& score, const PerplexityOptions& options) {
  const bool completion = options.method == PerplexityMethod::kCompletion;
  out << fmt::format("Perplexity: {:.1f} (lower is better), {}\n", score.perplexity(),
                     completion
                         ? "by document completion"
                         : fmt::format("left to right with {} particles", options.particles));
  out << fmt::format("  scored:   {} tokens in {} documents\n", with_commas(score.scored_tokens),
                     with_commas(score.documents - score.skipped_documents));
  if (completion) {
    out << fmt::format("  observed: {} other tokens, to fit each document's shares\n",
                       with_commas(score.observed_tokens));
  }
  out << fmt::format("  left out: {} tokens unknown to the model; {} documents with {}\n",
                     with_commas(score.unknown_tokens), with_commas(score.skipped_documents),
                     completion ? "under two known tokens" : "no known token");
}

void print_quality(std::ostream& out, const Evaluation& result, std::string_view text, int words) {
  const Diagnostics& quality = result.diagnostics;
  if (const auto& mean = quality.coherence) {
    out << fmt::format("Coherence: NPMI {:.3f}, C_V {:.3f}, UMass {:.2f} (higher is better)\n",
                       mean->npmi, mean->cv, mean->umass);
    out << fmt::format("  of each topic's top {} words in {}{}\n", words, text,
                       result.has_word_order ? "" : ", by whole documents");
  }
  out << fmt::format("Exclusivity: {:.3f}, diversity: {:.3f} (from 0 to 1; higher is better)\n\n",
                     quality.exclusivity, quality.diversity);
}

void print_topic_rows(Output& output, const Model& model, const Diagnostics& quality, int words) {
  constexpr auto kRight = TextTable::Align::kRight;
  TextTable table({{"topic", kRight},
                   {"share", kRight},
                   {"NPMI", kRight},
                   {"C_V", kRight},
                   {"UMass", kRight},
                   {"excl.", kRight},
                   {"flags"},
                   {"words"}});
  const auto lists = top_words(model, {.words = words});
  for (std::size_t k = 0; k < model.topics(); ++k) {
    const TopicDiagnostics& topic = quality.topics[k];
    const Coherence coherence = topic.coherence.value_or(Coherence{});
    const std::string name = topic_name(model, k);
    table.add_row({std::to_string(k), fmt::format("{:.1f}%", 100 * topic.share),
                   fmt::format("{:.3f}", coherence.npmi), fmt::format("{:.3f}", coherence.cv),
                   fmt::format("{:.2f}", coherence.umass), fmt::format("{:.2f}", topic.exclusivity),
                   fmt::format("{}", fmt::join(topic.flags(), ", ")),
                   (name.empty() ? "" : name + ": ") + word_list(model, lists[k])});
  }
  table.print(output.stream(), output.terminal());
}

class Evaluate : public Command {
 public:
  Help help() const override {
    return {.usage = "RUN [INPUT...]",
            .summary = "Measure held-out perplexity and the quality of each topic",
            .examples =
                "polya evaluate run test.jsonl\n"
                "polya evaluate run test.jsonl --method left-to-right --json\n"
                "polya evaluate run",
            .details =
                "Everything is measured on INPUT, which training should not have seen. Without\n"
                "INPUT, coherence is measured on the run's corpus, and perplexity on the\n"
                "documents that `train --holdout` set aside."};
  }

  void add_options(po::options_description& options) override {
    PerplexityOptions& perplexity = options_.perplexity;
    auto add = options.add_options();
    add("method", po::value(&method_)->default_value(method_)->value_name("NAME"),
        "completion or left-to-right");
    add("particles",
        po::value(&perplexity.particles)->default_value(perplexity.particles)->value_name("N"),
        "for left-to-right: more are slower and more exact");
    add("words,n", po::value(&options_.words)->default_value(options_.words)->value_name("N"),
        "top words a topic, for coherence and exclusivity");
    add("whole-documents", po::bool_switch(&options_.whole_documents),
        "count coherence by whole documents, as for count formats");
    add("json", po::bool_switch(&json_), "print JSON");
    add_seed_option(options, perplexity.seed);
    add_threads_option(options, perplexity.threads);
    input_.add_to(options);
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& given) override {
    options_.perplexity.method = parse_perplexity_method(method_);
    if (!given["particles"].defaulted() &&
        options_.perplexity.method != PerplexityMethod::kLeftToRight) {
      throw UsageError("--particles needs --method left-to-right");
    }
    if (arguments.size() == 1) {
      const Run run(arguments[0]);
      print(run.model(), evaluate(run.model(), run.read_corpus(), options_), "the run's corpus");
      return;
    }
    expect_arguments(arguments, {"RUN", "INPUT..."});
    const Model model = load_model(arguments[0]);
    const auto input = input_.open(std::span(arguments).subspan(1));
    const Evaluation result = evaluate(model, *input, options_);
    log_notes(*input);
    print(model, result, "the input");
  }

 private:
  void print(const Model& model, const Evaluation& result, std::string_view text) const {
    Output output("", {});
    if (json_) {
      print_json(output.stream(), model, result, options_);
    } else {
      if (result.score) {
        print_score(output.stream(), *result.score, options_.perplexity);
      } else {
        output.stream()
            << "Perplexity: not measured; give new documents, or train with --holdout\n";
      }
      print_quality(output.stream(), result, text, options_.words);
      print_topic_rows(output, model, result.diagnostics, options_.words);
    }
    output.finish();
  }

  EvaluateOptions options_;
  std::string method_{name_of(options_.perplexity.method)};
  bool json_ = false;
  InputOptions input_;
};

}  // namespace

std::unique_ptr<Command> make_evaluate() { return std::make_unique<Evaluate>(); }

}  // namespace polya::cli
