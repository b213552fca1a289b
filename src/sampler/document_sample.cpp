#include "sampler/document_sample.hpp"

#include <algorithm>
#include <functional>

#include "polya/random.hpp"

namespace polya::sampler {
namespace {

constexpr std::uint64_t kWholeTokens = 256;

struct Part {
  std::uint64_t number;  // Of its document.
  std::uint64_t length;
  std::size_t rank;
  std::uint64_t first_token;  // On that rank.
};

// Tokens has spread a document's words evenly, so its first tokens stand for all.
std::vector<Part> choose_parts(const Tokens& tokens, std::uint64_t most_tokens) {
  const double chance =
      std::min(1.0, static_cast<double>(most_tokens) / static_cast<double>(tokens.all_tokens));
  std::vector<Part> parts;
  for (std::size_t d = 0; d < tokens.documents(); ++d) {
    const std::uint64_t whole = tokens.topics_of(d).size();
    const double due = chance * static_cast<double>(whole);
    const auto length = std::max(std::min(whole, kWholeTokens), static_cast<std::uint64_t>(due));
    if (Rng(tokens.numbers[d]).uniform() * static_cast<double>(length) < due)
      parts.push_back({tokens.numbers[d], length, tokens.ranks.rank(), tokens.offsets[d]});
  }
  concatenate(tokens.ranks, parts);
  std::ranges::sort(parts, {}, &Part::number);
  return parts;
}

}  // namespace

DocumentSample::DocumentSample(const Tokens& tokens, std::uint64_t most_tokens) {
  const std::vector<Part> parts = choose_parts(tokens, most_tokens);
  std::vector<std::uint64_t>& offsets = documents.offsets;
  for (const Part& part : parts) offsets.push_back(offsets.back() + part.length);
  documents.tokens.resize(offsets.back());
  topics.resize(offsets.back());
  const Tokens::Words words = tokens.words();
  for (std::size_t d = 0; d < parts.size(); ++d) {
    const Part part = parts[d];
    if (part.rank != tokens.ranks.rank()) continue;
    WordId* copy = &documents.tokens[offsets[d]];
    for (std::uint64_t i = 0; i < part.length; ++i) copy[i] = words[part.first_token + i];
    std::copy_n(&tokens.topics[part.first_token], part.length, &topics[offsets[d]]);
  }
  const auto overlay = [](auto& cells, const auto& more) {
    std::ranges::transform(cells, more, cells.begin(), std::bit_or());
  };
  combine(tokens.ranks, documents.tokens, overlay);
  combine(tokens.ranks, topics, overlay);
}

}  // namespace polya::sampler
