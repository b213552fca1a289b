// The processes that train one chain together: this one alone, or those of src/cluster.
//
// Every rank runs the same code on its own documents. A function that takes Ranks, or Tokens that
// are shared among several, must be called by all of them, in the same order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "sampler/message.hpp"

namespace polya::sampler {

/// Messages of any size go from one rank to another, in order. Any thread may call.
class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual std::size_t rank() const = 0;
  virtual std::size_t size() const = 0;
  /// Those that share this machine's cores and memory, with this one.
  virtual std::size_t on_this_machine() const = 0;

  /// Rank 0 reads and writes every file, and tells the others what to do.
  bool leads() const { return rank() == 0; }

  /// Returns at once. Call flush() before any long work that does not call poll().
  virtual void send(std::size_t to, std::shared_ptr<const Message> message) = 0;
  /// Moves messages along, without waiting.
  virtual void poll() = 0;
  /// Waits until no message that was sent needs this process any more.
  virtual void flush() = 0;
  /// Waits for the next message from a rank.
  virtual Message receive(std::size_t from) = 0;

  /// In all, so far.
  virtual std::uint64_t bytes_received() const = 0;
};

/// One rank, which never has a message to send.
Ranks& alone();

template <typename... T>
void send(Ranks& ranks, std::size_t to, const T&... values) {
  ranks.send(to, std::make_shared<const Message>(Message::of(values...)));
}

/// In the binomial tree that is rooted at rank 0.
std::size_t parent_of(const Ranks& ranks);
std::vector<std::size_t> children_of(const Ranks& ranks);

/// Gives every rank the values of rank 0.
template <typename... T>
void broadcast(Ranks& ranks, T&... values) {
  if (!ranks.leads()) ranks.receive(parent_of(ranks)).read(values...);
  const std::vector<std::size_t> children = children_of(ranks);
  if (children.empty()) return;
  const auto message = std::make_shared<const Message>(Message::of(values...));
  for (const std::size_t child : children) ranks.send(child, message);
  ranks.flush();
}

/// Gives every rank the values of all, joined by `merge(value, more)` in the order of the ranks.
template <typename T, typename Merge>
void combine(Ranks& ranks, T& value, Merge merge) {
  for (const std::size_t child : children_of(ranks)) {
    T more;
    ranks.receive(child).read(more);
    merge(value, more);
  }
  if (!ranks.leads()) send(ranks, parent_of(ranks), value);
  broadcast(ranks, value);
}

template <typename T>
void concatenate(Ranks& ranks, std::vector<T>& items) {
  combine(ranks, items, [](std::vector<T>& all, const std::vector<T>& more) {
    all.insert(all.end(), more.begin(), more.end());
  });
}

/// Element by element.
void sum(Ranks& ranks, std::vector<std::uint64_t>& values);

}  // namespace polya::sampler
