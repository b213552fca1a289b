#include "sampler/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "polya/error.hpp"

namespace polya::sampler {
namespace {

constexpr std::size_t kMaxDocumentTokens = std::numeric_limits<std::int32_t>::max();
constexpr std::size_t kLookAhead = 2;  // The kernel reads so many words past the last.
constexpr std::size_t kDocumentsPerTask = 64;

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

void for_each_arrangement(
    std::size_t documents, const DocumentWords& words_of, std::size_t vocabulary,
    const Workers& workers,
    const std::function<void(std::size_t, std::span<const std::uint32_t>)>& visit) {
  std::vector<Arranger> arrangers(workers.size(), Arranger(vocabulary));
  workers.for_ranges(documents, kDocumentsPerTask, [&](std::size_t begin, std::size_t end, int w) {
    for (std::size_t d = begin; d < end; ++d) visit(d, arrangers[w].places(words_of(d)));
  });
}

std::vector<std::uint64_t> count_words(std::size_t documents, const DocumentWords& words_of,
                                       std::size_t vocabulary, const Workers& workers) {
  std::vector parts(workers.size(), std::vector<std::uint64_t>(vocabulary));
  workers.for_ranges(documents, kDocumentsPerTask, [&](std::size_t begin, std::size_t end, int w) {
    for (std::size_t d = begin; d < end; ++d) {
      for (const WordId word : words_of(d)) {
        if (word >= vocabulary) {
          throw InputError(fmt::format("document {} has word {}, but the vocabulary has {} words",
                                       d + 1, word, vocabulary));
        }
        ++parts[w][word];
      }
    }
  });
  for (; parts.size() > 1; parts.pop_back()) {
    std::ranges::transform(parts.front(), parts.back(), parts.front().begin(), std::plus());
  }
  return std::move(parts.front());
}

std::uint64_t most_counts(const Tokens& tokens, std::size_t topics) {
  std::uint64_t counts = 0;
  for (const std::uint64_t frequency : tokens.frequencies)
    counts += std::min<std::uint64_t>(frequency, topics);
  return counts;
}

Tokens::Tokens(std::size_t documents, const DocumentWords& words_of, std::size_t vocabulary,
               const Workers& workers)
    : frequencies(count_words(documents, words_of, vocabulary, workers)) {
  offsets.reserve(documents + 1);
  for (std::size_t d = 0; d < documents; ++d) {
    const auto words = words_of(d);
    if (words.size() > kMaxDocumentTokens) {
      throw InputError(fmt::format("document {} has more than {} tokens; cut it with --chunk",
                                   d + 1, kMaxDocumentTokens));
    }
    offsets.push_back(offsets.back() + words.size());
  }
  const bool wide = vocabulary > (std::size_t{1} << 16);
  low = Pages<std::uint16_t>(size() + kLookAhead);
  high = Pages<std::uint16_t>(wide ? size() + kLookAhead : 0);
  topics = Pages<TopicId>(size());
  const auto place_words = [&](std::size_t d, std::span<const std::uint32_t> places) {
    const auto words = words_of(d);
    for (std::size_t i = 0; i < words.size(); ++i) {
      low[offsets[d] + places[i]] = static_cast<std::uint16_t>(words[i]);
      if (wide) high[offsets[d] + places[i]] = static_cast<std::uint16_t>(words[i] >> 16);
    }
  };
  for_each_arrangement(documents, words_of, vocabulary, workers, place_words);
}

}  // namespace polya::sampler
