// What the hybrid skeletons of one run share: its processors, and the lock under which they are dealt out.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include <yoke/core/detail/context.hpp>
#include <yoke/scheduler/detail/planner.hpp>

namespace yoke::detail {

class engine;

/// A GPU has this many threads in each engine, so that one copies while the other's kernel runs.
constexpr std::size_t lanes_a_gpu = 2;

/// Hold `mutex` to use the rest.
class workshop : immovable {
 public:
  /// The same for every caller in one run, for as long as any of them keeps it.
  [[nodiscard]] static std::shared_ptr<workshop> of(const context& run);

  explicit workshop(std::size_t threads) : threads_(threads) {}

  /// The one that all who learn their shares use.
  [[nodiscard]] site& shared_site(device where);

  /// For one worker with a fixed share, which defers to nobody.
  [[nodiscard]] site& own_site(device where) { return new_site(where, 1); }

  std::mutex mutex;
  std::vector<engine*> engines;

 private:
  site& new_site(device where, std::size_t cores);

  std::size_t threads_;
  std::list<site> sites_;
  std::map<const processor*, site*> shared_;
};

}  // namespace yoke::detail
