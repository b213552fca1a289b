// The sampler draws from the right distribution.
#include <hwy/targets.h>

#include <array>
#include <optional>

#include "catch.hpp"
#include "checks.hpp"
#include "polya/train.hpp"
#include "sampler/chain.hpp"
#include "sampler/cpu_sweeper.hpp"

namespace polya::sampler {

namespace {

const std::vector<TableShape> kKernels = {{.kernel = Kernel::kNarrow},
                                          {.kernel = Kernel::kWide},
                                          {.kernel = Kernel::kWide, .float_limit = 2},
                                          {.kernel = Kernel::kSparse, .longest_list = 1000},
                                          {.kernel = Kernel::kSparse, .longest_list = 1}};

/// Lanes whose first tokens can be drawn again and again from one state, with chosen uniforms.
class FirstTokens {
 public:
  FirstTokens(std::size_t topics, const TableShape& shape)
      : corpus_(themed_corpus(60, 30, 3)),
        tokens_(corpus_.documents.size(), training_words(corpus_), 30, workers_),
        priors_{{}, 0.3, {{.word = 0, .topic = 0, .weight = 2.5}}},
        counts_(topics, tokens_, priors_.word_priors, shape, workers_),
        scratch_(topics) {
    Rng rng(topics);
    for (std::size_t k = 0; k < topics; ++k) priors_.alpha.push_back(0.05 + rng.uniform());
    for (TopicId& topic : tokens_.topics.span()) topic = rng.below(1 + rng.below(topics));
    counts_.count_all(tokens_);
    counts_.reshape();
    for (std::uint64_t t = 0; t < tokens_.size(); ++t)
      corpus_.documents.tokens[t] = tokens_.words()[t];
    for (std::size_t d = 0; documents_.size() < kGroupLanes; ++d) {
      if (!tokens_.topics_of(d).empty()) documents_.push_back(d);
    }
    conditional_.emplace(priors_, 30, Power{});
    conditional_->set_totals(counts_.totals());
  }

  std::vector<double> exact(std::size_t lane) const {
    Reference reference(corpus_, priors_,
                        {tokens_.topics.span().begin(), tokens_.topics.span().end()});
    return reference.conditional(documents_[lane], tokens_.offsets[documents_[lane]]);
  }

  std::array<TopicId, kGroupLanes> draw(float uniform) {
    std::array<LaneCursor, kGroupLanes> lanes;
    std::array<TopicId, kGroupLanes> topics{};
    for (std::size_t l = 0; l < kGroupLanes; ++l) {
      const std::uint64_t first = tokens_.offsets[documents_[l]];
      lanes[l] = {first, first + 1, documents_[l], first, first};
      topics[l] = tokens_.topics[first];
    }
    std::array<float, kGroupLanes> uniforms{};
    uniforms.fill(uniform);
    std::array<Move, kGroupLanes> moves{};
    draw_topics(
        {*conditional_, counts_.table(), tokens_, lanes, in_documents_.data(), uniforms, scratch_},
        moves.data());
    for (std::size_t l = 0; l < kGroupLanes; ++l)
      std::swap(topics[l], tokens_.topics[tokens_.offsets[documents_[l]]]);
    return topics;
  }

 private:
  Workers workers_{1};
  Corpus corpus_;
  Tokens tokens_;
  Priors priors_;
  Counts counts_;
  KernelScratch scratch_;
  std::optional<Conditional> conditional_;
  Pages<std::int32_t> in_documents_{4096};
  std::vector<std::size_t> documents_;
};

}  // namespace

TEST_CASE("chains as users run them end in the exact posterior") {
  const Corpus corpus = make_corpus({{0, 0, 1}, {}, {1, 2}}, 3);
  const auto final_state = [&](int chain) {
    return train(corpus, {.topics = 2,
                          .iterations = 12,
                          .alpha = 0.7,
                          .beta = 0.4,
                          .fixed_priors = true,
                          .seed = static_cast<std::uint64_t>(chain),
                          .threads = 1})
        .assignments;
  };
  CHECK(posterior_p_value(corpus, {{0.7, 0.7}, 0.4}, 6000, final_state) > 1e-4);
}

TEST_CASE("every kernel ends in the exact posterior, with several groups and no lag") {
  const TableShape shape = GENERATE(from_range(kKernels));
  CAPTURE(shape.kernel, shape.longest_list, shape.float_limit);
  Corpus corpus = make_corpus({{0, 0}, {1}, {0}}, 2);
  const Priors priors{{0.6, 0.9, 1.4}, 0.5, {{.word = 1, .topic = 2, .weight = 0.8}}};
  const Workers workers(1);
  Tokens tokens(3, training_words(corpus), 2, workers);
  const Schedule schedule(tokens.offsets, {.slices = 12, .lane_tokens = 1, .group_lanes = 1});
  REQUIRE(schedule.groups() == 3);
  for (std::uint64_t slice = 0; slice < schedule.slices(); ++slice) {
    REQUIRE(schedule.tokens(0, slice) + schedule.tokens(1, slice) + schedule.tokens(2, slice) <= 1);
  }
  const auto final_state = [&](int chain) {
    std::ranges::fill(tokens.topics.span(), 0);
    Counts counts(3, tokens, priors.word_priors, shape, workers);
    counts.count_all(tokens);
    CpuSweeper sweeper(tokens, std::move(counts), schedule, workers);
    for (int sweep = 0; sweep < 10; ++sweep) sweeper.sweep(priors, {}, Rng(chain).stream(sweep));
    return std::vector(tokens.topics.span().begin(), tokens.topics.span().end());
  };
  CHECK(posterior_p_value(corpus, priors, 10'000, final_state) > 1e-4);
}

TEST_CASE("evenly spaced uniforms give each topic its exact share, on every target") {
  const TableShape shape = GENERATE(from_range(kKernels));
  const std::size_t topics = GENERATE(1, 3, 8, 9, 16, 31, 40, 131);
  if (shape.kernel == Kernel::kNarrow && topics > kMaxNarrowTopics) return;
  CAPTURE(shape.kernel, shape.longest_list, shape.float_limit, topics);
  FirstTokens first(topics, shape);
  constexpr int kDraws = 2048;
  std::vector<std::vector<double>> shares(kGroupLanes, std::vector<double>(topics));
  for (int i = 0; i < kDraws; ++i) {
    const auto drawn = first.draw((static_cast<float>(i) + 0.5F) / kDraws);
    for (std::size_t l = 0; l < kGroupLanes; ++l) shares[l].at(drawn[l]) += 1.0 / kDraws;
  }
  double worst = 0;
  for (std::size_t l = 0; l < kGroupLanes; ++l) {
    const std::vector<double> exact = first.exact(l);
    for (std::size_t k = 0; k < topics; ++k)
      worst = std::max(worst, std::abs(shares[l][k] - exact[k]));
  }
  // A topic has at most two intervals of the uniform, and each is off by less than one draw.
  CHECK(worst < 2.0 / kDraws);

  for (const float uniform : {0.0F, 0x1p-24F, 0.37F, 1 - 0x1p-23F, 1 - 0x1p-24F}) {
    const auto drawn = first.draw(uniform);
    CHECK(std::ranges::max(drawn) < topics);
    for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
      hwy::SetSupportedTargetsForTest(left);
      CHECK(first.draw(uniform) == drawn);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST_CASE("uniforms are even, and never 1") {
  std::vector<float> uniforms(1 << 16);
  fill_uniforms(Rng(3), uniforms);
  std::vector<double> pairs(256);
  for (std::size_t i = 0; i + kGroupLanes < uniforms.size(); ++i) {
    if (i / kGroupLanes % 2 == 0)
      ++pairs.at(static_cast<int>(uniforms[i] * 16) * 16 +
                 static_cast<int>(uniforms[i + kGroupLanes] * 16));
  }
  double statistic = 0;
  for (const double seen : pairs) statistic += (seen - 128) * (seen - 128) / 128;
  CHECK(boost::math::gamma_q(255 / 2.0, statistic / 2) > 1e-4);
  CHECK(std::ranges::max(uniforms) < 1);
}

}  // namespace polya::sampler
