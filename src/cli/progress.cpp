#include "cli/progress.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "cli/log.hpp"
#include "cli/output.hpp"

namespace polya::cli {
namespace {

constexpr std::chrono::milliseconds kRedrawEvery{100};
constexpr std::chrono::seconds kLongestSilence{60};
constexpr int kLogLines = 10;
constexpr int kWidestBar = 30;

std::string format_duration(double seconds) {
  const long whole = std::lround(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace

TrainingProgress::TrainingProgress(std::string label)
    : label_(label.empty() ? "" : std::move(label) + ": "), terminal_(terminal_of(stderr)) {}

TrainingProgress::~TrainingProgress() { log::show_status(""); }

void TrainingProgress::operator()(const SweepReport& report) {
  if (log::is_quiet()) return;
  const Clock::time_point now = Clock::now();
  if (first_sweep_ == 0 || report.sweep <= last_sweep_) {  // A new chain.
    first_sweep_ = report.sweep;
    started_ = shown_ = now;
    log_likelihood_.reset();
  }
  last_sweep_ = report.sweep;
  if (report.log_likelihood_per_token) log_likelihood_ = report.log_likelihood_per_token;

  const bool has_bar = terminal_.width > 0;
  const bool on_a_tenth = report.sweep % std::max(1, report.sweeps / kLogLines) == 0;
  if (report.sweep == report.sweeps ||
      (!has_bar && (on_a_tenth || now - shown_ >= kLongestSilence))) {
    log::info("{}", describe(report, now));
    shown_ = now;
  } else if (has_bar && (report.sweep == first_sweep_ || now - shown_ >= kRedrawEvery)) {
    draw_bar(report, describe(report, now));
    shown_ = now;
  }
}

std::string TrainingProgress::describe(const SweepReport& report, Clock::time_point now) const {
  std::string text = fmt::format("{}sweep {}/{}", label_, report.sweep, report.sweeps);
  if (report.sweep > first_sweep_ && now > started_) {
    const double seconds_a_sweep =
        std::chrono::duration<double>(now - started_).count() / (report.sweep - first_sweep_);
    text += fmt::format(", {:.1f}M tokens/s",
                        static_cast<double>(report.tokens) / seconds_a_sweep / 1e6);
    if (report.sweep < report.sweeps) {
      text += ", " + format_duration(seconds_a_sweep * (report.sweeps - report.sweep)) + " left";
    }
  }
  if (log_likelihood_) text += fmt::format(", ln p/token {:.4f}", *log_likelihood_);
  return text;
}

void TrainingProgress::draw_bar(const SweepReport& report, const std::string& description) const {
  const int cells = std::min(kWidestBar, terminal_.width / 5);
  const double done = static_cast<double>(report.sweep) / std::max(1, report.sweeps);
  std::string line;
  for (int cell = 0; cell < cells; ++cell) line += cell < std::lround(done * cells) ? "█" : "░";
  log::show_status(shortened(line + ' ' + printable(description), terminal_.width - 1));
}

}  // namespace polya::cli
