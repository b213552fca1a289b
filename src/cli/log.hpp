// Messages on standard error. Control characters are taken out, so they may quote users' text.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string_view>
#include <utility>

namespace polya::cli::log {

enum class Level : std::uint8_t { kInfo, kWarning, kError };

void write(Level level, std::string_view message);

/// Leaves out everything below a warning from now on.
void be_quiet();
bool is_quiet();

/// Shows a line that the next one replaces, or with "" removes it. Only for a terminal.
void show_status(std::string_view line);

template <typename... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::kInfo, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::kWarning, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::kError, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace polya::cli::log
