// A bounded team of oneTBB threads, behind a header that is cheap to include.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace polya {

class Workers {
 public:
  /// Zero means every usable core. More threads than cores are honoured.
  explicit Workers(int threads);
  ~Workers();

  int size() const { return size_; }

  /// Calls `task(item, worker)` for each item below `items`, in any order, and waits. `worker` is
  /// below size() and picks scratch space: no result may depend on it. Exceptions reach the caller.
  void for_each(std::size_t items, const std::function<void(std::size_t, int)>& task) const;

  /// As for_each, for the ranges [begin, end) of `grain` items that cover all items.
  void for_ranges(std::size_t items, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t, int)>& task) const;

 private:
  struct Arena;
  int size_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace polya
