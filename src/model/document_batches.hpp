// Working through documents in pieces, so that long calls can be interrupted.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "polya/corpus.hpp"

namespace polya {

/// Calls `visit(begin, end)` on consecutive ranges that cover the documents, and check_interrupt()
/// before each. A range ends at `max_documents`, or once it has `max_tokens`.
void for_each_batch(const Documents& documents, std::size_t max_documents, std::size_t max_tokens,
                    const std::function<void(std::size_t, std::size_t)>& visit);

/// Throws InputError unless every token is a word of a vocabulary of that size.
void require_known(std::span<const WordId> tokens, std::size_t vocabulary);

}  // namespace polya
