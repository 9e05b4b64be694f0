// A program of its own: live hybrid streams one after another, with random endings, exceptions and device
// faults. It exits with 1 if an item is not accounted for, or if memory grows. Its arguments are the seconds
// to go on for, and a seed. Where there is no GPU, PoCL stands in for one.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <fstream>
#include <map>
#include <random>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>
#include <unistd.h>

#include <yoke/core/testing.hpp>
#include <yoke/yoke.hpp>

namespace yoke::soak {
namespace {

using words = std::vector<std::uint32_t>;

constexpr double seconds_to_judge_memory = 120;
constexpr double most_growth = 1.1;
constexpr std::chrono::microseconds slow_core(200);  // so that `auto` has a use for the GPU

YOKE_DEF(
    stir, (uint32_t x) {
      for (int i = 0; i < 50; ++i) x = (x ^ x >> 7) * 2654435761U + 1;
      return x;
    });

void require(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error("it is not so that " + promise);
}

struct item {
  std::uint64_t number = 0;
  words values;
  std::shared_ptr<const int> life;  // counts the items that exist
};

words values_of(std::uint64_t number) {
  words values(1 + number * 2654435761U % 3000, static_cast<std::uint32_t>(number));
  return values;
}

struct planted : std::runtime_error {
  planted() : runtime_error("planted") {}
};

enum class ending : std::uint8_t { finish, cancel, stop, destroy, stage_throws, sink_throws };

struct round_plan {
  std::uint64_t items;
  std::uint64_t last;  // the item at which the ending comes
  ending end;
  std::uint64_t bad_one_in;  // such items throw, and a handler drops them
  options settings;
  std::string placement;
  std::optional<testing::fault::plan> fault;
};

round_plan draw_plan(std::mt19937_64& random, const std::string& gpu) {
  const auto up_to = [&](double most) {
    return static_cast<std::uint64_t>(std::pow(most, std::uniform_real_distribution()(random)));
  };
  round_plan plan{
      .items = up_to(20'000), .end = static_cast<ending>(random() % 6), .bad_one_in = 1 + up_to(10'000)};
  plan.last = random() % plan.items;
  plan.settings = {.threads = random() % 5, .max_in_flight = up_to(512)};
  plan.placement = std::array<std::string, 4>{"auto", "auto", "cpu," + gpu, gpu}.at(random() % 4);
  if (random() % 2 == 0)
    plan.fault = {static_cast<testing::call>(random() % 6), up_to(500), random() % 2 == 0};
  return plan;
}

// One stream, from its start to its end.
class stream_round {
 public:
  explicit stream_round(round_plan plan) : plan_(std::move(plan)) { plan_.settings.stop = stop_.get_token(); }

  // Returns how it ended.
  std::string play() {
    const on scope(plan_.placement);
    std::optional<testing::fault> fault;
    if (plan_.fault) fault.emplace(*plan_.fault);
    const std::string outcome = outcome_of_stream();
    const bool has_struck = fault && fault->has_struck();
    require(outcome != "device error" || (has_struck && plan_.placement != "auto"),
            "only a named device's fault is an error");
    check_items(outcome == "finished");
    return outcome + (has_struck ? ", after a fault" : "");
  }

  [[nodiscard]] std::uint64_t pushed() const noexcept { return pushed_; }

 private:
  [[nodiscard]] bool ends_with(ending kind, std::uint64_t number) const {
    return plan_.end == kind && number == plan_.last;
  }
  [[nodiscard]] bool is_bad(std::uint64_t number) const { return (number + 1) % plan_.bad_one_in == 0; }

  live_stream<item> begin() {
    const auto first = [this](item each) {
      if (ends_with(ending::stage_throws, each.number)) throw planted();
      return each;
    };
    const auto vet = [this](item each) {
      if (is_bad(each.number)) throw planted();
      return each;
    };
    const auto work = [](const item& each) {
      if (this_device().is_host()) std::this_thread::sleep_for(slow_core);
      item made = each;
      wrap(made.values) = map(stir, wrap(each.values));
      return made;
    };
    const auto drop = [this](const std::exception_ptr& /*failure*/, std::uint64_t position) {
      dropped_.push_back(position);
    };
    const auto sink = [this](const item& each) {
      words expected = values_of(each.number);
      std::ranges::fill(expected, stir(expected.front()));
      require(each.values == expected, "each result is right");
      if (ends_with(ending::sink_throws, each.number)) throw planted();
      delivered_.push_back(each.number);
    };
    return start<item>(pipe(first, farm(vet).on_error(drop), hyb_farm(work).retryable()), sink,
                       plan_.settings);
  }

  std::string outcome_of_stream() {
    try {
      live_stream<item> live = begin();
      for (; pushed_ < plan_.items && live.push({pushed_, values_of(pushed_), life_}); ++pushed_) {
        if (ends_with(ending::destroy, pushed_)) return ++pushed_, "destroyed";
        if (ends_with(ending::cancel, pushed_)) live.cancel();
        if (ends_with(ending::stop, pushed_)) stop_.request_stop();
      }
      live.finish();
      require(plan_.end == ending::finish || (plan_.end == ending::sink_throws && is_bad(plan_.last)),
              "its ending stops a stream");
      return "finished";
    } catch (const cancelled&) {
      require(plan_.end == ending::cancel || plan_.end == ending::stop, "only what is cancelled says so");
      return "cancelled";
    } catch (const planted&) {
      require(plan_.end == ending::stage_throws || plan_.end == ending::sink_throws,
              "a handled exception stays handled");
      return "thrown";
    } catch (const device_error&) {
      return "device error";
    } catch (const compile_error&) {
      return "device error";
    }
  }

  void check_items(bool is_whole) {
    require(life_.use_count() == 1, "every item is destroyed");
    std::vector<std::uint64_t> good;
    std::vector<std::uint64_t> bad;
    for (const std::uint64_t number : index_range{0, pushed_})
      (is_bad(number) ? bad : good).push_back(number);
    std::ranges::sort(dropped_);
    require(std::ranges::mismatch(delivered_, good).in1 == delivered_.end(),
            "results come once and in order, with no gap");
    require(std::ranges::includes(bad, dropped_), "only bad items are dropped, once each");
    require(!is_whole || (pushed_ == plan_.items && delivered_ == good && dropped_ == bad),
            "a finished stream loses nothing");
  }

  round_plan plan_;
  std::stop_source stop_;
  std::shared_ptr<const int> life_ = std::make_shared<int>();
  std::uint64_t pushed_ = 0;
  std::vector<std::uint64_t> delivered_;
  std::vector<std::uint64_t> dropped_;
};

// The most that was seen in each third of the time. The first warms up.
struct memory_marks {
  void note(std::size_t third, double bytes) { most.at(third) = std::max(most.at(third), bytes / (1 << 20)); }
  [[nodiscard]] bool is_flat() const { return most[2] <= most_growth * std::max(most[0], most[1]); }

  std::array<double, 3> most{};
};

double resident_bytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(getpagesize());
}

bool soak(double seconds, std::uint64_t seed, const std::string& gpu) {
  std::mt19937_64 random(seed);
  std::map<std::string, std::uint64_t> outcomes;
  std::uint64_t items = 0;
  memory_marks host;
  memory_marks on_device;
  const auto began = std::chrono::steady_clock::now();
  const auto third_at_hand = [&] {
    return static_cast<std::size_t>(
        3 * std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() / seconds);
  };
  for (std::size_t third = 0; third < 3; third = third_at_hand()) {
    if (random() % 4 == 0) clear_models();  // which also forgives a GPU that has failed
    stream_round next(draw_plan(random, gpu));
    ++outcomes[next.play()];
    items += next.pushed();
    const activity now = counters();
    require(now.buffers_taken == now.buffers_returned, "every buffer is given back");
    host.note(third, resident_bytes());
    on_device.note(third, static_cast<double>(now.bytes_reserved - now.bytes_released));
  }
  require(counters().kernels_launched != 0, "the GPU took part");

  fmt::print("{} items and {} launches on {}, all accounted for, in streams that ended so:\n", items,
             counters().kernels_launched, gpu);
  for (const auto& [outcome, count] : outcomes) fmt::print("{:>8}  {}\n", count, outcome);
  fmt::print("Most MiB in each third of the time: {:.1f} on the host, and {:.2f} on the device\n",
             fmt::join(host.most, ", "), fmt::join(on_device.most, ", "));
  if (seconds >= seconds_to_judge_memory) return host.is_flat() && on_device.is_flat();
  fmt::print("That is too short a time to judge memory.\n");
  return true;
}

}  // namespace
}  // namespace yoke::soak

int main(int count, char** words) try {
  const yoke::device_list all = yoke::devices();
  const auto gpu = std::ranges::find_if(all, [](yoke::device each) { return each.info().is_gpu; });
  if (all.size() == 1) {
    fmt::print("skipped: no CUDA or OpenCL device\n");
    return 0;
  }
  std::optional<yoke::testing::pretend_gpu> pretence;
  if (gpu == all.end()) pretence.emplace(yoke::testing::pretend_gpu::startup());
  return yoke::soak::soak(count > 1 ? std::stod(words[1]) : 1800, count > 2 ? std::stoull(words[2]) : 1,
                          (pretence ? all.back() : *gpu).name())
             ? 0
             : 1;
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 1;
}
