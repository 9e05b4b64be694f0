// A skeleton's work as an object that takes one item at a time, on the calling thread.
//
// A worker is made in the context in which it will run, and can be copied before its first item. It has:
//
// - `result`, a type.
// - `push(item, out)`, which gives the item's results to an `outlet`. It may give one without asking. Before
//   each further one it asks whether the outlet is full, and if so keeps the rest.
// - `drain(out, at_end)`, which goes on with that rest and, at the end of the input, with what it still
// holds.
//   It returns whether nothing is left. Only then may the next item be pushed.
//
// It may also have:
//
// - `is_like(original)`: whether it could be replaced by a new copy of the worker that it was copied from.
// - `due()`, the time by `seconds_now` at which results fall due with no further item, and `expire(now)`,
// after
//   which `drain` gives those that are due.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <stop_token>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/error.hpp>

namespace yoke::detail {

[[noreturn, gnu::cold]] void throw_cancelled();

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) [[unlikely]]
    throw_cancelled();
}

struct never_full {
  constexpr bool operator()() const noexcept { return false; }
};

/// Three callables. `position()` is that of the input item at hand.
template <class Take, class Position, class IsFull = never_full>
struct outlet {
  Take take;
  Position position;
  IsFull is_full = {};
};

template <class Take, class Position, class... IsFull>
outlet(Take, Position, IsFull...) -> outlet<Take, Position, IsFull...>;

/// The base of a worker that never keeps a rest.
template <class Result>
struct prompt_worker {
  using result = Result;

  template <class Out>
  static bool drain(const Out& /*out*/, bool /*at_end*/) {
    return true;
  }
};

template <class Worker>
concept may_be_renewed = requires(const Worker& worker) { worker.is_like(worker); };

template <class Worker>
concept has_timer = requires(const Worker& worker) { worker.due(); };

constexpr double never_due = std::numeric_limits<double>::infinity();

template <class Worker>
double due_time_of([[maybe_unused]] const Worker& worker) {
  if constexpr (has_timer<Worker>) return worker.due();
  return never_due;
}

template <class Worker>
void expire_in([[maybe_unused]] Worker& worker, [[maybe_unused]] double now) {
  if constexpr (has_timer<Worker>) worker.expire(now);
}

/// A callable whose state, if it has any, is all in its bytes.
template <class F>
concept shows_its_state = std::is_trivially_copyable_v<F>;

template <shows_its_state F>
bool is_unchanged(const F& f, const F& original) noexcept {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): padding that differs only keeps a worker
  return std::is_empty_v<F> || __builtin_memcmp(std::addressof(f), std::addressof(original), sizeof(F)) == 0;
}

/// Two workers as one.
template <class First, class Second>
struct worker_chain {
  using result = typename Second::result;

  template <class In, class Out>
  void push(In item, const Out& out) {
    first.push(std::move(item), into_second(out));
  }

  template <class Out>
  bool drain(const Out& out, bool at_end) {
    return second.drain(out, false) && first.drain(into_second(out), at_end) && second.drain(out, at_end);
  }

  [[nodiscard]] bool is_like(const worker_chain& original) const
    requires may_be_renewed<First> && may_be_renewed<Second>
  {
    return first.is_like(original.first) && second.is_like(original.second);
  }

  [[nodiscard]] double due() const
    requires has_timer<First> || has_timer<Second>
  {
    return std::min(detail::due_time_of(first), detail::due_time_of(second));
  }

  void expire(double now) {
    detail::expire_in(first, now);
    detail::expire_in(second, now);
  }

  template <class Out>
  auto into_second(const Out& out) {
    const auto take = [this, &out](typename First::result&& value) {
      throw_if_stopped(stop);
      second.push(std::move(value), out);
    };
    return outlet{take, out.position, out.is_full};
  }

  First first;
  Second second;
  std::stop_token stop = current_context().stop;
};

template <class First, class Second>
worker_chain(First, Second) -> worker_chain<First, Second>;

/// What a worker builds up as it runs. A copy has none yet, so `T` need be neither copyable nor movable.
template <class T>
class run_state {
 public:
  run_state() = default;
  run_state(const run_state& /*unused*/) noexcept {}
  run_state& operator=(const run_state&) = delete;

  template <class Make>
  T& get(const Make& make) {
    if (!held_) [[unlikely]]
      build(make);
    return *held_;
  }

  T& get() {
    return get([] { return T(); });
  }

  /// Null until it is made.
  [[nodiscard]] const T* peek() const noexcept { return held_.get(); }

 private:
  template <class Make>
  [[gnu::noinline]] void build(const Make& make) {
    held_.reset(new T(make()));  // NOLINT(*-make-unique, *-owning-memory): which would move it
  }

  std::unique_ptr<T> held_;
};

/// All the results of one item.
template <class Result, bool Several>
using yield = std::conditional_t<Several, std::vector<Result>, std::optional<Result>>;

template <class Yield, class Worker, class In>
void fill_yield(Yield& results, Worker& worker, In item, std::uint64_t position) {
  const auto keep = [&](typename Worker::result&& value) {
    if constexpr (requires { results.has_value(); }) {
      results.emplace(std::move(value));
    } else {
      results.push_back(std::move(value));
    }
  };
  worker.push(std::move(item), outlet{keep, [=] { return position; }});
}

/// Gives an empty yield those results, which need not be assignable.
template <class T>
void move_into(std::optional<T>& empty, std::optional<T> results) {
  if (results) empty.emplace(*std::move(results));
}

template <class T>
void move_into(std::vector<T>& empty, std::vector<T> results) {
  empty = std::move(results);
}

template <class T>
void move_into(std::optional<std::vector<T>>& empty, std::vector<T> results) {
  empty.emplace(std::move(results));
}

/// Places for results that arrive in any order and from any thread, and need no default constructor.
template <class T>
using result_slots = std::vector<std::optional<T>>;

/// The results that there are, in order.
template <class T>
std::vector<T> take_all(result_slots<T>& filled) {
  std::vector<T> values;
  values.reserve(filled.size());
  for (std::optional<T>& slot : filled) {
    if (slot) values.push_back(*std::move(slot));
  }
  return values;
}

template <class T>
std::vector<T> take_all(std::vector<std::vector<T>>& filled) {
  std::vector<T> values;
  for (std::vector<T>& several : filled) {
    for (auto&& each : several) values.push_back(std::move(each));
  }
  return values;
}

}  // namespace yoke::detail
