// Keeping `a * b + c` two operations on the host, as it is on a device.
#pragma once

// clang decides where an expression is written, and g++ in the function into which it has been inlined; see
// vectorized.hpp.
#if defined(__clang__)
#define YOKE_DETAIL_NO_CONTRACTION _Pragma("clang fp contract(off)")
#define YOKE_DETAIL_BEGIN_UNCONTRACTED _Pragma("float_control(push)") YOKE_DETAIL_NO_CONTRACTION
#define YOKE_DETAIL_END_UNCONTRACTED _Pragma("float_control(pop)")
#else
#define YOKE_DETAIL_NO_CONTRACTION
#define YOKE_DETAIL_BEGIN_UNCONTRACTED
#define YOKE_DETAIL_END_UNCONTRACTED
#endif
