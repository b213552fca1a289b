#include "report/share_tally.hpp"

#include <fmt/core.h>

#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <utility>

#include "polya/error.hpp"

namespace polya {
namespace {

constexpr std::size_t kMostCells = 100'000'000;

}  // namespace

ShareTally::ShareTally(Grouping grouping, std::size_t topics) : grouping_(std::move(grouping)) {
  std::vector<GroupShares>& groups = grouping_.shares.groups;
  if (groups.size() * topics > kMostCells) {
    throw InputError(
        fmt::format("column '{}' has {} values, too many to group by; export doc-topics",
                    grouping_.shares.column, groups.size()));
  }
  for (GroupShares& group : groups) {
    group.mean.assign(topics, 0);
    group.margin.assign(topics, 0);
  }
}

/// Welford's update of the mean and the sum of squared deviations.
void ShareTally::add(std::size_t source, const Mixture& mixture) {
  if (mixture.tokens == 0) return;
  GroupShares& group = grouping_.shares.groups[grouping_.group_of_source[source]];
  const double weight = 1 / static_cast<double>(++group.documents);
  for (std::size_t k = 0; k < group.mean.size(); ++k) {
    const double deviation = mixture.shares[k] - group.mean[k];
    group.mean[k] += weight * deviation;
    group.margin[k] += deviation * (mixture.shares[k] - group.mean[k]);
  }
}

/// margin = t(0.975, n - 1) s / sqrt(n).
Shares ShareTally::finish() && {
  std::vector<GroupShares>& groups = grouping_.shares.groups;
  std::erase_if(groups, [](const GroupShares& group) { return group.documents == 0; });
  for (GroupShares& group : groups) {
    if (group.documents == 1) {
      group.margin.clear();
      continue;
    }
    const auto n = static_cast<double>(group.documents);
    const double t = quantile(boost::math::students_t(n - 1), 0.975);
    for (double& margin : group.margin) margin = t * std::sqrt(margin / (n - 1) / n);
  }
  return std::move(grouping_.shares);
}

}  // namespace polya
