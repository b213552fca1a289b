#include "catch.hpp"
#include "corpus/unicode.hpp"
#include "corpus/words/segmenter.hpp"
#include "corpus/words/tokenizer.hpp"
#include "helpers.hpp"
#include "polya/encoder.hpp"
#include "scratch_folder.hpp"

namespace polya::testing {
namespace {

const TextOptions kNoStopWords{.builtin_stop_words = false};

}  // namespace

TEST_CASE("spellings of one word agree") {
  CHECK(words_of("Café cafe\u0301 CAFÉ") == "café café café");
  CHECK(words_of("O’Brien O'Brien") == "o'brien o'brien");
  CHECK(words_of("İstanbul istanbul ISTANBUL") == "istanbul istanbul istanbul");
  CHECK(words_of("ＡＢＣ ﬁsh Straße co\u00ADoperate") == "abc fish strasse cooperate");
  CHECK(words_of("\u1100\u1167\u11BC\u110C\u1166 경제") == "경제 경제");
  CHECK(words_of("red,green\u00A0blue—_pink_ Acme™") == "red green blue pink acme");
  CHECK(words_of("Co-operation e-mail long-term") == "cooperation email long term");
  CHECK(words_of("the nation’s rivers don’t") == "nation rivers");
  CHECK(words_of("L’état d'urgence", {.languages = {"fr"}}) == "état urgence");
  CHECK(words_of("Ankara'da", {.languages = {"Turkish"}}) == "ankara");
}

TEST_CASE("every script keeps its words") {
  const TextOptions long_words{.builtin_stop_words = false, .min_length = 4};
  CHECK(words_of("经济发展，cat 市场", long_words) == "经济 发展 市场");
  CHECK(words_of("경제 성장", long_words) == "경제 성장");
  CHECK(words_of("東京でドコモのスマートフォンを", {.languages = {"ja"}}) ==
        "東京 ドコモ スマートフォン");
  CHECK(words_of("ภาษาไทย", kNoStopWords) == "ภาษา ไทย");
  CHECK(words_of("हिन्दी भाषा", kNoStopWords) == "हिन्दी भाषा");
}

TEST_CASE("addresses, numbers and debris are not words") {
  CHECK(
      words_of("visit (https://example.org/wiki/Москва?x=1), www.example.es or ann@example.com") ==
      "visit");
  CHECK(words_of("ftp.example.edu/pub/files @handle asp.net node.js") == "asp.net node.js");
  CHECK(words_of("经济http://example.org/news发展") == "经济 发展");
  CHECK(words_of("42 3.14 1,000 1990s 3rd ٢٠٢٤ covid19 3d 64bit") == "covid19 3d 64bit");
  CHECK(words_of("route 66", {.keep_numbers = true}) == "route 66");
  CHECK(words_of("<p>fish&nbsp;chips<br />peas</p>") == "fish chips peas");
  CHECK(words_of("key aGVsbG8gd29ybGQhIFRoaXMgaXM9 cat,dog,pig,cow,hen") ==
        "key cat dog pig cow hen");
  CHECK(words_of("MAX>'AX>'AX>' X>'AX>'AX><EMAIL>AX>'\nMARCH SALES FIGURES, NORTH REGION") ==
        "march sales figures north region");
  CHECK(words_of("In article <1@host>, ann@host (Ann Lee) writes:\n> tides\nLee wrote:") ==
        "tides lee");
}

TEST_CASE("terminal codes and the insides of tags are not words") {
  CHECK(words_of("\x1b[1;31merror\x1b[0m disk\x1b(B\x1b[m \x1b]0;title\afull \x1b[") ==
        "error disk full");
  CHECK(
      words_of("<p class=\"big red\"\nstyle='color: red'>fish</p><STYLE>div {margin}</STYLE>pie") ==
      "fish pie");
  CHECK(words_of("<script> tags run code: <script>alert()</script>") == "tags run code");
  CHECK(words_of("cats <dogs and mice> rats") == "cats mice rats");
}

TEST_CASE("kept words pass every rule") {
  const TextOptions keep{.keep_words = {"C++", "c#", ".net", "r", "who", "covid-19"}};
  CHECK(words_of("C++/C#, (.NET) R? c WHO COVID-19 c++11", keep) ==
        "c++ c# .net r who covid-19 c++");
  const LoadOptions pruned{.text = keep, .pruning = {.min_count = 2}};
  CHECK(spell(load({"c++ java", "perl perl"}, pruned)) == Strings{"c++", "perl perl"});
}

TEST_CASE("the corpus picks its stop list") {
  const auto [code, text, kept] = GENERATE(table<std::string, std::string, std::string>({
      {"en", "The war was over and they had a son", "war son"},
      {"es", "El perro está en la casa con los niños", "perro casa niños"},
      {"fr", "Le chien est dans la maison avec les enfants", "chien maison enfants"},
      {"de", "Der Hund ist mit den Kindern in dem Haus", "hund kindern haus"},
      {"pt", "O cão não está na casa com as crianças", "cão casa crianças"},
      {"it", "Il cane è nella casa con gli amici", "cane casa amici"},
      {"nl", "De hond is niet in het huis met een kind", "hond huis kind"},
      {"ru", "Собака была в доме и она не спала", "собака доме спала"},
      {"tr", "Bu köpek ve kedi için çok büyük", "köpek kedi büyük"},
      {"ar", "هذا الكلب في البيت مع الأطفال", "الكلب البيت الأطفال"},
      {"hi", "कुत्ता घर में है और बच्चे भी", "कुत्ता घर बच्चे"},
      {"zh", "我们的经济已经发展了", "经济 发展"},
      {"ja", "これは東京の映画です", "東京 映画"},
      {"ko", "그리고 우리는 경제 성장 위해", "경제 성장"},
  }));
  const Corpus corpus = load({text});
  CHECK(corpus.text.languages.front() == code);
  CHECK(spell(corpus).front() == kept);
}

TEST_CASE("a second language counts wherever it is in the corpus") {
  Strings texts(3000, "The river was wide and the boat was slow");
  texts.insert(texts.end(), 300, "Der Fluss ist breit und das Boot ist nicht so schnell");
  CHECK(load(texts).text.languages == Strings{"en", "de"});
}

TEST_CASE("a document keeps the words that are stop words only in another language") {
  const Strings texts{"The war was over and they had to die for the man in it",
                      "Der Hund war nicht so schnell und die Katze ist auch noch da",
                      "He said that the sign read: der Hund ist nicht da", "die Katze"};
  const Corpus corpus = load(texts, {.text = {.languages = {"en", "de"}, .stop_words = {"man"}}});
  const Strings kept{"war die", "hund schnell katze", "sign read hund", "katze"};
  CHECK(spell(corpus) == kept);
  CHECK(spell(Encoder(corpus.text, corpus.vocabulary).encode(texts[0]), corpus.vocabulary) ==
        kept[0]);

  const ScratchFolder folder;
  save_corpus(corpus, folder / "corpus");
  CHECK(
      spell(load_corpus(*open_files({folder / "corpus"}), {.pruning = {.min_count = 1}}).corpus) ==
      kept);
}

TEST_CASE("stop lists can be named, extended, replaced and switched off") {
  CHECK(words_of("the chat le cat", {.languages = {"fr-CA"}}) == "the chat cat");
  CHECK(words_of("the Cat and dog", {.stop_words = {"CAT"}}) == "dog");
  CHECK(words_of("the cat", {.builtin_stop_words = false, .stop_words = {"cat"}}) == "the");
  CHECK_THROWS_WITH(words_of("cat", {.languages = {"elvish"}}), ContainsSubstring("elvish"));
}

TEST_CASE("a stem is shown by its commonest spelling") {
  const Corpus corpus =
      load({"connected connections", "connections connect"}, {.text = {.stem = true}});
  CHECK(corpus.vocabulary.words() == Strings{"connections"});
  CHECK(Encoder(corpus.text, corpus.vocabulary).encode("Connecting").size() == 1);
}

TEST_CASE("given phrases are joined, the longest first, but not across punctuation") {
  const TextOptions given{.phrases = {"Bill of Rights", "new york", "new_york_city"}};
  CHECK(words_of("The bill of\nrights, New-York City; new. York, new york", given) ==
        "bill_of_rights new_york_city new york new_york");
}

TEST_CASE("phrases are found by collocation") {
  Strings texts;
  for (int i = 0; i < 200; ++i) {
    texts.push_back(word_for(i) + (i % 2 == 0 ? " climate change " : " human rights watch ") +
                    word_for(i + 1) + " salt and pepper");
  }
  const bool stem = GENERATE(false, true);
  const Corpus corpus = load(texts, {.text = {.stem = stem, .find_phrases = true}});
  CHECK(spell(corpus)[2] == "qxc climate_change qxd salt pepper");
  CHECK(spell(corpus)[3] == "qxd human_rights_watch qxe salt pepper");
  Encoder encoder(corpus.text, corpus.vocabulary);
  CHECK(spell(encoder.encode("Climate change!"), corpus.vocabulary) == "climate_change");
  CHECK(encoder.find("Climate Change") == corpus.vocabulary.find("climate_change"));
}

TEST_CASE("remembered runs give what ICU gives") {
  const Strings parts{"a", "Word", "é", "經濟", "longerthansixteenbytes", ",", "'",
                      "7", " ",    " ", "\t"};
  const TextSettings settings;
  StringTable terms(kFirstWord);
  Tokenizer tokenizer(settings, {.punctuation = true}, terms, 2);
  Segmenter segmenter(settings);
  Rng rng(5);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = "x";
    for (auto n = rng.below(12); n > 0; --n) text += parts[rng.below(parts.size())];
    TermList list;
    tokenizer.split(text, trial % 2, /*with_places=*/true, list);
    if (trial % 100 == 0) tokenizer.share_memory();
    std::vector<std::pair<TermId, std::size_t>> found;
    std::vector<std::pair<TermId, std::size_t>> expected;
    for (std::size_t at = 0; at < list.terms.size(); ++at) {
      found.emplace_back(list.terms[at], list.places[at].end);
    }
    std::string_view rest = text;
    for (auto run = take_token(rest); !run.empty(); run = take_token(rest)) {
      for (const Piece& piece : segmenter.split(run)) {
        expected.emplace_back(piece.kind == kFirstWord ? terms.add(piece.word) : piece.kind,
                              run.data() - text.data() + piece.place.end);
      }
    }
    REQUIRE(found == expected);
  }
}

}  // namespace polya::testing
