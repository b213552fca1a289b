// Several ranks, played by threads, must give the bits of one.
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "catch.hpp"
#include "checks.hpp"
#include "polya/error.hpp"
#include "polya/interrupt.hpp"
#include "sampler/exchange.hpp"
#include "sampler/training.hpp"
#include "scratch_folder.hpp"

namespace polya::sampler {
namespace {

struct PostOffice {
  std::size_t ranks;
  std::mutex mutex;
  std::condition_variable changed;
  std::map<std::pair<std::size_t, std::size_t>, std::deque<Message>> boxes;
  bool closed = false;
};

class ThreadRank final : public Ranks {
 public:
  ThreadRank(PostOffice& office, std::size_t rank) : office_(office), rank_(rank) {}

  std::size_t rank() const override { return rank_; }
  std::size_t size() const override { return office_.ranks; }
  std::size_t on_this_machine() const override { return 1; }
  std::uint64_t bytes_received() const override { return 0; }
  void poll() override {}
  void flush() override {}

  void send(std::size_t to, std::shared_ptr<const Message> message) override {
    const std::scoped_lock lock(office_.mutex);
    office_.boxes[{rank_, to}].push_back(*message);
    office_.changed.notify_all();
  }

  Message receive(std::size_t from) override {
    std::unique_lock lock(office_.mutex);
    auto& box = office_.boxes[{from, rank_}];
    office_.changed.wait(lock, [&] { return !box.empty() || office_.closed; });
    if (box.empty()) throw Interrupted("rank 0 has left");
    Message message = std::move(box.front());
    box.pop_front();
    return message;
  }

 private:
  PostOffice& office_;
  std::size_t rank_;
};

/// The ranks after 0, for as long as it lives.
class Helpers {
 public:
  explicit Helpers(PostOffice& office) : office_(office) {
    for (std::size_t rank = 1; rank < office.ranks; ++rank) {
      threads_.emplace_back([&office, rank] {
        ThreadRank ranks(office, rank);
        try {
          assist(ranks);
        } catch (const Interrupted&) {
          return;
        }
      });
    }
  }
  ~Helpers() {
    const std::scoped_lock lock(office_.mutex);
    office_.closed = true;
    office_.changed.notify_all();
  }

 private:
  PostOffice& office_;
  std::vector<std::jthread> threads_;
};

Trained train_on(std::size_t ranks, const Corpus& corpus, const TrainOptions& options,
                 const SweepObserver& observer = {}) {
  PostOffice office{ranks};
  const Helpers helpers(office);
  ThreadRank first(office, 0);
  const CorpusView view(corpus);
  std::vector<TopicId> assignments;
  Trained trained = Training(view, options, first).run(observer, [&](auto topics) {
    assignments.insert(assignments.end(), topics.begin(), topics.end());
  });
  trained.assignments = std::move(assignments);
  return trained;
}

}  // namespace

TEST_CASE("any number of ranks gives the bits of one") {
  // Four ranks or more net their moves here. Two documents are longer than a lane.
  Corpus corpus = themed_corpus(2000, 300, 10);
  for (const WordId word : {5, 250}) corpus.documents.push_back(std::vector<WordId>(4000, word));
  corpus.held_out = {0, 77, 1999};
  const TrainOptions options{.topics = GENERATE(20, 300), .iterations = 5, .threads = 1};
  const Trained one = train(corpus, options);
  for (const std::size_t ranks : {2, 5}) CHECK(same(train_on(ranks, corpus, options), one));
}

TEST_CASE("ranks take the same sample of a corpus that is too large to cluster whole") {
  // Many of these words are in no document of the sample.
  const Corpus corpus = themed_corpus(46'000, 300'000, 10);
  const TrainOptions options{.topics = 4, .iterations = 1, .threads = 1};
  const Trained one = train(corpus, options);
  CHECK(same(train_on(3, corpus, options), one));
}

TEST_CASE("threads work inside each rank") {
  const Corpus corpus = themed_corpus(GENERATE(4200, 5200), 400, 10);
  TrainOptions options{.topics = 9, .iterations = 1, .threads = 1};
  const Trained one = train(corpus, options);
  // The first has two threads that share net moves; the second five, with a part of the table each.
  options.threads = 5;
  CHECK(same(train_on(corpus.documents.size() == 4200 ? 4 : 2, corpus, options), one));
}

TEST_CASE("ranks agree on seeded founders, on repairs and on going on") {
  const Corpus corpus = themed_corpus(900, 600, 15);
  TrainOptions options{.topics = 12, .iterations = 30, .threads = 1};
  options.seed_topics = {{"a", {"w0", "w41"}}, {"b", {"w1", "w80"}}};
  const Trained one = train(corpus, options);
  CHECK(same(train_on(3, corpus, options), one));

  const std::uint64_t known = corpus.documents.offsets[500];
  const Origin origin{one.model, {one.assignments.data(), one.assignments.data() + known}};
  options = {.topics = 12, .iterations = 2, .threads = 1, .from = &origin};
  CHECK(same(train_on(3, corpus, options), train(corpus, options)));
}

TEST_CASE("a rank may have nothing to do") {
  const Corpus corpus = GENERATE(make_corpus({{}, {0}}, 1), themed_corpus(30, 20, 2));
  const TrainOptions options{.topics = GENERATE(1, 3), .iterations = 3, .chains = 2};
  const Trained one = train(corpus, options);
  const Trained several = train_on(4, corpus, options);
  CHECK(same(several, one));
  CHECK(several.other_chains.at(0).counts == one.other_chains.at(0).counts);
}

TEST_CASE("a checkpoint serves any number of ranks") {
  const Corpus corpus = themed_corpus(900, 900, 5);
  TrainOptions options{.topics = 5, .iterations = 14, .threads = 1};
  const Trained whole = train(corpus, options);
  const ScratchFolder folder;
  options.checkpoints = {.file = folder / "checkpoint", .resume = true};
  int sweep = 0;
  const auto observe = [&](const SweepReport& report) { sweep = report.sweep; };
  for (const auto& [ranks, stop] : {std::pair(3, 4), {1, 10}, {2, 12}}) {
    const InterruptScope scope([&, last = stop] { return sweep == last; });
    CHECK_THROWS_AS(train_on(ranks, corpus, options, observe), Interrupted);
  }
  CHECK(same(train_on(3, corpus, options), whole));
}

TEST_CASE("a packet carries the greatest word and topic") {
  const auto [words, topics, bytes] = GENERATE(table<std::size_t, std::size_t, std::size_t>(
      {{1, 1, 1}, {65'536, 256, 4}, {65'537, 256, 5}, {std::size_t{1} << 32, 50'000, 8}}));
  const auto topic = static_cast<TopicId>(topics - 1);
  const std::vector<Move> moves{{static_cast<WordId>(words - 1), 0, topic}, {0, topic, 0}};
  const PacketFormat format(words, topics);
  const bool last = GENERATE(true, false);
  const auto packet = format.pack(moves, last);
  CHECK(packet->bytes().size() == 2 * bytes + 8);
  CHECK(PacketFormat::is_last(*packet) == last);
  std::vector<Move> unpacked(format.moves_in(*packet));
  format.unpack(*packet, unpacked.data());
  CHECK(std::ranges::equal(std::as_bytes(std::span(unpacked)), std::as_bytes(std::span(moves))));
}

TEST_CASE("net moves have the effect of all the moves, and none could be spared") {
  constexpr std::size_t kTopics = 6;
  Rng rng(1);
  const auto effect = [](std::span<const Move> moves) {
    std::vector<std::int64_t> changes(kTopics);
    for (const Move& move : moves) {
      --changes[move.from];
      ++changes[move.to];
    }
    return changes;
  };
  std::vector<std::int64_t> scratch(kTopics);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Move> moves(rng.below(40));
    for (Move& move : moves) move = {7, TopicId(rng.below(kTopics)), TopicId(rng.below(kTopics))};
    std::vector<Move> net(moves.size());
    net.resize(net_moves(moves, scratch, net.data()) - net.data());
    REQUIRE(effect(net) == effect(moves));
    std::size_t gains = 0;
    for (const std::int64_t change : effect(moves)) gains += std::max<std::int64_t>(change, 0);
    REQUIRE(net.size() == gains);
  }
}

}  // namespace polya::sampler
