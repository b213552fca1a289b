#include "corpus/words/debris.hpp"

#include <algorithm>
#include <array>

#include "corpus/unicode.hpp"

namespace polya {
namespace {

constexpr std::array<std::string_view, 24> kDomains{
    "com", "org", "edu", "gov", "mil", "int", "info", "uk", "de", "fr", "nl", "ru",
    "cn",  "jp",  "kr",  "br",  "ca",  "au",  "eu",   "ch", "se", "fi", "nz", "uucp"};

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }
bool is_letter(char c) { return is_lower(c) || is_upper(c); }
bool in_host(char c) { return is_alnum(c) || c == '.' || c == '-'; }
bool in_mailbox(char c) { return in_host(c) || is_one_of(c, "_%+"); }

template <typename Test>
std::size_t back_over(std::string_view text, std::size_t at, Test test) {
  while (at > 0 && test(text[at - 1])) --at;
  return at;
}

template <typename Test>
std::size_t forth_over(std::string_view text, std::size_t at, Test test) {
  while (at < text.size() && test(text[at])) ++at;
  return at;
}

/// A URL runs to a closing mark or to a character of three bytes, since Chinese and Japanese put no
/// space after it.
std::size_t end_of_url(std::string_view chunk, std::size_t at) {
  return forth_over(chunk, at, [](char c) {
    return static_cast<unsigned char>(c) < 0xE0 && !is_one_of(c, "\"<>");
  });
}

/// example.org, www.example.es and t.co/abc are hosts; asp.net and node.js are words.
std::optional<Debris> host_at(std::string_view chunk, std::size_t dot) {
  const std::size_t begin = back_over(chunk, dot, in_host);
  const std::size_t end = forth_over(chunk, dot, in_host);
  const std::string host =
      fold(chunk.substr(begin, back_over(chunk, end, [](char c) { return !is_alnum(c); }) - begin));
  const std::string_view domain = std::string_view(host).substr(host.rfind('.') + 1);
  const bool has_path = chunk.substr(end).starts_with('/');
  const bool is_host =
      host.starts_with("www.") || std::ranges::find(kDomains, domain) != kDomains.end() ||
      (domain == "net" && std::ranges::count(host, '.') > 1) ||
      (has_path && (domain == "co" || domain == "ly" || domain == "io" || domain == "be"));
  if (!is_host) return std::nullopt;
  return Debris{kAddressTerm, begin, has_path ? end_of_url(chunk, end) : end};
}

/// <p>, </div>, <br/>, and the start of a tag that goes on after a space.
std::optional<Debris> tag_at(std::string_view chunk, std::size_t open) {
  const std::size_t name = forth_over(chunk, open + 1, [](char c) { return c == '/'; });
  const std::size_t end = forth_over(chunk, name, is_alnum);
  if (end == name || (end < chunk.size() && !is_one_of(chunk[end], "/>"))) return std::nullopt;
  return Debris{kNoiseTerm, open, end};
}

/// &nbsp; and &#39;
std::optional<Debris> entity_at(std::string_view chunk, std::size_t start) {
  const std::size_t end =
      forth_over(chunk, start + 1, [](char c) { return is_alnum(c) || c == '#'; });
  if (end < start + 3 || !chunk.substr(end).starts_with(';')) return std::nullopt;
  return Debris{kNoiseTerm, start, end + 1};
}

/// Base64, uuencoding and hashes change between capitals, small letters, digits and symbols far
/// more often than anything people write.
bool is_encoded(std::string_view chunk) {
  constexpr std::size_t kShortest = 16;
  if (chunk.size() < kShortest || !std::ranges::all_of(chunk, is_ascii)) return false;
  enum class Sort { kNone, kUpper, kLower, kDigit, kSymbol } before = Sort::kNone;
  std::size_t changes = 0;
  for (const char c : chunk) {
    Sort sort = is_one_of(c, ".,;:/|-_()\"") ? Sort::kNone : Sort::kSymbol;
    if (is_digit(c)) sort = Sort::kDigit;
    if (is_letter(c)) sort = is_upper(c) ? Sort::kUpper : Sort::kLower;
    const bool capitalised = before == Sort::kUpper && sort == Sort::kLower;
    if (sort != before && sort != Sort::kNone && before != Sort::kNone && !capitalised) ++changes;
    before = sort;
  }
  return 3 * changes >= chunk.size();
}

/// An M, then no small letter, few spaces and more symbols than a heading has.
bool is_uuencoded(std::string_view line) {
  const auto is_code = [](char c) { return c >= ' ' && c <= '`'; };
  const auto is_symbol = [](char c) { return !is_alnum(c) && !is_one_of(c, " .,-:/()"); };
  return line.starts_with('M') && line.size() >= 24 && std::ranges::all_of(line, is_code) &&
         std::ranges::count_if(line, is_symbol) >= 5 &&
         8 * std::ranges::count(line, ' ') <= std::ssize(line);
}

}  // namespace

std::optional<Debris> find_debris(std::string_view chunk) {
  std::size_t host_end = 0;  // Where the last thing that proved no host ends.
  for (std::size_t at = 0; at < chunk.size(); ++at) {
    std::optional<Debris> found;
    const char c = chunk[at];
    if (c == ':' && chunk.substr(at).starts_with("://")) {
      found = {kAddressTerm, back_over(chunk, at, is_letter), end_of_url(chunk, at)};
    } else if (c == '@') {
      found = {kAddressTerm, back_over(chunk, at, in_mailbox),
               forth_over(chunk, at + 1, in_mailbox)};
    } else if (c == '.' && at > host_end && at + 1 < chunk.size() && is_alnum(chunk[at - 1]) &&
               is_alnum(chunk[at + 1])) {
      host_end = forth_over(chunk, at, in_host);
      if (!chunk.substr(host_end).starts_with('@')) found = host_at(chunk, at);
    } else if (c == '<') {
      found = tag_at(chunk, at);
    } else if (c == '&') {
      found = entity_at(chunk, at);
    }
    if (found) return found;
  }
  if (is_encoded(chunk)) return Debris{kNoiseTerm, 0, chunk.size()};
  return std::nullopt;
}

bool is_boilerplate(std::string_view line) {
  constexpr std::size_t kLongest = 160;
  if (line.size() > kLongest) return false;
  line = trim(line);
  if (is_uuencoded(line)) return true;
  if (line.ends_with("writes:") || line.ends_with("wrote:")) {
    return line.find_first_of("@<") != std::string_view::npos;
  }
  const std::size_t start = forth_over(line, 0, [](char c) { return is_one_of(c, ">|: "); });
  return line.substr(start).starts_with("In article <");
}

bool is_number(std::string_view word) {
  if (!has_letter(word)) return true;
  const std::size_t digits =
      forth_over(word, 0, [](char c) { return is_digit(c) || c == '.' || c == ','; });
  if (digits == 0) return false;
  const std::string_view ending = word.substr(digits);
  return (digits > 1 && count_characters(ending) <= 2) || ending == "st" || ending == "nd" ||
         ending == "rd" || ending == "th" || ending == "am" || ending == "pm";
}

}  // namespace polya
