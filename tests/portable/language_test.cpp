// Each feature of C++ gives on a device what it gives on the host, and each text with two meanings is
// refused.
#include <array>
#include <bit>
#include <complex>
#include <limits>
#include <utility>

#include "portable/support.hpp"

// NOLINTBEGIN: the texts are here for their variety, and not for their style
// clang-format off
namespace language {

YOKE_CODE(
  constexpr float softening = 1e-6F;
  constexpr int primes[] = {2, 3, 5, 7};
  constexpr std::array<float, 3> weights{0.25F, 0.5F, 0.25F};
  enum class wall : std::uint8_t { open, closed };
  enum side { west, east = 5 };

  template <class T>
  struct vec3 {
    T x = 0, y = 0, z = 1;
    T norm() const { return std::sqrt(x * x + y * y + z * z); }
    vec3& operator*=(T by) { x *= by, y *= by, z *= by; return *this; }
    friend vec3 operator+(vec3 a, vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  };

  class counter {
   public:
    explicit counter(int first) : next_{first} {}
    int draw() { return next_++; }
    static constexpr int step = 1;
   private:
    int next_;
  };

  struct shape { int sides; };
  struct square : shape { int area() const { return sides * sides; } };

  inline int kind(int) { return 1; }
  inline int kind(float) { return 2; }
  inline int kind(bool) { return 3; }
  inline void twice(int& v, int by = 2) { v *= by; }
  template <class... T> constexpr auto sum(T... all) { return (all + ...); }
  template <class F> auto apply_twice(F f, int v) { return f(f(v)); }
  template <class T> struct traits { static constexpr int size = 0; };
  inline int successor(int v) { return v + 1; }
  inline float step(float position, float speed) { return position + 0.5F * speed; }

  namespace metric { constexpr float unit = 1; inline float scaled(float v) { return v * unit; } }
  namespace imperial { constexpr float unit = 25.4F; inline float scaled(float v) { return v * unit; } }
  namespace own { inline float exp(float v) { return v + 100; } }
)

YOKE_CODE(
  template <> struct traits<wall> { static constexpr int size = 9; };
  template <class T> T middle(const yoke::neighbours<T>& p) { return p(-1) + p(1); }
)

YOKE_CODE(
  struct tables { static constexpr int digits[4] = {9, 8, 7, 6}; };
  inline constexpr int squares[] = {0, 1, 4, 9};
  inline int cube(int v) { static constexpr int cubes[] = {0, 1, 8, 27}; return cubes[v]; }
  struct trio { int all[3]; };
  struct ticker { explicit ticker(int first) : now(first) {} int operator()() { return ++now; } int now; };
)
YOKE_CODE(inline const int* begin(const trio& t) { return t.all; } inline const int* end(const trio& t) { return t.all + 3; })
YOKE_CODE(float loudness = 1;)
YOKE_CODE(inline int ticket() { static int last = 0; return ++last; })
YOKE_CODE(const float computed = std::exp(2.F);)
YOKE_DEF(total_of, (float* p) { float s = 0; for (int k = 0; k < 2; ++k) s += p[k]; return s; });

YOKE_STRUCT(pair2, float x; float y;);
YOKE_STRUCT(weighed, float x; float mass = 1.5F;);
YOKE_STRUCT(settings, float gain; bool invert;);
YOKE_CODE(inline pair2 operator-(pair2 a) { return {-a.x, -a.y}; })
YOKE_DEF(turn, (const pair2& v, pair2* out) { out->x = -v.y; out->y = v.x; });
YOKE_DEF(normal, (float u, float v) { return u - 2 * v; });

namespace north { YOKE_CONST(latitude, 60); YOKE_DEF(climate, (int v) { return v + latitude; }); }
namespace south { YOKE_CONST(latitude, -40); constexpr auto own_climate = YOKE_FN((int v) { return v + latitude; }); }
namespace { YOKE_CODE(struct hidden { short a; double b; };) }

namespace outside {
inline float mix(float a, float b, float) { return a - b; }
inline int normal(int v) { return -v; }
}  // namespace outside

namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using yoke::support::expect_as_on_the_host;
using yoke::support::throws_with;
using yoke::support::values_of;

class portable_cpp : public yoke::support::placement_test {};
INSTANTIATE_TEST_SUITE_P(on, portable_cpp, ::testing::ValuesIn(yoke::support::device_names()), yoke::support::test_name_of);

TEST_P(portable_cpp, has_auto_casts_braces_references_and_lambdas) {
  expect_as_on_the_host(YOKE_FN((int i) {
    auto total = static_cast<float>(i) / float(7) + softening;
    const pair2 both{total, 2};
    auto& alias = total;
    alias += (-both).y;
    const auto add = [&](auto more) { total += static_cast<float>(more); };
    for (const int each : {1, 2, 3}) add(each);
    for (const int each : primes) add(each * i);
    if (const auto [x, y] = both; x < y) add(weights[static_cast<std::size_t>(i % 3)]);
    twice(i);
    twice(i, 5);
    const long long wide = 1'000'000'007LL * i;
    const auto half = std::uint8_t(wide >> 20);
    return total + static_cast<float>(half + sizeof(i > 1) + sizeof('a') + sizeof wide);
  }));
}

TEST_P(portable_cpp, has_classes_templates_overloads_and_enumerations) {
  expect_as_on_the_host(YOKE_FN((int i) {
    vec3<float> v{0.1F * static_cast<float>(i)};
    v *= 3;
    counter numbers(i);
    const int first = numbers.draw();
    const int second = numbers.draw() * counter::step;
    const wall gate = i % 2 == 0 ? wall::open : wall::closed;
    const int picked = kind(i) + 10 * kind(v.x) + 100 * kind(i > 3) + traits<wall>::size + traits<int>::size + east;
    return (v + vec3<float>()).norm() + step(v.x, 4) +
           static_cast<float>(sum(first, second, picked, square{{i}}.area(), apply_twice(successor, i), gate == wall::open ? 1 : 0));
  }));
}

TEST_P(portable_cpp, finds_each_name_where_the_host_does) {
  using namespace north;
  expect_as_on_the_host(YOKE_FN((int i) {
    const auto x = static_cast<float>(i);
    return metric::scaled(x) + ::language::imperial::scaled(x) + own::exp(x) + std::exp(x / 8) + exp(x / 9) +
           static_cast<float>(climate(i) * south::latitude);
  }));
  expect_as_on_the_host(south::own_climate);
}

TEST_P(portable_cpp, has_arrays_pairs_limits_and_bits) {
  expect_as_on_the_host(YOKE_FN((std::uint32_t i) {
    std::array<std::uint32_t, 3> words{i, i * 0x9E3779B9U};
    std::swap(words[0], words.back());
    const auto [a, b, c] = words;
    const std::pair both = std::make_pair(b, 0.5F);
    constexpr int fixed = std::popcount(7U) + std::numeric_limits<std::int16_t>::digits;
    const int counts = std::popcount(b) - 16 + std::countl_zero(b) + std::countr_zero(std::uint8_t(c)) + std::countl_one(std::uint64_t{a}) + fixed;
    const std::uint32_t mixed = std::rotl(b, 7) ^ std::rotr(b, 3) ^ std::bit_ceil(c) ^ std::bit_floor(b) ^ std::bit_cast<std::uint32_t>(both.second);
    const bool is_ordered = both < std::pair{3'000'000'000U, 0.F} && words != std::array{0U, 0U, 0U};
    static_assert(std::is_same_v<decltype(counts), const int> && std::is_floating_point_v<float>);
    return std::min({mixed, std::get<1>(words), std::numeric_limits<std::uint32_t>::max()}) * 1.0 + counts + std::bit_width(c) +
           (is_ordered ? std::numeric_limits<float>::epsilon() : std::numbers::pi_v<float>);
  }));
}

TEST_P(portable_cpp, has_complex_numbers) {
  expect_as_on_the_host(YOKE_FN((int i) {
    const std::complex<float> z = std::polar(1.5F, 0.3F * static_cast<float>(i));
    const std::complex<double> wide(z);
    const auto narrow = std::sqrt(std::exp(z) * conj(z) - 2.F) / (z + 3.F) + std::log(z);
    return std::complex<double>(narrow) + (wide + 0.5) / wide * std::norm(wide) + std::abs(wide) + std::arg(wide);
  }));
}

TEST_P(portable_cpp, multiplies_and_divides_complex_numbers_at_the_edges) {
  const auto of_all_parts = YOKE_FN((uint64_t i) {
    constexpr double parts[] = {0., -0., 1, -3, 1e308, 1e-310, 1e-20, INFINITY, NAN};
    const std::complex<double> a(parts[i % 9], parts[i / 9 % 9]), b(parts[i / 81 % 9], parts[i / 729]);
    const std::complex<float> c(a), d(b);
    const auto bits = [](double v) { return v != v ? 1 : std::bit_cast<uint64_t>(v); };
    const auto both = [&](std::complex<double> z) { return bits(z.real()) * 3 + bits(z.imag()) / 2; };
    return std::array{both(a * b), both(a / b), both(c * d), both(c / d)};
  });
  YOKE_NEEDS_CPP();
  const auto results = values_of(yoke::eval(yoke::map(of_all_parts, yoke::indices(6561))));
  const yoke::on scope("seq");
  const auto expected = values_of(yoke::eval(yoke::map(of_all_parts, yoke::indices(6561))));
  for (std::size_t i = 0; i < results.size(); ++i) ASSERT_EQ(results[i], expected[i]) << i;
}

TEST_P(portable_cpp, has_tables_ranges_and_the_lesser_names_of_std) {
  expect_as_on_the_host(YOKE_FN((int i) {
    int total = tables::digits[i % 4] + squares[i % 4] + cube(i % 4), some[2] = {i, 1}, others[2] = {};
    for (const int each : trio{{i, 2, 3}}) total += each;
    std::swap(some, others);
    const float one = 1;
    const std::pair<long,long> both{others[0], UINT8_MAX};
    const long whole = total + std::max(both.first, 5L, [](long a, long b) { return a > b; }) + both.second;
    return static_cast<double>(whole) + std::numbers::phi + std::make_unsigned_t<short>(-i) +
           std::numeric_limits<decltype(one)>::digits10 + std::numeric_limits<uint64_t>::digits10 + double(long(long(i) > 3 ? 2.5 : 1.5));
  }));
}

TEST_P(portable_cpp, keeps_to_c_where_that_means_the_same) {
  expect_as_on_the_host(YOKE_FN((auto i) { return i + i; }), false);
  expect_as_on_the_host(YOKE_FN((std::uint32_t i) { return 0.5F * (float)(std::popcount(i) - 16) + yoke::max(1.F, (float)i) + language::normal(1, 2); }), false);
  const auto apply = YOKE_FN((float x, settings s) { return s.invert ? -x * s.gain : x * s.gain; });
  EXPECT_THAT(values_of(yoke::eval(yoke::map(apply, yoke::vector<float>(3, 1), settings{2, true}))), Each(-2));
}

TEST_P(portable_cpp, takes_cpp_where_c_would_mean_something_else) {
  expect_as_on_the_host(YOKE_FN((int i) { pair2 v = {(float)i, 1}; turn(v, &v); return v.y; }));
  expect_as_on_the_host(YOKE_FN((int i) { return sizeof(i > 1); }));
  expect_as_on_the_host(YOKE_FN((int i) { return sizeof 'a' + (size_t)i; }));
  expect_as_on_the_host(YOKE_FN((int i) { enum level { low, high }; enum level own = i > 5 ? high : low; return (float)(own - 1); }));
}

TEST_P(portable_cpp, gives_the_maths_library_integers) {
  if (!yoke::this_device().info().has_double) GTEST_SKIP() << "this device has no double";
  expect_as_on_the_host(YOKE_FN((int i) { return sqrt(i) + sin(i) + i / log(2) + pow(i, 3) + floor(i) + fabs(-i) + isnan(i); }), false);
}

TEST_P(portable_cpp, has_room_for_a_large_local_array) {
  const auto look_up = YOKE_FN((int i) {
    int table[16384];
    for (int k = 0; k < 16384; ++k) table[k] = k ^ i;
    return table[i * 7 % 16384];
  });
  int greatest = 0;
  for (int i = 0; i < 2000; ++i) greatest = std::max(greatest, look_up(i));
  EXPECT_EQ(yoke::reduce(yoke::map(look_up, yoke::indices(2000)), 0, yoke::max), greatest);
}

TEST_P(portable_cpp, holds_classes_in_containers) {
  YOKE_NEEDS_CPP();
  yoke::vector<vec3<float>> points(3000);
  points.resize(5000);
  points = yoke::map(YOKE_FN((auto p, int i) { p.x = static_cast<float>(i % 2); return p; }), points, yoke::indices(5000));
  const auto add = YOKE_FN((const auto& a, const auto& b) { return a + b; });
  const vec3<float> total = yoke::reduce(points, vec3<float>{0, 0, 0}, add);
  EXPECT_THAT((std::array{total.x, total.y, total.z}), ElementsAre(2500, 0, 5000));
  points = yoke::map_overlap(YOKE_FN((auto p) { return middle(p); }), points, 1, yoke::edge::cyclic);
  EXPECT_EQ(points.get(0).x + points.get(1).z, 4);

  const auto describe = YOKE_FN((wall gate, weighed w, hidden h) { return std::pair(gate == wall::closed, w.mass + h.b); });
  yoke::vector<bool> closed;
  yoke::vector<double> masses;
  yoke::tie(closed, masses) = yoke::map(describe, yoke::vector<wall>{wall::open, wall::closed}, yoke::vector<weighed>(2), hidden{1, 2});
  EXPECT_THAT(values_of(closed), ElementsAre(false, true));
  EXPECT_THAT(values_of(masses), Each(3.5));
}

TEST_P(portable_cpp, serves_a_users_kernel) {
  YOKE_NEEDS_CPP();
  const yoke::kernel norms(R"(
    YOKE_KERNEL void norms(YOKE_GLOBAL const vec3<float>* all, YOKE_GLOBAL float* y) {
      YOKE_SHARED float own[4];
      const vec3<float> point = all[global_id()];
      own[local_id()] = f(point.norm()) + language::metric::unit;
      group_barrier();
      y[global_id()] = own[3 - local_id()];
    })", "norms", {{"f", YOKE_FN((auto v) { return v + v; })}});
  std::vector<vec3<float>> points(4000);
  for (std::size_t i = 0; i < points.size(); ++i) points[i].z = static_cast<float>(i);
  std::vector<float> y(points.size());
  norms({points.size() / 4, 4}, yoke::in(points), yoke::out(y));
  for (std::size_t i = 0; i < y.size(); ++i) ASSERT_EQ(y[i], 2 * (i ^ 3) + 1);
}

auto refusal_of(const auto& f) { return [f] { static_cast<void>(yoke::eval(yoke::map(f, yoke::indices(4)))); }; }

TEST_P(portable_cpp, refuses_what_the_host_finds_outside_portable_text) {
  using outside::mix;
  const std::string place = "language_test.cpp";
  const std::string line = std::to_string(__LINE__ + 1);
  EXPECT_THAT(refusal_of(YOKE_FN((int i) { return mix((float)i, 1.F, 0.5F); })), throws_with<yoke::compile_error>(place, line, "mix", "YOKE_"));
  EXPECT_THAT(refusal_of(YOKE_FN((int i) { return outside::normal(i); })), throws_with<yoke::compile_error>(place, "outside"));
  EXPECT_THAT(refusal_of(YOKE_FN((int i) { return ::exp((double)i); })), throws_with<yoke::compile_error>(place, "exp"));
}

TEST_P(portable_cpp, refuses_two_changes_to_one_object_in_an_expression) {
  const auto has_advice = throws_with<yoke::compile_error>("language_test.cpp", "changes 'r' twice", "separate statements");
  EXPECT_THAT(refusal_of(YOKE_FN((uint64_t i) { yoke::rng r = yoke::rng_start(1, i); return normal(yoke::rng_float(&r), yoke::rng_float(&r)); })), has_advice);
  EXPECT_THAT(refusal_of(YOKE_FN((int i) { counter r(i); return sum(r.draw(), 2 * r.draw()); })), has_advice);
  EXPECT_THAT(refusal_of(YOKE_FN((int i) { counter r(i); return sum(r.draw() > 1 ? 1 : 2, r.draw()); })), has_advice);
  EXPECT_THAT(refusal_of(YOKE_FN((int i) { const auto r = [&] { return ++i; }; return sum(r(), 2 * r()); })), has_advice);
  EXPECT_THAT(refusal_of(YOKE_FN((int i) { ticker r(i); return sum(r(), 2 * r()); })), has_advice);
  EXPECT_THAT(refusal_of(YOKE_FN((int i) { counter r[1] = {counter(i)}; return r[0].draw() - r[0].draw(); })), throws_with<yoke::compile_error>("'r[0]'"));
  expect_as_on_the_host(YOKE_FN((int i) { float p[2] = {(float)i, 1}; int a = i - -i, b = 0; for (; a > 0; --a, ++b) a--; return total_of(p) * total_of(p) + (float)b; }), false);
  expect_as_on_the_host(YOKE_FN((uint64_t i) {
    yoke::rng r = yoke::rng_start(1, i), s = r;
    const float first = yoke::rng_float(&r), second = yoke::rng_float(&r);
    return yoke::rng_below(&r, 1 + yoke::rng_below(&r, 9)) > 2 && yoke::rng_next(&r) > 5 ? normal(yoke::rng_float(&r), yoke::rng_float(&s)) : first - second;
  }), false);
}

YOKE_CODE(
  inline int bumped(int* p) { return ++*p; }
  inline int raised(int& n, int by) { return n += by; }
  inline int digits_of(int a, int b) { return 10 * a + b; }
  struct tally {
    int weight = 2, count = 0;
    int next() { return count += weight; }
    int later() { return next(); }
    int doubled() const { return 2 * count; }
  };
  inline int reset(tally* t) { *t = tally(); return 1; }
  inline int first_plus(const int* p, int b) { return p[0] + b; }
)

TEST_P(portable_cpp, refuses_a_read_beside_a_call_that_changes_it) {
  const auto has_advice = throws_with<yoke::compile_error>("language_test.cpp", "'i' and reads it", "separate statements");
  EXPECT_THAT(refusal_of(YOKE_FN((int i) { return digits_of(i, bumped(&i)); })), has_advice);
  EXPECT_THAT(refusal_of(YOKE_FN((int i) { return 2 * raised(i, 3) - (i + 1); })), has_advice);
  expect_as_on_the_host(YOKE_FN((int i) {
    int all[1] = {i};
    int a = i, b = bumped(&i);
    if (bumped(&i) > 3 && i < 9) a = i;
    i = bumped(&i);
    return first_plus(all, bumped(all)) + raised(i, raised(i, a)) + b;
  }));
}

TEST_P(portable_cpp, refuses_a_member_or_an_element_beside_a_call_that_changes_it) {
  const auto expect_refusal = [](const auto& f, const std::string& object) {
    EXPECT_THAT(refusal_of(f), throws_with<yoke::compile_error>("'" + object + "' and reads it"));
  };
  expect_refusal(YOKE_FN((int i) { tally t{i, i}; return digits_of(t.count, t.later()); }), "t.count");
  expect_refusal(YOKE_FN((int i) { tally t{i, i}; return t.next() - t.doubled(); }), "t");
  expect_refusal(YOKE_FN((int i) { tally t{i, i}; tally* p = &t; return p->weight + reset(p); }), "p->weight");
  expect_refusal(YOKE_FN((int i) { int all[2] = {i, i}; return all[i % 2] + bumped(&all[1]); }), "all[i%2]");
  expect_refusal(YOKE_FN((int i) { int* p = &i; return digits_of(*p, bumped(p)); }), "i");
  expect_as_on_the_host(YOKE_FN((int i) {
    tally t{i, 1};
    int all[2] = {i, 3};
    const int left_alone = t.weight * t.later() + all[0] * bumped(&all[1]);
    t.count = t.next();
    return left_alone + t.weight * bumped(&t.count);
  }));
}

TEST_P(portable_cpp, refuses_a_read_beside_a_change_under_a_second_name) {
  const auto expect_refusal = [](const auto& f) {
    EXPECT_THAT(refusal_of(f), throws_with<yoke::compile_error>("separate statements"));
  };
  expect_refusal(YOKE_FN((int i) { int* p = &i; return i + bumped(p); }));
  expect_refusal(YOKE_FN((int i) { int& same = i; return digits_of(same, bumped(&i)); }));
  expect_refusal(YOKE_FN((int i) { int j = 0; int* p = &j; p = &i; int* q = p; return i * bumped(q); }));
  expect_refusal(YOKE_FN((int i) { int& same = i; const int y = i * same; return y + digits_of(same, bumped(&i)); }));
  expect_refusal(YOKE_FN((int i) { int j = 0; int* p = &i; if (i > 9) { p = &j; } return i + bumped(p); }));
  expect_refusal(YOKE_FN((int i) { int j = 0; int* p = j > 9 ? &j : &i; return i + bumped(p); }));
  expect_refusal(YOKE_FN((int i) { int all[2] = {i, i}; int* p = all + 1; return all[1] + bumped(p); }));
  expect_refusal(YOKE_FN((int i) { int all[2] = {i, i}; int* p; p = all; return all[0] + bumped(p); }));
  expect_refusal(YOKE_FN((int i) { int* p{&i}; return i + bumped(p); }));
  expect_refusal(YOKE_FN((int i) { int j = 0, *p = &i; return j + i + bumped(p); }));
  expect_refusal(YOKE_FN((int i) { int j = 0; int* p = (j > 9 ? &j : &i); return i + bumped(p); }));
  expect_refusal(YOKE_FN((int i) { int all[2] = {i, i}; int* p = all; int* q = all; return p[0]++ + q[0]++; }));
  expect_refusal(YOKE_FN((int i) { tally t{i, i}; auto p = &t; return t.count + p->next(); }));
  expect_refusal(YOKE_FN((uint64_t i) { auto r = yoke::rng_start(1, i); auto* p = &r; return yoke::rng_float(&r) - yoke::rng_float(p); }));
  expect_as_on_the_host(YOKE_FN((int i) {
    tally t{i, 1};
    tally& same = t;
    int copy = i;
    int other = 0;
    int* p = i > 1 ? &copy : &other;
    const int left_alone = t.weight * same.next();
    return left_alone + i * bumped(p);
  }));
}

YOKE_CODE(
  inline int read_and_bump(const int& seen, int* changed) { return digits_of(seen, bumped(changed)); }
  inline int hands_both_on(int* a, int* b) { return read_and_bump(*a, b); }
  inline int reads_then_bumps(const int* seen, int* changed) { const int old = *seen; return old + bumped(changed); }
  inline int of_arrays(const int seen[2], int changed[2]) { return seen[0] + bumped(changed); }
  inline int of_a_fixed_pointer(std::pair<int, int> by, const int& seen, int* const changed) { return by.first * seen + bumped(changed); }
  inline int bumps_if_given(int* one = nullptr, int* other = nullptr) { return one == nullptr ? 0 : bumped(one) + bumped(other); }
  inline int of_array_references(const int (&seen)[2], int (&changed)[2]) { return seen[0] + bumped(changed); }
  inline int with_one_unnamed(const int* seen, int*, int* changed, int by = 1 << 2, int less = 8 >> 1) { return *seen * by + bumped(changed) - less; }
  inline int with_attributes(const int* seen __attribute__((unused)), [[maybe_unused]] int* changed) { return *seen + bumped(changed); }
  inline int reads_if_given(int* one, const int* other = nullptr) { return other == nullptr ? 0 : *other + bumped(one); }
)

TEST_P(portable_cpp, refuses_one_object_for_two_parameters_that_meet_in_an_expression) {
  const auto expect_refusal = [](const auto& f, const std::string& words) {
    EXPECT_THAT(refusal_of(f), throws_with<yoke::compile_error>(words));
  };
  expect_refusal(YOKE_FN((int i) { return read_and_bump(i, &i); }), "may pass 'i' twice to read_and_bump");
  expect_refusal(YOKE_FN((int i) { int* p = &i; return hands_both_on(p, &i); }), "may pass 'i' twice to hands_both_on");
  expect_refusal(YOKE_FN((int i) { int all[2] = {i, i}; return read_and_bump(all[i % 2], all); }), "may pass 'all' twice");
  expect_refusal(YOKE_FN((int i) { int all[2] = {i, i}; return of_arrays(all, all); }), "twice to of_arrays");
  expect_refusal(YOKE_FN((int i) { const std::pair by(1, 2); return of_a_fixed_pointer(by, i, &i); }), "twice to of_a_fixed_pointer");
  expect_refusal(YOKE_FN((int i) { return reads_if_given(&i, &i); }), "twice to reads_if_given");
  expect_refusal(YOKE_FN((int i) { int all[2] = {i, i}; return of_array_references(all, all); }), "twice to of_array_references");
  expect_refusal(YOKE_FN((int i) { return with_one_unnamed(&i, nullptr, &i); }), "twice to with_one_unnamed");
  expect_refusal(YOKE_FN((int i) { return with_attributes(&i, &i); }), "twice to with_attributes");
  expect_as_on_the_host(YOKE_FN((int i) { int j = 3; return with_one_unnamed(&j, &j, &i) + bumps_if_given(0, 0); }));
  expect_as_on_the_host(YOKE_FN((int i) {
    int j = bumps_if_given(nullptr, nullptr);
    int all[2] = {i, 3};
    const int first = read_and_bump(j, &i);
    const int second = hands_both_on(&all[0], &all[1]);
    return first + second + reads_then_bumps(&i, &i);
  }));
}

YOKE_CODE(constexpr int hidden_by_a_parameter = 100;)
YOKE_DEF(with_defaults, (int i, int a = 1 << 2, int b = 8 >> 1, int c = 2 - -1, int d = sizeof(unsigned int)) { return i * a + b * c - d; });

TEST_P(portable_cpp, takes_parameters_with_attributes_or_default_arguments) {
  expect_as_on_the_host(YOKE_FN(([[maybe_unused]] int hidden_by_a_parameter) { return 2 * hidden_by_a_parameter; }), false);
  expect_as_on_the_host(YOKE_FN((int i __attribute__((unused))) { return 2 * i; }), false);
  expect_as_on_the_host(YOKE_FN((int i) { return with_defaults(i); }));
}

TEST_P(portable_cpp, swaps_two_buffers_in_a_loop) {
  expect_as_on_the_host(YOKE_FN((int i) {
    int one[1] = {i}, other[1] = {2}, total = 0;
    int* from = one;
    int* to = other;
    for (int turn = 0; turn < 3; ++turn) {
      total += read_and_bump(*from, to) - from[0];
      int* const before = from;
      from = to;
      to = before;
    }
    return total;
  }));
}

TEST_P(portable_cpp, steps_two_pointers_into_one_array_or_two_of_its_elements) {
  expect_as_on_the_host(YOKE_FN((int i) {
    int all[6] = {i, 2, 3, 4, 5, 6};
    int* p = all;
    int* q = all + 2;
    const int product = *p++ * *q++;
    *p++ = *q++;
    const int sum = p[0]++ + p[1]++;
    return product + sum * all[1] + all[2] - all[3];
  }));
}

TEST_P(portable_cpp, refuses_what_a_device_cannot_share_or_compute) {
  EXPECT_THAT(refusal_of(YOKE_FN((float x) { return loudness * x; })), throws_with<yoke::compile_error>("'loudness'", "YOKE_CLOSURE"));
  EXPECT_THAT(refusal_of(YOKE_FN((int i) { return ticket() + i; })), throws_with<yoke::compile_error>("'last'"));
  EXPECT_THAT(refusal_of(YOKE_FN((int i) { return (double)(i + 1e-18L); })), throws_with<yoke::compile_error>("long double"));
  EXPECT_THROW(refusal_of(YOKE_FN((float x) { return computed * x; }))(), yoke::compile_error);
}

namespace shadowed {
YOKE_CODE(inline float cbrt(float v) { return v; })
constexpr auto calls_it = YOKE_FN((float v) { return cbrt(v); });
}  // namespace shadowed

TEST(portable_text, may_not_hide_the_library_in_vain) {
  const yoke::on scope("seq");
  EXPECT_THAT([] { static_cast<void>(yoke::eval(yoke::map(shadowed::calls_it, yoke::vector<float>(1)))); },
              throws_with<yoke::compile_error>("cbrt is the library's here", "call that by its namespace"));
}

TEST(portable_text, is_checked_with_the_types_that_a_generic_function_is_given) {
  const auto length = YOKE_FN((auto v) { return v.norm() + outside::mix(v.x, 0, 0); });
  if (yoke::check_portable<vec3<double>>(YOKE_FN((auto v) { return v.norm(); })).empty()) GTEST_SKIP() << "no compiler of C++ for a device is at hand";
  EXPECT_THROW(yoke::check_portable<vec3<float>>(length), yoke::compile_error);
}

}  // namespace
}  // namespace language
// clang-format on
// NOLINTEND
