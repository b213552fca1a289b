#include "sampler/conditional.hpp"

#include <algorithm>

#include "sampler/kernel.hpp"

namespace polya::sampler {

Conditional::Conditional(const Priors& priors, std::size_t vocabulary, Power heat)
    : topics(priors.alpha.size()),
      power(heat),
      beta(static_cast<float>(priors.beta)),
      alpha(lane_cells(topics + 1)),
      prior_mass(topics, static_cast<float>(static_cast<double>(vocabulary) * priors.beta)),
      inverse(alpha.size()),
      by_topic(alpha.size()) {
  std::ranges::copy(priors.alpha, alpha.begin());
  for (const WordPrior& prior : priors.word_priors) {
    prior_mass[prior.topic] += static_cast<float>(prior.weight);
  }
}

void Conditional::set_totals(std::span<const std::int64_t> totals) {
  for (std::size_t k = 0; k < topics; ++k) {
    inverse[k] = inverse_total(totals[k], prior_mass[k], power);
    by_topic[k] = {alpha[k], inverse[k], inverse_total(totals[k] - 1, prior_mass[k], power)};
  }
}

}  // namespace polya::sampler
