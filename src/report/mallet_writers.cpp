#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <functional>
#include <iterator>
#include <ostream>
#include <unordered_set>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"
#include "polya/infer.hpp"
#include "polya/interrupt.hpp"
#include "polya/mallet.hpp"
#include "polya/topics.hpp"
#include "report/numbering.hpp"
#include "report/selection.hpp"

namespace polya {
namespace {

namespace io = boost::iostreams;

std::string one_field(std::string text) {
  std::ranges::replace_if(text, is_blank, '_');
  return text;
}

std::vector<std::string> spellings(const Vocabulary& vocabulary) {
  std::vector<std::string> words;
  std::unordered_set<std::string> seen;
  for (const std::string& word : vocabulary.words()) {
    if (!seen.insert(words.emplace_back(one_field(word))).second) {
      throw InputError(fmt::format("MALLET's files would spell two words as '{}'", words.back()));
    }
  }
  return words;
}

bool was_trained_on(const Corpus& corpus, std::size_t document) {
  return !corpus.documents[document].empty() &&
         !std::ranges::binary_search(corpus.held_out, document);
}

void check_state(const Corpus& corpus, std::span<const TopicId> assignments) {
  if (assignments.size() != corpus.documents.tokens.size()) {
    throw InputError("a state needs one topic for each token of the corpus");
  }
}

/// Gzips pieces of text onto a stream. Only write() and close() touch the stream, so they alone
/// throw its errors.
class GzipWriter {
 public:
  explicit GzipWriter(std::ostream& out) : out_(out) {}

  void write(std::string_view text) {
    io::back_insert_device<std::string> sink(packed_);
    gzip_.write(sink, text.data(), static_cast<std::streamsize>(text.size()));
    drain();
  }

  void close() {
    io::back_insert_device<std::string> sink(packed_);
    gzip_.close(sink, std::ios::out);
    drain();
  }

 private:
  void drain() {
    out_ << packed_;
    packed_.clear();
  }

  std::ostream& out_;
  io::gzip_compressor gzip_{io::gzip::best_speed};
  std::string packed_;
};

}  // namespace

void write_mallet_corpus(std::ostream& out, const Corpus& corpus) {
  const std::vector<std::string> words = spellings(corpus.vocabulary);
  for (std::size_t d = 0; d < corpus.documents.size(); ++d) {
    if (!was_trained_on(corpus, d)) continue;
    check_interrupt();
    std::string line = one_field(corpus.table.id(d)) + "\tNA\t";
    for (const WordId word : corpus.documents[d]) line.append(words[word]).push_back(' ');
    line.back() = '\n';
    out << line;
  }
}

void write_mallet_state(std::ostream& out, const Model& model, const Corpus& corpus,
                        std::span<const TopicId> assignments) {
  check_state(corpus, assignments);
  const std::vector<std::string> words = spellings(corpus.vocabulary);
  GzipWriter file(out);
  file.write(fmt::format("#doc source pos typeindex type topic\n#alpha : {} \n#beta : {}\n",
                         fmt::join(model.priors.alpha, " "), model.priors.beta));

  Numbering type_of;  // MALLET numbers words as they first appear.
  std::string lines;
  for (std::size_t d = 0; d < corpus.documents.size(); ++d) {
    if (!was_trained_on(corpus, d)) continue;
    check_interrupt();
    lines.clear();
    const std::span<const WordId> document = corpus.documents[d];
    for (std::size_t i = 0; i < document.size(); ++i) {
      fmt::format_to(std::back_inserter(lines), "{} NA {} {} {} {}\n", d, i, type_of(document[i]),
                     words[document[i]], assignments[corpus.documents.offsets[d] + i]);
    }
    file.write(lines);
  }
  file.close();
}

void write_mallet_word_counts(std::ostream& out, const Corpus& corpus,
                              std::span<const TopicId> assignments) {
  check_state(corpus, assignments);
  const std::vector<std::string> words = spellings(corpus.vocabulary);
  const Documents& documents = corpus.documents;
  Numbering type_of;
  std::vector<std::vector<TopicId>> topics_of(words.size());
  for (std::size_t d = 0; d < documents.size(); ++d) {
    if (!was_trained_on(corpus, d)) continue;
    for (std::size_t i = documents.offsets[d]; i < documents.offsets[d + 1]; ++i) {
      topics_of[type_of(documents.tokens[i])].push_back(assignments[i]);
    }
  }
  for (std::size_t type = 0; type < type_of.words().size(); ++type) {
    check_interrupt();
    std::vector<std::pair<std::uint64_t, TopicId>> counts;
    count_values(std::move(topics_of[type]),
                 [&](TopicId topic, std::uint64_t count) { counts.emplace_back(count, topic); });
    std::ranges::sort(counts, std::greater());
    out << fmt::format("{} {}", type, words[type_of.words()[type]]);
    for (const auto& [count, topic] : counts) out << fmt::format(" {}:{}", topic, count);
    out << '\n';
  }
}

void write_mallet_topic_keys(std::ostream& out, const Model& model, int words) {
  const auto best = top_words(model, {.words = words});
  for (std::size_t k = 0; k < best.size(); ++k) {
    out << fmt::format("{}\t{}\t", k, model.priors.alpha[k]);
    for (const RankedWord& entry : best[k]) out << one_field(model.vocabulary[entry.word]) << ' ';
    out << '\n';
  }
}

void write_mallet_doc_topics(std::ostream& out, const Model& model, const Corpus& corpus,
                             int threads) {
  const auto write_row = [&](std::size_t d, std::span<const double> shares) {
    out << fmt::format("{}\t{}\t{}\n", d, one_field(corpus.table.id(d)), fmt::join(shares, "\t"));
  };
  Inferencer(model).for_each(corpus.documents, write_row, threads);
}

}  // namespace polya
