// `hyb_farm` of a portable function on small items, beside a kernel and batches by hand, and beside `farm`.
#include <algorithm>
#include <memory>
#include <ranges>
#include <span>

#include <fmt/format.h>

#include "busy_work.hpp"
#include "contest.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

// On a core, 64 steps take about 100 ns.
constexpr auto short_item = YOKE_FN((uint32_t x) { return stepped_64(x); });
constexpr auto long_item = YOKE_FN((uint32_t x) {
  for (int i = 0; i < 10; ++i) x = stepped_64(x);
  return x;
});

using words_in = std::span<const std::uint32_t>;

// `stream(items, sink)` gives the sink each item's result.
template <class Stream>
std::function<trial()> over_words(std::size_t count, const Stream& stream) {
  return [=] {
    const auto items = std::make_shared<std::vector<std::uint32_t>>(count);
    std::ranges::generate(*items, [i = std::uint64_t{0}]() mutable { return random_word(i++); });
    const auto digest = std::make_shared<std::uint32_t>();
    const auto call = [=] {
      std::uint32_t own = 0;
      stream(words_in(*items), [&](std::uint32_t result) { own = 3 * own + result; });
      *digest = own;
    };
    return trial{call, [=] { return 1.0 + *digest; }};
  };
}

template <class F>
auto in_batches_of(std::size_t size, F f) {
  const kernel each(R"(
    YOKE_KERNEL void each(YOKE_GLOBAL const uint32_t* x, YOKE_GLOBAL uint32_t* y, uint64_t count, uint64_t first) {
      if (global_id() < count) y[global_id()] = f(x[global_id()]);
    })",
                    "each", {{"f", f}});
  const auto on_core = vectorized([f](words_in some) {
    std::vector<std::uint32_t> results(some.size());
    std::ranges::transform(some, results.begin(), f);
    return results;
  });
  return [=, work = hyb_farm(on_core, offload<std::uint32_t>(each))](words_in items, const auto& sink) {
    const auto batch_at = [=](std::size_t i) {
      return items.subspan(i * size, std::min(size, items.size() - i * size));
    };
    run(work, index_range{0, (items.size() + size - 1) / size} | std::views::transform(batch_at),
        [&](const std::vector<std::uint32_t>& results) { std::ranges::for_each(results, sink); });
  };
}

template <class F>
void add_items(const std::string& name, F f, std::size_t count, std::vector<target>& targets) {
  using enum target::sense;
  const auto hybrid = [f](words_in items, const auto& sink) { run(hyb_farm(f), items, sink); };
  const auto plain = [f](words_in items, const auto& sink) { run(farm(f), items, sink); };
  const std::string cuda = first_gpu(backend::cuda);
  const std::string with_gpu = cuda.empty() ? "" : "cpu," + cuda;
  for (const std::size_t size : {count, count / 1024}) {
    const std::string task = fmt::format("small items/{}/{}", name, size);
    const std::string label = fmt::format("hyb_farm(f) on {} items of {}", size, name);
    std::vector<contender> all{{"auto", "auto", over_words(size, hybrid)},
                               {"cpu", "cpu", over_words(size, hybrid)},
                               {"farm", "cpu", over_words(size, plain)}};
    targets.push_back({label + ", against farm(f)", task + "/auto", {task + "/farm"}, at_least, 0.97});
    targets.push_back(
        {label + " with no GPU, against farm(f)", task + "/cpu", {task + "/farm"}, at_least, 0.97});
    if (size == count) {
      all.push_back({"both", with_gpu, over_words(size, hybrid)});
      all.push_back({"cuda", cuda, over_words(size, hybrid)});
      targets.push_back(
          no_loss_from_sharing(label + " under auto", task + "/auto", {task + "/cpu", task + "/cuda"}));
      targets.push_back(
          {label + ", against a kernel and batches by hand", task + "/both", {}, at_least, 0.9});
      for (const std::size_t batch_size : {16384U, 131072U, 1048576U}) {
        all.push_back({fmt::format("by hand {}", batch_size), with_gpu,
                       over_words(size, in_batches_of(batch_size, f))});
        targets.back().against.push_back(task + "/" + all.back().name);
      }
    }
    add_contest(task, all, 1e-12);
  }
}

}  // namespace

std::vector<target> add_small_items() {
  std::vector<target> targets;
  const std::size_t count = detail::core_count() << 22;
  add_items("100 ns", short_item, count, targets);
  add_items("1 us", long_item, count / 2, targets);
  return targets;
}

}  // namespace yoke::bench
