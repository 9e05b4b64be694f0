// Built with flags that let the compiler contract any product. A skeleton must still round each one.
#include <iostream>
#include <random>
#include <vector>

#include <yoke/yoke.hpp>

namespace {

YOKE_STRUCT(complex_pair, double re; double im;);
// clang-format off
constexpr auto twisted = YOKE_FN((complex_pair z) { const complex_pair made = {z.re * z.re - z.im * z.im, z.re * z.im + z.im * z.im}; return made; });
// clang-format on

double rounded(double value) { return +static_cast<const volatile double&>(value); }

}  // namespace

int main() try {
  if (!__builtin_cpu_supports("fma")) return 77;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> number(-1, 1);
  std::vector<complex_pair> given(1000);
  for (complex_pair& each : given) each = {number(random), number(random)};

  const auto results = yoke::eval(yoke::map(twisted, yoke::wrap(given)));
  int wrong = 0;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const auto [re, im] = given[i];
    const complex_pair found = results.get(i);
    if (found.re != rounded(re * re) - rounded(im * im) || found.im != rounded(re * im) + rounded(im * im))
      ++wrong;
  }
  std::cout << wrong << " results are contracted\n";
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
