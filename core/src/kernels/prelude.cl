// The part of the shared dialect that is the same text on every back end.

// In C they are macros, because PoCL does not check the size of an argument whose type is a typedef.
#ifdef YOKE_DETAIL_IN_CPP
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
#else
#define int8_t signed char
#define uint8_t unsigned char
#define int16_t short
#define uint16_t unsigned short
#define int32_t int
#define uint32_t unsigned int
#define int64_t long
#define uint64_t unsigned long
#endif

// These mark the pointers that a portable function's `array` and `neighbours` become.
#define YOKE_DETAIL_ARRAY YOKE_GLOBAL
#define YOKE_DETAIL_NEIGHBOURS
#define YOKE_DETAIL_OFFSET(h, i, j, k) \
  ((int)(h) * yoke_stride_0 + (int)(i) * yoke_stride_1 + (int)(j) * yoke_stride_2 + (int)(k))

// rusticl 22.3 leaves a structure's last padding out of its size, unless that is a member.
#ifdef YOKE_DETAIL_RUSTICL
#define YOKE_DETAIL_TAIL(bytes) char yoke_tail[bytes];
#else
#define YOKE_DETAIL_TAIL(bytes)
#endif

#define YOKE_DETAIL_PRAGMA(text) _Pragma(#text)
#define YOKE_UNROLL(times) YOKE_DETAIL_PRAGMA(unroll times)

#define INT8_MAX 127
#define INT8_MIN (-128)
#define UINT8_MAX 255
#define INT16_MAX 32767
#define INT16_MIN (-32768)
#define UINT16_MAX 65535
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define INT64_MAX 9223372036854775807l
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615ul

YOKE_DETAIL_OVERLOAD int yoke_popcount(uint32_t v) { return YOKE_DETAIL_POPCOUNT(v); }
YOKE_DETAIL_OVERLOAD int yoke_popcount(int32_t promoted) { return yoke_popcount((uint32_t)promoted); }
YOKE_DETAIL_OVERLOAD int yoke_popcount(uint64_t v) {
  return yoke_popcount((uint32_t)v) + yoke_popcount((uint32_t)(v >> 32));
}

// As in C++. OpenCL's own `abs` is unsigned, and its `min` and `max` are undefined for infinities.
// `yoke_least` and `yoke_greatest` are `yoke::min` and `yoke::max`, which give NaN if either is.
#define YOKE_DETAIL_ORDERED(T)                                                       \
  YOKE_DETAIL_OVERLOAD T yoke_min(T a, T b) { return b < a ? b : a; }                \
  YOKE_DETAIL_OVERLOAD T yoke_max(T a, T b) { return a < b ? b : a; }                \
  YOKE_DETAIL_OVERLOAD T yoke_least(T a, T b) { return b < a || b != b ? b : a; }    \
  YOKE_DETAIL_OVERLOAD T yoke_greatest(T a, T b) { return a < b || b != b ? b : a; } \
  YOKE_DETAIL_OVERLOAD T yoke_clamp(T v, T low, T high) { return v < low ? low : high < v ? high : v; }
YOKE_DETAIL_ORDERED(int32_t)
YOKE_DETAIL_ORDERED(uint32_t)
YOKE_DETAIL_ORDERED(int64_t)
YOKE_DETAIL_ORDERED(uint64_t)
YOKE_DETAIL_ORDERED(float)
YOKE_DETAIL_OVERLOAD int32_t yoke_abs(int32_t v) { return v < 0 ? -v : v; }
YOKE_DETAIL_OVERLOAD int64_t yoke_abs(int64_t v) { return v < 0 ? -v : v; }
YOKE_DETAIL_OVERLOAD float yoke_abs(float v) { return fabs(v); }
#ifdef YOKE_DETAIL_HAS_DOUBLE
YOKE_DETAIL_ORDERED(double)
YOKE_DETAIL_OVERLOAD double yoke_abs(double v) { return fabs(v); }
#endif

#undef abs
#undef clamp
#undef max
#undef min
#define abs yoke_abs
#define clamp yoke_clamp
#define max yoke_max
#define min yoke_min
