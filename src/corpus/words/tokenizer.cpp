#include "corpus/words/tokenizer.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "corpus/unicode.hpp"
#include "corpus/words/debris.hpp"
#include "corpus/words/segmenter.hpp"

namespace polya {
namespace {

constexpr std::size_t kKeyBytes = 16;
constexpr std::size_t kLongestRemembered = 64;  // Bytes. Longer runs seldom come again.
constexpr std::size_t kMaxRemembered = 500'000;

/// A short run's own bytes, padded with zeros, or a longer one's hash with its last byte set.
struct Key {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const Key&) const = default;
};

struct KeyHash {
  std::size_t operator()(const Key& key) const {
    const auto product =
        static_cast<__uint128_t>(key.low ^ 0x9E3779B97F4A7C15) * (key.high ^ 0xBF58476D1CE4E5B9);
    return static_cast<std::size_t>(product ^ (product >> 64));
  }
};

/// A mask of the bytes before the first that is a space or less; all ones if there is none.
std::uint64_t before_blank(std::uint64_t bytes) {
  const std::uint64_t blank = (bytes - 0x2121212121212121) & ~bytes & 0x8080808080808080;
  return ((blank & -blank) >> 7) - 1;
}

/// Measures the run at the start of `text` and makes its key, with no branch on a short one's
/// length: that branch would be mispredicted about once a word.
inline std::size_t read_run(std::string_view text, Key& key) {
  static_assert(std::endian::native == std::endian::little && sizeof(Key) == kKeyBytes);
  std::array<std::uint64_t, 2> bytes{};
  if (text.size() >= kKeyBytes) {
    std::memcpy(bytes.data(), text.data(), kKeyBytes);
  } else {
    std::memcpy(bytes.data(), text.data(), text.size());
  }
  const std::uint64_t low = before_blank(bytes[0]);
  const std::uint64_t high = before_blank(bytes[1]) & -(low >> 63);
  key = {bytes[0] & low, bytes[1] & high};
  std::size_t size = (std::countr_one(low) + std::countr_one(high)) / 8;
  if (size < kKeyBytes) return size;
  while (size < text.size() && !is_blank(text[size])) ++size;
  const XXH128_hash_t hash = XXH3_128bits(text.data(), size);
  key = {hash.low64, hash.high64 | (std::uint64_t{1} << 63)};
  return size;
}

}  // namespace

/// The terms of the runs that have been seen.
class Tokenizer::Memo {
 public:
  /// A term with its place in the run. In the map, a run of any other number of terms has instead
  /// where they start in `pool_`.
  struct Item {
    TermId term = 0;
    std::uint8_t begin = 0;
    std::uint8_t end = 0;
    std::uint8_t count = 1;
  };

  /// Null as its data() if the run is not known.
  std::span<const Item> find(const Key& key) const {
    const auto found = runs_.find(key);
    return found == runs_.end() ? std::span<const Item>() : items(found->second);
  }

  void add(const Key& key, std::span<const Item> terms) {
    if (runs_.size() >= kMaxRemembered) return;
    const Item pooled{.term = static_cast<TermId>(pool_.size()),
                      .count = static_cast<std::uint8_t>(terms.size())};
    const bool added = runs_.emplace(key, terms.size() == 1 ? terms.front() : pooled).second;
    if (added && terms.size() > 1) pool_.insert(pool_.end(), terms.begin(), terms.end());
  }

  void take_from(Memo& other) {
    for (const auto& [key, item] : other.runs_) add(key, other.items(item));
    other = {};
  }

 private:
  std::span<const Item> items(const Item& item) const {
    return {item.count == 1 ? &item : pool_.data() + item.term, item.count};
  }

  tsl::robin_map<Key, Item, KeyHash> runs_;
  std::vector<Item> pool_{Item{}};  // Never empty, so that a run of no terms has an address.
};

struct Tokenizer::Worker {
  std::unique_ptr<Segmenter> segmenter;
  Memo memo;  // What shared_ lacks.
  TermList run;
  std::vector<Memo::Item> items;
};

Tokenizer::Tokenizer(const TextSettings& settings, Mode mode, StringTable& terms, int workers)
    : settings_(settings),
      mode_(mode),
      terms_(terms),
      shared_(std::make_unique<Memo>()),
      workers_(workers) {}

Tokenizer::~Tokenizer() = default;

void Tokenizer::segment(std::string_view chunk, Worker& worker) {
  TermList& run = worker.run;
  run.terms.clear();
  run.places.clear();
  if (mode_.verbatim) {
    const std::scoped_lock lock(terms_mutex_);
    run.terms.push_back(terms_.add(chunk));
    run.places.push_back({0, static_cast<std::uint32_t>(chunk.size())});
    return;
  }
  if (!worker.segmenter) worker.segmenter = std::make_unique<Segmenter>(settings_);
  const std::vector<Piece>& pieces = worker.segmenter->split(chunk);
  const std::scoped_lock lock(terms_mutex_);
  for (const Piece& piece : pieces) {
    if (piece.kind == kPunctuationTerm && !mode_.punctuation) continue;
    run.terms.push_back(piece.kind == kFirstWord ? terms_.add(piece.word) : piece.kind);
    run.places.push_back(piece.place);
  }
}

template <bool kPlaces>
void Tokenizer::split_line(std::string_view text, Place line, Worker& worker, TermList& out) {
  // One worker needs no memory of its own.
  Memo& memo = workers_.size() == 1 ? *shared_ : worker.memo;
  for (std::uint32_t at = line.begin; at < line.end;) {
    if (is_blank(text[at])) {
      ++at;
      continue;
    }
    const auto append = [&](TermId term, std::uint32_t begin, std::uint32_t end) {
      out.terms.push_back(term);
      if constexpr (kPlaces) out.places.push_back({at + begin, at + end});
    };
    Key key;
    const std::size_t size = read_run({text.data() + at, text.size() - at}, key);
    std::span<const Memo::Item> known = shared_->find(key);
    if (known.data() == nullptr) known = worker.memo.find(key);
    for (const Memo::Item& item : known) append(item.term, item.begin, item.end);
    if (known.data() == nullptr) {
      segment(text.substr(at, size), worker);
      worker.items.clear();
      for (std::size_t i = 0; i < worker.run.terms.size(); ++i) {
        const auto [begin, end] = worker.run.places[i];
        append(worker.run.terms[i], begin, end);
        worker.items.push_back({worker.run.terms[i], static_cast<std::uint8_t>(begin),
                                static_cast<std::uint8_t>(end)});
      }
      if (size <= kLongestRemembered) memo.add(key, worker.items);
    }
    at += size + 1;
  }
}

void Tokenizer::split(std::string_view text, int worker, bool with_places, TermList& out) {
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    const std::string_view line = text.substr(begin, end - begin);
    const Place place{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
    const bool is_noise = !mode_.verbatim && is_boilerplate(line);
    if (is_noise || (mode_.punctuation && trim(line).empty())) {
      out.terms.push_back(is_noise ? kNoiseTerm : kPunctuationTerm);
      if (with_places) out.places.push_back(place);
    } else if (with_places) {
      split_line<true>(text, place, workers_[worker], out);
    } else {
      split_line<false>(text, place, workers_[worker], out);
    }
    begin = end + 1;
  }
}

void Tokenizer::take(std::span<const std::string> tokens, TermList& out) {
  if (tokens.empty()) return;
  const std::scoped_lock lock(terms_mutex_);
  for (const std::string& token : tokens) {
    if (!token.empty()) out.terms.push_back(terms_.add(token));
  }
}

void Tokenizer::share_memory() {
  for (Worker& worker : workers_) shared_->take_from(worker.memo);
}

}  // namespace polya
