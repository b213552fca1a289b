#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "corpus/read/counts.hpp"
#include "corpus/read/text_stream.hpp"
#include "corpus/unicode.hpp"
#include "dirichlet/polya_likelihood.hpp"
#include "polya/error.hpp"
#include "polya/interrupt.hpp"
#include "polya/mallet.hpp"
#include "report/selection.hpp"
#include "support/parse_number.hpp"

namespace polya {
namespace {

class StateReader {
 public:
  StateReader(const std::filesystem::path& file, const std::string& encoding)
      : lines_(file, encoding) {}

  /// The priors, corpus and assignments; not yet the counts.
  MalletState read() && {
    read_header();
    for (std::string_view line; lines_.next_filled_line(line);) read_token(line);
    if (state_.assignments.empty()) lines_.fail("the state has no tokens");
    end_document();
    state_.corpus.vocabulary = Vocabulary(std::move(words_));
    return std::move(state_);
  }

 private:
  void read_header() {
    std::string_view line;
    if (!lines_.next_filled_line(line) || !line.starts_with("#doc source pos")) {
      lines_.fail("this is not a MALLET state; write one with train-topics --output-state");
    }
    Priors& priors = state_.model.priors;
    priors.alpha = read_priors("#alpha :");
    if (priors.alpha.size() > kMaxTopics) {
      lines_.fail(fmt::format("a model has at most {} topics", kMaxTopics));
    }
    priors.beta = read_priors("#beta :").front();
  }

  std::vector<double> read_priors(std::string_view label) {
    std::string_view line;
    if (!lines_.next_filled_line(line) || !line.starts_with(label) || line == label) {
      lines_.fail(fmt::format("expected '{}' and its values", label));
    }
    line.remove_prefix(label.size());
    std::vector<double> values;
    for (std::string_view field = take_token(line); !field.empty(); field = take_token(line)) {
      const double value = values.emplace_back(parse_number<double>(field).value_or(0));
      if (!std::isfinite(value) || value <= 0) {
        lines_.fail(fmt::format("a prior must be a positive number, not '{}'", field));
      }
    }
    return values;
  }

  /// "doc source pos typeindex type topic". The source and the type may have spaces, so the fields
  /// between them are found by the position, which is known.
  void read_token(std::string_view line) {
    fields_.clear();
    while (!line.empty()) fields_.push_back(take_token(line));
    const std::optional<std::size_t> first = number_at(0);
    const std::optional<std::size_t> last = number_at(fields_.size() - 1);
    if (fields_.size() < 6 || !first || !last) {
      lines_.fail("expected the six fields doc, source, pos, typeindex, type and topic");
    }
    const std::size_t document = *first;
    const std::size_t topic = *last;
    if (topic >= state_.model.topics()) {
      lines_.fail(
          fmt::format("topic {} is not one of the header's {}", topic, state_.model.topics()));
    }
    Documents& documents = state_.corpus.documents;
    if (document != documents.size()) go_to_document(document);

    const std::size_t position = documents.tokens.size() - documents.offsets.back();
    for (std::size_t at = fields_.size() - 4; at >= 2; --at) {
      if (number_at(at) != position || !number_at(at + 1)) continue;
      if (position == 0) source_ = joined(1, at - 1);
      documents.tokens.push_back(word_id(joined(at + 2, fields_.size() - 2)));
      state_.assignments.push_back(static_cast<TopicId>(topic));
      return;
    }
    lines_.fail(fmt::format("expected position {} of document {}", position, document));
  }

  std::optional<std::size_t> number_at(std::size_t field) const {
    return parse_number<std::size_t>(fields_[field]);
  }

  std::string joined(std::size_t first, std::size_t last) const {
    return {fields_[first].data(), fields_[last].data() + fields_[last].size()};
  }

  WordId word_id(const std::string& word) {
    const auto [entry, added] = ids_.try_emplace(word, static_cast<WordId>(words_.size()));
    if (added) words_.push_back(word);
    return entry->second;
  }

  void go_to_document(std::size_t document) {
    const std::size_t current = state_.corpus.documents.size();
    if (document < current) lines_.fail("the documents are out of order");
    if (document - current - 1 > kMaxEmptyDocuments - empty_documents_) {
      lines_.fail(fmt::format("document {} comes after too many empty ones", document));
    }
    empty_documents_ += document - current - 1;
    while (state_.corpus.documents.size() < document) end_document();
  }

  void end_document() {
    check_interrupt();
    Documents& documents = state_.corpus.documents;
    documents.offsets.push_back(documents.tokens.size());
    state_.corpus.table.add(source_ == "NA" ? std::to_string(documents.size()) : source_);
    source_ = "NA";
  }

  TextStream lines_;
  MalletState state_;
  std::vector<std::string_view> fields_;
  std::string source_ = "NA";
  std::vector<std::string> words_;
  std::unordered_map<std::string, WordId> ids_;
  std::size_t empty_documents_ = 0;
};

/// Fills the model's counts, and returns ln p(w | z).
double count_words(MalletState& state) {
  const std::vector<WordId>& tokens = state.corpus.documents.tokens;
  std::vector<std::vector<TopicId>> topics_of(state.corpus.vocabulary.size());
  for (std::size_t i = 0; i < tokens.size(); ++i)
    topics_of[tokens[i]].push_back(state.assignments[i]);

  WordTopicCounts& counts = state.model.counts;
  PooledCounts table{.row_totals = std::vector<std::uint64_t>(state.model.topics()),
                     .components = topics_of.size()};
  CountTally cells;
  for (std::vector<TopicId>& topics : topics_of) {
    count_values(std::move(topics), [&](TopicId topic, std::uint64_t count) {
      counts.topics.push_back(topic);
      counts.counts.push_back(static_cast<double>(count));
      table.row_totals[topic] += count;
      cells.add(count);
    });
    counts.offsets.push_back(counts.topics.size());
  }
  table.cells = cells.histogram();
  return sequence_log_probability(table, state.model.priors.beta);
}

/// ln p(z).
double assignment_log_probability(const MalletState& state) {
  const Documents& documents = state.corpus.documents;
  std::vector<CountTally> topics(state.model.topics());
  CountTally lengths;
  for (std::size_t d = 0; d < documents.size(); ++d) {
    const auto own =
        std::span(state.assignments).subspan(documents.offsets[d], documents[d].size());
    lengths.add(own.size());
    count_values(std::vector(own.begin(), own.end()),
                 [&](TopicId topic, std::uint64_t count) { topics[topic].add(count); });
  }
  ComponentCounts table{.row_totals = lengths.histogram()};
  for (const CountTally& topic : topics) table.components.push_back(topic.histogram());
  return sequence_log_probability(table, state.model.priors.alpha);
}

/// Whether more than one token in twenty is not a folded word.
bool needs_exact_tokens(const Corpus& corpus) {
  std::vector<bool> odd;
  for (const std::string& word : corpus.vocabulary.words()) {
    odd.push_back(fold(word) != word || !has_letter(word));
  }
  const std::vector<WordId>& tokens = corpus.documents.tokens;
  const std::size_t count = std::ranges::count_if(tokens, [&](WordId word) { return odd[word]; });
  return count * 20 > tokens.size();
}

}  // namespace

MalletState read_mallet_state(const std::filesystem::path& file, const std::string& encoding) {
  MalletState state = StateReader(file, encoding).read();
  state.corpus.text.pretokenized = needs_exact_tokens(state.corpus);
  const double joint = count_words(state) + assignment_log_probability(state);

  Model& model = state.model;
  model.vocabulary = state.corpus.vocabulary;
  model.text = state.corpus.text;
  model.training.documents = state.corpus.documents.size();
  model.training.tokens = state.assignments.size();
  model.training.log_likelihood_per_token = joint / static_cast<double>(state.assignments.size());
  return state;
}

}  // namespace polya
