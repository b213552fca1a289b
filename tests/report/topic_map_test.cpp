#include "report/topic_map.hpp"

#include <array>
#include <cmath>
#include <vector>

#include "catch.hpp"

namespace polya {
namespace {

using Counts = std::array<double, 4>;

Model model_of(const std::vector<Counts>& topics) {
  Model model{.vocabulary = Vocabulary({"a", "b", "c", "d"}),
              .priors = {.alpha = std::vector(topics.size(), 0.1), .beta = 0.01}};
  for (std::size_t word = 0; word < Counts().size(); ++word) {
    for (std::size_t k = 0; k < topics.size(); ++k) {
      if (topics[k][word] == 0) continue;
      model.counts.topics.push_back(static_cast<TopicId>(k));
      model.counts.counts.push_back(topics[k][word]);
    }
    model.counts.offsets.push_back(model.counts.topics.size());
  }
  return model;
}

TEST_CASE("distances are Jensen-Shannon distances") {
  const Model model =
      model_of({{3, 1, 0, 0}, {0, 0, 0, 0}, {0, 2, 2, 0}, {6, 2, 0, 0}, {0, 0, 0, 5}});
  const Eigen::MatrixXd distances = topic_distances(model, std::array<std::size_t, 4>{2, 0, 3, 4});
  // H(m) - (H(p) + H(q)) / 2, for p = (3/4, 1/4, 0), q = (0, 1/2, 1/2) and m = (3/8, 3/8, 1/4).
  const auto h = [](double p) { return -p * std::log2(p); };
  const double divergence = 2 * h(0.375) + h(0.25) - (h(0.75) + h(0.25) + 1) / 2;
  CHECK(std::abs(distances(0, 1) - std::sqrt(divergence)) < 1e-12);
  CHECK(distances(1, 2) < 1e-7);
  CHECK(distances(0, 3) == 1);
  CHECK(distances == distances.transpose());
}

TEST_CASE("classical scaling recovers points in the plane") {
  using Points = std::vector<std::array<double, 2>>;
  for (const Points& points :
       {Points{}, Points{{0, 0}}, Points{{0, 0}, {1, 0}}, Points{{1, 1}, {1, 1}, {1, 1}},
        Points{{0, 0}, {3, 0}, {0, 4}, {-1, 2}, {3, 0}}}) {
    const auto size = static_cast<Eigen::Index>(points.size());
    const Eigen::MatrixXd distances =
        Eigen::MatrixXd::NullaryExpr(size, size, [&](Eigen::Index i, Eigen::Index j) {
          return std::hypot(points[i][0] - points[j][0], points[i][1] - points[j][1]);
        });
    const Eigen::MatrixX2d placed = classical_scaling(distances);
    REQUIRE(placed.rows() == size);
    for (Eigen::Index i = 0; i < size; ++i) {
      for (Eigen::Index j = 0; j < size; ++j) {
        CHECK(std::abs((placed.row(i) - placed.row(j)).norm() - distances(i, j)) < 1e-6);
      }
    }
  }
}

}  // namespace
}  // namespace polya
