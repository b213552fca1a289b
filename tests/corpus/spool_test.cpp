#include "corpus/spool.hpp"

#include <algorithm>
#include <vector>

#include "catch.hpp"
#include "polya/random.hpp"

namespace polya {

TEST_CASE("a spool gives back any stretch of what it was given, while it grows") {
  Rng rng(1);
  Spool spool;
  std::vector<std::byte> all;
  for (int round = 0; round < 20; ++round) {
    std::vector<std::byte> more(300'000);
    std::ranges::generate(more, [&] { return static_cast<std::byte>(rng.below(256)); });
    spool.append(more);
    all.insert(all.end(), more.begin(), more.end());
    std::vector<std::byte> read(all.size());
    for (std::size_t at = 0, size = 0; at < read.size(); at += size) {
      size = std::min<std::size_t>(rng.below(1500), read.size() - at);
      spool.read(at, std::span(read).subspan(at, size));
    }
    REQUIRE((read == all));
  }
}

}  // namespace polya
