#include "polya/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "polya/diagnostics.hpp"
#include "polya/error.hpp"
#include "polya/topic_names.hpp"
#include "report/facts.hpp"
#include "report/html/page_data.hpp"
#include "report/html/page_template.hpp"
#include "report/terminal.hpp"
#include "support/parse_number.hpp"

namespace polya {
namespace page {

double rounded(double value) {
  return parse_number<double>(fmt::format("{:.4g}", value)).value_or(value);
}

Json pairs(const std::vector<Scored>& items) {
  Json list = Json::array();
  for (const auto& [item, score] : items) {
    list.push_back(item);
    list.push_back(rounded(score));
  }
  return list;
}

namespace {

Json printable_facts(const Facts& facts) {
  Json list = Json::array();
  for (const auto& [label, value] : facts) {
    list.push_back(Json::array({printable(label), printable(value)}));
  }
  return list;
}

Json describe_run(const Model& model, const RunRecord& record, const ReportOptions& options) {
  std::vector<Json> curve;
  for (const auto& [sweep, value] : model.training.curve) curve.push_back({sweep, value});
  return {{"title", printable(options.title)},
          {"counts",
           {{"documents", model.training.documents},
            {"tokens", model.training.tokens},
            {"words", model.vocabulary.size()}}},
          {"passages", model.text.chunk > 0},
          {"facts", printable_facts(describe_model(model, record))},
          {"settings", printable_facts(record.settings)},
          // The command names the user's files and folders.
          {"command", options.documents ? printable(shell_command(record.command)) : ""},
          {"curve", curve},
          {"intervals", kIntervalCovers},
          {"words", Json::array()},
          {"documents", Json::array()},
          {"trends", Json::array()},
          {"uncharted", Json::array()},
          {"warnings", Json::array()}};
}

void add_topics(Json& data, const Model& model, const Corpus* corpus, const RunRecord& record,
                int threads) {
  const Diagnostics diagnostics = diagnose(
      model, corpus != nullptr ? coherence(model, *corpus, {.threads = threads, .npmi_only = true})
                               : std::vector<Coherence>());
  for (std::size_t k = 0; k < model.topics(); ++k) {
    const TopicDiagnostics& quality = diagnostics.topics[k];
    Json topic{{"name", printable(topic_name(model, k))},
               {"share", rounded(quality.share)},
               {"exclusivity", rounded(quality.exclusivity)},
               {"flags", quality.flags()}};
    if (quality.coherence) topic["coherence"] = rounded(quality.coherence->npmi);
    if (!record.stability.empty()) topic["stability"] = rounded(record.stability.at(k));
    data["topics"].push_back(std::move(topic));
  }
}

/// The quotes and the trends share one pass over the corpus. Returns the warnings.
std::vector<std::string> add_documents(Json& data, const Model& model, const Corpus& corpus,
                                       const ReportOptions& options) {
  Trends trends = choose_trends(corpus.table, model.topics(), options);
  Quotes quotes(model, corpus);
  const Inferencer inferencer(model);
  for_each_source(
      inferencer, corpus, options.threads,
      [&](std::size_t row, const Mixture& mixture) {
        for (ShareTally& tally : trends.tallies) tally.add(corpus.table.source(row), mixture);
      },
      [&](std::size_t row, std::span<const double> shares) { quotes.offer(row, shares); });

  quotes.add_to(data, inferencer, options.threads);
  data["counts"]["documents"] = corpus.documents.size();
  for (ShareTally& tally : trends.tallies)
    data["trends"].push_back(to_json(std::move(tally).finish()));

  data["uncharted"] = trends.left_out;
  for (const std::string& warning : trends.warnings) data["warnings"].push_back(printable(warning));
  return trends.warnings;
}

/// Inside a script element only "<" can start markup, and JSON has it only in strings.
std::string safe_in_script(const Json& data) {
  std::string text;
  for (const char byte : data.dump()) {
    if (byte == '<') {
      text += "\\u003c";
    } else {
      text += byte;
    }
  }
  return text;
}

}  // namespace
}  // namespace page

ReportSummary write_report(std::ostream& out, const Model& model, const Corpus* corpus,
                           const RunRecord& record, const ReportOptions& options) {
  const bool with_documents = corpus != nullptr && options.documents;
  if (!with_documents && !options.by.empty()) {
    throw InputError(
        "charts by a column need the documents of a run, and cannot go with --no-text");
  }
  page::Json data = page::describe_run(model, record, options);
  page::add_topics(data, model, corpus, record, options.threads);
  ReportSummary summary;
  if (with_documents) summary.warnings = page::add_documents(data, model, *corpus, options);
  summary.quoted_documents = std::ranges::count_if(
      data["documents"], [](const page::Json& document) { return !document["text"].empty(); });
  page::add_words(data, model, options.threads);
  page::add_map(data, model, options.threads);

  out << page::before_data() << page::safe_in_script(data) << page::after_data();
  if (!out) throw FileError("the report could not be written");
  return summary;
}

}  // namespace polya
