#include "corpus/words/languages.hpp"

#include <fmt/core.h>
#include <unicode/locid.h>
#include <unicode/uloc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"
#include "polya/text_settings.hpp"

namespace polya {
namespace {

struct StopList {
  std::string_view code;
  std::string_view text;
};

// Made by cmake/stop_lists.cmake from corpora/stopwords/. English is first, so it wins ties.
constexpr std::array kStopLists{
#include "stop_lists.inc"
};

constexpr std::size_t kWordsRead = 300;  // Of each document.
constexpr double kMinStopShare = 0.1;    // Of a document's words, for it to vote.
constexpr double kMinVoteShare = 0.02;   // Of the documents, for a language to win.
constexpr std::size_t kMinEvidence = 5;  // Distinct stop words, for any but the main language.

}  // namespace

std::vector<std::string> stop_list_languages() {
  std::vector<std::string> codes;
  codes.reserve(kStopLists.size());
  for (const StopList& list : kStopLists) codes.emplace_back(list.code);
  return codes;
}

std::string language_name(const std::string& code) {
  icu::UnicodeString display;
  std::string name;
  return icu::Locale(code.c_str())
      .getDisplayLanguage(icu::Locale::getEnglish(), display)
      .toUTF8String(name);
}

std::string language_code(std::string_view given) {
  std::string wanted = fold(trim(given));
  wanted.resize(std::min(wanted.size(), wanted.find_first_of("-_")));
  for (const char* const* code = uloc_getISOLanguages(); *code != nullptr; ++code) {
    if (std::string_view(*code).size() != 2) continue;
    if (wanted == *code || (wanted.size() == 3 && wanted == uloc_getISO3Language(*code)) ||
        (wanted.size() > 3 && wanted == fold(language_name(*code)))) {
      return *code;
    }
  }
  throw InputError(
      fmt::format("unknown language '{}'; give a code or a name, such as fr or French", given));
}

std::vector<std::string> stop_list(std::string_view code) {
  std::vector<std::string> words;
  const auto* list = std::ranges::find(kStopLists, code, &StopList::code);
  std::string_view text = list == kStopLists.end() ? "" : list->text;
  for (auto word = take_token(text); !word.empty(); word = take_token(text)) {
    if (word == "#") {
      text.remove_prefix(text.find('\n'));
    } else {
      words.push_back(fold(word));
    }
  }
  return words;
}

bool has_latin_stop_list(const std::string& code) {
  const std::vector<std::string> words = stop_list(code);
  return !words.empty() && is_ascii(words.front()[0]);
}

LanguagePoll::LanguagePoll(const StringTable& terms)
    : lists_of_(terms.size()), votes_(kStopLists.size()), evidence_(kStopLists.size()) {
  static_assert(kStopLists.size() <= 8 * sizeof(LanguageSet));
  for (std::size_t list = 0; list < kStopLists.size(); ++list) {
    for (const std::string& word : stop_list(kStopLists[list].code)) {
      // A lone Latin letter is as likely an initial or a variable.
      const auto term = word.size() > 1 ? terms.find(word) : std::nullopt;
      if (term) lists_of_[*term] |= LanguageSet{1} << list;
    }
  }
}

void LanguagePoll::vote(std::span<const TermId> document) {
  std::array<std::size_t, kStopLists.size()> hits{};
  std::size_t words = 0;
  std::size_t read = 0;
  for (; read < document.size() && words < kWordsRead; ++read) {
    words += document[read] >= kFirstWord ? 1 : 0;
    for (LanguageSet lists = lists_of_[document[read]]; lists != 0; lists &= lists - 1) {
      ++hits[std::countr_zero(lists)];
    }
  }
  if (words == 0) return;
  ++voters_;
  const std::size_t best = std::ranges::max_element(hits) - hits.begin();
  if (hits[best] < 2 ||
      static_cast<double>(hits[best]) < kMinStopShare * static_cast<double>(words)) {
    return;
  }
  ++votes_[best];
  std::vector<TermId>& seen = evidence_[best];
  for (const TermId term : document.first(read)) {
    const bool telling =
        (lists_of_[term] >> best & 1) != 0 && (best == 0 || (lists_of_[term] & 1) == 0);
    if (telling && seen.size() < kMinEvidence && std::ranges::count(seen, term) == 0) {
      seen.push_back(term);
    }
  }
}

std::vector<std::string> LanguagePoll::winners() const {
  std::vector<std::size_t> ranked(kStopLists.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  std::ranges::stable_sort(ranked, std::greater(), [&](std::size_t list) { return votes_[list]; });
  std::vector<std::string> codes;
  for (const std::size_t list : ranked) {
    const double share = static_cast<double>(votes_[list]) / static_cast<double>(voters_);
    const bool is_majority = 2 * votes_[list] > voters_;
    if (is_majority || (evidence_[list].size() == kMinEvidence && share >= kMinVoteShare)) {
      codes.emplace_back(kStopLists[list].code);
    }
  }
  return codes;
}

}  // namespace polya
