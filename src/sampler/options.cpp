// Checking TrainOptions, and telling one job from another.
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <span>

#include "polya/error.hpp"
#include "polya/train.hpp"
#include "sampler/cuda_sweeper.hpp"
#include "sampler/training.hpp"

namespace polya {
namespace {

// Within these, no product of the kernel's floats overflows or vanishes.
constexpr double kLeastPrior = 1e-8;
constexpr double kGreatestPrior = 1e6;
constexpr int kMaxIterations = 100'000'000;
constexpr int kMaxChains = 100;

template <typename T>
void require_within(std::string_view name, T value, T least, T greatest) {
  if (value >= least && value <= greatest) return;
  throw InputError(fmt::format("{} must be from {} to {}, not {}", name, least, greatest, value));
}

class Fingerprint {
 public:
  template <typename Range>
  Fingerprint& add(const Range& values) {
    const auto bytes = std::as_bytes(std::span(values));
    hash_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash_);
    return *this;
  }
  std::string text() const { return fmt::format("{:016x}", hash_); }

 private:
  std::uint64_t hash_ = 0;
};

std::string fingerprint(const CorpusView& view) {
  Fingerprint print;
  view.for_each_batch([&](const RowBatch& batch) { print.add(batch.tokens); });
  const Corpus& corpus = view.outline();
  print.add(corpus.documents.offsets).add(corpus.held_out);
  for (WordId word = 0; word < corpus.vocabulary.size(); ++word) print.add(corpus.vocabulary[word]);
  return print.text();
}

std::string fingerprint(const TrainOptions& options) {
  Fingerprint print;
  for (const SeedTopic& topic : options.seed_topics) {
    print.add(topic.name + ":");
    for (const std::string& word : topic.words) print.add(word);
  }
  return fmt::format("{} at weight {}", print.text(), options.seed_weight);
}

}  // namespace

Device parse_device(std::string_view name) {
  if (name == "cpu") return Device::kCpu;
  if (name == "cuda") return Device::kCuda;
  throw InputError(fmt::format("the device must be cpu or cuda, not '{}'", name));
}

void validate(const TrainOptions& options) {
  require_within("the number of topics", options.topics, 1, kMaxTopics);
  require_within("the number of iterations", options.iterations, 0, kMaxIterations);
  require_within("alpha, for each topic,", options.alpha, kLeastPrior, kGreatestPrior);
  require_within("beta", options.beta, kLeastPrior, kGreatestPrior);
  require_within("the number of chains", options.chains, 1, kMaxChains);
  require_within("the seed weight", options.seed_weight, 1e-6, 1e3);
  require_within("the seconds between checkpoints", options.checkpoints.seconds, 0.0, 1e9);
  const Workers in_range(options.threads);
  if (std::cmp_greater(options.seed_topics.size(), options.topics)) {
    throw InputError(
        fmt::format("there are seed words for {0} topics; ask for at least {0} topics, not {1}",
                    options.seed_topics.size(), options.topics));
  }
  if (options.from != nullptr) {
    if (std::cmp_not_equal(options.from->model.topics(), options.topics)) {
      throw InputError(fmt::format("the earlier job has {} topics, so this one cannot have {}",
                                   options.from->model.topics(), options.topics));
    }
    if (!options.seed_topics.empty()) {
      throw InputError("a job that goes on from another keeps that one's seed words; give none");
    }
  }
  if (options.device == Device::kCuda) sampler::require_cuda(options.topics);
}

JobSettings job_settings(const Corpus& corpus, const TrainOptions& options) {
  return sampler::job_settings(CorpusView(corpus), options);
}

JobSettings sampler::job_settings(const CorpusView& corpus, const TrainOptions& options) {
  JobSettings job{{"topics", std::to_string(options.topics)},
                  {"iterations", std::to_string(planned_sweeps(corpus, options))},
                  {"priors", options.fixed_priors ? "fixed" : "learned"},
                  {"seed", std::to_string(options.seed)},
                  {"chains", std::to_string(options.chains)},
                  {"device", options.device == Device::kCuda ? "cuda" : "cpu"},
                  {"corpus", fmt::format("{} tokens, {} words, checksum {}", corpus.tokens(),
                                         corpus.outline().vocabulary.size(), fingerprint(corpus))}};
  if (const Origin* from = options.from) {
    job.emplace_back("earlier job",
                     Fingerprint().add(from->assignments).add(from->model.counts.counts).text());
  } else {
    job.emplace_back("starting alpha", fmt::format("{}", options.alpha));
    job.emplace_back("starting beta", fmt::format("{}", options.beta));
  }
  if (!options.seed_topics.empty()) job.emplace_back("seed words", fingerprint(options));
  return job;
}

void require_same_job(const JobSettings& earlier, const JobSettings& now) {
  const auto value_in = [](const JobSettings& job, const std::string& name) {
    const auto found = std::ranges::find(job, name, &JobSettings::value_type::first);
    return found == job.end() ? "none" : found->second;
  };
  JobSettings names = now;
  std::ranges::copy_if(earlier, std::back_inserter(names),
                       [&](const auto& setting) { return value_in(now, setting.first) == "none"; });
  std::string changes;
  for (const auto& [name, value] : names) {
    if (value_in(earlier, name) == value_in(now, name)) continue;
    changes += fmt::format("\n  {}: was {}, is now {}", name, value_in(earlier, name),
                           value_in(now, name));
  }
  if (changes.empty()) return;
  throw InputError(
      "this is not the job that was started; repeat its command, or start again with --force in "
      "place of --resume" +
      changes);
}

}  // namespace polya
