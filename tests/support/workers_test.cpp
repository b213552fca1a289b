#include "support/workers.hpp"

#include <vector>

#include "catch.hpp"
#include "polya/error.hpp"

namespace polya {

TEST_CASE("workers visit every item once") {
  const Workers workers(GENERATE(1, 5));
  std::vector<int> visits(1003);
  workers.for_ranges(visits.size(), 10, [&](std::size_t begin, std::size_t end, int) {
    for (std::size_t item = begin; item < end; ++item) ++visits[item];
  });
  CHECK(visits == std::vector<int>(1003, 1));
}

TEST_CASE("a worker's exception reaches the caller") {
  const auto fail = [](std::size_t, int) { throw InputError("bad item"); };
  CHECK_THROWS_AS(Workers(3).for_each(100, fail), InputError);
}

}  // namespace polya
