// Text to terms, quickly. Most runs of characters between spaces have been seen before, so their
// terms are remembered and ICU sees each distinct run about once.
#pragma once

#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/words/run_memo.hpp"
#include "corpus/words/terms.hpp"
#include "polya/text_settings.hpp"

namespace polya {

struct TermList {
  std::vector<TermId> terms;
  std::vector<Place> places;  ///< One for each term, if they were asked for.
};

class Tokenizer {
 public:
  struct Mode {
    bool verbatim = false;     ///< Each run is one term, as it is.
    bool punctuation = false;  ///< Whether kPunctuationTerm is given. Only phrases need it.
  };

  /// `settings` must outlive it.
  Tokenizer(const TextSettings& settings, Mode mode, StringTable& terms, int workers);
  ~Tokenizer();

  /// Appends the terms of `text`. Different workers may call this at once.
  void split(std::string_view text, int worker, bool with_places, TermList& out);

  /// Appends each token as one term, unless it is empty. Likewise.
  void take(std::span<const std::string> tokens, TermList& out);

  /// Lets every worker use what each has remembered. No split() may be running.
  void share_memory();

 private:
  struct Worker;

  template <bool kPlaces>
  void split_line(std::string_view text, Place line, Worker& worker, TermList& out);
  std::size_t look_ahead(std::string_view text, Place& line, Worker& worker) const;
  void segment(std::string_view chunk, Worker& worker);
  void remember(const RunKey& key, Worker& worker);

  const TextSettings& settings_;
  Mode mode_;
  StringTable& terms_;
  std::mutex terms_mutex_;
  RunMemo shared_;
  std::vector<Worker> workers_;
};

}  // namespace polya
