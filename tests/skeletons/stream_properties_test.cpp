// Random nestings give what a sequential interpreter gives, and end cleanly when they are interrupted.
#include <numeric>
#include <ranges>
#include <set>

#include "support/any_stage.hpp"
#include "support/helpers.hpp"
#include "support/interpreter.hpp"
#include "support/properties.hpp"

namespace yoke {
namespace {

namespace meaning = support::meaning;
using meaning::data;
using meaning::datum;
using support::any_from;

// Each object holds one share of it, so its count shows any that is lost or destroyed twice.
const auto item_count = std::make_shared<int>();

// One in so many items claims to be large, so that batches are cut at every kind of stage.
std::uint32_t large_one_in = 0;  // NOLINT(*-avoid-non-const-global-variables)

struct counted {
  counted(datum given) : own(given) {}    // NOLINT(google-explicit-constructor)
  operator datum() const { return own; }  // NOLINT(google-explicit-constructor)
  [[nodiscard]] std::size_t bytes_held() const {
    return large_one_in != 0 && own.value % large_one_in == 1 ? 5 << 20 : 0;
  }
  friend auto operator<=>(const counted& a, const counted& b) { return a.own <=> b.own; }
  [[maybe_unused]] friend bool operator==(const counted& a, const counted& b) { return a.own == b.own; }

  datum own;
  std::shared_ptr<int> share = item_count;
};

using all_counted = std::vector<counted>;

datum mix(datum a, datum b) { return {a.value * 31 + b.value + 7, a.fuel}; }
datum mix_all(datum first, const data& all) { return std::accumulate(all.begin(), all.end(), first, mix); }
datum digest(const data& all) { return mix_all({1, 2}, all); }
datum burn(datum item) { return {item.value / 2 + 5, std::max(item.fuel - 1, 0)}; }
bool again(datum item) { return item.fuel != 0 && item.value % 3 != 0; }

data several(datum item) {
  data all(item.value % 61 == 0 ? 70 : item.value % 4, item);
  for (datum& each : all) item = each = mix(item, each);
  return all;
}

data neighbours_of(datum item) {
  return {{item.value * 3 % 11, item.fuel}, {(item.value + 4) % 7, item.fuel}};
}

counted digest_counted(const all_counted& all) { return digest({all.begin(), all.end()}); }

// Gives each item when the next has come, or the input has ended.
struct delay {
  all_counted operator()(const counted& item) { return std::exchange(held, {item}); }
  all_counted at_end() { return std::move(held); }

  all_counted held;
};

struct flaky {};
struct interruption {};

struct bad_item {
  std::uint32_t value;
};

// What one case's stages share.
struct bench_setting {
  void visit(datum item) {
    if (--calls_left == 0) interrupt();
    if (bad_one_in != 0 && item.value % bad_one_in == 0) throw bad_item{item.value};
    if (has_delays && item.value % 53 == 0) std::this_thread::sleep_for(std::chrono::microseconds(150));
  }

  bool has_delays = any_from(0, 1) == 0;
  std::atomic<long> calls_left = 0;
  std::function<void()> interrupt;
  std::uint32_t bad_one_in = 0;
  std::mutex mutex;
  std::multiset<std::uint64_t> dropped;
  std::multiset<std::uint64_t> meant_dropped;
  std::uint64_t meant_position = 0;
};

template <bool Expands, bool Gathers>
struct specimen {
  template <class S>
  specimen(const S& work, meaning::machine machine, std::string words)  // NOLINT(modernize-pass-by-value)
      : stage(work), meant(std::move(machine)), text(std::move(words)) {}

  support::any_stage<counted, Expands, Gathers> stage;
  meaning::machine meant;
  std::string text;
};

specimen<false, false> any_plain_leaf(bench_setting& shared) {
  const auto salt = datum{any_from(0U, 99U)};
  const auto change = [&shared, salt](const counted& item) -> counted {
    return shared.visit(item), mix(item, salt);
  };
  const auto changed = meaning::of_each([salt](datum item) { return data{mix(item, salt)}; });
  const auto is_kept = [salt](datum item) { return (item.value + salt.value) % 5 != 0; };
  const auto note = [&shared](const std::exception_ptr& thrown, std::uint64_t position) {
    try {
      std::rethrow_exception(thrown);
    } catch (const flaky&) {
      const std::scoped_lock lock(shared.mutex);
      shared.dropped.insert(position);
    }
  };
  const auto or_noted = [&shared, is_kept](datum item) {
    if (!is_kept(item)) shared.meant_dropped.insert(shared.meant_position);
    return data(is_kept(item) ? 1 : 0, item);
  };
  const auto neighbours = [](const counted& item) { return neighbours_of(item); };
  switch (any_from(0, 5)) {
    case 4:
      return {pipe(tap([&shared](const counted& item) { shared.visit(item); }), change), changed, "tap"};
    case 5: return {pipe(orbit(neighbours), digest_counted), meaning::orbit(neighbours_of, digest), "orbit"};
    case 0: return {func(change), changed, "func"};
    case 1: return {per_worker([=] { return change; }), changed, "per_worker"};
    case 2:
      return {filter(is_kept),
              meaning::of_each([=](datum item) { return data(is_kept(item) ? 1 : 0, item); }), "filter"};
    default:
      return {pipe(change, [=](counted item) { return is_kept(item) ? item : throw flaky(); }).on_error(note),
              meaning::pipe(changed, meaning::of_each(or_noted)), "on_error"};
  }
}

specimen<false, true> any_gathering_leaf() {
  const auto size = any_from<std::size_t>(1, 4);
  const auto step = any_from<std::size_t>(1, 5);
  auto running = [sum = datum()](datum item) mutable { return sum = mix(item, sum); };
  switch (any_from(0, 4)) {
    case 0:
      return {fold(counted({3, 2}), [](const counted& a, const counted& b) -> counted { return mix(a, b); }),
              meaning::fold({3, 2}, mix), "fold"};
    case 1:
    case 2:
      return {func([running](datum item) mutable -> counted { return running(item); }),
              meaning::of_each([running](datum item) mutable { return data{running(item)}; }), "stateful"};
    default: return {pipe(window(size, step), digest_counted), meaning::window(size, step, digest), "window"};
  }
}

all_counted several_counted(const counted& item) {
  const data all = several(item);
  return {all.begin(), all.end()};
}

// NOLINTBEGIN(misc-no-recursion)
template <bool Expands, bool Gathers>
specimen<Expands, Gathers> any_nesting(bench_setting& shared, int depth);

template <bool Expands, bool Gathers, bool InnerExpands, bool InnerGathers>
specimen<Expands, Gathers> widened(const specimen<InnerExpands, InnerGathers>& inner) {
  return {inner.stage, inner.meant, inner.text};
}

// A few stages with a clock, or with something left at the end.
specimen<true, true> any_timed(bench_setting& shared, int depth) {
  using std::chrono::milliseconds;
  if (const auto size = any_from<std::size_t>(0, 12); size < 4) {
    if (size != 0)
      return {pipe(batch(size, std::chrono::hours(1)), digest_counted), meaning::batch(size, digest),
              "batch"};
    const auto delayed = [held = data()](const datum* item) mutable {
      return std::exchange(held, item != nullptr ? data{*item} : data());
    };
    return {flat_map(delay()), delayed, "at_end"};
  }
  const auto keys = any_from(1U, 6U);
  const auto key_of = [keys](datum item) { return item.value % keys; };
  auto stamp_time = [now = 0U](datum item) mutable { return datum{(now += 2) + item.value % 9, item.fuel}; };
  const auto shift = [sum = 0U](datum item) mutable { return datum{item.value + ++sum % 3, item.fuel}; };
  const auto after = any_nesting<true, false>(shared, depth);
  const long size = any_from(1, 12);
  const long step = any_from(0L, size);
  const long lateness = any_from(0, 8);
  const auto with = [&](const auto& windows) -> specimen<true, true> {
    const auto inner = pipe([own = shift](datum item) mutable -> counted { return own(item); },
                            windows.lateness(milliseconds(lateness)).on_late([](const counted&) {}),
                            [](const auto& closed) { return digest_counted(closed.value); }, after.stage);
    const auto one_to_one = [](auto f) {
      return meaning::of_each([f](datum item) mutable { return data{f(item)}; });
    };
    return {
        pipe([stamp_time](datum item) mutable -> counted { return stamp_time(item); },
             farm(inner).by_key(key_of)),
        meaning::pipe(one_to_one(stamp_time), meaning::keyed_windows({size, step, lateness}, keys,
                                                                     one_to_one(shift), after.meant, digest)),
        "keyed(windows, " + after.text + ")"};
  };
  const auto time_of = [](datum item) { return milliseconds(item.value); };
  if (step == 0) return with(session_window(time_of, milliseconds(size)));
  return with(time_window(time_of, milliseconds(size), milliseconds(step)));
}

template <bool Expands, bool Gathers>
specimen<Expands, Gathers> any_route(bench_setting& shared, int depth) {
  const auto first = any_nesting < Expands, Expands && Gathers > (shared, depth);
  const auto second = any_nesting < Expands, Expands && Gathers > (shared, depth);
  return {route([](datum item) { return item.value % 2; }, first.stage, second.stage),
          meaning::route({first.meant, second.meant}), "route(" + first.text + ", " + second.text + ")"};
}

template <bool SecondExpands>
specimen<false, false> any_broadcast(bench_setting& shared, int depth) {
  const auto first = any_nesting<false, false>(shared, depth);
  const auto second = any_nesting<SecondExpands, false>(shared, depth);
  const auto join = [](const auto& both) -> counted {
    const all_counted others{std::get<1>(both)};
    return mix_all(std::get<0>(both), {others.begin(), others.end()});
  };
  const auto joined = [one = first.meant, other = second.meant](const datum* item) {
    const data own = item != nullptr ? one(item) : data();
    const data others = own.empty() ? own : other(item);
    return own.empty() || (others.empty() && !SecondExpands) ? data() : data{mix_all(own.front(), others)};
  };
  return {pipe(broadcast(first.stage, second.stage), join), joined,
          "broadcast(" + first.text + ", " + second.text + ")"};
}

specimen<false, false> any_one_to_one(bench_setting& shared, int depth) {
  if (any_from(0, 1) == 0) {
    const auto [inner, meant, text] = any_nesting<false, false>(shared, depth);
    return {feedback(pipe(inner, [](datum item) -> counted { return burn(item); }), again),
            meaning::feedback(
                meaning::pipe(meant, meaning::of_each([](datum item) { return data{burn(item)}; })), again),
            "feedback(" + text + ")"};
  }
  const auto [inner, meant, text] = any_nesting<true, false>(shared, depth);
  const auto join = [](const counted& item, const all_counted& all) -> counted {
    return mix_all(item, {all.begin(), all.end()});
  };
  const auto joined = meaning::cluster(meant, several, mix_all);
  if (any_from(0, 1) == 0) return {cluster(inner, several_counted, join), joined, "cluster(" + text + ")"};
  return {hyb_cluster(inner).split(several_counted).join(join), joined, "hyb_cluster(" + text + ")"};
}

template <bool Expands>
specimen<Expands, false> any_farm(bench_setting& shared, int depth) {
  const auto [inner, meant, text] = any_nesting<Expands, false>(shared, depth);
  const auto workers = any_from<std::size_t>(0, 4);
  if (workers == 0) return {hyb_farm(inner), meant, "hyb_farm(" + text + ")"};
  return {farm(workers == 4 ? 99 : workers, inner), meant,
          "farm(" + std::to_string(workers) + ", " + text + ")"};
}

template <bool Expands, bool Gathers>
specimen<Expands, Gathers> any_nesting(bench_setting& shared, int depth) {
  const int choice = depth == 0 ? any_from(0, 2) : any_from(0, 15);
  if constexpr (Expands) {
    if (choice == 1) return {flat_map(several_counted), meaning::of_each(several), "flat_map"};
    if (choice == 3) return widened<Expands, Gathers>(any_nesting<false, Gathers>(shared, depth));
  }
  if constexpr (Gathers) {
    if (choice == 2) return widened<Expands, Gathers>(any_gathering_leaf());
  }
  if constexpr (Expands && Gathers) {
    if (choice >= 14) return any_timed(shared, depth - 1);
  }
  if (choice == 12) return any_route<Expands, Gathers>(shared, depth - 1);
  if (choice == 13)
    return widened<Expands, Gathers>(
        (any_from(0, 1) == 0 ? any_broadcast<false> : any_broadcast<true>)(shared, depth - 1));
  if (choice <= 3) return widened<Expands, Gathers>(any_plain_leaf(shared));
  if (choice == 4) return widened<Expands, Gathers>(any_one_to_one(shared, depth - 1));
  if (choice <= 6) return widened<Expands, Gathers>(any_farm<Expands>(shared, depth - 1));

  const auto [first, meant, text] = any_nesting<Expands, Gathers>(shared, depth - 1);
  if (choice == 7) {
    const auto keys = any_from(1U, 9U);
    return {farm(any_from<std::size_t>(1, 5), first).by_key([keys](datum item) { return item.value % keys; }),
            meaning::keyed(meant, keys), "keyed(" + text + ")"};
  }
  const auto second = any_nesting<Expands, Gathers>(shared, depth - 1);
  return {pipe(first, second.stage), meaning::pipe(meant, second.meant),
          "pipe(" + text + ", " + second.text + ")"};
}
// NOLINTEND(misc-no-recursion)

// One random nesting, input and way to run them.
struct trial {
  trial() {
    large_one_in = any_from(0, 1) == 0 ? 0 : any_from(5U, 90U);
    for (datum& each : input) each = {any_from(0U, 9999U), 3};
    for (const datum& each : input) {
      meaning::append(expected, nested.meant(&each));
      ++shared.meant_position;
    }
    meaning::append(expected, nested.meant(nullptr));
    RC_LOG() << nested.text << ", " << input.size() << " items, " << settings.threads << " threads, at most "
             << settings.max_in_flight << ", live " << is_live << ", large " << large_one_in << "\n";
  }

  [[nodiscard]] data results() const {
    data all;
    run_into(all);
    return all;
  }

  /// What the sink got, and the item that ended the run.
  [[nodiscard]] std::pair<data, std::optional<std::uint32_t>> outcome() const {
    data all;
    try {
      run_into(all);
    } catch (const bad_item& failure) {
      return {all, failure.value};
    }
    return {all, std::nullopt};
  }

  void run_into(data& all) const {
    const auto sink = [&](const counted& item) { all.push_back(item); };
    if (is_live) {
      auto live = start<counted>(nested.stage, sink, settings);
      for (const datum& each : input) live.push(each);
      live.finish();
    } else {
      run(nested.stage, all_counted(input.begin(), input.end()), sink, settings);
    }
  }

  on placement{"cpu"};
  bench_setting shared;
  specimen<true, true> nested = any_nesting<true, true>(shared, 3);
  data input = data(any_from<std::size_t>(0, any_from(0, 3) == 0 ? 3 : 300));
  data expected;
  std::stop_source stop;
  bool is_live = any_from(0, 2) == 0;
  options settings{any_from<std::size_t>(1, 5),
                   std::array<std::size_t, 5>{0, 0, 1, 3, 50}.at(any_from(0U, 4U)), stop.get_token()};
};

TEST(any_nesting, gives_what_the_interpreter_gives_and_reports_the_same_positions) {
  support::expect_property(600, [] {
    trial one;
    RC_ASSERT(one.results() == one.expected);
    RC_ASSERT(one.shared.dropped == one.shared.meant_dropped);
  });
}

TEST(any_nesting, in_which_items_throw_ends_as_it_does_on_one_thread) {
  int failed = 0;
  support::expect_property(600, [&] {
    trial one;
    one.shared.bad_one_in = any_from(3U, 300U);
    const auto in_parallel = one.outcome();
    one.settings.threads = 1;
    RC_ASSERT(in_parallel == one.outcome());
    failed += in_parallel.second ? 1 : 0;
  });
  EXPECT_GT(failed, 100);
}

TEST(any_nesting, that_is_interrupted_returns_with_the_exceptions_type_and_destroys_every_item) {
  int interrupted = 0;
  support::expect_property(600, [&] {
    trial one;
    const long before = item_count.use_count();
    const bool throws = any_from(0, 1) == 0;
    one.shared.calls_left = any_from(1, 100);
    one.shared.interrupt = [&] { throws ? throw interruption() : void(one.stop.request_stop()); };
    try {
      RC_ASSERT(one.results() == one.expected);
      RC_ASSERT(!throws || one.shared.calls_left > 0);
    } catch (const interruption&) {
      RC_ASSERT(throws);
      ++interrupted;
    } catch (const cancelled&) {
      RC_ASSERT(one.stop.stop_requested());
    }
    RC_ASSERT(item_count.use_count() == before);
  });
  EXPECT_GT(interrupted, 30);
}

}  // namespace
}  // namespace yoke
