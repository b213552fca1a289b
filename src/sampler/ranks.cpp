#include "sampler/ranks.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>

namespace polya::sampler {
namespace {

class Alone final : public Ranks {
 public:
  std::size_t rank() const override { return 0; }
  std::size_t size() const override { return 1; }
  std::size_t on_this_machine() const override { return 1; }
  void send(std::size_t /*to*/, std::shared_ptr<const Message> /*message*/) override { refuse(); }
  void poll() override {}
  void flush() override {}
  Message receive(std::size_t /*from*/) override { refuse(); }
  std::uint64_t bytes_received() const override { return 0; }

 private:
  [[noreturn]] static void refuse() { throw std::logic_error("there is no other rank"); }
};

}  // namespace

Ranks& alone() {
  static Alone ranks;
  return ranks;
}

std::size_t parent_of(const Ranks& ranks) { return ranks.rank() & (ranks.rank() - 1); }

std::vector<std::size_t> children_of(const Ranks& ranks) {
  std::vector<std::size_t> children;
  for (std::size_t bit = 1; (ranks.rank() & bit) == 0 && ranks.rank() + bit < ranks.size();
       bit *= 2) {
    children.push_back(ranks.rank() + bit);
  }
  return children;
}

void sum(Ranks& ranks, std::vector<std::uint64_t>& values) {
  combine(ranks, values, [](auto& total, const auto& more) {
    std::ranges::transform(total, more, total.begin(), std::plus());
  });
}

}  // namespace polya::sampler
