// Cores and a GPU together, against each alone.
#include <algorithm>
#include <chrono>
#include <memory>
#include <mutex>
#include <numeric>
#include <ranges>
#include <thread>

#include "busy_work.hpp"
#include "contest.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

trial light_map() {
  const on pinning("auto");
  static pinned_vector<std::uint32_t> from(std::size_t{1} << 28);
  static pinned_vector<std::uint32_t> to(from.size());
  const auto call = [] { wrap(to) = map(one_step, wrap(from)); };
  {
    const on scope("cpu");
    wrap(from) = map(random_word, indices(from.size()));
    {
      const on gpu(first_gpu(backend::cuda));
      call();  // compiles the kernel, which `auto` would do during the timed calls
    }
    wrap(to) = wrap(from) * 0;
  }
  return {call, [] { return 1.0 + std::reduce(to.begin(), to.end(), 0U); }};
}

// An index stands for this many numbers, each of which takes 4,096 steps.
constexpr std::uint64_t numbers_an_index = 64;

std::uint32_t total_on_core(index_range part) {
  std::uint32_t total = 0;
  vectorized([&] {
    for (const std::uint64_t index : part) {
      std::array<std::uint32_t, numbers_an_index> lanes{};
      std::iota(lanes.begin(), lanes.end(), static_cast<std::uint32_t>(index * numbers_an_index));
      for (int step = 0; step < 4096; ++step) {
        for (std::uint32_t& each : lanes) each = stepped(each);
      }
      total = std::reduce(lanes.begin(), lanes.end(), total);
    }
  })();
  return total;
}

// A GPU at full width is dozens of times as fast as the cores, so the kernel keeps to a few multiprocessors.
std::uint32_t total_on_gpu(index_range part) {
  static const kernel narrow(R"(
    YOKE_KERNEL void totals(YOKE_GLOBAL uint32_t* total, uint64_t first, uint64_t last, uint64_t stride) {
      uint32_t sum = 0;
      for (uint64_t i = first + global_id(); i < last; i += stride) {
        uint32_t x = (uint32_t)i;
        for (int step = 0; step < 64; ++step) x = stepped_64(x);
        sum += x;
      }
      total[global_id()] = sum;
    })",
                             "totals");
  constexpr grid few{2, 512};
  std::array<std::uint32_t, few.groups * few.group_size> totals{};
  narrow(few, out(totals), part.first * numbers_an_index, part.last * numbers_an_index,
         std::uint64_t{totals.size()});
  return std::reduce(totals.begin(), totals.end());
}

constexpr std::uint64_t indices_in_all = 1 << 20;

trial with_total(const std::function<std::uint32_t()>& work) {
  const auto total = std::make_shared<std::uint32_t>();
  return {[=] { *total = work(); }, [=] { return 1.0 + *total; }};
}

trial as_cluster() {
  return with_total([] {
    return run(hyb_cluster(total_on_core, total_on_gpu).reduce(std::plus()),
               std::array{index_range{0, indices_in_all}})
        .front();
  });
}

trial as_farm() {
  constexpr std::uint64_t an_item = 256;
  return with_total([] {
    const auto item = [](std::uint64_t i) { return index_range{i * an_item, (i + 1) * an_item}; };
    const auto totals =
        run(hyb_farm(total_on_core, total_on_gpu),
            std::views::iota(std::uint64_t{0}, indices_in_all / an_item) | std::views::transform(item));
    return std::reduce(totals.begin(), totals.end());
  });
}

// Sides that only wait, each as long as the other, show what the scheduler itself keeps idle.
double share_of_three_workers() {
  constexpr std::chrono::milliseconds an_item(2);
  constexpr std::uint64_t items = 1500;
  std::mutex gpu;
  const auto on_core = [&](std::uint64_t item) { return std::this_thread::sleep_for(an_item), item; };
  const auto on_gpu = [&](std::uint64_t item) {
    const std::scoped_lock one_at_a_time(gpu);
    return on_core(item);
  };
  const double alone = seconds_of([&] { std::ranges::for_each(index_range{0, items / 10}, on_core); }) * 10;
  const on scope("cpu," + devices().back().name());
  return alone / 3 / seconds_of([&] { run(hyb_farm(on_core, on_gpu).workers(2, 1), index_range{0, items}); });
}

}  // namespace

std::vector<target> add_hybrid_rates() {
  using enum target::sense;
  const std::string cuda = first_gpu(backend::cuda);
  const auto with_gpu = [&](const std::string& words) { return cuda.empty() ? "" : words; };
  for (const auto& [task, prepare] :
       {std::pair{"light map", &light_map}, {"hyb_cluster", &as_cluster}, {"hyb_farm", &as_farm}}) {
    add_contest(
        task,
        {{"cpu", with_gpu("cpu"), prepare}, {"cuda", cuda, prepare}, {"auto", with_gpu("auto"), prepare}},
        1e-12);
  }
  std::vector<target> targets{{"a light map over pinned memory, against the faster side",
                               "light map/auto",
                               {"light map/cpu", "light map/cuda"},
                               at_least,
                               1.4}};
  if (devices().size() > 1 && detail::core_count() > 1)
    add_measurement("waiting sides", share_of_three_workers);
  targets.push_back(
      {"two cores and a GPU as fast as one, against the ideal", "waiting sides", {}, at_least, 0.95});
  for (const std::string task : {"hyb_cluster", "hyb_farm"}) {
    targets.push_back({task + ": the GPU's rate against the cores'", task + "/cuda", {task + "/cpu"}});
    targets.push_back(no_loss_from_sharing(task, task + "/auto", {task + "/cpu", task + "/cuda"}));
    targets.push_back({task + ", against the sum of their rates",
                       task + "/auto",
                       {task + "/cpu", task + "/cuda"},
                       at_least,
                       0.9,
                       true});
  }
  return targets;
}

}  // namespace yoke::bench
