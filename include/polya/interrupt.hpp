// Stopping long calls early.
#pragma once

#include <functional>

namespace polya {

/// While it lives, long calls made on this thread ask `wanted` between pieces of work, always on
/// this thread, and throw Interrupted once it returns true.
class InterruptScope {
 public:
  explicit InterruptScope(std::function<bool()> wanted);
  ~InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;

 private:
  std::function<bool()> outer_;
};

/// Throws Interrupted if this thread's InterruptScope asks for it.
void check_interrupt();

}  // namespace polya
