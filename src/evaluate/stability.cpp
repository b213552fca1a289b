#include "polya/stability.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "evaluate/top_word_index.hpp"
#include "polya/error.hpp"
#include "polya/interrupt.hpp"

namespace polya {
namespace {

constexpr int kComparedWords = 50;

/// The pairing of rows and columns with the greatest total gain, by shortest augmenting paths (the
/// Hungarian method). Rows are asked for as needed, so no square table is held.
class Assignment {
 public:
  using Gains = std::function<std::vector<double>(std::size_t)>;

  Assignment(std::size_t size, const Gains& gains)
      : none_(size), row_price_(size), column_price_(size + 1), row_of_(size + 1, none_) {
    for (std::size_t row = 0; row < size; ++row) {
      check_interrupt();
      add_row(row, gains);
    }
  }

  std::size_t row_of(std::size_t column) const { return row_of_[column]; }

 private:
  // The path starts at the spare column `none_`, which holds the new row.
  void add_row(std::size_t row, const Gains& gains) {
    std::vector<double> slack(none_, HUGE_VAL);
    std::vector<std::size_t> previous(none_, none_);
    std::vector<bool> reached(none_ + 1);
    row_of_[none_] = row;
    std::size_t column = none_;
    while (row_of_[column] != none_) {
      reached[column] = true;
      const std::vector<double> gain = gains(row_of_[column]);
      std::size_t nearest = none_;
      for (std::size_t c = 0; c < none_; ++c) {
        if (reached[c]) continue;
        const double cost = -gain[c] - row_price_[row_of_[column]] - column_price_[c];
        if (cost < slack[c]) {
          slack[c] = cost;
          previous[c] = column;
        }
        // Of equals, a free column ends the search soonest.
        if (nearest == none_ || slack[c] < slack[nearest] ||
            (slack[c] == slack[nearest] && row_of_[c] == none_)) {
          nearest = c;
        }
      }
      reprice(slack[nearest], reached, slack);
      column = nearest;
    }
    for (; column != none_; column = previous[column]) row_of_[column] = row_of_[previous[column]];
  }

  void reprice(double step, const std::vector<bool>& reached, std::vector<double>& slack) {
    for (std::size_t c = 0; c <= none_; ++c) {
      if (reached[c]) {
        row_price_[row_of_[c]] += step;
        column_price_[c] -= step;
      } else {
        slack[c] -= step;
      }
    }
  }

  std::size_t none_;
  std::vector<double> row_price_;
  std::vector<double> column_price_;
  std::vector<std::size_t> row_of_;
};

}  // namespace

std::vector<TopicMatch> match_topics(const Model& model, const Model& other) {
  if (model.topics() != other.topics() || model.vocabulary != other.vocabulary) {
    throw InputError("only models with one vocabulary and as many topics can be matched");
  }
  const TopWordIndex ours(model, kComparedWords);
  const TopWordIndex theirs(other, kComparedWords);
  const auto similarities = [&](std::size_t topic) { return theirs.overlaps(ours.list(topic)); };
  const Assignment pairing(model.topics(), similarities);
  std::vector<TopicMatch> matches(model.topics());
  for (std::size_t match = 0; match < matches.size(); ++match) {
    const std::size_t topic = pairing.row_of(match);
    matches[topic] = {match, std::min(1.0, similarities(topic)[match])};
  }
  return matches;
}

std::vector<double> topic_stability(const Model& model, std::span<const Model> others) {
  if (others.empty()) throw InputError("stability needs at least two chains");
  std::vector<double> stability(model.topics());
  for (const Model& other : others) {
    const auto matches = match_topics(model, other);
    for (std::size_t k = 0; k < matches.size(); ++k) stability[k] += matches[k].similarity;
  }
  for (double& sum : stability) sum /= static_cast<double>(others.size());
  return stability;
}

}  // namespace polya
