#include "report/mixture.hpp"

namespace polya {

void Mixture::add(std::size_t passage_tokens, std::span<const double> passage_shares) {
  if (tokens == 0) {
    shares.assign(passage_shares.begin(), passage_shares.end());
  } else {
    const double weight =
        static_cast<double>(passage_tokens) / static_cast<double>(tokens + passage_tokens);
    for (std::size_t k = 0; k < shares.size(); ++k) {
      shares[k] += weight * (passage_shares[k] - shares[k]);
    }
  }
  tokens += passage_tokens;
}

void for_each_source(const Inferencer& inferencer, const Corpus& corpus, int threads,
                     const std::function<void(std::size_t, const Mixture&)>& visit_source,
                     const Inferencer::Visitor& visit_row) {
  Mixture mixture;
  std::size_t first = 0;
  const auto add_row = [&](std::size_t row, std::span<const double> shares) {
    if (visit_row) visit_row(row, shares);
    mixture.add(corpus.documents[row].size(), shares);
    const std::size_t next = row + 1;
    if (next < corpus.table.size() && corpus.table.passage(next) > 1) return;
    visit_source(first, mixture);
    mixture.tokens = 0;
    first = next;
  };
  inferencer.for_each(corpus.documents, add_row, threads);
}

}  // namespace polya
