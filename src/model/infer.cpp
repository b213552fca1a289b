#include "polya/infer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "dirichlet/polya_likelihood.hpp"
#include "model/document_batches.hpp"
#include "model/document_fitter.hpp"
#include "polya/error.hpp"
#include "support/workers.hpp"

namespace polya {
namespace {

constexpr std::size_t kMaxDenseTopics = 320;
constexpr std::size_t kMaxDenseCells = std::size_t{1} << 25;
constexpr std::size_t kBatchShares = std::size_t{1} << 20;
constexpr std::size_t kBatchTokens = std::size_t{1} << 19;

std::unique_ptr<DocumentFitter> make_fitter(const Model& model) {
  const TopicWords phi(model);
  const bool dense =
      phi.topics() <= kMaxDenseTopics && phi.topics() * phi.words() <= kMaxDenseCells;
  return (dense ? make_dense_fitter : make_sparse_fitter)(phi, model.priors.alpha);
}

/// A radix sort: on a few hundred words, std::sort would take as long as inference itself.
void sort_words(std::vector<WordId>& words, std::size_t vocabulary) {
  if (words.size() < 32) {
    std::ranges::sort(words);
    return;
  }
  thread_local std::vector<WordId> spare;
  spare.resize(words.size());
  for (unsigned shift = 0; (vocabulary - 1) >> shift != 0; shift += 8) {
    std::array<std::size_t, 256> next{};
    for (const WordId word : words) ++next[(word >> shift) % 256];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
    for (const WordId word : words) spare[next[(word >> shift) % 256]++] = word;
    words.swap(spare);
  }
}

/// The document's distinct words, rising. The result lasts until this thread's next call.
std::span<const WordTally> tally(std::span<const WordId> document, std::size_t vocabulary) {
  thread_local std::vector<WordId> sorted;
  thread_local std::vector<WordTally> tallies;
  sorted.assign(document.begin(), document.end());
  sort_words(sorted, vocabulary);
  tallies.clear();
  for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    while (end < sorted.size() && sorted[end] == sorted[begin]) ++end;
    tallies.push_back({sorted[begin], static_cast<float>(end - begin)});
  }
  return tallies;
}

void require_size(std::size_t given, std::size_t needed) {
  if (given != needed) throw InputError(fmt::format("expected {} shares, not {}", needed, given));
}

}  // namespace

struct Inferencer::Tables {
  std::size_t words;
  std::vector<double> alpha;
  double alpha_sum;
  std::unique_ptr<DocumentFitter> fitter;

  // theta_k = (n_k + alpha_k) / (N + sum alpha)
  void infer(std::span<const WordId> document, std::span<double> shares) const {
    require_known(document, words);
    std::ranges::fill(shares, 0.0);
    if (!document.empty()) {
      fitter->expected_counts(tally(document, words), static_cast<double>(document.size()), shares);
    }
    const double tokens = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (std::size_t k = 0; k < shares.size(); ++k) {
      shares[k] = predictive(shares[k], alpha[k], tokens, alpha_sum);
    }
  }
};

Inferencer::Inferencer(const Model& model) {
  const std::vector<double>& alpha = model.priors.alpha;
  tables_ = std::make_shared<const Tables>(Tables{model.counts.words(), alpha,
                                                  std::accumulate(alpha.begin(), alpha.end(), 0.0),
                                                  make_fitter(model)});
}

std::size_t Inferencer::topics() const { return tables_->alpha.size(); }

std::vector<double> Inferencer::shares(std::span<const WordId> document) const {
  std::vector<double> result(topics());
  tables_->infer(document, result);
  return result;
}

void Inferencer::shares(const Documents& documents, std::span<double> rows, int threads) const {
  require_size(rows.size(), documents.size() * topics());
  const auto store = [&](std::size_t document, std::span<const double> row) {
    std::ranges::copy(row, rows.subspan(document * topics()).begin());
  };
  for_each(documents, store, threads);
}

void Inferencer::for_each(const Documents& documents, const Visitor& visit, int threads) const {
  const Workers workers(threads);
  std::vector<double> rows;
  const auto row = [&](std::size_t i) { return std::span(rows).subspan(i * topics(), topics()); };
  const auto infer_batch = [&](std::size_t begin, std::size_t end) {
    rows.resize((end - begin) * topics());
    workers.for_each(end - begin,
                     [&](std::size_t i, int) { tables_->infer(documents[begin + i], row(i)); });
    for (std::size_t document = begin; document < end; ++document) {
      visit(document, row(document - begin));
    }
  };
  for_each_batch(documents, kBatchShares / topics(), kBatchTokens, infer_batch);
}

std::vector<TopicId> Inferencer::token_topics(std::span<const WordId> document,
                                              std::span<const double> shares) const {
  require_known(document, tables_->words);
  require_size(shares.size(), topics());
  return tables_->fitter->likeliest_topics(document, shares);
}

}  // namespace polya
