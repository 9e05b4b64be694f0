// The mask's byte for the eight values from `at`: by `YOKE_IS_MARKED(own)`, or `YOKE_BEGINS(before, own)`.
YOKE_FUNCTION uint32_t yoke_marks_of(const yoke_value* values, uint64_t at, uint64_t end YOKE_PARAMETERS) {
#ifdef YOKE_BEGINS
  uint32_t bits = at == 0 || YOKE_BEGINS(yoke_value_at(at - 1 YOKE_ARGUMENTS), values[0]) ? 1 : 0;
#pragma unroll
  for (uint32_t i = 1; i < 8; ++i) bits |= YOKE_BEGINS(values[i - 1], values[i]) ? 1u << i : 0;
#else
  uint32_t bits = 0;
#pragma unroll
  for (uint32_t i = 0; i < 8; ++i) bits |= YOKE_IS_MARKED(values[i]) ? 1u << i : 0;
#endif
  return bits & yoke_within(at, end);
}
