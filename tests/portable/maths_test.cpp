// The maths library is within two units in the last place of MPFR, and has the same bits everywhere.
#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include <fmt/format.h>
#include <mpfr.h>

#include "portable/support.hpp"

namespace maths {
namespace {

using yoke::detail::instruction_set;
using yoke::support::values_of;

template <class T>
using loop = void (*)(instruction_set, const std::vector<T>& x, const std::vector<T>& y, std::vector<T>& out);

struct function {
  std::string name;
  int (*exactly)(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y);
  std::tuple<loop<float>, loop<double>> loops;
  bool is_binary = false;
};

template <class F, class T>
void run_loop(instruction_set instructions, const std::vector<T>& x, const std::vector<T>& y,
              std::vector<T>& out) {
  const auto all = [a = x.data(), b = y.data(), to = out.data(), size = x.size()] {
    yoke::detail::for_each_lane<true>(size,
                                      [=](std::uint64_t i) YOKE_DETAIL_INLINED { to[i] = F()(a[i], b[i]); });
  };
  yoke::detail::call_with<yoke::detail::uncontracted_caller>(instructions, all);
}

template <class F>
std::tuple<loop<float>, loop<double>> loops_of(F /*f*/) {
  return {run_loop<F, float>, run_loop<F, double>};
}

int exact_tgamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) { return mpfr_gamma(result, x, mode); }
int exact_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  mpfr_sqrt(result, x, mode);
  return mpfr_ui_div(result, 1, result, mode);
}
int exact_lgamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, mode);
}

// clang-format off
#define YOKE_UNARY_AS(name, exact) \
  {#name, [](mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr) { return (exact)(result, x, MPFR_RNDN); }, \
   loops_of([](auto x, auto) YOKE_DETAIL_INLINED { return yoke::detail::yoke_maths::name(x); })},
#define YOKE_UNARY(name) YOKE_UNARY_AS(name, mpfr_##name)
#define YOKE_BINARY(name) \
  {#name, [](mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y) { return mpfr_##name(result, x, y, MPFR_RNDN); }, \
   loops_of([](auto x, auto y) YOKE_DETAIL_INLINED { return yoke::detail::yoke_maths::name(x, y); }), true},

const std::vector<function> functions{
    YOKE_UNARY(acos) YOKE_UNARY(acosh) YOKE_UNARY(asin) YOKE_UNARY(asinh) YOKE_UNARY(atan) YOKE_UNARY(atanh)
    YOKE_UNARY(cbrt) YOKE_UNARY(cos) YOKE_UNARY(cosh) YOKE_UNARY(erf) YOKE_UNARY(erfc) YOKE_UNARY(exp) YOKE_UNARY(exp10)
    YOKE_UNARY(exp2) YOKE_UNARY(expm1) YOKE_UNARY(log) YOKE_UNARY(log10) YOKE_UNARY(log1p) YOKE_UNARY(log2) YOKE_UNARY(sin)
    YOKE_UNARY(sinh) YOKE_UNARY(sqrt) YOKE_UNARY(tan) YOKE_UNARY(tanh) YOKE_UNARY_AS(lgamma, exact_lgamma)
    YOKE_UNARY_AS(rsqrt, exact_rsqrt) YOKE_UNARY_AS(tgamma, exact_tgamma) YOKE_DETAIL_BINARY_MATHS(YOKE_BINARY)};
// clang-format on

// Each special value with each, and then numbers of every size, of usual sizes, near 1 and near quarter
// turns.
template <class T>
std::pair<std::vector<T>, std::vector<T>> samples(std::size_t count) {
  using limits = std::numeric_limits<T>;
  const T nearest_to_a_quarter_turn = sizeof(T) == 4 ? T{0xF9CBE2p68F} : static_cast<T>(0x16AC5B262CA1FFp797);
  std::vector<T> special;
  for (const T each : {T{0}, T{0.5}, T{1}, T{2}, T{3}, limits::infinity(), limits::quiet_NaN(), limits::max(),
                       limits::min(), limits::denorm_min(), nearest_to_a_quarter_turn})
    special.insert(special.end(), {each, -each});
  std::vector<T> x;
  std::vector<T> y;
  for (const T each : special) {
    x.insert(x.end(), special.size(), each);
    y.insert(y.end(), special.begin(), special.end());
  }
  std::mt19937_64 random(count);
  const auto draw = [&](std::size_t kind) {
    const double unit = std::uniform_real_distribution(-1.0, 1.0)(random);
    const auto power = static_cast<int>(random() % 32);
    using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    return std::array{std::bit_cast<T>(static_cast<bits>(random())), static_cast<T>(4 * unit),
                      static_cast<T>(std::ldexp(unit, power / 3)),
                      static_cast<T>(1 + std::ldexp(unit, -power)),
                      static_cast<T>(std::round(std::ldexp(unit, power)) * std::numbers::pi / 2)}[kind % 5];
  };
  // In runs of one kind, so that whole vectors take the short cuts.
  for (std::size_t i = 0; i < count; ++i) {
    x.push_back(draw(i / 64));
    const T towards_the_limit =
        static_cast<T>(limits::max_exponent) * draw(1) / 4 / std::log2(std::abs(x.back()));
    y.push_back(i % 3 == 0 ? towards_the_limit : draw(i / 3));
  }
  return {x, y};
}

template <class T>
std::vector<T> results_of(const function& f, const std::vector<T>& x, const std::vector<T>& y,
                          instruction_set instructions = yoke::detail::best_instruction_set()) {
  std::vector<T> out(x.size());
  std::get<loop<T>>(f.loops)(instructions, x, y, out);
  return out;
}

// The exponent that a unit in the last place goes by. Near its negative zeros, `lgamma` has that of 1.
template <class T>
int exponent_for(const function& f, T x, int of_result) {
  return std::max(of_result, x < 0 && f.name == "lgamma" ? 0 : std::numeric_limits<T>::min_exponent);
}

// In units in the last place; infinite for a wrong NaN, infinity or zero.
template <class T>
double error_of(const function& f, T x, T y, T found) {
  MPFR_DECL_INIT(a, 53);
  MPFR_DECL_INIT(b, 53);
  MPFR_DECL_INIT(exact, 80);
  mpfr_set_d(a, x, MPFR_RNDN);
  mpfr_set_d(b, y, MPFR_RNDN);
  f.exactly(exact, a, b);
  const T rounded =
      sizeof(T) == 4 ? mpfr_get_flt(exact, MPFR_RNDN) : static_cast<T>(mpfr_get_d(exact, MPFR_RNDN));
  const bool is_same = std::isnan(found) ? std::isnan(rounded)
                                         : found == rounded && std::signbit(found) == std::signbit(rounded);
  if (mpfr_regular_p(exact) == 0 || !std::isfinite(found)) return is_same ? 0 : INFINITY;
  const int exponent =
      exponent_for(f, x, static_cast<int>(std::clamp<long>(mpfr_get_exp(exact), -2000, 2000)));
  mpfr_sub_d(exact, exact, found, MPFR_RNDN);
  mpfr_mul_2si(exact, exact, std::numeric_limits<T>::digits - exponent, MPFR_RNDN);
  return std::abs(mpfr_get_d(exact, MPFR_RNDN));
}

template <class T>
double worst_error_of(const function& f, const std::vector<T>& x, const std::vector<T>& y) {
  const std::vector<T> found = results_of(f, x, y);
  double worst = 0;
  for (std::size_t i = 0; i < x.size() && worst <= 2; ++i) {
    worst = std::max(worst, error_of(f, x[i], y[i], found[i]));
    EXPECT_LE(worst, 2) << fmt::format("{} of {} and {} is {}", f.name, x[i], y[i], found[i]);
  }
  return worst;
}

template <class T>
void expect_same_bits(const function& f, const std::vector<T>& x, std::span<const T> found,
                      const std::vector<T>& expected) {
  const auto are_same = [](T a, T b) {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
  };
  const auto at =
      static_cast<std::size_t>(std::ranges::mismatch(found, expected, are_same).in1 - found.begin());
  EXPECT_EQ(at, x.size()) << fmt::format("{} of {} is {}, not {}", f.name, x.at(at), found[at], expected[at]);
}

template <class T>
void expect_accuracy_on_samples(std::size_t count) {
  for (const function& f : functions) {
    const auto [x, y] = samples<T>(f.name.ends_with("gamma") ? count / 10 : count);
    const double worst = worst_error_of(f, x, y);
    if (count > 100'000) fmt::print("{:8} {:2} bits: {:.2f}\n", f.name, 8 * sizeof(T), worst);
  }
}

TEST(maths_library, is_within_two_units_in_the_last_place) {
  expect_accuracy_on_samples<float>(4000);
  expect_accuracy_on_samples<double>(4000);
}

// `./dev maths` runs these two.
TEST(maths_library, DISABLED_is_so_for_many_samples) {
  expect_accuracy_on_samples<float>(500'000);
  expect_accuracy_on_samples<double>(500'000);
}

// In units in the last place, of which `least` is the smallest.
[[gnu::always_inline]] inline float error_against(float found, double finer, double least) {
  const auto power = std::bit_cast<double>(std::bit_cast<std::uint64_t>(finer) & 0x7FF0000000000000);
  const auto error = static_cast<float>(std::abs(found - finer) * 0x1p23 / std::max(power, least));
  // NOLINTBEGIN: a branch would keep the caller's loop scalar
  const bool is_beyond = (+std::isnan(found) & +std::isnan(finer)) |
                         (+std::isinf(found) & +(found == static_cast<float>(finer)));
  // NOLINTEND
  return is_beyond ? 0 : error <= 1e9F ? error : 1e9F;
}

constexpr std::uint32_t block = 1 << 14;
constexpr std::uint32_t blocks_a_search = 64;

// Judged by the `double` function.
float worst_float_in(const function& f, std::uint32_t search) {
  std::pair<float, float> worst{-1, 0};
  std::vector<float> x(block);
  std::vector<float> errors(block);
  std::vector<double> wide(block);
  for (std::uint32_t first = search * blocks_a_search * block, done = 0; done < blocks_a_search;
       ++done, first += block) {
    yoke::vectorized([&, first] {
      for (std::uint32_t i = 0; i < block; ++i) wide[i] = x[i] = std::bit_cast<float>(first + i);
    })();
    const std::vector<float> found = results_of(f, x, x);
    const std::vector<double> finer = results_of(f, wide, wide);
    const double least = std::ldexp(0.5, exponent_for(f, x[0], -2000));
    const bool has_worse = yoke::vectorized([&, least, limit = worst.first] {
      int count = 0;
      for (std::uint32_t i = 0; i < block; ++i) {
        errors[i] = error_against(found[i], finer[i], least);
        count += errors[i] > limit ? 1 : 0;
      }
      return count != 0;
    })();
    if (!has_worse) continue;
    const auto at = std::ranges::max_element(errors);
    worst = {*at, x[static_cast<std::size_t>(at - errors.begin())]};
  }
  return worst.second;
}

// MPFR measures the worst float of each search.
TEST(maths_library, DISABLED_is_so_for_every_float) {
  for (const function& f : functions) {
    if (f.is_binary) continue;
    const auto worst_in = [&](std::uint32_t search) { return worst_float_in(f, search); };
    const yoke::on scope("cpu");
    const std::vector<float> x = values_of(
        yoke::eval(yoke::map(worst_in, yoke::indices((std::uint64_t{1} << 32) / block / blocks_a_search))));
    fmt::print("{:8} every float: {:.2f}\n", f.name, worst_error_of(f, x, x));
    std::fflush(stdout);  // NOLINT(cert-err33-c)
  }
}

template <class T>
void expect_same_bits_with_every_instruction_set() {
  const auto [x, y] = samples<T>(20'000);
  for (const function& f : functions) {
    const std::vector<T> expected = results_of(f, x, y, instruction_set::baseline);
    for (const instruction_set each : {instruction_set::avx2, instruction_set::avx512}) {
      if (each <= yoke::detail::best_instruction_set())
        expect_same_bits<T>(f, x, results_of(f, x, y, each), expected);
    }
  }
}

TEST(maths_library, has_the_same_bits_with_every_instruction_set) {
  expect_same_bits_with_every_instruction_set<float>();
  expect_same_bits_with_every_instruction_set<double>();
}

TEST(maths_library, is_exact_where_users_expect_it) {
  // clang-format off
  const auto exact = YOKE_FN((double n) {
    return std::array{pow(n, 3), pow(10, n), exp2(n), exp10(n), log2(exp2(n)), log10(exp10(n)), cbrt(n * n * n), tgamma(n), hypot(n, 12)};
  });
  // clang-format on
  EXPECT_THAT(exact(5), ::testing::ElementsAre(125, 1e5, 32, 1e5, 5, 5, 5, 24, 13));
}

TEST(maths_library, leaves_the_programs_own_errno) {
  const volatile double negative = -1;
  errno = 0;
  EXPECT_TRUE(std::isnan(std::sqrt(negative)));
  EXPECT_EQ(errno, EDOM);
}

YOKE_ON_EVERY_DEVICE(maths_on_devices);

template <class T>
void expect_the_hosts_bits(const std::string& type) {
  const auto [x, y] = samples<T>(20'000);
  std::string cases;
  for (std::size_t i = 0; i < functions.size(); ++i)
    cases +=
        fmt::format("case {}: return {}(x{});\n", i, functions[i].name, functions[i].is_binary ? ", y" : "");
  const yoke::kernel all(fmt::format(R"(
    YOKE_FUNCTION {0} pick(int which, {0} x, {0} y) {{ switch (which) {{ {1} }} return 0; }}
    YOKE_KERNEL void each(YOKE_GLOBAL const {0}* x, YOKE_GLOBAL const {0}* y, YOKE_GLOBAL {0}* out, int which) {{
      out[global_id()] = pick(which, x[global_id()], y[global_id()]);
    }})",
                                     type, cases),
                         "each");
  yoke::check_portable(all);
  std::vector<T> found(x.size());
  for (std::size_t i = 0; i < functions.size(); ++i) {
    all({x.size() / 4, 4}, yoke::in(x), yoke::in(y), yoke::out(found), static_cast<int>(i));
    expect_same_bits<T>(functions[i], x, found, results_of(functions[i], x, y));
  }
}

TEST_P(maths_on_devices, has_the_hosts_bits) {
  const yoke::on scope(gpu());
  expect_the_hosts_bits<float>("float");
  if (yoke::this_device().info().has_double) expect_the_hosts_bits<double>("double");
}

// clang-format off
TEST_P(maths_on_devices, has_the_exact_functions_too) {
  const yoke::on scope(gpu());
  yoke::support::expect_as_on_the_host(YOKE_FN((int i) {
    const float x = 0.75F * (float)(i - 10);
    int power = 0;
    float whole = 0;
    const float fraction = frexp(x, &power) + modf(x, &whole);
    return fraction + whole + (float)power + ldexp(x, i) + fmod(x, 2.F) + remainder(x, 2.F) + roundf(x) + nearbyint(x) + ceil(x) +
           trunc(x) + fdim(x, 1.F) + nextafter(x, 9.F) + (float)(lround(x) + signbit(x) + isnormal(x) + ilogb(x + 20)) + logb(x + 20);
  }), false);
}

TEST_P(maths_on_devices, has_quick_versions_by_name) {
  const yoke::on scope(gpu());
  const auto in_c = YOKE_FN((float x) { return yoke::fast::exp(x) + yoke::fast::sin(x) * yoke::fast::rsqrt(x) + yoke::fast::pow(x, 1.5F); });
  const auto in_cpp = YOKE_FN((float x) { using yoke::fast::log; return log(x) + yoke::fast::cos(x); });
  yoke::check_portable(in_c);
  EXPECT_NEAR(yoke::eval(yoke::map(in_c, yoke::vector<float>{2})).get(0), 10.86045, 1e-3);
  YOKE_NEEDS_CPP();
  EXPECT_NEAR(yoke::eval(yoke::map(in_cpp, yoke::vector<float>{2})).get(0), 0.277, 1e-3);
}
// clang-format on

}  // namespace
}  // namespace maths
