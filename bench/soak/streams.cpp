// A live hybrid stream with a random ending and random exceptions, in which every item is accounted for.
#include <algorithm>
#include <chrono>
#include <thread>

#include "rounds.hpp"

namespace yoke::soak {
namespace {

constexpr std::chrono::microseconds slow_core(200);  // so that `auto` has a use for the GPU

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
};

round_plan draw_plan(std::mt19937_64& random) {
  round_plan plan{.items = draw_size(random, 20'000),
                  .end = static_cast<ending>(random() % 6),
                  .bad_one_in = 1 + draw_size(random, 10'000)};
  plan.last = random() % plan.items;
  plan.settings = {.threads = random() % 5, .max_in_flight = draw_size(random, 512)};
  return plan;
}

// One stream, from its start to its end.
class stream_round {
 public:
  explicit stream_round(round_plan plan) : plan_(std::move(plan)) { plan_.settings.stop = stop_.get_token(); }

  // Returns how it ended.
  std::string play() {
    std::string outcome;
    try {
      outcome = outcome_of_stream();
    } catch (const error&) {
      check_items(false);
      throw;
    }
    check_items(outcome == "finished");
    return "a stream: " + outcome;
  }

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

}  // namespace

std::string play_stream(std::mt19937_64& random) { return stream_round(draw_plan(random)).play(); }

}  // namespace yoke::soak
