#include "polya/run.hpp"

#include <sys/resource.h>

#include <cmath>
#include <csignal>
#include <numeric>

#include "catch.hpp"
#include "damage.hpp"
#include "polya/error.hpp"
#include "polya/infer.hpp"
#include "scratch_folder.hpp"
#include "small_models.hpp"

namespace polya {

namespace fs = std::filesystem;

namespace {

std::set<std::string> run_names() {
  return {"assignments.polya", "corpus.polya", "model.polya", "record.polya"};
}

/// A run that uses every field. tests/model/version_1 holds it with the seed 7.
struct Example {
  explicit Example(std::uint64_t seed = 7) {
    model.text = {.languages = {"en"}, .stop_words = {"the"}, .icu_version = "72.1"};
    model.topic_names = {"café", "", "third"};
    model.training = {2, 5, 20, seed, false, true, -2.5, {{10, -2.75}, {20, -2.5}}};
    corpus = {.vocabulary = model.vocabulary,
              .text = model.text,
              .documents = documents_of({{0, 1, 0}, {}, {3, 2}}),
              .held_out = {2}};
    corpus.table.add("a", std::vector<Field>{{"year", "1999"}}, "w0 w1 w0");
    corpus.table.add("b");
    corpus.table.add("c");
    record = {{"polya", "train"},
              {{"seed", std::to_string(seed)}},
              HeldOutScore{-1.5, 1, 0, 1, 1, 4},
              2,
              {0.5, 1, 0}};
  }

  void save(const fs::path& folder, const RunWriterOptions& options = {}) const {
    RunWriter(folder, options).save(model, corpus, assignments, record);
  }

  void check_is_in(const fs::path& folder) const {
    const Run run(folder);
    CHECK(run.model().vocabulary == model.vocabulary);
    CHECK(run.model().text == model.text);
    CHECK(run.model().priors == model.priors);
    CHECK(run.model().counts == model.counts);
    CHECK(run.model().topic_names == model.topic_names);
    CHECK(run.model().training == model.training);
    CHECK(run.record() == record);
    const Corpus stored = run.read_corpus();
    CHECK(stored.documents.tokens == corpus.documents.tokens);
    CHECK(stored.held_out == corpus.held_out);
    CHECK(stored.table.value(0, 0) == "1999");
    CHECK(run.read_assignments(stored) == assignments);
  }

  Model model = seeded_model();
  Corpus corpus;
  std::vector<TopicId> assignments{0, 2, 1, 0, 0};
  RunRecord record;
};

/// Reads every file of a run and uses its model. False if a file is refused.
bool opens(const fs::path& folder) {
  try {
    const Run run(folder);
    run.read_assignments(run.read_corpus());
    const auto shares = Inferencer(run.model()).shares(Tokens{0, 0});
    REQUIRE(std::accumulate(shares.begin(), shares.end(), 0.0) == Approx(1));
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// While it lives, writing past a size fails, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &earlier_);
    const rlimit limit{bytes, earlier_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &earlier_);
    static_cast<void>(std::signal(SIGXFSZ, handler_));
  }

 private:
  rlimit earlier_{};
  void (*handler_)(int);
};

}  // namespace

TEST_CASE("saving and loading a run changes nothing") {
  const ScratchFolder folder;
  Example().save(folder / "new/run/");
  Example().check_is_in(folder / "new/run");
  CHECK(names_in(folder / "new/run") == run_names());
  CHECK(is_run(folder / "new/run"));
  CHECK_FALSE(is_run(folder / "new/run/model.polya"));
  CHECK_THROWS_WITH(Run(folder / "new/run/model.polya"), ContainsSubstring("whole run folder"));
}

TEST_CASE("a run of format version 1 opens") {
  Example().check_is_in(fs::path(POLYA_SOURCE_DIR) / "tests/model/version_1");
}

TEST_CASE("every truncation and every flipped byte of a run is refused") {
  const ScratchFolder folder;
  Example().save(folder.path());
  for (const std::string& name : run_names()) {
    check_damage_is_refused(folder / name, [&] { return opens(folder.path()); });
  }
}

TEST_CASE("a model whose parts do not fit is refused") {
  const auto refused = [](auto spoil) {
    Model model = seeded_model();
    spoil(model);
    CHECK_THROWS_AS(validate(model), InputError);
  };
  refused([](Model& m) { m.priors.alpha[1] = std::nan(""); });
  refused([](Model& m) { m.priors.beta = 0; });
  refused([](Model& m) { m.priors.word_priors[1].word = 5; });
  refused([](Model& m) { m.priors.word_priors[1] = m.priors.word_priors[0]; });
  refused([](Model& m) { m.counts.topics[1] = 3; });
  refused([](Model& m) { m.counts.topics[0] = 1; });
  refused([](Model& m) { m.counts.counts[0] = -1; });
  refused([](Model& m) { m.counts.offsets[1] = 100; });
  refused([](Model& m) { m.topic_names = {"one"}; });
}

TEST_CASE("a run is replaced only by force, which spares other files") {
  const ScratchFolder folder;
  Example(1).save(folder.path());
  put_bytes(folder / "notes.txt", "mine");
  CHECK_THROWS_WITH(RunWriter(folder.path()), ContainsSubstring("--force"));
  CHECK_THROWS_WITH(Example(2).save(folder.path(), {.resume = true}), ContainsSubstring("--force"));
  CHECK_THROWS_WITH(RunWriter(folder.path(), {.force = true, .inputs = {folder / "corpus.polya"}}),
                    ContainsSubstring("is an input"));
  Example(1).check_is_in(folder.path());

  Example(2).save(folder.path(), {.force = true});
  Example(2).check_is_in(folder.path());
  CHECK(bytes_of(folder / "notes.txt") == "mine");
}

TEST_CASE("force does not replace what Polya did not write") {
  const ScratchFolder folder;
  put_bytes(folder / "record.polya", "mine");
  CHECK_THROWS_AS(RunWriter(folder.path(), {.force = true}), InputError);
  CHECK_THROWS_AS(RunWriter(folder / "record.polya", {.force = true}), InputError);
  CHECK(names_in(folder.path()) == std::set<std::string>{"record.polya"});
  CHECK(bytes_of(folder / "record.polya") == "mine");
}

TEST_CASE("a writer locks its folder, and leaves nothing if it saves nothing") {
  const ScratchFolder folder;
  {
    const RunWriter first(folder / "a/b");
    CHECK_THROWS_WITH(RunWriter(folder / "a/b", {.force = true}), ContainsSubstring("another"));
    CHECK_THROWS_WITH(RunWriter(folder / "a/b", {.resume = true}), ContainsSubstring("another"));
  }
  CHECK(names_in(folder.path()).empty());
}

TEST_CASE("an unfinished run is entered by resuming, and saving ends its checkpoint") {
  const ScratchFolder folder;
  save_model(seeded_model(), RunWriter(folder / "run").checkpoint_file());
  CHECK_THROWS_WITH(RunWriter(folder / "run"), ContainsSubstring("--resume"));
  CHECK_THROWS_WITH(load_model(folder / "run"), ContainsSubstring("--resume"));
  Example().save(folder / "run", {.resume = true});
  CHECK(names_in(folder / "run") == run_names());
}

TEST_CASE("a failed write leaves the previous run whole") {
  const ScratchFolder folder;
  Example(1).save(folder.path());
  Example large(2);
  large.record.command.emplace_back(10'000, 'x');  // The record is written last.
  const auto save_on_full_disk = [&] {
    const FileSizeLimit limit(5000);
    large.save(folder.path(), {.force = true});
  };
  CHECK_THROWS_AS(save_on_full_disk(), FileError);
  Example(1).check_is_in(folder.path());
  CHECK(names_in(folder.path()) == run_names());
}

TEST_CASE("a kill before the commit leaves the old run, and after it the new one") {
  const ScratchFolder folder;
  const int moved = GENERATE(-1, 0, 1, 2, 3, 4);
  const fs::path hidden = folder / (moved < 0 ? "run/.polya-staging" : "run/.polya-pending");
  Example(1).save(folder / "run");
  Example(2).save(hidden);
  put_bytes(folder / "run/.polya-lock", "");
  put_bytes(folder / "run/.checkpoint.polya.12-0.polya-partial", "half");
  for (int done = 0; const std::string& name : run_names()) {
    if (done++ < moved) fs::rename(hidden / name, folder / "run" / name);
  }
  const Example expected(moved < 0 ? 1 : 2);
  expected.check_is_in(folder / "run");
  CHECK(RunWriter(folder / "run", {.resume = true}).finished());
  expected.check_is_in(folder / "run");
  CHECK(names_in(folder / "run") == run_names());
}

TEST_CASE("topics can be named later") {
  const ScratchFolder folder;
  Example example;
  example.save(folder.path());
  CHECK_THROWS_AS(set_topic_names(folder.path(), {"too few"}), InputError);
  example.model.topic_names = {"a", "b", ""};
  set_topic_names(folder.path(), example.model.topic_names);
  example.check_is_in(folder.path());
}

}  // namespace polya
