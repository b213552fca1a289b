#include "sampler/dealer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "polya/error.hpp"
#include "polya/interrupt.hpp"
#include "sampler/schedule.hpp"

namespace polya::sampler {
namespace {

constexpr std::uint64_t kMaxDocumentTokens = std::numeric_limits<std::int32_t>::max();
constexpr std::size_t kMaxDocuments = 4'000'000'000;
constexpr std::size_t kTasksPerWorker = 8;
constexpr std::int32_t kNobody = -1;

/// Calls `visit(document, worker)` in parallel for the documents [first, end).
template <typename Visit>
void for_documents(std::size_t first, std::size_t end, const Workers& workers, Visit visit) {
  const std::size_t grain = (end - first) / (kTasksPerWorker * workers.size()) + 1;
  workers.for_ranges(end - first, grain, [&](std::size_t begin, std::size_t stop, int worker) {
    for (std::size_t d = first + begin; d < first + stop; ++d) visit(d, worker);
  });
}

/// Some whole documents of one rank, end to end and in text order.
struct Parcel {
  std::vector<WordId> words;
  std::vector<TopicId> topics;  ///< Perhaps none.
};

/// Puts parcels into Tokens, one after another.
class Unpacker {
 public:
  Unpacker(Tokens& tokens, const Workers& workers)
      : tokens_(tokens),
        workers_(workers),
        arrangers_(workers.size(), Arranger(tokens.frequencies.size())) {}

  bool finished() const { return next_ == tokens_.documents(); }

  void unpack(const Parcel& parcel) {
    const std::vector<std::uint64_t>& offsets = tokens_.offsets;
    const std::uint64_t start = offsets[next_];
    const std::size_t end =
        std::ranges::lower_bound(offsets, start + parcel.words.size()) - offsets.begin();
    for_documents(std::exchange(next_, end), end, workers_, [&](std::size_t d, int worker) {
      const std::size_t first = offsets[d] - start;
      const auto words = std::span(parcel.words).subspan(first, offsets[d + 1] - offsets[d]);
      const auto places = arrangers_[worker].places(words);
      const auto put = [&](auto& array, auto value_of) {
        for (std::size_t i = 0; i < places.size(); ++i) array[offsets[d] + places[i]] = value_of(i);
      };
      put(tokens_.low, [&](std::size_t i) { return static_cast<std::uint16_t>(words[i]); });
      if (tokens_.wide()) put(tokens_.high, [&](std::size_t i) { return words[i] >> 16; });
      if (!parcel.topics.empty())
        put(tokens_.topics, [&](std::size_t i) { return parcel.topics[first + i]; });
    });
  }

 private:
  Tokens& tokens_;
  const Workers& workers_;
  std::vector<Arranger> arrangers_;
  std::size_t next_ = 0;
};

template <typename T>
void append(std::vector<T>& to, std::span<const T> more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace

std::vector<std::uint64_t> count_words(const CorpusView& corpus, const Workers& workers) {
  const std::size_t vocabulary = corpus.outline().vocabulary.size();
  std::vector parts(workers.size(), std::vector<std::uint64_t>(vocabulary));
  corpus.for_each_batch([&](const RowBatch& batch) {
    check_interrupt();
    for_documents(batch.first, batch.end, workers, [&](std::size_t row, int worker) {
      if (corpus.is_held_out(row)) return;
      for (const WordId word : batch[row]) {
        if (word >= vocabulary) {
          throw InputError(fmt::format("document {} has word {}, but the vocabulary has {} words",
                                       row + 1, word, vocabulary));
        }
        ++parts[worker][word];
      }
    });
  });
  for (; parts.size() > 1; parts.pop_back()) {
    std::ranges::transform(parts.front(), parts.back(), parts.front().begin(), std::plus());
  }
  return std::move(parts.front());
}

std::vector<Share> Dealer::make_shares() {
  const std::vector<std::uint64_t>& rows = corpus_->outline().documents.offsets;
  if (rows.size() - 1 > kMaxDocuments)
    throw InputError(fmt::format("training takes at most {} documents", kMaxDocuments));
  owners_.assign(rows.size() - 1, kNobody);
  std::vector<std::uint64_t> offsets{0};
  offsets.reserve(rows.size());
  for (std::size_t row = 0; row < owners_.size(); ++row) {
    const std::uint64_t length = corpus_->is_held_out(row) ? 0 : rows[row + 1] - rows[row];
    if (length > kMaxDocumentTokens) {
      throw InputError(fmt::format("document {} has more than {} tokens; cut it with --chunk",
                                   row + 1, kMaxDocumentTokens));
    }
    if (length == 0) continue;
    owners_[row] = 0;
    offsets.push_back(offsets.back() + length);
  }
  if (offsets.back() == 0)
    throw InputError("there is no word to train on: every document is empty");

  const Schedule schedule(offsets, schedule_shape(offsets.back()));
  std::vector<std::int32_t> from_here(offsets.size(), kNobody);  // Where a lane starts, its rank.
  for (std::size_t group = 0; group < schedule.groups(); ++group) {
    for (const Lane& lane : schedule.lanes(group))
      from_here[lane.first_document] = static_cast<std::int32_t>(group % ranks_.size());
  }
  std::vector<Share> shares(ranks_.size(), {.ranks = ranks_,
                                            .all_tokens = offsets.back(),
                                            .all_documents = offsets.size() - 1,
                                            .all_groups = schedule.groups()});
  std::uint32_t number = 0;
  std::int32_t rank = 0;
  for (std::int32_t& owner : owners_) {
    if (owner == kNobody) continue;
    if (from_here[number] != kNobody) rank = from_here[number];
    owner = rank;
    Share& share = shares[rank];
    share.offsets.push_back(share.size() + offsets[number + 1] - offsets[number]);
    share.numbers.push_back(number++);
  }
  return shares;
}

Share Dealer::share_out(std::span<const std::uint64_t> frequencies) {
  std::vector<Share> shares = ranks_.leads() ? make_shares() : std::vector<Share>{{ranks_}};
  for (std::size_t rank = 1; rank < shares.size(); ++rank) {
    send(ranks_, rank, shares[rank].offsets, shares[rank].numbers);
    ranks_.flush();
  }
  Share& own = shares.front();
  if (!ranks_.leads()) ranks_.receive(0).read(own.offsets, own.numbers);
  own.frequencies.assign(frequencies.begin(), frequencies.end());
  broadcast(ranks_, own.frequencies, own.all_tokens, own.all_documents, own.all_groups);
  return std::move(own);
}

void Dealer::hand_out(Tokens& tokens, const TopicSource& source, const Workers& workers) const {
  Unpacker unpacker(tokens, workers);
  if (!ranks_.leads()) {
    for (Parcel parcel; !unpacker.finished(); unpacker.unpack(parcel))
      ranks_.receive(0).read(parcel.words, parcel.topics);
    return;
  }
  std::vector<Parcel> parcels(ranks_.size());
  std::vector<TopicId> topics;
  corpus_->for_each_batch([&](const RowBatch& batch) {
    check_interrupt();
    if (source) {
      topics.resize(batch.tokens.size());
      source(batch, topics);
    }
    for (std::size_t row = batch.first; row < batch.end; ++row) {
      if (owners_[row] == kNobody) continue;
      Parcel& parcel = parcels[owners_[row]];
      append(parcel.words, batch[row]);
      if (source) append<TopicId>(parcel.topics, batch.part_of(std::span(topics), row));
    }
    for (std::size_t rank = 1; rank < parcels.size(); ++rank) {
      const Parcel& parcel = parcels[rank];
      if (!parcel.words.empty()) send(ranks_, rank, parcel.words, parcel.topics);
    }
    ranks_.flush();
    unpacker.unpack(parcels.front());
    for (Parcel& parcel : parcels) {
      parcel.words.clear();
      parcel.topics.clear();
    }
  });
}

void Dealer::answer_requests(const Tokens& tokens) const {
  for (std::span<const TopicId> left = tokens.topics.span(); !left.empty();) {
    std::uint64_t wanted = 0;
    ranks_.receive(0).read(wanted);
    send(ranks_, 0, std::vector(left.data(), left.data() + wanted));
    ranks_.flush();
    left = left.subspan(wanted);
  }
}

void Dealer::collect(const Tokens& tokens, const TopicSink& sink, const Workers& workers) const {
  if (!ranks_.leads()) return answer_requests(tokens);
  std::vector<Arranger> arrangers(workers.size(), Arranger(tokens.frequencies.size()));
  std::span<const TopicId> own = tokens.topics.span();
  std::vector<std::vector<TopicId>> answers(ranks_.size());
  std::vector<TopicId> topics;
  corpus_->for_each_batch([&](const RowBatch& batch) {
    std::vector<std::uint64_t> wanted(ranks_.size());
    std::vector<std::uint64_t> starts(batch.end - batch.first);  // Of each row, in its answer.
    for (std::size_t row = batch.first; row < batch.end; ++row) {
      if (owners_[row] == kNobody) continue;
      starts[row - batch.first] = wanted[owners_[row]];
      wanted[owners_[row]] += batch[row].size();
    }
    for (std::size_t rank = 1; rank < ranks_.size(); ++rank) {
      if (wanted[rank] > 0) send(ranks_, rank, wanted[rank]);
    }
    for (std::size_t rank = 1; rank < ranks_.size(); ++rank) {
      if (wanted[rank] > 0) ranks_.receive(rank).read(answers[rank]);
    }
    topics.assign(batch.tokens.size(), 0);
    for_documents(batch.first, batch.end, workers, [&](std::size_t row, int worker) {
      if (owners_[row] == kNobody) return;
      const TopicId* answer = owners_[row] == 0 ? own.data() : answers[owners_[row]].data();
      const TopicId* arranged = answer + starts[row - batch.first];
      std::ranges::transform(arrangers[worker].places(batch[row]),
                             batch.part_of(std::span(topics), row).begin(),
                             [&](std::uint32_t place) { return arranged[place]; });
    });
    own = own.subspan(wanted.front());
    sink(topics);
  });
}

}  // namespace polya::sampler
