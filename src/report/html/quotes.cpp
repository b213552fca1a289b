// The documents that the page quotes.
#include <algorithm>
#include <map>

#include "corpus/unicode.hpp"
#include "polya/encoder.hpp"

#include "polya/topics.hpp"
#include "report/html/page_data.hpp"
#include "report/terminal.hpp"

namespace polya::page {
namespace {

constexpr std::size_t kMostDocuments = 3000;
constexpr std::size_t kMostForATopic = 10;
constexpr std::size_t kQuoteAllUpTo = 1000;
constexpr std::size_t kSpareCandidates = 3;  // Some of a topic's best repeat each other.
constexpr std::size_t kExcerptBytes = 1000;
constexpr std::size_t kTopicsOfADocument = 8;
constexpr double kSmallestShare = 0.005;
constexpr std::size_t kMostFields = 12;
constexpr int kLongestField = 100;
constexpr int kKeyWords = 30;
constexpr std::size_t kWordsOfATopicHere = 8;

std::string field_text(std::string_view text) {
  return shortened(printable(opening(text, kExcerptBytes)), kLongestField);
}

class Describer {
 public:
  Describer(const Model& model, const Corpus& corpus, const Inferencer& inferencer)
      : corpus_(corpus),
        inferencer_(inferencer),
        encoder_(model.text, model.vocabulary),
        key_words_(top_words(model, {.words = kKeyWords})) {}

  Json operator()(std::size_t row, std::span<const double> shares) {
    std::vector<Scored> mixture = largest(shares, kTopicsOfADocument);
    while (mixture.size() > 1 && mixture.back().score < kSmallestShare) mixture.pop_back();

    const DocumentTable& table = corpus_.table;
    const Excerpt excerpt = marked_excerpt(row, shares);
    Json document{{"id", field_text(table.id(row))},
                  {"tokens", corpus_.documents[row].size()},
                  {"mixture", pairs(mixture)},
                  {"fields", fields(row)},
                  {"text", excerpt.parts}};
    const bool mostly_unseen =
        !excerpt.parts.empty() && 2 * excerpt.tokens < corpus_.documents[row].size();
    if (mostly_unseen || !corpus_.has_word_order) {
      document["keywords"] = words_by_topic(row, shares, mixture);
    }
    if (table.has_passages()) document["passage"] = table.passage(row);
    if (std::ranges::binary_search(corpus_.held_out, row)) document["heldOut"] = true;
    return document;
  }

 private:
  struct Excerpt {
    /// Plain strings, and [word, its likeliest topic here, 1 if it is a top word of that topic].
    Json parts;
    std::size_t tokens;
  };

  Json fields(std::size_t row) const {
    Json list = Json::array();
    for (const auto& [name, value] : corpus_.table.fields(row)) {
      if (list.size() == kMostFields) break;
      if (!value.empty()) list.push_back(Json::array({field_text(name), field_text(value)}));
    }
    return list;
  }

  /// For each topic of the mixture, the words of the whole document that go to it most often.
  Json words_by_topic(std::size_t row, std::span<const double> shares,
                      const std::vector<Scored>& mixture) const {
    std::map<WordId, double> counts;
    for (const WordId word : corpus_.documents[row]) ++counts[word];
    std::vector<WordId> words;
    words.reserve(counts.size());
    for (const auto& entry : counts) words.push_back(entry.first);
    const std::vector<TopicId> topics = inferencer_.token_topics(words, shares);

    Json lists = Json::array();
    for (const Scored& topic : mixture) {
      Best commonest(kWordsOfATopicHere);
      for (std::size_t i = 0; i < words.size(); ++i) {
        if (topics[i] == topic.item) commonest.offer(words[i], counts[words[i]]);
      }
      std::string list;
      for (const Scored& word : commonest.ranked()) {
        list += (list.empty() ? "" : ", ") + field_text(corpus_.vocabulary[word.item]);
      }
      lists.push_back(list);
    }
    return lists;
  }

  Excerpt marked_excerpt(std::size_t row, std::span<const double> shares) {
    const std::string whole = corpus_.table.excerpt(row);
    const std::string_view text = opening(whole, kExcerptBytes);
    const std::vector<WordSpan> spans = encoder_.locate(text);
    std::vector<WordId> words(spans.size());
    std::ranges::transform(spans, words.begin(), &WordSpan::word);
    const std::vector<TopicId> topics = inferencer_.token_topics(words, shares);

    Json parts = Json::array();
    std::size_t done = 0;
    for (std::size_t i = 0; i < spans.size(); ++i) {
      const auto& [begin, end, word] = spans[i];
      if (begin < done) continue;
      if (begin > done) parts.push_back(printable(text.substr(done, begin - done)));
      const auto key = std::ranges::count(key_words_[topics[i]], word, &RankedWord::word);
      parts.push_back(Json::array({printable(text.substr(begin, end - begin)), topics[i], key}));
      done = end;
    }
    const bool cut = !text.empty() && words.size() < corpus_.documents[row].size();
    const std::string rest = printable(text.substr(done)) + (cut ? "\u00A0…" : "");
    if (!rest.empty()) parts.push_back(rest);
    return {std::move(parts), words.size()};
  }

  const Corpus& corpus_;
  const Inferencer& inferencer_;
  Encoder encoder_;
  std::vector<std::vector<RankedWord>> key_words_;
};

}  // namespace

Quotes::Quotes(const Model& model, const Corpus& corpus)
    : model_(model),
      corpus_(corpus),
      per_topic_(std::clamp<std::size_t>(kMostDocuments / model.topics(), 1, kMostForATopic)),
      best_(model.topics(), Best(per_topic_ * kSpareCandidates)) {}

void Quotes::offer(std::size_t row, std::span<const double> shares) {
  if (corpus_.documents[row].empty()) return;
  for (std::size_t k = 0; k < shares.size(); ++k) {
    if (shares[k] >= kSmallestShare) best_[k].offer(row, shares[k]);
  }
}

std::vector<Scored> Quotes::typical_of(std::size_t topic) const {
  std::vector<Scored> typical;
  for (const Scored& candidate : best_[topic].ranked()) {
    const bool repeats = std::ranges::any_of(typical, [&](const Scored& earlier) {
      return std::ranges::equal(corpus_.documents[earlier.item], corpus_.documents[candidate.item]);
    });
    if (!repeats && typical.size() < per_topic_) typical.push_back(candidate);
  }
  return typical;
}

void Quotes::add_to(Json& data, const Inferencer& inferencer, int threads) const {
  std::map<std::size_t, std::size_t> place_of_row;
  if (corpus_.documents.size() <= kQuoteAllUpTo) {
    for (std::size_t row = 0; row < corpus_.documents.size(); ++row) place_of_row[row];
  }
  std::vector<std::vector<Scored>> typical;
  for (std::size_t k = 0; k < model_.topics(); ++k) {
    for (const Scored& document : typical.emplace_back(typical_of(k))) place_of_row[document.item];
  }

  std::vector<std::size_t> rows;
  Documents quoted;
  for (auto& [row, place] : place_of_row) {
    place = rows.size();
    rows.push_back(row);
    quoted.push_back(corpus_.documents[row]);
  }
  Describer describe(model_, corpus_, inferencer);
  const auto add = [&](std::size_t place, std::span<const double> shares) {
    data["documents"].push_back(describe(rows[place], shares));
  };
  inferencer.for_each(quoted, add, threads);
  for (std::size_t k = 0; k < model_.topics(); ++k) {
    for (Scored& document : typical[k]) document.item = place_of_row[document.item];
    data["topics"][k]["typical"] = pairs(typical[k]);
  }
}

}  // namespace polya::page
