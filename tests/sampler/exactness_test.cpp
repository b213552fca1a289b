// The sampler draws from the right distribution.
#include <hwy/targets.h>

#include <array>
#include <optional>

#include "catch.hpp"
#include "checks.hpp"
#include "polya/train.hpp"
#include "sampler/cpu_sweeper.hpp"

namespace polya::sampler {

namespace {

const std::vector<TableShape> kKernels = {
    {.kernel = Kernel::kNarrow},
    {.kernel = Kernel::kWide},
    {.kernel = Kernel::kWide, .short_limit = 2, .float_limit = 200},
    {.kernel = Kernel::kSparse, .longest_list = 1000},
    {.kernel = Kernel::kSparse, .longest_list = 1},
    {.kernel = Kernel::kSparse, .short_limit = 2}};

using Uniforms = std::array<float, kSparseUniforms>;

/// Lanes whose first tokens can be drawn again and again from one state, with chosen uniforms.
class FirstTokens {
 public:
  FirstTokens(std::size_t topics, const TableShape& shape)
      : corpus_(themed_corpus(60, 30, 3)),
        tokens_(tokens_of(corpus_)),
        priors_{{}, 0.3, {{.word = 0, .topic = 0, .weight = 2.5}}},
        table_(topics, tokens_.frequencies, priors_.word_priors, shape),
        totals_(topics),
        scratch_(topics) {
    corpus_.documents = documents_of(tokens_);
    Rng rng(topics);
    for (std::size_t k = 0; k < topics; ++k) priors_.alpha.push_back(0.05 + rng.uniform());
    for (std::uint64_t t = 0; t < tokens_.size(); ++t) {
      tokens_.topics[t] = rng.below(1 + rng.below(topics));
      const Move arrival{tokens_.words()[t], 0, tokens_.topics[t]};
      table_.add({&arrival, 1}, totals_.data());
    }
    for (std::size_t d = 0; documents_.size() < kGroupLanes; ++d) {
      if (!tokens_.topics_of(d).empty()) documents_.push_back(d);
    }
    conditional_.emplace(priors_, 30, Power{});
  }

  std::vector<double> exact(std::size_t lane) const {
    Reference reference(corpus_, priors_,
                        {tokens_.topics.span().begin(), tokens_.topics.span().end()});
    return reference.conditional(documents_[lane], first(lane));
  }

  void put(std::size_t lane, TopicId topic) {
    const Move move{tokens_.words()[first(lane)], std::exchange(tokens_.topics[first(lane)], topic),
                    topic};
    table_.apply({&move, 1}, totals_.data());
    table_.reshape(0, 30);
    conditional_->set_totals(totals_);
  }

  /// Draws the first `lanes` lanes, and returns the topic of the last.
  TopicId draw(std::size_t lanes, Uniforms uniforms, float shift) {
    std::array<LaneCursor, kGroupLanes> cursors;
    std::array<TopicId, kGroupLanes> topics{};
    for (std::size_t l = 0; l < lanes; ++l) {
      cursors[l] = {first(l), first(l) + 1, documents_[l], first(l), first(l)};
      topics[l] = tokens_.topics[first(l)];
    }
    std::array<float, kSparseUniforms * kGroupLanes> by_lane{};
    for (std::size_t i = 0; i < by_lane.size(); ++i) by_lane[i] = uniforms[i / kGroupLanes];
    std::array<Move, kGroupLanes> moves{};
    draw_topics({*conditional_, table_, tokens_, std::span(cursors).first(lanes),
                 in_documents_.data(), 1, by_lane.data(), shift, scratch_},
                moves.data());
    for (std::size_t l = 0; l < lanes; ++l) std::swap(topics[l], tokens_.topics[first(l)]);
    return topics[lanes - 1];
  }

 private:
  std::uint64_t first(std::size_t lane) const { return tokens_.offsets[documents_[lane]]; }

  Workers workers_{1};
  Corpus corpus_;
  Tokens tokens_;
  Priors priors_;
  WordTable table_;
  std::vector<std::int64_t> totals_;
  KernelScratch scratch_;
  std::optional<Conditional> conditional_;
  Pages<std::int32_t> in_documents_{4096};
  std::vector<std::size_t> documents_;
};

/// Points that fill the cube evenly: multiples of three irrational steps.
Uniforms even_uniforms(int point) {
  const auto coordinate = [&](double step) {
    return static_cast<float>(std::floor(std::fmod(point * step, 1) * 0x1p24) * 0x1p-24);
  };
  return {coordinate(0.8191725134), coordinate(0.6710436067), coordinate(0.5497004779)};
}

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
  Tokens tokens = tokens_of(corpus);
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

TEST_CASE("a draw leaves the exact conditional in place, and stays put less than a plain one") {
  const TableShape shape = GENERATE(from_range(kKernels));
  const std::size_t topics = GENERATE(2, 3, 8, 9, 16, 31, 40, 131);
  if (shape.kernel == Kernel::kNarrow && topics > kMaxNarrowTopics) return;
  const std::size_t lane = topics % kGroupLanes;
  CAPTURE(shape.kernel, shape.longest_list, shape.float_limit, topics);
  FirstTokens first(topics, shape);
  const std::vector<double> exact = first.exact(lane);
  std::vector<double> shares(topics);
  double stays = 0;
  int point = 0;
  for (std::size_t from = 0; from < topics; ++from) {
    first.put(lane, from);
    const int draws = 16 + static_cast<int>(20'000 * exact[from]);
    for (int i = 0; i < draws; ++i) {
      const TopicId to = first.draw(lane + 1, even_uniforms(++point), 0.45F);
      shares.at(to) += exact[from] / draws;
      stays += to == from ? exact[from] / draws : 0;
    }
  }
  double worst = 0;
  for (std::size_t k = 0; k < topics; ++k) worst = std::max(worst, std::abs(shares[k] - exact[k]));
  CHECK(worst < 0.0025);
  CHECK(stays < 0.95 * std::inner_product(exact.begin(), exact.end(), exact.begin(), 0.0));
}

TEST_CASE("extreme uniforms give a topic, and the same one on every target") {
  const TableShape shape = GENERATE(from_range(kKernels));
  const std::size_t topics = GENERATE(1, 3, 9, 40, 131);
  if (shape.kernel == Kernel::kNarrow && topics > kMaxNarrowTopics) return;
  CAPTURE(shape.kernel, shape.longest_list, shape.float_limit, topics);
  FirstTokens first(topics, shape);
  first.put(0, 0);
  constexpr std::array kExtremes{0.0F, 0x1p-24F, 0.37F, 1 - 0x1p-23F, 1 - 0x1p-24F};
  const auto draw_all = [&] {
    std::vector<TopicId> drawn;
    for (std::size_t i = 0; i < 625; ++i) {
      drawn.push_back(first.draw(i % kGroupLanes + 1,
                                 {kExtremes[i % 5], kExtremes[i / 5 % 5], kExtremes[i / 25 % 5]},
                                 shift_for(kExtremes[i / 125])));
    }
    return drawn;
  };
  const std::vector<TopicId> drawn = draw_all();
  CHECK(std::ranges::max(drawn) < topics);
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    hwy::SetSupportedTargetsForTest(left);
    CHECK(draw_all() == drawn);
  }
  hwy::SetSupportedTargetsForTest(0);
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
