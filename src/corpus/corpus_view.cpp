#include "corpus/corpus_view.hpp"

#include <algorithm>
#include <utility>

#include "corpus/corpus_file.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

constexpr std::uint64_t kBatchTokens = 1 << 19;

}  // namespace

struct CorpusView::Stored {
  explicit Stored(const std::filesystem::path& path) : file(path) {}

  CorpusFile file;
  Corpus outline = file.read_outline();
};

CorpusView::CorpusView(const Corpus& outline, std::shared_ptr<const Stored> stored)
    : stored_(std::move(stored)), outline_(&outline), held_out_(outline.documents.size()) {
  for (const std::size_t row : outline.held_out) {
    if (row >= held_out_.size()) throw InputError("a held-out row is not in the corpus");
    held_out_[row] = true;
  }
}

CorpusView::CorpusView(const Corpus& corpus) : CorpusView(corpus, nullptr) {}

CorpusView::CorpusView(const std::shared_ptr<const Stored>& stored)
    : CorpusView(stored->outline, stored) {}

CorpusView::CorpusView(const std::filesystem::path& file)
    : CorpusView(std::make_shared<const Stored>(file)) {}

void CorpusView::for_each_batch(const std::function<void(const RowBatch&)>& visit) const {
  const Documents& documents = outline_->documents;
  const std::vector<std::uint64_t>& offsets = documents.offsets;
  std::vector<WordId> buffer;
  for (std::size_t first = 0, end = 0; first < documents.size(); first = end) {
    const auto full = std::ranges::lower_bound(offsets, offsets[first] + kBatchTokens);
    end = std::min<std::size_t>(full - offsets.begin(), documents.size());
    const std::uint64_t size = offsets[end] - offsets[first];
    if (stored_) {
      buffer.resize(size);
      stored_->file.read_tokens(offsets[first], buffer);
    }
    const WordId* tokens = stored_ ? buffer.data() : documents.tokens.data() + offsets[first];
    visit({first, end, {tokens, size}, offsets});
  }
}

}  // namespace polya
