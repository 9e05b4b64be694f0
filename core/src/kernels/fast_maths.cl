// `yoke::fast`: for a `float` a device's own instructions, and otherwise the library's functions.

#ifdef YOKE_DETAIL_QUICK
#define YOKE_DETAIL_OF_FLOATS(name, on_cuda, on_opencl) YOKE_DETAIL_QUICK(on_cuda, on_opencl)
#else
#define YOKE_DETAIL_OF_FLOATS(name, on_cuda, on_opencl) yoke_##name
#endif

#ifdef YOKE_DETAIL_HAS_DOUBLE
#define YOKE_DETAIL_IF_DOUBLE(text) text
#else
#define YOKE_DETAIL_IF_DOUBLE(text)
#endif

#ifdef YOKE_DETAIL_IN_CPP
#define YOKE_DETAIL_EXPORT_FAST(name)                                  \
  namespace yoke_used::yoke_guard::yoke_text::yoke::fast {             \
  template <class... T>                                                \
  YOKE_FUNCTION auto name(T... x) {                                    \
    return yoke_fast_##name((decltype((yoke_promoted(x) + ...)))x...); \
  }                                                                    \
  }
#else
#define YOKE_DETAIL_EXPORT_FAST(name)
#endif

#define YOKE_DETAIL_FAST(name, on_cuda, on_opencl)                                                          \
  YOKE_MATHS float yoke_fast_##name(float x) { return YOKE_DETAIL_OF_FLOATS(name, on_cuda, on_opencl)(x); } \
  YOKE_DETAIL_IF_DOUBLE(YOKE_MATHS double yoke_fast_##name(double x) { return yoke_##name(x); })            \
  YOKE_DETAIL_EXPORT_FAST(name)

// PoCL renames its built-ins by macros.
#undef cos
#undef exp
#undef exp10
#undef exp2
#undef log
#undef log10
#undef log2
#undef pow
#undef rsqrt
#undef sin
#undef tan

YOKE_DETAIL_FAST(cos, __cosf, native_cos)
YOKE_DETAIL_FAST(exp, __expf, native_exp)
YOKE_DETAIL_FAST(exp10, __exp10f, native_exp10)
YOKE_DETAIL_FAST(exp2, ::exp2f, native_exp2)
YOKE_DETAIL_FAST(log, __logf, native_log)
YOKE_DETAIL_FAST(log10, __log10f, native_log10)
YOKE_DETAIL_FAST(log2, __log2f, native_log2)
YOKE_DETAIL_FAST(rsqrt, ::rsqrtf, native_rsqrt)
YOKE_DETAIL_FAST(sin, __sinf, native_sin)
YOKE_DETAIL_FAST(tan, __tanf, native_tan)

YOKE_MATHS float yoke_fast_pow(float x, float y) {
  return YOKE_DETAIL_OF_FLOATS(pow, __powf, native_powr)(x, y);
}
#ifdef YOKE_DETAIL_HAS_DOUBLE
YOKE_MATHS double yoke_fast_pow(double x, double y) { return yoke_pow(x, y); }
#endif
YOKE_DETAIL_EXPORT_FAST(pow)

#ifndef YOKE_DETAIL_IN_CPP
#define yoke_fast_pow(x, y) yoke_fast_pow(YOKE_DETAIL_WITH(x, y, 0.f), YOKE_DETAIL_WITH(y, x, 0.f))
#endif
