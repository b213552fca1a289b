// Saying what was loaded.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "polya/load.hpp"

namespace polya {

/// The number of hashes, other than 0, that repeat an earlier one.
std::size_t count_repeats(std::vector<std::uint64_t> hashes);

/// "1,204 stop words, 33 numbers"
std::string describe_drops(std::span<const Dropped> dropped);

/// Fills in the summary's sizes. The corpus need not hold its tokens.
void measure(const Corpus& corpus, LoadSummary& summary);

}  // namespace polya
