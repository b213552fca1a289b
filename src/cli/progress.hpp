// Showing how far training has come.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "polya/train.hpp"
#include "report/terminal.hpp"

namespace polya::cli {

/// A bar with rate and time left on a terminal, and about ten plain log lines elsewhere.
/// Pass it as the observer: `train(corpus, options, std::ref(progress))`.
class TrainingProgress {
 public:
  /// `label` says which of several chains this is, such as "K = 20".
  explicit TrainingProgress(std::string label = {});
  ~TrainingProgress();
  TrainingProgress(const TrainingProgress&) = delete;
  TrainingProgress& operator=(const TrainingProgress&) = delete;

  void operator()(const SweepReport& report);

 private:
  using Clock = std::chrono::steady_clock;

  std::string describe(const SweepReport& report, Clock::time_point now) const;
  void draw_bar(const SweepReport& report, const std::string& description) const;

  std::string label_;
  Terminal terminal_;
  int first_sweep_ = 0;  ///< Rates are measured from its end, which leaves out setting up.
  int last_sweep_ = 0;
  Clock::time_point started_;
  Clock::time_point shown_;
  std::optional<double> log_likelihood_;
};

}  // namespace polya::cli
