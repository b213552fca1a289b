#include "cli/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <atomic>
#include <cstdio>
#include <memory>
#include <sstream>
#include <string>

#include "cli/output.hpp"
#include "report/terminal.hpp"

namespace polya::cli::log {
namespace {

std::atomic<bool> quiet = false;
std::atomic<bool> status_shown = false;

spdlog::logger make_logger(const std::string& pattern) {
  const auto colour =
      terminal_of(stderr).colour ? spdlog::color_mode::always : spdlog::color_mode::never;
  spdlog::logger logger("polya", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(colour));
  logger.set_pattern(pattern);
  return logger;
}

std::string printable_lines(std::string_view message) {
  std::istringstream lines{std::string(message)};
  std::string result;
  for (std::string line; std::getline(lines, line);) {
    if (!result.empty()) result += '\n';
    result += printable(line);
  }
  return result;
}

}  // namespace

void write(Level level, std::string_view message) {
  static spdlog::logger plain = make_logger("%v");
  static spdlog::logger labelled = make_logger("%^%l:%$ %v");
  if (level == Level::kInfo && quiet) return;
  show_status("");
  const std::string text = printable_lines(message);
  if (level == Level::kInfo) {
    plain.log(spdlog::level::info, text);
  } else {
    labelled.log(level == Level::kWarning ? spdlog::level::warn : spdlog::level::err, text);
  }
}

void be_quiet() { quiet = true; }

bool is_quiet() { return quiet; }

void show_status(std::string_view line) {
  const bool was_shown = status_shown.exchange(!line.empty());
  if (was_shown || !line.empty()) std::fputs(fmt::format("\r{}\x1b[K", line).c_str(), stderr);
}

}  // namespace polya::cli::log
