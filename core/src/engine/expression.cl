// What every pass's kernel knows of its expression, and of its target.

// PoCL 5.0 crashes on some branches in a kernel with barriers, unless they lie in a function of their own.
#if defined(POCL_DEVICE_ADDRESS_BITS) || (defined(__SPIR__) && defined(__cplusplus))
#define YOKE_EXPRESSION static __attribute__((noinline))
#else
#define YOKE_EXPRESSION YOKE_FUNCTION
#endif

#ifndef YOKE_WINDOWS_ARE_SHARED

#ifndef YOKE_EACH_WINDOW
YOKE_EXPRESSION yoke_value yoke_value_of(yoke_position yoke_here YOKE_PARAMETERS) {
  YOKE_BEGIN_CHECKS
  const yoke_value yoke_result = YOKE_VALUE;
  YOKE_END_CHECKS
  return yoke_result;
}
#endif

YOKE_FUNCTION yoke_value yoke_value_at(uint64_t index YOKE_PARAMETERS) {
  return yoke_value_of(yoke_position_of(index, YOKE_SHAPE) YOKE_ARGUMENTS);
}

// `yoke_width` values at once, from arrays that are all aligned at `yoke_start`.
#undef YOKE_ELEMENT
#define YOKE_ELEMENT YOKE_FROM_PACK
YOKE_EXPRESSION void yoke_values_at(yoke_value* yoke_values, uint64_t yoke_start YOKE_PARAMETERS) {
#ifdef YOKE_EACH_WINDOW
  yoke_values[0] = yoke_value_at(yoke_start YOKE_ARGUMENTS);
#else
  YOKE_BEGIN_CHECKS
  YOKE_PACKED_LOADS
  yoke_position yoke_here = yoke_position_of(yoke_start, YOKE_SHAPE);
#pragma unroll
  for (uint32_t yoke_lane = 0; yoke_lane < yoke_width; ++yoke_lane) {
    yoke_values[yoke_lane] = YOKE_VALUE;
    yoke_here = yoke_next_position(yoke_here, YOKE_SHAPE);
  }
  YOKE_END_CHECKS
#endif
}
#undef YOKE_ELEMENT
#define YOKE_ELEMENT YOKE_LOAD

#endif

#ifdef YOKE_TARGET
#define YOKE_STORE_PACK(at, pack) {YOKE_STORE_WHOLE(yoke_target_pack, &YOKE_TARGET(at), pack)}
#define YOKE_STORE(here, value)               \
  {                                           \
    if (yoke_width == 1) {                    \
      yoke_target_pack one;                   \
      one.yoke_elements[0] = value;           \
      YOKE_STORE_PACK((here).yoke_index, one) \
    } else {                                  \
      YOKE_TARGET((here).yoke_index) = value; \
    }                                         \
  }
#endif
