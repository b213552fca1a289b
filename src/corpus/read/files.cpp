// Files as input: one reader after another.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "corpus/read/counts.hpp"
#include "corpus/read/listing.hpp"
#include "corpus/stored.hpp"
#include "corpus/unicode.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

namespace fs = std::filesystem;

bool looks_like_json(std::string_view start) {
  start = trim(start);
  if (start.starts_with('[')) start = trim(start.substr(1));
  return start.starts_with('{') && trim(start.substr(1)).starts_with('"');
}

class FileInput : public Input {
 public:
  FileInput(Listing listing, FileOptions options)
      : files_(std::move(listing.files)), options_(std::move(options)) {
    any_thread = true;
    kind = files_.front().format->kind;
    for (const ListedFile& file : files_) {
      if (file.format->kind != kind) {
        throw InputError(fmt::format("{} and {} cannot be read together: only one holds counts",
                                     files_.front().path.string(), file.path.string()));
      }
      has_subfolders_ = has_subfolders_ || file.relative.has_parent_path();
    }
    const auto plain = std::ranges::count_if(files_, &Format::is_plain, &ListedFile::format);
    const bool many = listing.has_folder || plain > 1;
    per_file_ = options_.per.empty() ? many && kind == InputKind::kText : options_.per == "file";
    has_subfolders_ = has_subfolders_ && (listing.has_folder || per_file_);
    if (listing.skipped > 0) {
      notes.push_back(fmt::format("files of other formats skipped: {}", listing.skipped));
    }
    read_vocab();
  }

  bool next(Record& record) override {
    while (!reader_ || !reader_(record)) {
      reader_ = nullptr;
      if (opened_ == files_.size()) return false;
      open(files_[opened_++]);
    }
    const ListedFile& file = files_[opened_ - 1];
    if (per_file_ && file.format->is_plain()) record.id = to_valid_utf8(file.relative.string());
    if (has_subfolders_ && std::ranges::count(record.fields, "folder", &Field::name) == 0) {
      record.fields.push_back({"folder", to_valid_utf8(file.relative.parent_path().string())});
    }
    return true;
  }

 private:
  void read_vocab() {
    if (kind != InputKind::kCounts) {
      if (options_.vocab.empty()) return;
      throw InputError("--vocab is for word counts; add --format uci, ldac, mm or svmlight");
    }
    if (options_.vocab.empty()) {
      if (files_.size() == 1) options_.vocab = vocab_beside(files_.front().path);
      if (options_.vocab.empty()) {
        throw InputError(fmt::format(
            "{} holds word counts; name the file of its words, one a line, with --vocab",
            files_.front().path.string()));
      }
      notes.push_back(fmt::format("words from {}", options_.vocab.string()));
    }
    vocabulary = read_vocab_file(options_.vocab, options_.encoding);
  }

  /// A file whose name shows no format is text, unless it plainly holds something else.
  const Format& check_unnamed(const ListedFile& file) const {
    const std::string_view start = stream_->unread();
    if (looks_like_counts(start)) {
      stream_->fail_at(1,
                       "this looks like word counts; pass --format uci, ldac, mm or svmlight with "
                       "--vocab, or --format text if it is text");
    }
    return !per_file_ && looks_like_json(start) ? format_called("json") : *file.format;
  }

  void open(const ListedFile& file) {
    stream_ = std::make_unique<TextStream>(file.path, options_.encoding);
    const bool unnamed = options_.format.empty() && file.format->is_plain();
    const Format& format = unnamed ? check_unnamed(file) : *file.format;
    if (!format.is_table() && !(options_.text_columns.empty() && options_.id_column.empty())) {
      throw InputError(
          fmt::format("{} is read as {}, which has no columns; if it is a table, add --format csv, "
                      "tsv or jsonl",
                      stream_->name(), format.name));
    }
    same_fields = files_.size() == 1 && !format.is_table();
    const Source source{*stream_, options_, *this};
    if (format.is_plain() && options_.per.empty()) {
      source.note(per_file_ ? "one document a file (--per line makes it one a line)"
                            : "one document a line (--per file makes it one a file)");
    }
    reader_ = format.is_plain() && per_file_ ? read_whole_file(source) : format.open(source);
  }

  std::vector<ListedFile> files_;
  FileOptions options_;
  bool per_file_ = false;
  bool has_subfolders_ = false;
  std::size_t opened_ = 0;
  std::unique_ptr<TextStream> stream_;
  Reader reader_;
};

}  // namespace

void Source::note(const std::string& text) const {
  constexpr std::size_t kMaxNotes = 10;
  if (input.notes.size() < kMaxNotes && std::ranges::count(input.notes, text) == 0) {
    input.notes.push_back(text);
  }
}

std::unique_ptr<Input> open_files(const std::vector<fs::path>& paths, const FileOptions& options) {
  if (paths.empty()) throw InputError("name a file or a folder to read, or - for standard input");
  if (!options.per.empty() && options.per != "file" && options.per != "line") {
    throw InputError(fmt::format("--per must be file or line, not '{}'", options.per));
  }
  check_encoding(options.encoding);
  const Format* format = options.format.empty() ? nullptr : &format_called(options.format);
  const auto is_stored = [](const fs::path& path) { return archive_kind(path).has_value(); };
  const auto stored = std::ranges::find_if(paths, is_stored);
  if (stored == paths.end()) return std::make_unique<FileInput>(list_files(paths, format), options);
  if (!std::ranges::all_of(paths, is_stored)) {
    throw InputError(fmt::format(
        "{} is one of Polya's own files, which cannot be mixed with others; import all the sources "
        "together",
        stored->string()));
  }
  return open_imported(paths);
}

fs::path vocab_beside(const fs::path& file) {
  constexpr std::string_view kUciPrefix = "docword";
  std::vector<fs::path> candidates{file.string() + ".vocab"};
  if (const std::string name = file.filename().string(); name.starts_with(kUciPrefix)) {
    candidates.push_back(file.parent_path() / ("vocab" + name.substr(kUciPrefix.size())));
    candidates.push_back(fs::path(candidates.back()).replace_extension());
  }
  for (const fs::path& candidate : candidates) {
    if (std::error_code error; fs::is_regular_file(candidate, error)) return candidate;
  }
  return {};
}

std::vector<std::string> read_word_list(const fs::path& file) {
  TextStream stream(file);
  std::vector<std::string> entries;
  for (std::string_view line; stream.next_filled_line(line);) {
    if (!line.starts_with("# ")) entries.emplace_back(line);
  }
  return entries;
}

}  // namespace polya
