#include "corpus/words/stop_words.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "corpus/words/languages.hpp"

namespace polya {
namespace {

constexpr int kMaxLists = std::popcount(StopWords::kEveryLanguage);

/// A language is foreign to a document that has over this many times as many stop words of another.
constexpr std::size_t kForeignRatio = 4;

}  // namespace

std::vector<std::string> stop_lists(std::span<const std::string> languages, bool by_document) {
  const bool tagged = by_document && std::ranges::count_if(languages, has_latin_stop_list) > 1;
  std::vector<std::string> words;
  for (const std::string& code : languages) {
    const std::string tag = tagged && has_latin_stop_list(code) ? code + " " : "";
    for (const std::string& word : stop_list(code)) words.push_back(tag + word);
  }
  return words;
}

StopWords::StopWords(const TextSettings& settings) {
  const std::vector<std::string>& codes = settings.languages;
  for (const std::string_view entry : settings.stop_words) {
    const std::size_t space = entry.find(' ');
    const auto code = std::ranges::find(codes, entry.substr(0, space));
    if (space == std::string_view::npos || code == codes.end()) {
      lists_[entry] = kEverywhere;
      continue;
    }
    const int list = std::min(static_cast<int>(code - codes.begin()), kMaxLists - 1);
    lists_[entry.substr(space + 1)] |= Lists{1} << list;
    languages_ = std::max(languages_, list + 1);
  }
}

StopWords::Lists StopWords::lists_with(std::string_view word) const {
  const auto found = lists_.find(word);
  return found == lists_.end() ? 0 : found->second;
}

StopWords::Lists StopWords::foreign_to(std::span<const TermId> document,
                                       std::span<const Lists> lists_of_term) const {
  // For each list, its words in the document that are not also on the lists `except`.
  const auto count = [&](Lists except) {
    std::array<std::size_t, kMaxLists> hits{};
    for (const TermId term : document) {
      Lists lists = lists_of_term[term];
      if (lists == kEverywhere || (lists & except) != 0) continue;
      for (; lists != 0; lists &= lists - 1) ++hits[std::countr_zero(lists)];
    }
    return hits;
  };
  const auto all = count(0);
  const auto main = std::ranges::max_element(all) - all.begin();
  const auto others = count(Lists{1} << main);
  Lists foreign = 0;
  for (int list = 0; list < languages_; ++list) {
    if (list != main && kForeignRatio * others[list] < all[main]) foreign |= Lists{1} << list;
  }
  return foreign;
}

}  // namespace polya
