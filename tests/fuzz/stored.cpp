// A run in which one file is the input, under a valid checksum. Whatever opens must be usable.
#include <cmath>
#include <numeric>
#include <sstream>

#include "checksum.hpp"
#include "fuzz.hpp"
#include "polya/encoder.hpp"
#include "polya/evaluate.hpp"
#include "polya/export.hpp"
#include "polya/generate.hpp"
#include "polya/infer.hpp"
#include "polya/load.hpp"
#include "polya/mallet.hpp"
#include "polya/report.hpp"
#include "polya/run.hpp"
#include "polya/summary.hpp"
#include "scratch_folder.hpp"
#include "support/archive.hpp"

namespace polya {
namespace {

namespace fs = std::filesystem;

void use(const Model& model) {
  topics_json(model, {.by = Ranking::kFrex}, /*intervals=*/true);
  topics_json(model, {.by = Ranking::kRelevance});
  Encoder(model.text, model.vocabulary).read_all(*from_texts({"The w0 w1, w2's w3"}));
  const auto shares = Inferencer(model).shares(Generator(model).draw(0, 5).tokens);
  expect(std::abs(std::reduce(shares.begin(), shares.end()) - 1) < 1e-3, "shares sum to 1");
}

void use(const Run& run) {
  std::ostringstream out;
  const Corpus corpus = run.read_corpus();
  info_json(run.model(), run.record());
  write_doc_topics(out, run.model(), corpus, {.by_source = true, .threads = 1});
  write_report(out, run.model(), &corpus, run.record(), {.threads = 1});
  evaluate(run.model(), corpus, {.perplexity = {.threads = 1}});
  write_mallet_word_counts(out, corpus, run.read_assignments(corpus));
}

void open_with(std::string_view file) {
  static const ScratchFolder folder;
  static const fs::path example = fs::path(POLYA_SOURCE_DIR) / "tests/model/version_1";
  put_bytes(folder / "input", with_valid_checksum(std::string(file)));
  const std::string name = archive_kind(folder / "input").value_or("") + ".polya";
  if (!fs::exists(example / name)) return;
  if (name == "model.polya") use(load_model(folder / "input"));
  if (name == "corpus.polya") {
    load_corpus(*open_files({folder / "input"}), {.holdout = 0.3, .threads = 1});
  }
  for (const std::string& part : names_in(example)) {
    fs::remove(folder / part);
    fs::create_symlink(part == name ? folder / "input" : example / part, folder / part);
  }
  use(Run(folder.path()));
}

}  // namespace
}  // namespace polya

void fuzz(std::string_view data) {
  if (data.size() >= sizeof(XXH64_hash_t)) polya::open_with(data);
}
