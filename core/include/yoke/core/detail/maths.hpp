// The maths library as portable functions see it on the host: with the `float` overloads that devices have,
// where <cmath> alone would give `abs(-2.5f)` the `int` version and `sqrt(1.f)` the `double` one.
#pragma once

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include <yoke/core/detail/vector_maths.hpp>

namespace yoke::detail::maths {

// NOLINTBEGIN(misc-unused-using-decls): they are for the bodies of portable functions
using std::abs, std::clamp, std::max, std::min;
using std::acosh, std::asinh, std::atan2, std::atanh, std::cosh, std::sinh;
using std::cbrt, std::hypot, std::sqrt;
using std::ceil, std::floor, std::fmod, std::remainder, std::rint, std::round, std::trunc;
using std::copysign, std::fabs, std::fdim, std::fma, std::fmax, std::fmin, std::ldexp, std::nextafter;
using std::expm1, std::lgamma, std::log10, std::log1p, std::tgamma;
using std::isfinite, std::isinf, std::isnan, std::signbit;
using std::lrint, std::lround;
// NOLINTEND(misc-unused-using-decls)

}  // namespace yoke::detail::maths
