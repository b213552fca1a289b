#include "corpus/words/segmenter.hpp"

#include <fmt/core.h>
#include <unicode/brkiter.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/ubrk.h>
#include <unicode/utext.h>
#include <unicode/uversion.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "corpus/unicode.hpp"
#include "corpus/words/debris.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

constexpr std::size_t kLongestWord = 64;        // Characters.
constexpr std::size_t kLongestSpelling = 4096;  // In bytes. Nothing longer is worth folding.

// These are no words on their own, and are written both with a hyphen and without.
constexpr std::array<std::string_view, 8> kPrefixes{"anti", "co",  "e",  "neo",
                                                    "non",  "pre", "re", "semi"};

/// Whether the text is all of U+4E00 to U+9FFF: letters that folding leaves as they are.
bool is_plain_han(std::string_view text) {
  for (; text.size() >= 3; text.remove_prefix(3)) {
    const int lead = static_cast<unsigned char>(text[0]) << 8 | static_cast<unsigned char>(text[1]);
    if (lead < 0xE4B8 || lead > 0xE9BF) return false;
  }
  return text.empty();
}

void check(UErrorCode status) {
  if (U_FAILURE(status)) throw Error(fmt::format("ICU cannot split text: {}", u_errorName(status)));
}

}  // namespace

/// Cuts text in segments at ICU's word boundaries.
class Segmenter::Boundaries {
 public:
  struct Segment {
    Place place;
    bool is_word;
  };

  Boundaries() {
    UErrorCode status = U_ZERO_ERROR;
    iterator_.reset(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    composer_ = icu::Normalizer2::getNFCInstance(status);
    text_.adoptInstead(utext_openUTF8(nullptr, "", 0, &status));
    check(status);
  }

  /// `text` in its composed form (NFC), valid until the next call. Most text already is.
  std::string_view compose(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::StringPiece piece(text.data(), static_cast<std::int32_t>(text.size()));
    if (composer_->isNormalizedUTF8(piece, status) != 0) return text;
    composed_.clear();
    icu::StringByteSink<std::string> sink(&composed_);
    composer_->normalizeUTF8(0, piece, sink, nullptr, status);
    check(status);
    return composed_;
  }

  void cut(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    utext_openUTF8(text_.getAlias(), text.data(), static_cast<std::int64_t>(text.size()), &status);
    iterator_->setText(text_.getAlias(), status);
    check(status);
    segments.clear();
    bool after_katakana = false;
    for (std::uint32_t begin = 0; begin < text.size();) {
      const auto end = static_cast<std::uint32_t>(iterator_->next());
      const std::string_view segment = text.substr(begin, end - begin);
      // ICU's own verdict misses a word that ends in a joiner, as in "edge_".
      const bool is_word =
          iterator_->getRuleStatus() >= UBRK_WORD_NONE_LIMIT || has_letter(segment);
      // The dictionary cuts a borrowed word that it lacks in syllables, so katakana stay together.
      const bool katakana = is_word && !is_plain_han(segment) && is_all_katakana(segment);
      if (std::exchange(after_katakana, katakana) && katakana) {
        segments.back().place.end = end;
      } else {
        segments.push_back({{begin, end}, is_word});
      }
      begin = end;
    }
  }

  std::vector<Segment> segments;

 private:
  std::unique_ptr<icu::BreakIterator> iterator_;
  const icu::Normalizer2* composer_ = nullptr;
  icu::LocalUTextPointer text_;
  std::string composed_;
};

Segmenter::Segmenter(const TextSettings& settings)
    : settings_(settings), boundaries_(std::make_unique<Boundaries>()) {}

Segmenter::~Segmenter() = default;

const std::vector<Piece>& Segmenter::split(std::string_view chunk) {
  pieces_.clear();
  const std::string_view composed = boundaries_->compose(chunk);
  std::uint32_t done = 0;
  const bool kept_whole = !settings_.keep_words.empty() &&
                          std::ranges::binary_search(settings_.keep_words, fold(composed));
  while (const auto debris = kept_whole ? std::nullopt : find_debris(composed.substr(done))) {
    split_clean(composed.substr(done, debris->begin), done);
    const auto end = static_cast<std::uint32_t>(done + debris->end);
    pieces_.push_back({.kind = debris->kind, .place = {done, end}});
    done = end;
  }
  split_clean(composed.substr(done), done);
  if (composed.data() != chunk.data()) {  // Composing moved the bytes.
    for (Piece& piece : pieces_) piece.place = {0, static_cast<std::uint32_t>(chunk.size())};
  }
  return pieces_;
}

void Segmenter::split_clean(std::string_view text, std::uint32_t offset) {
  if (text.empty()) return;
  boundaries_->cut(text);
  const auto& segments = boundaries_->segments;
  for (std::size_t at = 0; at < segments.size();) {
    std::size_t matched = match_kept(text, at, offset);
    if (matched == 0) matched = match_prefixed(text, at, offset);
    at += matched;
    if (matched > 0) continue;
    const auto [place, is_word] = segments[at++];
    add_segment(place.in(text), is_word, {offset + place.begin, offset + place.end});
  }
}

/// Adds the longest kept word that the segments from `first` spell, and returns how many it took.
std::size_t Segmenter::match_kept(std::string_view text, std::size_t first, std::uint32_t offset) {
  const std::vector<std::string>& kept = settings_.keep_words;
  if (kept.empty()) return 0;
  const auto& segments = boundaries_->segments;
  const std::uint32_t begin = segments[first].place.begin;
  std::size_t matched = 0;
  for (std::size_t last = first; last < std::min(segments.size(), first + kLongestWord); ++last) {
    const std::uint32_t end = segments[last].place.end;
    const std::string spelled = fold(text.substr(begin, end - begin));
    const auto candidate = std::ranges::lower_bound(kept, spelled);
    if (candidate == kept.end() || !candidate->starts_with(spelled)) break;
    if (*candidate != spelled) continue;
    if (matched > 0) pieces_.pop_back();
    pieces_.push_back({.word = spelled, .place = {offset + begin, offset + end}});
    matched = last - first + 1;
  }
  return matched;
}

/// Adds "co-operation" as "cooperation", and returns how many segments that took.
std::size_t Segmenter::match_prefixed(std::string_view text, std::size_t first,
                                      std::uint32_t offset) {
  const auto rest = std::span(boundaries_->segments).subspan(first);
  if (rest.size() < 3) return 0;
  const auto part = [&](std::size_t at) { return rest[at].place.in(text); };
  if (part(1) != "-" || !has_letter(part(2)) || std::ranges::count(kPrefixes, fold(part(0))) == 0) {
    return 0;
  }
  add_segment(std::string(part(0)).append(part(2)), /*is_word=*/true,
              {offset + rest[0].place.begin, offset + rest[2].place.end});
  return 3;
}

void Segmenter::add_segment(std::string_view text, bool is_word, Place place) {
  if (is_word && text.size() > kLongestSpelling) {
    pieces_.push_back({.kind = kNoiseTerm, .place = place});
    return;
  }
  if (is_word && text.size() <= 3 * kLongestWord && is_plain_han(text)) {
    pieces_.push_back({.word = std::string(text), .place = place});
    return;
  }
  std::string word = fold(text);
  word.erase(word.find_last_not_of("_'") + 1);
  word.erase(0, word.find_first_not_of("_'"));
  if (!is_word || word.empty()) {
    const bool joins = word == " " || word == "-" || word == "\u2010";  // As in climate-change.
    if (!joins) pieces_.push_back({.kind = kPunctuationTerm, .place = place});
  } else if (!settings_.keep_numbers && is_number(word)) {
    pieces_.push_back({.kind = kNumberTerm, .place = place});
  } else if (count_characters(word) > kLongestWord || std::ranges::any_of(word, is_blank)) {
    pieces_.push_back({.kind = kNoiseTerm, .place = place});
  } else {
    pieces_.push_back({.word = std::move(word), .place = place});
  }
}

std::string icu_version() {
  UVersionInfo version;
  std::array<char, U_MAX_VERSION_STRING_LENGTH> text{};
  u_getVersion(version);
  u_versionToString(version, text.data());
  return text.data();
}

}  // namespace polya
