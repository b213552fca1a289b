#include "model/document_batches.hpp"

#include <fmt/core.h>

#include "polya/error.hpp"
#include "polya/interrupt.hpp"

namespace polya {

void for_each_batch(const Documents& documents, std::size_t max_documents, std::size_t max_tokens,
                    const std::function<void(std::size_t, std::size_t)>& visit) {
  for (std::size_t begin = 0, end = 0; begin < documents.size(); begin = end) {
    check_interrupt();
    do {
      ++end;
    } while (end < documents.size() && end - begin < max_documents &&
             documents.offsets[end] - documents.offsets[begin] < max_tokens);
    visit(begin, end);
  }
}

void require_known(std::span<const WordId> tokens, std::size_t vocabulary) {
  for (const WordId word : tokens) {
    if (word < vocabulary) continue;
    throw InputError(fmt::format("there is no word {}: the model has {} words", word, vocabulary));
  }
}

}  // namespace polya
