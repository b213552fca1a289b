// How far topics are from each other, and a picture of that in the plane.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <span>

#include "polya/model.hpp"

namespace polya {

/// Jensen-Shannon distances between the word frequencies of some topics, none of them empty: the
/// square root of the divergence in bits, from 0 for equal topics to 1 for no word in common.
Eigen::MatrixXd topic_distances(const Model& model, std::span<const std::size_t> topics,
                                int threads = 0);

/// Classical scaling (Torgerson 1952): one point a row. An axis that the distances do not need is
/// 0.
Eigen::MatrixX2d classical_scaling(const Eigen::MatrixXd& distances);

}  // namespace polya
