// phi as a floor for each topic plus a sparse excess for each word, laid out for SIMD.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "model/dense_rows.hpp"
#include "polya/topics.hpp"

namespace polya {

/// phi_kw is in proportion to row.floor * floors()[k] + the excess of (w, k), which is zero for
/// most pairs. Each row is scaled so that its floor or its largest excess is 1.
class SparsePhi {
 public:
  static constexpr std::size_t kLanes = 8;

  struct Row {
    const TopicId* topics;
    const float* excess;
    std::size_t size;  ///< A multiple of kLanes. The padding is topic 0, with no excess.
    float floor;
  };

  explicit SparsePhi(const TopicWords& phi);

  /// The largest is 1.
  const DenseRows& floors() const { return floors_; }

  Row operator[](WordId word) const {
    const std::size_t begin = offsets_[word];
    return {topics_.data() + begin, excess_.data() + begin, offsets_[word + 1] - begin,
            floor_of_word_[word]};
  }

 private:
  DenseRows floors_;
  std::vector<float> floor_of_word_;
  std::vector<std::size_t> offsets_{0};
  std::vector<TopicId> topics_;
  std::vector<float> excess_;
};

}  // namespace polya
