// What the libFuzzer targets share. scripts/fuzz.sh runs them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "polya/error.hpp"

/// Each target defines this. InputError is a proper refusal, and anything else thrown is a finding.
void fuzz(std::string_view data);

inline void expect(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "not true: %s\n", claim);
  std::abort();
}

/// Removes and returns the first line, by which an input says how the rest is to be read.
inline std::string_view take_heading(std::string_view& data) {
  const std::string_view heading = data.substr(0, data.find('\n'));
  data.remove_prefix(heading.size() + (heading.size() < data.size() ? 1 : 0));
  return heading;
}

// NOLINTNEXTLINE(misc-definitions-in-headers): a target is one source file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const polya::InputError& refusal) {
    expect(*refusal.what() != '\0', "a refusal has a message");
  }
  return 0;
}
