#include <algorithm>
#include <cmath>
#include <set>

#include "catch.hpp"
#include "helpers.hpp"
#include "polya/encoder.hpp"
#include "polya/error.hpp"
#include "polya/interrupt.hpp"

namespace polya::testing {
namespace {

Strings random_texts(std::size_t documents, std::size_t length) {
  Rng rng(3);
  Strings texts(documents);
  for (std::string& text : texts) {
    for (std::size_t n = 0; n < length; ++n) text += word_for(rng.below(rng.below(5000) + 1)) + ' ';
  }
  return texts;
}

std::unique_ptr<Input> from(InputKind kind, const std::vector<Record>& records,
                            const Strings& words = {}) {
  const auto next = [records, at = std::size_t{0}](Record& record) mutable {
    if (at == records.size()) return false;
    record = records[at++];
    return true;
  };
  return from_records(kind, next, Vocabulary(words));
}

}  // namespace

TEST_CASE("every document keeps its row, id, fields and opening") {
  const auto input = from(
      InputKind::kText, {{.id = "a", .fields = {{"year", "1990"}}, .text = " The pear, the plum. "},
                         {.text = "of the"},
                         {.fields = {{"place", "Kent"}}, .text = "The pear, the plum."}});
  const auto [corpus, summary] = load_corpus(*input);
  CHECK(spell(corpus) == Strings{"pear plum", "", "pear plum"});
  CHECK(corpus.table.columns() == Strings{"year", "place"});
  CHECK(Strings{corpus.table.id(0), corpus.table.id(1), corpus.table.id(2)} ==
        Strings{"a", "2", "3"});
  CHECK(corpus.table.value(0, 0) == "1990");
  CHECK(corpus.table.value(0, 1).empty());
  CHECK(corpus.table.excerpt(0) == "The pear, the plum.");
  CHECK(summary.duplicates == 1);
  CHECK(summary.empty == 1);
  CHECK(describe(summary).back() == "dropped 6 stop words");
  CHECK(load({"pear"}, {.excerpts = false}).table.excerpt(0).empty());
}

TEST_CASE("each limit prunes") {
  const Strings texts{"ant bee bee cat", "ant cat", "ant dog"};
  const auto kept = [&](Pruning pruning) {
    return load(texts, {.pruning = pruning}).vocabulary.words();
  };
  CHECK(kept({}) == Strings{"ant", "bee", "cat", "dog"});
  CHECK(kept({.min_count = 2}) == Strings{"ant", "bee", "cat"});
  CHECK(kept({.min_documents = 2}) == Strings{"ant", "cat"});
  CHECK(kept({.max_document_share = 0.7}) == Strings{"bee", "cat", "dog"});
  CHECK(kept({.max_words = 2}) == Strings{"ant", "bee"});
  CHECK_THROWS_WITH(kept({.min_count = 9}), ContainsSubstring("--min-count"));
  CHECK_THROWS_AS(kept({.max_document_share = NAN}), InputError);
}

TEST_CASE("a larger corpus loses its rare words unless told otherwise") {
  Strings texts = random_texts(200, 50);
  texts.emplace_back("hapax");
  CHECK_FALSE(load(texts).vocabulary.find("hapax"));
  CHECK(load(texts, {.pruning = {.min_count = 1}}).vocabulary.find("hapax"));
}

TEST_CASE("tokens and counts are taken as they are") {
  const auto tokens =
      from(InputKind::kTokens, {{.text = "The 42 a,b"}, {.tokens = {"new york", "x"}}});
  const Corpus verbatim = load_corpus(*tokens).corpus;
  CHECK(spell(verbatim) == Strings{"The 42 a,b", "new york x"});
  CHECK(verbatim.vocabulary.size() == 5);

  const Strings columns{"unused", "the", "Z"};
  const auto counts = from(InputKind::kCounts, {{.counts = {{2, 3}, {1, 1}}}, {}}, columns);
  const Corpus matrix = load_corpus(*counts).corpus;
  CHECK(matrix.vocabulary.words() == columns);
  CHECK(spell(matrix) == Strings{"the Z Z Z", ""});
  CHECK_FALSE(matrix.has_word_order);
  for (const WordCount bad : {WordCount{0, 0.5}, {0, -1}, {0, NAN}, {0, 1e12}, {3, 1}}) {
    CHECK_THROWS_AS(load_corpus(*from(InputKind::kCounts, {{.counts = {bad}}}, columns)),
                    InputError);
  }
  CHECK_THROWS_WITH(load({"fine", "caf\xE9"}), ContainsSubstring("document 2"));
}

TEST_CASE("passages are even, and keep their source's id and their own opening") {
  const Corpus corpus = load({"Ant bee, cat. Dog of eel fox", "", "gnu"}, {.text = {.chunk = 3}});
  CHECK(spell(corpus) == Strings{"ant bee", "cat dog", "eel fox", "", "gnu"});
  CHECK(corpus.table.columns() == Strings{"passage"});
  CHECK(corpus.table.id(2) == "1");
  CHECK(corpus.table.value(2, 0) == "3");
  CHECK(corpus.table.value(4, 0) == "1");
  CHECK(corpus.table.excerpt(1) == "cat. Dog");
}

TEST_CASE("an encoder that forgets a flood of unknown words still finds the known ones") {
  std::vector<std::string> texts(4000);
  for (std::size_t word = 0; std::string & text : texts) {
    for (int n = 0; n < 100; ++n) text += "unknown" + std::to_string(word++) + ' ';
    text += "plum pear";
  }
  const Vocabulary known(std::vector<std::string>{"pear", "plum"});
  const Batch batch = Encoder({.pretokenized = true}, known, 2).read_all(*from_texts(texts));
  REQUIRE(batch.unknown == std::vector<std::uint64_t>(texts.size(), 100));
  for (std::size_t d = 0; d < texts.size(); ++d) {
    REQUIRE(std::ranges::equal(batch.documents[d], std::vector<WordId>{1, 0}));
  }
}

TEST_CASE("threads change nothing, and new text is treated as the training text was") {
  const Strings texts = random_texts(6000, 130);  // Several batches.
  LoadOptions options{.text = {.stem = true, .phrases = {"qx qxb"}, .chunk = 50}, .threads = 1};
  const Corpus one = load(texts, options);
  options.threads = 3;
  const Corpus three = load(texts, options);
  CHECK(one.vocabulary == three.vocabulary);
  CHECK((one.documents.tokens == three.documents.tokens));
  CHECK(one.table.excerpt(3) == texts[1].substr(0, one.table.excerpt(3).size()));

  std::vector<WordId> streamed;
  std::size_t batches = 0;
  Encoder(one.text, one.vocabulary, 2).stream(*from_texts(texts), [&](const Batch& batch) {
    streamed.insert(streamed.end(), batch.documents.tokens.begin(), batch.documents.tokens.end());
    CHECK(batch.table.passage(0) == 1);
    ++batches;
  });
  CHECK(batches > 1);
  CHECK((streamed == one.documents.tokens));
}

TEST_CASE("an encoder counts unknown words and finds known ones") {
  const Corpus corpus = load({"pear café", "pear"});
  Encoder encoder(corpus.text, corpus.vocabulary);
  const Batch batch = encoder.read_all(*from_texts({"the Pear and 2 quinces", ""}));
  CHECK(batch.documents.tokens == std::vector<WordId>{0});
  CHECK(batch.unknown == std::vector<std::uint64_t>{1, 0});
  CHECK(encoder.locate("A (CAFÉ), pear.") == std::vector<WordSpan>{{3, 8, 1}, {11, 15, 0}});
  CHECK(encoder.find(" PEAR") == 0U);
  CHECK_FALSE(encoder.find("pear quince"));
  const auto counts = from(InputKind::kCounts, {{.counts = {{0, 2}, {1, 1}}}}, {"quince", "café"});
  CHECK(encoder.read_all(*counts).documents.tokens == std::vector<WordId>{1});
}

TEST_CASE("a vocabulary is extended with its ids kept") {
  Corpus corpus = load({"plums plums pear"}, {.text = {.stem = true}});
  const auto input = from_texts({"fig fig fig plum"});
  input->first_number = 2;
  append(corpus, load_corpus(*input, corpus.text, corpus.vocabulary).corpus);
  CHECK(corpus.vocabulary.words() == Strings{"plums", "pear", "fig"});
  CHECK(spell(corpus) == Strings{"plums plums pear", "fig fig fig plums"});
  CHECK(corpus.table.id(1) == "2");
}

TEST_CASE("nothing leaks from held-out documents") {
  Strings texts;
  for (int i = 0; i < 200; ++i) {  // Each text comes twice, and has a word and a phrase of its own.
    const std::string own = word_for(i % 100);
    texts.push_back("shared. " + own + " " + own + "z. " + own + " " + own + "z. " + own + " " +
                    own + "z");
  }
  LoadOptions options{.text = {.find_phrases = true, .chunk = 4}, .holdout = 0.2};
  const Corpus corpus = load(texts, options);
  REQUIRE(corpus.held_out.size() == 80);
  std::set<std::size_t> sources;
  for (const std::size_t row : corpus.held_out) sources.insert(corpus.table.source(row) % 100);
  CHECK(sources.size() == 20);  // So both passages of both copies went together.
  for (const std::size_t source : sources) {
    CHECK(spell(corpus.documents[2 * source], corpus.vocabulary) == "shared");
  }
  CHECK(corpus.text.phrases.size() == 80);
  CHECK(corpus.held_out_unknown == 40 * 6);
  CHECK(load(texts, options).held_out == corpus.held_out);
  options.seed = 2;
  CHECK(load(texts, options).held_out != corpus.held_out);
  CHECK_THROWS_AS(load({"pear", "Pear!"}, {.holdout = 0.5}), InputError);
}

TEST_CASE("a matrix keeps its columns when rows are held out") {
  const Strings columns{"both", "first", "second"};
  const auto input = from(InputKind::kCounts,
                          {{.counts = {{0, 1}, {1, 2}}}, {.counts = {{0, 1}, {2, 2}}}}, columns);
  const Corpus corpus = load_corpus(*input, {.holdout = 0.5}).corpus;
  CHECK(corpus.vocabulary.words() == columns);
  CHECK(spell(corpus)[corpus.held_out.at(0)] == "both");
  CHECK(corpus.held_out_unknown == 2);
}

TEST_CASE("loading can be interrupted") {
  const InterruptScope scope([] { return true; });
  CHECK_THROWS_AS(load({"pear"}), Interrupted);
}

}  // namespace polya::testing
