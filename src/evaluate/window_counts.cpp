#include "evaluate/window_counts.hpp"

#include <algorithm>

namespace polya {

WindowCounts::WindowCounts(const TopWordPairs& pairs)
    : pairs_(&pairs), clocks_(pairs.words()), inside_(pairs.words()), together_(pairs.size()) {}

// Whether a word is listed cannot be guessed, so there is no branch on it.
std::span<const WindowCounts::Token> WindowCounts::listed_tokens(std::span<const WordId> document) {
  tokens_.resize(std::max(tokens_.size(), document.size()));
  Token* next = tokens_.data();
  for (std::int64_t place = 0; const WordId word : document) {
    const std::uint32_t number = pairs_->number_of(word);
    *next = {number, place++};
    next += static_cast<std::size_t>(number != TopWordPairs::kUnlisted);
  }
  return {tokens_.data(), next};
}

// While a word is in view, it shares as many windows with a partner as the partner's clock gains.
template <int kSign>
void WindowCounts::cross(std::uint32_t number, std::int64_t t) {
  Clock* const clocks = clocks_.data();
  std::int64_t* together = &together_[pairs_->first_pair(number)];
  for (const std::uint32_t partner : pairs_->partners(number)) {
    *together++ += kSign * (clocks[partner].base + (t & clocks[partner].mask));
  }
  clocks[number] = {clocks[number].base + kSign * t, ~clocks[number].mask};
}

// The token at place p is in the windows from p - size + 1 to p, so the cost does not depend on the
// window's size.
void WindowCounts::add(std::span<const WordId> document, std::size_t window) {
  const auto size = static_cast<std::int64_t>(std::min(window, document.size()));
  const std::int64_t windows = std::ssize(document) - size + 1;
  const std::span<const Token> tokens = listed_tokens(document);
  const auto leave = [&](const Token& token) {
    if (--inside_[token.number] == 0) cross<1>(token.number, std::min(token.place + 1, windows));
  };
  auto oldest = tokens.begin();
  for (const auto& [number, place] : tokens) {
    const std::int64_t first = std::max<std::int64_t>(0, place - size + 1);
    while (oldest->place < first) leave(*oldest++);
    if (inside_[number]++ == 0) cross<-1>(number, first);
  }
  std::for_each(oldest, tokens.end(), leave);
  windows_ += windows;
}

void WindowCounts::add(const WindowCounts& other) {
  windows_ += other.windows_;
  for (std::size_t i = 0; i < together_.size(); ++i) together_[i] += other.together_[i];
}

double WindowCounts::probability(WordId a, WordId b) const {
  const std::int64_t windows = together_[pairs_->pair_of(a, b)];
  return windows == 0 ? 0 : static_cast<double>(windows) / static_cast<double>(windows_);
}

}  // namespace polya
