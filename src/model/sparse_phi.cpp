#include "model/sparse_phi.hpp"

#include <algorithm>

namespace polya {

SparsePhi::SparsePhi(const TopicWords& phi) {
  floors_.reshape(1, phi.topics());
  const double top_floor = floors_.set_scaled(0, phi.floors());
  std::vector<TopicWords::Entry> row;
  for (WordId word = 0; word < phi.words(); ++word) {
    phi.above_floor(word, row);
    double largest = top_floor;
    for (auto& [topic, excess] : row) largest = std::max(largest, excess -= phi.floors()[topic]);
    row.resize((row.size() + kLanes - 1) / kLanes * kLanes);
    const double scale = 1 / largest;
    for (const auto& [topic, excess] : row) {
      topics_.push_back(topic);
      excess_.push_back(static_cast<float>(excess * scale));
    }
    floor_of_word_.push_back(static_cast<float>(top_floor * scale));
    offsets_.push_back(topics_.size());
  }
}

}  // namespace polya
