#include "corpus/words/tokenizer.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "corpus/unicode.hpp"
#include "corpus/words/debris.hpp"
#include "corpus/words/markup.hpp"
#include "corpus/words/segmenter.hpp"

namespace polya {

struct Tokenizer::Worker {
  struct Run {
    RunKey key;
    Place place;
  };

  std::unique_ptr<Segmenter> segmenter;
  RunMemo memo;               // What shared_ lacks.
  std::array<Run, 64> ahead;  // Runs whose slots are on their way from memory.
  TermList run;               // The terms of the last new run.
  std::vector<RunMemo::Item> items;
};

Tokenizer::Tokenizer(const TextSettings& settings, Mode mode, StringTable& terms, int workers)
    : settings_(settings), mode_(mode), terms_(terms), workers_(workers) {}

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

void Tokenizer::remember(const RunKey& key, Worker& worker) {
  worker.items.clear();
  for (std::size_t at = 0; at < worker.run.terms.size(); ++at) {
    const auto [begin, end] = worker.run.places[at];
    worker.items.push_back(
        {worker.run.terms[at], static_cast<std::uint8_t>(begin), static_cast<std::uint8_t>(end)});
  }
  (workers_.size() == 1 ? shared_ : worker.memo).add(key, worker.items);
}

/// Reads some runs from the start of `line` into worker.ahead, and returns how many.
std::size_t Tokenizer::look_ahead(std::string_view text, Place& line, Worker& worker) const {
  std::size_t count = 0;
  std::uint32_t at = line.begin;
  while (at < line.end && count < worker.ahead.size()) {
    if (!is_blank(text[at])) {
      auto& [key, place] = worker.ahead[count++];
      const auto size = static_cast<std::uint32_t>(read_run({&text[at], text.size() - at}, key));
      shared_.prefetch(key);
      place = {at, at + size};
      at += size;
    }
    ++at;
  }
  line.begin = at;
  return count;
}

template <bool kPlaces>
void Tokenizer::split_line(std::string_view text, Place line, Worker& worker, TermList& out) {
  while (const std::size_t count = look_ahead(text, line, worker)) {
    for (const Worker::Run& run : std::span(worker.ahead).first(count)) {
      const std::uint32_t start = run.place.begin;
      const auto append = [&](TermId term, std::uint32_t begin, std::uint32_t end) {
        out.terms.push_back(term);
        if constexpr (kPlaces) out.places.push_back({start + begin, start + end});
      };
      auto known = shared_.find(run.key);
      if (!known) known = worker.memo.find(run.key);
      if (known) {
        for (const RunMemo::Item& item : *known) append(item.term, item.begin, item.end);
        continue;
      }
      segment(run.place.in(text), worker);
      for (std::size_t at = 0; at < worker.run.terms.size(); ++at) {
        append(worker.run.terms[at], worker.run.places[at].begin, worker.run.places[at].end);
      }
      if (run.place.end - start <= RunMemo::kLongestRun) remember(run.key, worker);
    }
  }
}

void Tokenizer::split(std::string_view text, int worker, bool with_places, TermList& out) {
  std::string plain;
  if (!mode_.verbatim) text = without_markup(text, plain);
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
  for (Worker& worker : workers_) shared_.take_from(worker.memo);
}

}  // namespace polya
