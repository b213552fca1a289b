// Choosing the documents that training must not see.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "corpus/staging.hpp"
#include "polya/document_table.hpp"

namespace polya {

/// About `share` of the rows that have words, rising. Rows with the same id or the same words stay
/// on one side. Throws InputError if that leaves nothing to hold out.
std::vector<std::size_t> choose_held_out(const StagedRows& rows, const DocumentTable& table,
                                         double share, std::uint64_t seed);

}  // namespace polya
