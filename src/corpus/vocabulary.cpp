#include "polya/vocabulary.hpp"

#include <fmt/core.h>
#include <tsl/robin_map.h>

#include <utility>

#include "polya/error.hpp"

namespace polya {

struct Vocabulary::Entries {
  std::vector<std::string> words;
  tsl::robin_map<std::string_view, WordId> ids;
};

Vocabulary::Vocabulary() : Vocabulary(std::vector<std::string>{}) {}

Vocabulary::Vocabulary(std::vector<std::string> words) {
  auto entries = std::make_shared<Entries>();
  entries->words = std::move(words);
  entries->ids.reserve(entries->words.size());
  for (const std::string& word : entries->words) {
    if (!entries->ids.emplace(word, static_cast<WordId>(entries->ids.size())).second) {
      throw InputError(fmt::format("the vocabulary lists '{}' twice", word));
    }
  }
  entries_ = std::move(entries);
}

std::size_t Vocabulary::size() const { return entries_->words.size(); }

const std::string& Vocabulary::operator[](WordId word) const { return entries_->words[word]; }

const std::vector<std::string>& Vocabulary::words() const { return entries_->words; }

std::optional<WordId> Vocabulary::find(std::string_view word) const {
  const auto found = entries_->ids.find(word);
  if (found == entries_->ids.end()) return std::nullopt;
  return found->second;
}

}  // namespace polya
