#include "report/export_kinds.hpp"

#include <algorithm>
#include <limits>

#include "polya/mallet.hpp"

namespace polya {
namespace {

void topic_words(std::ostream& out, ExportJob& job) {
  write_topic_words(out, job.model, job.options);
}

void doc_topics(std::ostream& out, ExportJob& job) {
  write_doc_topics(out, job.model, job.corpus(), job.options);
}

void shares(std::ostream& out, ExportJob& job) {
  const Shares result = shares_by(job.model, job.corpus(), job.grouping);
  job.warnings = result.notes;
  job.period = result.period;
  write_shares(out, job.model, result, job.options);
}

void mallet_state(std::ostream& out, ExportJob& job) {
  if (!job.model.priors.word_priors.empty()) {
    job.warnings.emplace_back("MALLET has no seed words, so the state leaves their prior out");
  }
  write_mallet_state(out, job.model, job.corpus(), job.assignments());
}

void mallet_corpus(std::ostream& out, ExportJob& job) { write_mallet_corpus(out, job.corpus()); }

void mallet_word_counts(std::ostream& out, ExportJob& job) {
  write_mallet_word_counts(out, job.corpus(), job.assignments());
}

void mallet_topic_keys(std::ostream& out, ExportJob& job) {
  const auto top = std::min<std::size_t>(job.options.top, std::numeric_limits<int>::max());
  write_mallet_topic_keys(out, job.model, top > 0 ? static_cast<int>(top) : kMalletKeyWords);
}

void mallet_doc_topics(std::ostream& out, ExportJob& job) {
  write_mallet_doc_topics(out, job.model, job.corpus(), job.options.threads);
}

}  // namespace

const std::vector<ExportKind>& export_kinds() {
  static const std::vector<ExportKind> kinds{
      {"topic-words", "each word's probability in each topic", topic_words, {"to", "top", "raw"}},
      {"doc-topics",
       "each document's topic shares, with its metadata",
       doc_topics,
       {"to", "top", "raw", "by-source"}},
      {"shares",
       "mean shares with intervals, by time or group",
       shares,
       {"to", "top", "raw", "by-source", "by", "period", "date-order"}},
      {"mallet-state", "the topic of every token, gzipped", mallet_state},
      {"mallet-corpus", "the tokens, for 'mallet import-file'", mallet_corpus},
      {"mallet-word-counts", "each word's counts in the same state", mallet_word_counts},
      {"mallet-topic-keys", "each topic's alpha and top words", mallet_topic_keys, {"top"}},
      {"mallet-doc-topics", "each document's topic shares", mallet_doc_topics},
  };
  return kinds;
}

const ExportKind* find_export_kind(std::string_view name) {
  const auto found = std::ranges::find(export_kinds(), name, &ExportKind::name);
  return found == export_kinds().end() ? nullptr : &*found;
}

std::vector<std::string> export_names() {
  std::vector<std::string> names;
  for (const ExportKind& kind : export_kinds()) names.emplace_back(kind.name);
  return names;
}

}  // namespace polya
