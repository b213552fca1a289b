#include "cli/command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>

namespace polya::cli {
namespace {

/// The Levenshtein distance, one row of its table at a time.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

void expect_arguments(const std::vector<std::string>& arguments,
                      std::initializer_list<std::string_view> names) {
  if (arguments.size() < names.size()) {
    const std::string_view name = std::data(names)[arguments.size()];
    throw UsageError(fmt::format("{} is missing", name.substr(0, name.find("..."))));
  }
  const bool open_ended = names.size() > 0 && std::rbegin(names)->ends_with("...");
  if (arguments.size() > names.size() && !open_ended) {
    throw UsageError(fmt::format("unexpected argument '{}'", arguments[names.size()]));
  }
}

std::function<void(const int&)> at_least(int minimum, std::string_view option) {
  return [minimum, name = std::string(option)](int value) {
    if (value < minimum) {
      throw UsageError(fmt::format("{} must be at least {}, not {}", name, minimum, value));
    }
  };
}

void add_threads_option(po::options_description& options, int& threads) {
  options.add_options()("threads",
                        po::value(&threads)->value_name("N")->notifier(at_least(0, "--threads")),
                        "by default every usable core; results do not depend on it");
}

std::string did_you_mean(std::string_view typed, const std::vector<std::string>& known) {
  const auto distance = [&](const std::string& name) {
    return typed.size() > 2 && name.starts_with(typed) ? 1 : edit_distance(typed, name);
  };
  const auto best = std::ranges::min_element(known, {}, distance);
  if (best == known.end() || distance(*best) > std::min<std::size_t>(2, typed.size() / 2)) {
    return {};
  }
  return fmt::format("; did you mean '{}'?", *best);
}

}  // namespace polya::cli
