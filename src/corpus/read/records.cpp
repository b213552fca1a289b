// A caller's own data as input.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "corpus/read/counts.hpp"
#include "corpus/unicode.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

/// Checks what the readers of files make sure of as they read.
class RecordInput : public Input {
 public:
  explicit RecordInput(Reader next) : next_(std::move(next)) {}

  bool next(Record& record) override {
    if (!next_(record)) return false;
    ++number_;
    const auto is_text = [](const Field& field) {
      return is_utf8(field.name) && is_utf8(field.value);
    };
    if (record.text.size() > kMaxDocumentBytes) {
      refuse(fmt::format("a text can be at most {} MB; split it", kMaxDocumentBytes >> 20));
    }
    if (!is_utf8(record.text) || !is_utf8(record.id) ||
        !std::ranges::all_of(record.tokens, is_utf8) ||
        !std::ranges::all_of(record.fields, is_text)) {
      refuse("it is not UTF-8; decode it first");
    }
    for (const auto& [word, count] : record.counts) {
      if (const std::string fault = count_fault(count); !fault.empty()) refuse(fault);
      if (word >= vocabulary.size()) {
        refuse(fmt::format("there is no word {} in a vocabulary of {}", word, vocabulary.size()));
      }
    }
    record.continues = false;
    return true;
  }

 private:
  [[noreturn]] void refuse(std::string_view fault) const {
    throw InputError(fmt::format("document {}: {}", number_, fault));
  }

  Reader next_;
  std::size_t number_ = 0;
};

}  // namespace

std::unique_ptr<Input> from_records(InputKind kind, std::function<bool(Record&)> next,
                                    Vocabulary vocabulary) {
  if (kind == InputKind::kCorpus) throw InputError("only open_files reads imported corpora");
  auto input = std::make_unique<RecordInput>(std::move(next));
  input->kind = kind;
  input->vocabulary = std::move(vocabulary);
  return input;
}

std::unique_ptr<Input> from_texts(std::vector<std::string> texts) {
  return from_records(InputKind::kText,
                      [all = std::move(texts), at = std::size_t{0}](Record& record) mutable {
                        if (at == all.size()) return false;
                        record.text = std::move(all[at++]);
                        return true;
                      });
}

}  // namespace polya
