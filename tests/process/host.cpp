// A program with habits of its own, in which Yoke is a guest. The first argument names a habit and the second
// a device. It prints what came of it.
#include <array>
#include <cfenv>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <functional>
#include <iostream>
#include <locale>
#include <map>
#include <thread>
#include <vector>

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

// Macros of Qt, X11 and <complex.h>.
// NOLINTBEGIN(readability-identifier-naming, modernize-macro-to-enum)
#define slots
#define signals public
#define emit
#define forever for (;;)
#define foreach(variable, container) for (variable : container)  // NOLINT(bugprone-macro-parentheses)
#define Bool int
#define Status int
#define None 0L
#define Success 0
#define I 1.0i
// NOLINTEND(readability-identifier-naming, modernize-macro-to-enum)

#include <yoke/yoke.hpp>

// Functions with the names of Yoke's own, which argument-dependent lookup would prefer.
namespace shop {

YOKE_STRUCT(bill, int cents;);

// NOLINTBEGIN(readability-named-parameter, misc-use-internal-linkage)
template <class Op>
bill combine(const Op&, const bill&, const bill&) {
  return {-1};
}
template <class F>
int call(F&, bill&) {
  return -1;
}
inline int describe(const bill&) { return -1; }
// NOLINTEND(readability-named-parameter, misc-use-internal-linkage)

}  // namespace shop

namespace {

YOKE_CONST(a_half_more, -1.5F);
YOKE_CONST(a_tenth, 0.1F);

int sum_of_ones() { return yoke::reduce(yoke::vector<int>(4'000'000, 1), 0, yoke::plus); }

std::size_t count_through_a_stream() {
  return yoke::run(yoke::hyb_farm([](std::uint64_t i) { return i; }), yoke::index_range{0, 5000}).size();
}

void has_its_own_names(const char* device) {
  const yoke::on scope(device);
  const auto add = YOKE_FN((shop::bill a, shop::bill b) {
    a.cents += b.cents;
    return a;
  });
  const yoke::vector<shop::bill> bills(10, {2});
  std::cout << yoke::reduce(yoke::map(add, bills, shop::bill{1}), shop::bill{0}, add).cents << ' '
            << yoke::run([](shop::bill own) { return own.cents; }, std::array{shop::bill{5}}).front();
}

void sets_its_locale(const char* device) {
  std::locale::global(std::locale(""));  // and so C's too
  const yoke::on scope(device);
  const yoke::vector<float> y =
      yoke::map(YOKE_FN((float v) { return v * a_half_more * a_tenth; }), yoke::vector<float>(1, 2));
  std::printf("%.1f %d", static_cast<double>(y.get(0)),
              static_cast<int>(y.get(0) == 2 * a_half_more * a_tenth));
}

void handles_signals(const char* device) {
  static constexpr auto handler = [](int) {};
  constexpr std::array numbers{SIGINT,  SIGTERM, SIGHUP,  SIGUSR1, SIGUSR2,
                               SIGPIPE, SIGQUIT, SIGSEGV, SIGFPE,  SIGABRT};
  for (const int each : numbers) static_cast<void>(std::signal(each, handler));
  const yoke::on scope(device);
  std::cout << sum_of_ones();
  for (const int each : numbers) {
    if (std::signal(each, SIG_DFL) != +handler) std::cout << " lost " << each;
  }
}

void traps_floating_point_errors(const char* device) {
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  for (const std::string& placement :
       {std::string("auto"), std::string(device), "cpu," + std::string(device)}) {
    const yoke::on scope(placement);
    for (int pass = 0; pass < 20; ++pass) sum_of_ones();
    std::cout << sum_of_ones() + static_cast<int>(count_through_a_stream()) << ' ';
  }
  std::cout << (fegetexcept() == (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
}

void divides_by_zero(const char* device) {
  const yoke::on scope(device);
  std::vector<int> y(1);
  yoke::kernel("YOKE_KERNEL void k(YOKE_GLOBAL int* y, int by) { y[0] = 7 / by; }", "k")({1, 1}, yoke::out(y),
                                                                                         0);
  std::cout << (std::signal(SIGFPE, SIG_DFL) == SIG_DFL ? "survived" : "the handler was left");
}

void forks(const char* device) {
  const auto use = [](const char* placement) {
    try {
      const yoke::on scope(placement);
      std::cout << sum_of_ones() + static_cast<int>(count_through_a_stream()) << ' ' << std::flush;
    } catch (const yoke::device_lost& refusal) {
      std::cout << (std::string_view(refusal.what()).find("fork") != std::string_view::npos ? "refused "
                                                                                            : "lost ")
                << std::flush;
    }
  };
  const auto in_a_child = [&](const std::function<void()>& work) {
    if (fork() == 0) {
      alarm(60);
      work();
      _exit(0);
    }
    wait(nullptr);
  };
  in_a_child([&] { use(device); });
  use(device);
  use("cpu");
  std::optional<yoke::vector<int>> resident;
  {
    const yoke::on scope(device);
    resident = yoke::eval(yoke::vector<int>(1000, 1) + 1);
  }
  in_a_child([&] { resident.reset(), use(device), use("auto"), use("cpu"); });
  use(device);
}

// Both do enough under `auto` to be remembered, but only after the fork. Prints the seconds before it.
void works_after_a_fork(const char* /*device*/) {
  const auto began = std::chrono::steady_clock::now();
  static_cast<void>(sum_of_ones());
  const std::chrono::duration<double> before = std::chrono::steady_clock::now() - began;
  const bool is_child = fork() == 0;
  const auto slowly = [](yoke::index_range part) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20) * part.size());
  };
  yoke::run(yoke::hyb_cluster(slowly), std::array{yoke::index_range{0, 5}}, {.threads = 1});
  if (!is_child && wait(nullptr) > 0) std::cout << before.count();
}

// NOLINTBEGIN(concurrency-mt-unsafe): that is the test
struct farewell {
  // NOLINTNEXTLINE(bugprone-exception-escape)
  ~farewell() { std::cout << yoke::run(yoke::farm(std::identity()), std::array{"destroyed"}).front(); }
  std::vector<std::string> words = std::vector<std::string>(100, std::string(100, 'x'));
};

// Other calls are still reading a static object.
void exits_in_a_stage(const char* threads) {
  static const farewell shared;
  const auto work = [caller = std::this_thread::get_id()](std::uint64_t i) {
    static std::atomic_flag has_begun;
    const bool is_alone = i == 100'000'000;
    if (((i > 2000 && std::this_thread::get_id() != caller) || is_alone) && !has_begun.test_and_set())
      std::exit(3);
    return shared.words[i % 100];
  };
  yoke::run(yoke::farm(work), yoke::index_range{0, UINT64_MAX}, [](const std::string&) {},
            {.threads = std::stoul(threads)});
}

void exits_in_a_pass(const char* /*unused*/) {
  static const farewell shared;
  const auto work = [](std::uint64_t i) { return i == 30'000'000 ? (std::exit(3), 0) : 1; };
  std::cout << yoke::reduce(yoke::map(work, yoke::indices(40'000'000)), 0, yoke::plus);
}

void exits_in_a_live_sink(const char* /*unused*/) {
  static const farewell shared;
  static auto live = yoke::start<int>(yoke::farm([](int x) { return x; }), [](int) { std::exit(3); });
  live.push(1);
  live.finish();
}
// NOLINTEND(concurrency-mt-unsafe)

// Prints whether the first card's primary context is active after listing, and after use.
void watches_cuda_contexts(const char* device) {
  static_cast<void>(yoke::devices());
  auto* const state_of = reinterpret_cast<int (*)(int, unsigned*, int*)>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuDevicePrimaryCtxGetState"));
  const auto is_active = [&] {
    unsigned flags = 0;
    int active = -1;
    return state_of(0, &flags, &active), active;
  };
  std::cout << is_active();
  const yoke::on scope(device);
  std::cout << ' ' << is_active();
}

// Prints a sum, and whether the recording says why the cores made it.
void maps_a_plain_lambda(const char* device) {
  const yoke::on scope(device);
  const yoke::recording recorded;
  const auto twice = [](int x) { return 2 * x; };
  int sum = 0;
  for (int turn = 0; turn < 2; ++turn)
    sum += yoke::reduce(yoke::map(twice, yoke::vector<int>(10, 1)), 0, yoke::plus);
  std::cout << sum << ' ' << (recorded.figures().jobs.at(0).name.find("not portable") != std::string::npos);
}

void only_adds(const char* device) {
  const yoke::on scope(device);
  std::cout << sum_of_ones();
}

}  // namespace

int main(int /*count*/, char** words) try {
  const std::map<std::string, void (*)(const char*)> habits{{"names", has_its_own_names},
                                                            {"locale", sets_its_locale},
                                                            {"signals", handles_signals},
                                                            {"traps", traps_floating_point_errors},
                                                            {"fork", forks},
                                                            {"work after a fork", works_after_a_fork},
                                                            {"divides", divides_by_zero},
                                                            {"exit in a stage", exits_in_a_stage},
                                                            {"exit in a pass", exits_in_a_pass},
                                                            {"exit in a sink", exits_in_a_live_sink},
                                                            {"contexts", watches_cuda_contexts},
                                                            {"lambda", maps_a_plain_lambda},
                                                            {"none", only_adds}};
  habits.at(words[1])(words[2]);
} catch (const std::exception& failure) {
  std::cout << failure.what();
  return 1;
}
