// The part of the shared dialect that is the same text on every back end.

// Macros, because PoCL does not check the size of an argument whose type is a typedef.
#define int8_t signed char
#define uint8_t unsigned char
#define int16_t short
#define uint16_t unsigned short
#define int32_t int
#define uint32_t unsigned int
#define int64_t long
#define uint64_t unsigned long

#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define INT64_MAX 9223372036854775807l
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615ul

YOKE_FUNCTION uint64_t global_id(void) { return (uint64_t)group_id() * group_size() + local_id(); }
YOKE_FUNCTION uint64_t global_size(void) { return (uint64_t)group_count() * group_size(); }

// As in C++. OpenCL's own `abs` is unsigned, and its `min` and `max` are undefined for infinities.
#define YOKE_DETAIL_ORDERED(T)                                        \
  YOKE_DETAIL_OVERLOAD T yoke_min(T a, T b) { return b < a ? b : a; } \
  YOKE_DETAIL_OVERLOAD T yoke_max(T a, T b) { return a < b ? b : a; } \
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
