#include "corpus/settle.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "corpus/collocations.hpp"
#include "corpus/unicode.hpp"
#include "corpus/words/languages.hpp"
#include "corpus/words/segmenter.hpp"
#include "corpus/words/stop_words.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

constexpr int kMinLength = 2;
constexpr std::size_t kPolledRows = 2000;

void sort_unique(std::vector<std::string>& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

void add_words(std::vector<std::string>& list, std::span<const std::string> typed, bool verbatim) {
  for (const std::string& word : typed) {
    if (!is_utf8(word)) throw InputError(fmt::format("'{}' is not UTF-8", to_valid_utf8(word)));
    std::string spelled = verbatim ? std::string(trim(word)) : fold(trim(word));
    if (!spelled.empty()) list.push_back(std::move(spelled));
  }
  sort_unique(list);
}

/// A phrase's words as the tokenizer would find them, separated by spaces.
std::string split_phrase(const std::string& typed, Segmenter* segmenter) {
  std::string spaced = to_valid_utf8(typed);
  std::ranges::replace(spaced, '_', ' ');
  std::vector<std::string> words;
  std::string_view rest = spaced;
  for (auto chunk = take_token(rest); !chunk.empty(); chunk = take_token(rest)) {
    if (segmenter == nullptr) {
      words.emplace_back(chunk);
      continue;
    }
    for (const Piece& piece : segmenter->split(chunk)) {
      if (piece.kind != kFirstWord) {
        throw InputError(fmt::format(
            "the phrase '{}' holds more than words; {}", spaced,
            piece.kind == kNumberTerm ? "add --keep-numbers" : "remove its punctuation"));
      }
      words.push_back(piece.word);
    }
  }
  return fmt::format("{}", fmt::join(words, " "));
}

void add_phrases(TextSettings& settings, const TextOptions& options) {
  if (options.phrases.empty()) return;
  Segmenter segmenter(settings);
  for (const std::string& typed : options.phrases) {
    settings.phrases.push_back(split_phrase(typed, settings.pretokenized ? nullptr : &segmenter));
  }
  sort_unique(settings.phrases);
}

TextSettings settings_of_imported(const Corpus& corpus, const TextOptions& options) {
  if (options != TextOptions{.stop_words = options.stop_words}) {
    throw InputError(
        "an imported corpus has its words already, and can only be pruned or given more stop words "
        "(--add-stop-words); import its source again with these options");
  }
  TextSettings settings = corpus.text;
  add_words(settings.stop_words, options.stop_words, settings.pretokenized);
  return settings;
}

std::vector<std::string> poll_languages(const StagedRows& rows, const StringTable& terms,
                                        std::vector<std::string>& notes) {
  LanguagePoll poll(terms);
  rows.sample_training(kPolledRows, [&](std::size_t, auto document) { poll.vote(document); });
  std::vector<std::string> languages = poll.winners();
  if (languages.empty()) notes.emplace_back("no language was recognised, so English is assumed");
  // English turns up in text of any other script, where its stop words can do no harm.
  if (std::ranges::none_of(languages, has_latin_stop_list)) languages.emplace_back("en");
  return languages;
}

void add_stop_lists(TextSettings& settings, InputKind kind, std::vector<std::string>& notes) {
  const auto words = stop_lists(settings.languages, /*by_document=*/kind != InputKind::kCounts);
  settings.stop_words.insert(settings.stop_words.end(), words.begin(), words.end());
  std::vector<std::string> names;
  for (const std::string& code : settings.languages) {
    if (code == "ja") settings.drop_short_hiragana = true;
    if (stop_list(code).empty()) {
      notes.push_back(
          fmt::format("there is no built-in stop list for {}; give one with --stop-words",
                      language_name(code)));
    } else {
      names.push_back(language_name(code));
    }
  }
  sort_unique(settings.stop_words);
  if (!names.empty()) notes.push_back(fmt::format("stop words of {}", fmt::join(names, ", ")));
}

void choose_stemmer(TextSettings& settings) {
  settings.stemmer = settings.languages.front();
  if (!has_stemmer(settings.stemmer)) {
    throw InputError(fmt::format("there is no stemmer for {}; leave out --stem, or set --language",
                                 language_name(settings.stemmer)));
  }
}

}  // namespace

TextSettings settings_before_reading(Input& input, const TextOptions& options) {
  if (const Corpus* corpus = input.imported()) return settings_of_imported(*corpus, options);
  const bool is_counts = input.kind == InputKind::kCounts;
  if (is_counts && (options.chunk > 0 || options.find_phrases || !options.phrases.empty())) {
    throw InputError("counts have no word order, which passages and phrases need; give the text");
  }
  // A model of counts meets new text with the usual word boundaries and folding.
  TextSettings settings{
      .pretokenized = input.kind == InputKind::kTokens,
      .keep_numbers = options.keep_numbers || is_counts,
      .min_length = options.min_length.value_or(input.kind == InputKind::kText ? kMinLength : 1),
      .chunk = options.chunk,
      .icu_version = icu_version()};
  for (const std::string& language : options.languages) {
    settings.languages.push_back(language_code(language));
  }
  if (options.stem && !settings.languages.empty()) choose_stemmer(settings);
  add_words(settings.stop_words, options.stop_words, input.kind != InputKind::kText);
  add_words(settings.keep_words, options.keep_words, input.kind != InputKind::kText);
  for (const std::string& word : settings.keep_words) {
    if (input.kind == InputKind::kText && std::ranges::any_of(word, is_blank)) {
      throw InputError(fmt::format("'{}' is not one word; list it with --phrases-file", word));
    }
  }
  add_phrases(settings, options);
  return settings;
}

void settle(TextSettings& settings, InputKind kind, const TextOptions& options,
            const StagedRows& rows, const StringTable& terms, std::vector<std::string>& notes) {
  if (kind == InputKind::kCorpus) return;
  const bool uses_lists =
      options.builtin_stop_words && (kind == InputKind::kText || !options.languages.empty());
  if (settings.languages.empty() && (kind == InputKind::kText || options.stem)) {
    settings.languages = poll_languages(rows, terms, notes);
  }
  if (uses_lists) add_stop_lists(settings, kind, notes);
  if (options.stem) {
    choose_stemmer(settings);
    notes.push_back(fmt::format("stemmed as {}", language_name(settings.stemmer)));
  }
  if (options.find_phrases) {
    const auto found = find_phrases(rows, Lexicon(settings, terms, /*with_phrases=*/false));
    notes.push_back(fmt::format("phrases found: {}", found.size()));
    settings.phrases.insert(settings.phrases.end(), found.begin(), found.end());
    sort_unique(settings.phrases);
  }
}

}  // namespace polya
