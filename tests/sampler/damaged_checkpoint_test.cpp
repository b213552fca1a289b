#include "catch.hpp"
#include "damage.hpp"
#include "polya/error.hpp"
#include "polya/interrupt.hpp"
#include "polya/train.hpp"
#include "scratch_folder.hpp"
#include "small_models.hpp"

namespace polya {

TEST_CASE("every truncation and every flipped byte of a checkpoint is refused") {
  const ScratchFolder folder;
  const Corpus corpus{.vocabulary = seeded_model().vocabulary,
                      .documents = documents_of({{0, 1, 0}, {}, {3, 2, 4}})};
  TrainOptions options{.topics = 2, .iterations = 10};
  options.threads = 1;
  options.checkpoints.file = folder / "checkpoint";
  options.checkpoints.resume = true;
  {
    int sweep = 0;
    const InterruptScope stop([&] { return sweep >= 8; });
    CHECK_THROWS_AS(
        train(corpus, options, [&](const SweepReport& report) { sweep = report.sweep; }),
        Interrupted);
  }
  check_damage_is_refused(options.checkpoints.file, [&] {
    try {
      const Trained trained = train(corpus, options);
      REQUIRE(trained.assignments.size() == corpus.documents.tokens.size());
      return true;
    } catch (const InputError&) {
      return false;
    }
  });
}

}  // namespace polya
