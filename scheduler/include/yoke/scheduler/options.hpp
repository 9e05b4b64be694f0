// The settings of one run.
#pragma once

#include <cstddef>
#include <stop_token>

namespace yoke {

/// The last argument of `run` and `start`, as in `{.threads = 4}`.
struct options {
  /// The most host threads that run stages at once, the caller included; 0 for one a core, and more if a
  /// `farm(n, s)` needs them. It may exceed the cores, and no other run takes them away. With one, each item
  /// goes through every stage before the next is read.
  std::size_t threads = 0;

  /// The most input items between the source and the sink; 0 for a few batches a thread, of about 16 MiB
  /// together.
  std::size_t max_in_flight = 0;

  /// Once this is requested, calls in progress end, no others begin, and the run throws `cancelled`.
  std::stop_token stop{};
};

}  // namespace yoke
