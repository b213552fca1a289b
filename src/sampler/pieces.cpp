#include "sampler/pieces.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace polya::sampler {
namespace {

constexpr std::size_t kFounderShare = 16;   // One piece in so many is dealt out at random.
constexpr std::size_t kSeededFounders = 4;  // For each topic, at least, where some are seeded.

/// All pieces in a row. Every rank moves them alike, and knows only which are its own.
class Lineup {
 public:
  Lineup(const Tokens& tokens, std::size_t topics)
      : tokens_(tokens),
        topics_(topics),
        longest_(std::max<std::uint64_t>(1, tokens.all_tokens / topics / 2)) {
    const std::vector<Cut> cuts = all_cuts();
    std::size_t places = tokens.all_documents;
    for (const Cut& cut : cuts) places += cut.parts - 1;
    own_at_.assign(places, kElsewhere);
    pieces_.reserve(tokens.documents());
    auto cut = cuts.begin();
    std::size_t further_parts = 0;
    for (std::size_t d = 0; d < tokens.documents(); ++d) {
      for (; cut != cuts.end() && cut->document < tokens.numbers[d]; ++cut)
        further_parts += cut->parts - 1;
      add_pieces(d, tokens.numbers[d] + further_parts);
    }
  }

  std::size_t size() const { return own_at_.size(); }

  void shuffle(Rng rng) { rng.shuffle(std::span(own_at_)); }

  /// Moves the richest pieces that are still free to the founders' places of a topic.
  void pick_founders(TopicId topic, const std::vector<bool>& is_seed, std::size_t founders) {
    chosen_.resize(size());
    const std::size_t wanted = (founders + topics_ - 1 - topic) / topics_;
    const std::set<std::size_t> richest = richest_places(is_seed, wanted);
    const std::size_t end = topic + richest.size() * topics_;
    for (std::size_t place = topic; place < end; place += topics_) chosen_[place] = true;
    std::size_t next = topic;
    for (const std::size_t place : richest) {
      if (chosen_[place]) continue;
      while (richest.contains(next)) next += topics_;
      std::swap(own_at_[place], own_at_[next]);
      next += topics_;
    }
  }

  std::vector<Piece> own_pieces() const {
    std::vector<Piece> own;
    own.reserve(pieces_.size());
    for (std::size_t place = 0; place < size(); ++place) {
      if (own_at_[place] == kElsewhere) continue;
      const auto [begin, end] = pieces_[own_at_[place]];
      own.push_back({begin, end, place});
    }
    return own;
  }

 private:
  static constexpr std::uint32_t kElsewhere = std::numeric_limits<std::uint32_t>::max();

  /// A document of several pieces. There are at most some two for each topic.
  struct Cut {
    std::uint64_t document;
    std::uint64_t parts;
  };

  struct Candidate {
    float richness;
    std::size_t place;
  };

  std::uint64_t parts_of(std::size_t document) const {
    return (tokens_.topics_of(document).size() + longest_ - 1) / longest_;
  }

  std::vector<Cut> all_cuts() const {
    std::vector<Cut> cuts;
    for (std::size_t d = 0; d < tokens_.documents(); ++d) {
      if (parts_of(d) > 1) cuts.push_back({tokens_.numbers[d], parts_of(d)});
    }
    concatenate(tokens_.ranks, cuts);
    std::ranges::sort(cuts, {}, &Cut::document);
    return cuts;
  }

  void add_pieces(std::size_t document, std::size_t first_place) {
    const std::uint64_t first = tokens_.offsets[document];
    const std::uint64_t length = tokens_.offsets[document + 1] - first;
    const std::uint64_t parts = parts_of(document);
    for (std::uint64_t part = 0; part < parts; ++part) {
      own_at_[first_place + part] = static_cast<std::uint32_t>(pieces_.size());
      pieces_.emplace_back(first + length * part / parts, first + length * (part + 1) / parts);
    }
  }

  std::set<std::size_t> richest_places(const std::vector<bool>& is_seed, std::size_t most) const {
    std::vector<Candidate> candidates;
    for (const auto [begin, end, place] : own_pieces()) {
      float found = 0;
      for (std::uint64_t t = begin; t < end; ++t) found += is_seed[tokens_.words()[t]] ? 1 : 0;
      if (found == 0 || chosen_[place]) continue;
      candidates.push_back({found / std::sqrt(static_cast<float>(end - begin + 1)), place});
    }
    const auto keep_richest = [&] {
      std::ranges::sort(candidates, {},
                        [](const Candidate& c) { return std::tuple(-c.richness, c.place); });
      candidates.resize(std::min(candidates.size(), most));
    };
    keep_richest();
    concatenate(tokens_.ranks, candidates);
    keep_richest();
    std::set<std::size_t> places;
    for (const Candidate& candidate : candidates) places.insert(candidate.place);
    return places;
  }

  const Tokens& tokens_;
  std::size_t topics_;
  std::uint64_t longest_;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> pieces_;  // This rank's tokens of each.
  std::vector<std::uint32_t> own_at_;                            // For each place.
  std::vector<bool> chosen_;                                     // Likewise.
};

}  // namespace

PieceOrder order_pieces(const Tokens& tokens, std::size_t topics, std::span<const WordPrior> seeds,
                        Rng rng) {
  Lineup lineup(tokens, topics);
  lineup.shuffle(rng);
  const std::size_t least = seeds.empty() ? topics : kSeededFounders * topics;
  const std::size_t founders =
      std::min(lineup.size(), std::max(least, lineup.size() / kFounderShare));
  std::map<TopicId, std::vector<bool>> seeds_of;
  for (const WordPrior& seed : seeds) {
    seeds_of.try_emplace(seed.topic, tokens.frequencies.size()).first->second[seed.word] = true;
  }
  for (const auto& [topic, is_seed] : seeds_of) lineup.pick_founders(topic, is_seed, founders);
  return {lineup.own_pieces(), lineup.size(), founders};
}

}  // namespace polya::sampler
