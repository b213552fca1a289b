#include "sampler/anchor.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

namespace polya::sampler {

void anchor_seeded_topics(Tokens& tokens, Priors& priors) {
  if (priors.word_priors.empty()) return;
  const std::size_t topics = priors.alpha.size();
  std::vector<std::vector<TopicId>> seeded_by(tokens.frequencies.size());
  // For each seeded topic, how many tokens of its seed words each topic holds.
  std::map<TopicId, std::vector<std::uint64_t>> held;
  for (const WordPrior& prior : priors.word_priors) {
    seeded_by[prior.word].push_back(prior.topic);
    held[prior.topic].resize(topics);
  }
  for (std::uint64_t t = 0; t < tokens.size(); ++t) {
    for (const TopicId seeded : seeded_by[tokens.words()[t]]) ++held[seeded][tokens.topics[t]];
  }
  for (auto& [seeded, in_topic] : held) sum(tokens.ranks, in_topic);

  std::vector<TopicId> renamed(topics);
  std::iota(renamed.begin(), renamed.end(), 0);
  const auto own_seeds = [&](TopicId k, TopicId in) {
    return held.contains(k) ? held.at(k)[in] : 0;
  };
  bool changed = false;
  for (const auto& [seeded, in_topic] : held) {
    const auto rival = static_cast<TopicId>(std::ranges::max_element(in_topic) - in_topic.begin());
    const bool free = renamed[seeded] == seeded && renamed[rival] == rival;
    if (free &&
        in_topic[rival] + own_seeds(rival, seeded) > in_topic[seeded] + own_seeds(rival, rival)) {
      std::swap(renamed[seeded], renamed[rival]);
      std::swap(priors.alpha[seeded], priors.alpha[rival]);
      changed = true;
    }
  }
  if (!changed) return;
  for (TopicId& topic : tokens.topics.span()) topic = renamed[topic];
}

}  // namespace polya::sampler
