#include "corpus/pruning.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace polya {

Pruning default_pruning(const Census& census) {
  if (census.tokens < 2'000) return {};
  Pruning limits{.min_count = 2, .max_words = 200'000};
  if (census.tokens >= 50'000) limits.min_count = 3;
  if (census.tokens >= 500'000) limits.min_count = 5;
  if (census.documents >= 100) limits.min_documents = 2;
  if (census.documents >= 10'000) limits.min_documents = 3;
  if (census.documents >= 100'000) limits.min_documents = 5;
  return limits;
}

Pruning with_defaults(const Pruning& asked, const Pruning& defaults) {
  const auto pick = [](std::size_t value, std::size_t usual) { return value > 0 ? value : usual; };
  Pruning limits{
      .min_count = pick(asked.min_count, defaults.min_count),
      .min_documents = pick(asked.min_documents, defaults.min_documents),
      .max_document_share = std::min(asked.max_document_share, defaults.max_document_share),
      .max_words = pick(asked.max_words, defaults.max_words)};
  // Whoever lowers one floor means to keep those words, so the other's default must not stop them.
  if (asked.min_count > 0 && asked.min_documents == 0) {
    limits.min_documents = std::min(limits.min_documents, asked.min_count);
  }
  if (asked.min_documents > 0 && asked.min_count == 0) {
    limits.min_count = std::min(limits.min_count, asked.min_documents);
  }
  return limits;
}

std::vector<Dropped> prune(std::vector<KeyId>& candidates, const Census& census,
                           const Pruning& limits, std::span<const KeyId> exempt,
                           std::size_t taken) {
  Dropped rare{fmt::format("words seen under {} times (--min-count)", limits.min_count)};
  Dropped narrow{fmt::format("words in under {} documents (--min-docs)", limits.min_documents)};
  Dropped common{fmt::format("words in over {:g}% of documents (--max-doc-share)",
                             100 * limits.max_document_share)};
  Dropped surplus{fmt::format("words past the commonest {} (--max-words)", limits.max_words)};
  const auto is_exempt = [&](KeyId key) { return std::ranges::binary_search(exempt, key); };
  taken += std::ranges::count_if(candidates, is_exempt);
  const auto objection = [&](const Census::Word& word) -> Dropped* {
    if (word.count < limits.min_count) return &rare;
    if (word.documents < limits.min_documents) return &narrow;
    if (static_cast<double>(word.documents) / census.documents > limits.max_document_share)
      return &common;
    return limits.max_words > 0 && taken++ >= limits.max_words ? &surplus : nullptr;
  };
  std::vector<KeyId> kept;
  for (const KeyId key : candidates) {
    if (Dropped* reason = is_exempt(key) ? nullptr : objection(census.words[key])) {
      reason->tokens += census.words[key].count;
    } else {
      kept.push_back(key);
    }
  }
  candidates = std::move(kept);
  return {rare, narrow, common, surplus};
}

}  // namespace polya
