#include "polya/infer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "dirichlet/polya_likelihood.hpp"
#include "model/document_batches.hpp"
#include "model/document_fitter.hpp"
#include "polya/error.hpp"
#include "support/workers.hpp"

namespace polya {
namespace {

constexpr std::size_t kMaxDenseTopics = 256;
constexpr std::size_t kMaxDenseCells = std::size_t{1} << 25;
constexpr std::size_t kBatchShares = std::size_t{1} << 20;
constexpr std::size_t kBatchTokens = std::size_t{1} << 19;

std::unique_ptr<DocumentFitter> make_fitter(const Model& model) {
  const TopicWords phi(model);
  const bool dense =
      phi.topics() <= kMaxDenseTopics && phi.topics() * phi.words() <= kMaxDenseCells;
  return (dense ? make_dense_fitter : make_sparse_fitter)(phi, model.priors.alpha);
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
