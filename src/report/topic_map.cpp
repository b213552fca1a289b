#include "report/topic_map.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "polya/topics.hpp"
#include "support/workers.hpp"

namespace polya {
namespace {

/// The frequencies of the chosen topics, word by word and topic by topic.
struct Frequencies {
  struct Cell {
    Eigen::Index topic;  ///< Its place among the chosen.
    double p;
    double p_log_p;
  };
  /// One of a topic's cells, and the end of the cells of that word.
  struct Place {
    std::size_t cell;
    std::size_t word_end;
  };

  Frequencies(const Model& model, std::span<const std::size_t> topics) : of_topic(topics.size()) {
    std::vector<Eigen::Index> chosen(model.topics(), -1);
    for (std::size_t i = 0; i < topics.size(); ++i)
      chosen[topics[i]] = static_cast<Eigen::Index>(i);
    const std::vector<double> sizes = TopicWords(model).sizes();
    const WordTopicCounts& counts = model.counts;
    for (std::size_t word = 0; word < counts.words(); ++word) {
      const std::size_t begin = cells.size();
      for (std::size_t i = counts.offsets[word]; i < counts.offsets[word + 1]; ++i) {
        const TopicId topic = counts.topics[i];
        const double p = counts.counts[i] / sizes[topic];
        if (chosen[topic] >= 0 && p > 0) cells.push_back({chosen[topic], p, p * std::log(p)});
      }
      for (std::size_t i = begin; i < cells.size(); ++i) {
        of_topic[cells[i].topic].push_back({i, cells.size()});
      }
    }
  }

  std::vector<Cell> cells;
  std::vector<std::vector<Place>> of_topic;
};

}  // namespace

// JSD(p, q) = ln 2 - 1/2 sum_w [(p + q) ln(p + q) - p ln p - q ln q], and a word that is not in
// both topics adds nothing to the sum.
Eigen::MatrixXd topic_distances(const Model& model, std::span<const std::size_t> topics,
                                int threads) {
  const Frequencies frequencies(model, topics);
  const auto size = static_cast<Eigen::Index>(topics.size());
  Eigen::MatrixXd overlap = Eigen::MatrixXd::Zero(size, size);
  Workers(threads).for_each(topics.size(), [&](std::size_t topic, int /*worker*/) {
    for (const auto& [cell, word_end] : frequencies.of_topic[topic]) {
      const Frequencies::Cell& ours = frequencies.cells[cell];
      for (std::size_t i = cell + 1; i < word_end; ++i) {
        const Frequencies::Cell& theirs = frequencies.cells[i];
        const double sum = ours.p + theirs.p;
        overlap(theirs.topic, ours.topic) += sum * std::log(sum) - ours.p_log_p - theirs.p_log_p;
      }
    }
  });
  Eigen::MatrixXd distances =
      (1 - (overlap + overlap.transpose()).array() / (2 * std::numbers::ln2)).max(0).sqrt();
  distances.diagonal().setZero();
  return distances;
}

// The points are the top eigenvectors of B = -1/2 J D^2 J, with J the centring matrix, each scaled
// by the root of its eigenvalue.
Eigen::MatrixX2d classical_scaling(const Eigen::MatrixXd& distances) {
  constexpr double kRoundingError = 1e-12;
  const Eigen::Index size = distances.rows();
  Eigen::MatrixX2d points = Eigen::MatrixX2d::Zero(size, 2);
  if (size < 2) return points;

  Eigen::MatrixXd products = -0.5 * distances.array().square();
  products.rowwise() -= products.colwise().mean().eval();
  products.colwise() -= products.rowwise().mean().eval();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(products);
  for (Eigen::Index axis = 0; axis < 2; ++axis) {
    const double eigenvalue = solver.eigenvalues()[size - 1 - axis];
    if (eigenvalue < kRoundingError) break;
    points.col(axis) = solver.eigenvectors().col(size - 1 - axis) * std::sqrt(eigenvalue);
    if (points(0, axis) > 0) points.col(axis) *= -1;  // An eigenvector's sign is arbitrary.
  }
  return points;
}

}  // namespace polya
