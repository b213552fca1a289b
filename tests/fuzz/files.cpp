// Every kind of file that people write. The first line names the kind: a --format, or one below.
#include "corpus/read/counts.hpp"
#include "corpus/read/formats.hpp"
#include "corpus/unicode.hpp"
#include "fuzz.hpp"
#include "polya/mallet.hpp"
#include "polya/seed_words.hpp"
#include "polya/topic_names.hpp"
#include "scratch_folder.hpp"
#include "small_models.hpp"

namespace polya {
namespace {

namespace fs = std::filesystem;

void read_documents(const fs::path& file, const FileOptions& options) {
  constexpr int kEnough = 1000;  // A header may declare millions of empty documents.
  const auto input = open_files({file}, options);
  Record record;
  for (int read = 0; read < kEnough && input->next(record); ++read, record = {}) {
    expect(is_utf8(record.text) && is_utf8(record.id), "text is UTF-8");
    for (const auto& [name, value] : record.fields) {
      expect(is_utf8(name) && is_utf8(value), "metadata is UTF-8");
    }
    for (const auto& [word, count] : record.counts) {
      expect(word < input->vocabulary.size() && count_fault(count).empty(), "counts are in range");
    }
  }
}

void read_as(std::string_view kind, const std::string& bytes) {
  static const ScratchFolder folder;
  const fs::path file = folder / "input.csv";
  put_bytes(file, bytes);
  if (kind == "state") return validate(read_mallet_state(file).model);
  if (kind == "seeds") return expect(!read_seed_words(file).empty(), "seed words make a topic");
  if (kind == "vocab") return static_cast<void>(read_vocab_file(file, ""));
  if (kind == "names") {
    return expect(read_topic_names(seeded_model(), file).size() == 3, "each topic has a name");
  }
  FileOptions options{.format = std::string(take_token(kind)), .encoding = std::string(trim(kind))};
  if (options.format.empty()) {
    fs::rename(file, folder / "unnamed");
    return read_documents(folder / "unnamed", options);
  }
  if (format_called(options.format).kind == InputKind::kCounts) {
    options.vocab = folder / "vocab";
    if (!fs::exists(options.vocab)) put_bytes(options.vocab, "pear\nplum\nfig\n");
  }
  read_documents(file, options);
}

}  // namespace
}  // namespace polya

void fuzz(std::string_view data) {
  const std::string_view kind = take_heading(data);
  polya::read_as(kind, std::string(data));
}
