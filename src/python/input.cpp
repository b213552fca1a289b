// Python's documents as input, and the options of loading them.
#include "polya/input.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <deque>

#include "corpus/words/terms.hpp"
#include "polya/error.hpp"
#include "polya/load.hpp"
#include "python/bindings.hpp"

namespace polya::python {
namespace {

template <typename T>
using Column = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// Reads rows of (id, fields, content) from a Python iterator, many for each turn at the GIL.
/// Content is a text, a list of tokens, or an array of word ids and one of their counts.
class Rows {
 public:
  Rows(InputKind kind, nb::iterator rows) : kind_(kind), rows_(std::move(rows)) {}

  bool operator()(Record& record) {
    if (ready_.empty() && !ended_) refill();
    if (ready_.empty()) return false;
    record = std::move(ready_.front());
    ready_.pop_front();
    return true;
  }

 private:
  void refill() {
    constexpr std::size_t kBatchBytes = 4 << 20;
    const nb::gil_scoped_acquire locked;
    for (std::size_t bytes = 0; bytes < kBatchBytes;) {
      const nb::object row = nb::steal(PyIter_Next(rows_.ptr()));
      if (PyErr_Occurred() != nullptr) throw nb::python_error();
      ended_ = !row.is_valid();
      if (ended_) return;
      ++number_;
      const Record& record = ready_.emplace_back(to_record(row));
      bytes += sizeof(Record) + record.text.size() + record.tokens.size() * sizeof(std::string) +
               record.counts.size() * sizeof(WordCount);
    }
  }

  Record to_record(const nb::object& row) const {
    Record record{.id = to_string(row[0])};
    for (const nb::handle field : nb::object(row[1])) {
      record.fields.push_back({to_string(field[0]), to_string(field[1])});
    }
    const nb::object content = row[2];
    if (kind_ == InputKind::kText) {
      record.text = to_string(content);
    } else if (kind_ == InputKind::kTokens) {
      for (const nb::handle token : content) record.tokens.push_back(to_string(token));
    } else {
      const auto [words, counts] = nb::cast<std::pair<Column<WordId>, Column<double>>>(content);
      for (std::size_t i = 0; i < words.size(); ++i) record.counts.push_back({words(i), counts(i)});
    }
    return record;
  }

  std::string to_string(nb::handle text) const {
    if (!nb::isinstance<nb::str>(text)) {
      throw InputError(fmt::format("document {}: expected a string, but got {}", number_,
                                   nb::inst_name(text).c_str()));
    }
    if (PyUnicode_IS_COMPACT_ASCII(text.ptr())) {
      return {static_cast<const char*>(PyUnicode_DATA(text.ptr())),
              static_cast<std::size_t>(PyUnicode_GET_LENGTH(text.ptr()))};
    }
    // By way of bytes, as Python would otherwise keep a UTF-8 copy in each of the caller's strings.
    const auto bytes = nb::steal<nb::bytes>(PyUnicode_AsUTF8String(text.ptr()));
    if (!bytes.is_valid()) {
      PyErr_Clear();
      throw InputError(fmt::format(
          "document {} has a lone surrogate; decode it with the right encoding", number_));
    }
    return {bytes.c_str(), bytes.size()};
  }

  InputKind kind_;
  nb::iterator rows_;
  std::deque<Record> ready_;
  std::size_t number_ = 0;
  bool ended_ = false;
};

void bind_options(nb::module_& module) {
  nb::class_<FileOptions>(module, "FileOptions")
      .def(nb::init())
      .def_rw("format", &FileOptions::format)
      .def_rw("text_columns", &FileOptions::text_columns)
      .def_rw("id_column", &FileOptions::id_column)
      .def_rw("vocab", &FileOptions::vocab)
      .def_rw("encoding", &FileOptions::encoding)
      .def_rw("per", &FileOptions::per);
  nb::class_<TextOptions>(module, "TextOptions")
      .def_rw("languages", &TextOptions::languages)
      .def_rw("builtin_stop_words", &TextOptions::builtin_stop_words)
      .def_rw("stop_words", &TextOptions::stop_words)
      .def_rw("keep_words", &TextOptions::keep_words)
      .def_rw("min_length", &TextOptions::min_length)
      .def_rw("keep_numbers", &TextOptions::keep_numbers)
      .def_rw("stem", &TextOptions::stem)
      .def_rw("find_phrases", &TextOptions::find_phrases)
      .def_rw("phrases", &TextOptions::phrases)
      .def_rw("chunk", &TextOptions::chunk);
  nb::class_<Pruning>(module, "Pruning")
      .def_rw("min_count", &Pruning::min_count)
      .def_rw("min_docs", &Pruning::min_documents)
      .def_rw("max_doc_share", &Pruning::max_document_share)
      .def_rw("max_words", &Pruning::max_words);
  nb::class_<LoadOptions>(module, "LoadOptions")
      .def(nb::init())
      .def_rw("text", &LoadOptions::text)
      .def_rw("pruning", &LoadOptions::pruning)
      .def_rw("holdout", &LoadOptions::holdout)
      .def_rw("seed", &LoadOptions::seed)
      .def_rw("keep_text", &LoadOptions::excerpts)
      .def_rw("threads", &LoadOptions::threads)
      .def("changes_words", [](const LoadOptions& self) {
        return self.text != TextOptions{} || self.pruning != Pruning{};
      });
}

/// Lists that share one string for each distinct word.
nb::list tokens_of(Input& input, const LoadOptions& options) {
  StringTable words;
  Documents documents;
  {
    const Working unlocked;
    tokenize(input, options, [&](std::span<const std::string_view> tokens) {
      for (const std::string_view token : tokens) documents.tokens.push_back(words.add(token));
      documents.offsets.push_back(documents.tokens.size());
    });
  }
  std::vector<nb::object> strings;
  strings.reserve(words.size());
  for (WordId word = 0; word < words.size(); ++word) strings.push_back(nb::cast(words[word]));
  nb::list lists;
  for (std::size_t d = 0; d < documents.size(); ++d) {
    nb::list tokens;
    for (const WordId word : documents[d]) tokens.append(strings[word]);
    lists.append(tokens);
  }
  return lists;
}

}  // namespace

void bind_input(nb::module_& module) {
  bind_options(module);
  nb::enum_<InputKind>(module, "InputKind")
      .value("TEXT", InputKind::kText)
      .value("TOKENS", InputKind::kTokens)
      .value("COUNTS", InputKind::kCounts);
  const nb::class_<Input> input_type(module, "Input");
  module.def("open_files", open_files, Unlocked());
  module.def("from_rows", [](InputKind kind, nb::iterator rows, std::vector<std::string> words) {
    return from_records(kind, Rows(kind, std::move(rows)), Vocabulary(std::move(words)));
  });
  module.def("read_word_list", read_word_list);
  module.def("tokenize", tokens_of);
  module.def(
      "import_corpus",
      [](Input& input, const std::filesystem::path& file, const LoadOptions& options) {
        return describe(import_corpus(input, file, options));
      },
      Unlocked());
}

}  // namespace polya::python
