// The fitter for many topics. A word's weight is its sparse excess plus the floors that all words
// share. The floors' few tokens are counted as one lump, and are spread over the topics at the end.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/document_fitter.hpp"
#include "model/sparse_phi.hpp"

namespace polya {
namespace {

/// A topic that holds less than this many of a word's tokens is no longer weighed for that word.
constexpr double kNegligible = 0.001;

/// The state of one document. Between documents it only keeps its memory.
class SparseFit {
 public:
  /// gamma_wk ∝ phi_kw alpha_k
  void start(const SparsePhi& phi, std::span<const double> alpha, double prior_floor,
             std::span<const WordTally> words) {
    floors_ = phi.floors();
    alpha_ = alpha;
    prior_floor_ = prior_floor;
    words_.clear();
    cells_.clear();
    counts_.assign(alpha.size(), 0);
    counts_floor_ = 0;
    for (const auto& [word, count] : words) {
      double sum = prior_floor;
      for (const auto& [excess, topic] : phi[word]) sum += excess * alpha[topic];
      const std::size_t begin = cells_.size();
      cells_.resize(begin + phi[word].size());
      Cell* cell = cells_.data() + begin;
      for (const double scale = 1 / sum; const auto& [excess, topic] : phi[word]) {
        *cell = {excess * alpha[topic] * scale, excess, topic};
        counts_[topic] += count * cell->gamma;
        counts_floor_ += count * cell->gamma * floors_[topic];
        ++cell;
      }
      words_.push_back({begin, phi[word].size(), count});
    }
    weights_.resize(alpha.size());
  }

  /// Updates every word once, and gives the number of tokens that moved.
  double pass() {
    const double floor = prior_floor_ + counts_floor_;
    counts_floor_ = 0;
    lump_ = 0;
    double moved = 0;
    for (Word& word : words_) {
      const double scale = 1 / (floor + weigh(word));
      lump_ += word.count * floor * scale;
      moved += move(word, scale);
    }
    return moved / 2;
  }

  void finish(std::span<double> counts) const {
    double floor = 0;
    for (std::size_t k = 0; k < counts.size(); ++k) {
      counts[k] = floors_[k] * (alpha_[k] + std::abs(counts_[k]));
      floor += counts[k];
    }
    for (std::size_t k = 0; k < counts.size(); ++k) {
      counts[k] = std::abs(counts_[k]) + counts[k] * (lump_ / floor);
    }
  }

 private:
  struct Cell {
    double gamma;
    float excess;
    TopicId topic;
  };
  struct Word {
    std::size_t begin;
    std::size_t size;
    double count;
  };

  // excess_kw (alpha_k + n_k - gamma_wk); rounding may leave the difference just below zero.
  double weigh(const Word& word) {
    double sum = 0;
    for (std::size_t i = 0; i < word.size; ++i) {
      const auto& [gamma, excess, topic] = cells_[word.begin + i];
      weights_[i] = excess * (alpha_[topic] + std::abs(counts_[topic] - gamma));
      sum += weights_[i];
    }
    return sum;
  }

  double move(Word& word, double scale) {
    Cell* const cells = cells_.data() + word.begin;
    const double count = word.count;
    double moved = 0;
    double floor = 0;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < word.size; ++i) {
      const auto [earlier, excess, topic] = cells[i];
      const double gamma = weights_[i] * scale;
      counts_[topic] += count * (gamma - earlier);
      moved += std::abs(gamma - earlier);
      floor += gamma * floors_[topic];
      cells[kept] = {gamma, excess, topic};
      kept += count * gamma >= kNegligible ? 1 : 0;
    }
    word.size = kept;
    counts_floor_ += count * floor;
    return count * moved;
  }

  std::span<const double> floors_;
  std::span<const double> alpha_;
  double prior_floor_ = 0;   // sum_k floor_k alpha_k
  double counts_floor_ = 0;  // sum_k floor_k n_k
  double lump_ = 0;          // The tokens that the floors explain.
  std::vector<Word> words_;
  std::vector<Cell> cells_;
  std::vector<double> counts_;
  std::vector<double> weights_;
};

class SparseFitter final : public DocumentFitter {
 public:
  SparseFitter(const TopicWords& phi, std::span<const double> alpha)
      : phi_(phi),
        alpha_(alpha.begin(), alpha.end()),
        prior_floor_(std::inner_product(alpha.begin(), alpha.end(), phi.floors().begin(), 0.0)) {}

  void expected_counts(std::span<const WordTally> words, double tokens,
                       std::span<double> counts) const override {
    thread_local SparseFit reused;
    SparseFit& fit = reused;
    fit.start(phi_, alpha_, prior_floor_, words);
    settle(fit, tokens);
    fit.finish(counts);
  }

  std::vector<TopicId> likeliest_topics(std::span<const WordId> tokens,
                                        std::span<const double> shares) const override {
    const auto weight = [&](const SparsePhi::Entry& entry) {
      return shares[entry.topic] * (phi_.floors()[entry.topic] + entry.excess);
    };
    SparsePhi::Entry best_floor;
    for (SparsePhi::Entry entry; entry.topic < shares.size(); ++entry.topic) {
      if (weight(entry) > weight(best_floor)) best_floor = entry;
    }
    std::vector<TopicId> topics;
    topics.reserve(tokens.size());
    for (const WordId word : tokens) {
      SparsePhi::Entry best = best_floor;
      for (const SparsePhi::Entry& entry : phi_[word]) {
        if (weight(entry) > weight(best)) best = entry;
      }
      topics.push_back(best.topic);
    }
    return topics;
  }

 private:
  SparsePhi phi_;
  std::vector<double> alpha_;
  double prior_floor_;
};

}  // namespace

std::unique_ptr<DocumentFitter> make_sparse_fitter(const TopicWords& phi,
                                                   std::span<const double> alpha) {
  return std::make_unique<SparseFitter>(phi, alpha);
}

}  // namespace polya
