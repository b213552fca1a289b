// Finding words with ICU, which is the one definition of a word.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/words/terms.hpp"
#include "polya/text_settings.hpp"

namespace polya {

/// A word, or something between words.
struct Piece {
  TermId kind = kFirstWord;  ///< kFirstWord for any word.
  std::string word;          ///< Folded.
  Place place;
};

/// Serves one thread.
class Segmenter {
 public:
  /// `settings` must outlive it.
  explicit Segmenter(const TextSettings& settings);
  ~Segmenter();

  /// The pieces of a run of characters without white space, valid until the next call.
  const std::vector<Piece>& split(std::string_view chunk);

 private:
  class Boundaries;

  void split_clean(std::string_view text, std::uint32_t offset);
  std::size_t match_kept(std::string_view text, std::size_t first, std::uint32_t offset);
  std::size_t match_prefixed(std::string_view text, std::size_t first, std::uint32_t offset);
  void add_segment(std::string_view text, bool is_word, Place place);

  const TextSettings& settings_;
  std::unique_ptr<Boundaries> boundaries_;
  std::vector<Piece> pieces_;
};

/// The version of ICU, whose dictionaries and rules decide where words end.
std::string icu_version();

}  // namespace polya
