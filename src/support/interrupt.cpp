#include "polya/interrupt.hpp"

#include <utility>

#include "polya/error.hpp"

namespace polya {
namespace {

thread_local std::function<bool()> stop_wanted;

}  // namespace

InterruptScope::InterruptScope(std::function<bool()> wanted)
    : outer_(std::exchange(stop_wanted, std::move(wanted))) {}

InterruptScope::~InterruptScope() { stop_wanted = std::move(outer_); }

void check_interrupt() {
  if (stop_wanted && stop_wanted()) throw Interrupted("interrupted");
}

}  // namespace polya
