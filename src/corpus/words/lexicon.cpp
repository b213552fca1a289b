#include "corpus/words/lexicon.hpp"

#include <fmt/core.h>
#include <libstemmer.h>

#include <algorithm>
#include <new>
#include <utility>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

constexpr std::size_t kShortHiragana = 4;  // Characters.

// French, Italian and Catalan words that lose their vowel before another.
constexpr std::array<std::string_view, 27> kElided{
    "l",      "d",      "j",      "m",      "n",    "s",    "t",     "c",     "qu",
    "un",     "all",    "dall",   "dell",   "nell", "sull", "quest", "quell", "jusqu",
    "lorsqu", "puisqu", "quoiqu", "quelqu", "anch", "senz", "tutt",  "cos",   "dov"};

std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> open_stemmer(const std::string& language) {
  return {language.empty() ? nullptr : sb_stemmer_new(language.c_str(), "UTF_8"),
          sb_stemmer_delete};
}

std::string_view stem(sb_stemmer* stemmer, std::string_view word) {
  const sb_symbol* stemmed = sb_stemmer_stem(
      stemmer, reinterpret_cast<const sb_symbol*>(word.data()), static_cast<int>(word.size()));
  if (stemmed == nullptr) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(stemmed),
          static_cast<std::size_t>(sb_stemmer_length(stemmer))};
}

}  // namespace

bool has_stemmer(const std::string& language) { return open_stemmer(language) != nullptr; }

std::string join_phrase(std::span<const std::string_view> words) {
  std::string joined(words.front());
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (!is_unspaced(words[at - 1]) || !is_unspaced(words[at])) joined += '_';
    joined += words[at];
  }
  return joined;
}

Lexicon::Lexicon(const TextSettings& settings, const StringTable& terms, bool with_phrases)
    : settings_(settings),
      terms_(terms),
      with_phrases_(with_phrases),
      stop_words_(settings),
      stemmer_(open_stemmer(settings.stemmer)) {
  if (!settings.stemmer.empty() && !stemmer_) {
    throw InputError(fmt::format("this libstemmer cannot stem '{}'; install a later version of it",
                                 settings.stemmer));
  }
  for (TermId term = 0; term < kFirstWord; ++term) entries_.push_back({0, Fate(term), Fate(term)});
  lists_.resize(kFirstWord);
  if (with_phrases)
    std::ranges::for_each(settings.phrases, [&](auto& phrase) { add_phrase(phrase); });
  catch_up();
}

bool Lexicon::is_kept_whole(std::string_view word) const {
  return std::ranges::binary_search(settings_.keep_words, word);
}

std::string_view Lexicon::spelling(TermId term) const { return without_clitics(terms_[term]); }

std::string_view Lexicon::without_clitics(std::string_view word) const {
  const std::size_t apostrophe = word.find('\'');
  if (apostrophe == std::string_view::npos || apostrophe == 0 || apostrophe + 1 == word.size() ||
      settings_.pretokenized || is_kept_whole(word)) {
    return word;
  }
  const auto speaks = [&](std::string_view code) {
    return std::ranges::count(settings_.languages, code) > 0;
  };
  const std::string_view before = word.substr(0, apostrophe);
  if (word.ends_with("'s") && (speaks("en") || speaks("nl") || speaks("de"))) {
    return word.substr(0, word.size() - 2);
  }
  if ((speaks("fr") || speaks("it") || speaks("ca")) && std::ranges::count(kElided, before) > 0) {
    return word.substr(apostrophe + 1);
  }
  return speaks("tr") ? before : word;
}

std::string Lexicon::spell(std::span<const TermId> terms) const {
  std::vector<std::string_view> words;
  for (const TermId term : terms) words.push_back(spelling(term));
  return join_phrase(words);
}

// The parts of a word are stemmed one by one, so that a phrase's key follows from its spelling.
KeyId Lexicon::key_of(std::string_view word) {
  if (!stemmer_ || is_kept_whole(word)) return keys_.add(word);
  std::string key;
  for (auto joint = word.find('_'); joint != std::string_view::npos; joint = word.find('_')) {
    key.append(stem(stemmer_.get(), word.substr(0, joint))).push_back('_');
    word.remove_prefix(joint + 1);
  }
  return keys_.add(key.append(stem(stemmer_.get(), word)));
}

StopWords::Lists Lexicon::foreign_lists(std::span<const TermId> terms) const {
  if (!stop_words_.are_by_document()) return 0;
  return with_phrases_ ? stop_words_.foreign_to(terms, lists_) : StopWords::kEveryLanguage;
}

Fate Lexicon::unlisted_fate(std::string_view spelled) const {
  if (is_kept_whole(spelled)) return Fate::kKept;
  const std::size_t length = count_characters(spelled);
  if (settings_.drop_short_hiragana && length <= kShortHiragana && is_all_hiragana(spelled)) {
    return Fate::kStopWord;
  }
  if (settings_.min_length == 1 || std::cmp_greater_equal(length, settings_.min_length)) {
    return Fate::kKept;
  }
  // Two characters make a full word of Chinese, Japanese or Korean.
  return length >= 2 && (is_unspaced(spelled) || is_hangul(spelled)) ? Fate::kKept : Fate::kShort;
}

void Lexicon::catch_up() {
  for (auto term = static_cast<TermId>(entries_.size()); term < terms_.size(); ++term) {
    const std::string_view spelled = spelling(term);
    const KeyId key = key_of(spelled);
    StopWords::Lists lists = stop_words_.lists_with(spelled);
    if (spelled.size() != terms_[term].size()) lists |= stop_words_.lists_with(terms_[term]);
    if (is_kept_whole(spelled)) lists = 0;
    const Fate unlisted = unlisted_fate(spelled);
    lists_.push_back(lists);
    entries_.push_back(
        {key, lists != 0 ? Fate::kStopWord : unlisted, unlisted, edges_.contains(pack(0, key))});
  }
}

// Half of all words are stop words, so a branch on the fate would be mispredicted all the time.
void Lexicon::apply(std::span<const TermId> terms, std::vector<KeyId>& keys,
                    FateCounts& fates) const {
  keys.resize(terms.size());
  KeyId* out = keys.data();
  for_each(terms, [&](KeyId key, Fate fate, auto...) {
    *out = key;
    out += static_cast<std::size_t>(fate == Fate::kKept);
    ++fates[static_cast<std::size_t>(fate)];
  });
  keys.resize(out - keys.data());
}

void Lexicon::add_phrase(std::string_view phrase) {
  std::vector<std::string_view> words;
  std::uint32_t node = 0;
  for (auto word = take_token(phrase); !word.empty(); word = take_token(phrase)) {
    words.push_back(without_clitics(word));
    const auto [next, added] = edges_.emplace(pack(node, key_of(words.back())), nodes_.size());
    if (added) nodes_.emplace_back();
    node = next->second;
  }
  if (words.size() < 2) return;
  const std::string joined = join_phrase(words);
  if (stop_words_.lists_with(joined) == 0) nodes_[node] = {key_of(joined), /*ends_phrase=*/true};
}

Lexicon::Phrase Lexicon::longest_phrase(std::span<const TermId> terms) const {
  Phrase longest;
  std::uint32_t node = 0;
  for (std::size_t at = 0; at < terms.size() && terms[at] >= kFirstWord; ++at) {
    const auto next = edges_.find(pack(node, entries_[terms[at]].key));
    if (next == edges_.end()) break;
    node = next->second;
    if (nodes_[node].ends_phrase) longest = {nodes_[node].key, at + 1};
  }
  return longest;
}

}  // namespace polya
