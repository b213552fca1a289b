#include "sampler/tokens.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace polya::sampler {
namespace {

constexpr std::size_t kLookAhead = 2;  // The kernel reads so many words past the last.

// A step near length / φ², φ the golden ratio, that visits every place once: any few consecutive
// multiples of it are spread evenly.
std::uint32_t spreading_step(std::uint32_t length) {
  auto step = static_cast<std::uint32_t>(std::uint64_t{length} * 382 / 1000) + 1;
  while (std::gcd(step, length) != 1) ++step;
  return step;
}

}  // namespace

std::span<const std::uint32_t> Arranger::places(std::span<const WordId> words) {
  const auto length = static_cast<std::uint32_t>(words.size());
  distinct_.resize(length);
  spread_.resize(length);
  places_.resize(length);
  if (length == 0) return {};

  // A counting sort gives the repeats of a word consecutive ranks.
  std::size_t distinct = 0;
  for (const WordId word : words) {
    distinct_[distinct] = word;
    distinct += next_[word]++ == 0 ? 1 : 0;
  }
  const auto distinct_words = std::span(distinct_).first(distinct);
  std::uint32_t rank = 0;
  for (const WordId word : distinct_words) rank += std::exchange(next_[word], rank);

  const std::uint32_t step = spreading_step(length);
  std::uint32_t place = 0;
  for (std::uint32_t& spread : spread_) {
    spread = place;
    place = place + step >= length ? place + step - length : place + step;
  }

  for (std::uint32_t token = 0; token < length; ++token) {
    places_[token] = spread_[next_[words[token]]++];
  }
  for (const WordId word : distinct_words) next_[word] = 0;
  return places_;
}

std::uint64_t most_counts(const Share& share, std::size_t topics) {
  std::uint64_t counts = 0;
  for (const std::uint64_t frequency : share.frequencies)
    counts += std::min<std::uint64_t>(frequency, topics);
  return counts;
}

Tokens::Tokens(Share share)
    : Share(std::move(share)),
      low(size() + kLookAhead),
      high(wide() ? size() + kLookAhead : 0),
      topics(size()) {}

}  // namespace polya::sampler
