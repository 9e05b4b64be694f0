// The elements and the loops under an ordinary compiler.
#ifndef YOKE_DETAIL_SEQUENTIAL_H
#define YOKE_DETAIL_SEQUENTIAL_H

#include "state.h"

static inline void yoke_detail_free(void* elements) { free(elements); }

// A map's results get memory of their own, so its target may be any of its operands.
static inline void yoke_detail_allocate(yoke_detail_call* call, size_t size) {
  const int can_count = (uint64_t)call->length <= (uint64_t)PTRDIFF_MAX / size;
  call->results = can_count ? malloc(call->length != 0 ? (size_t)call->length * size : 1) : NULL;
  if (call->results == NULL)
    yoke_detail_fail(call, "there is no memory for %lld elements", (long long)call->length);
}

static inline void yoke_detail_copy_in(yoke_detail_call* call, void* old, const void* memory, size_t size) {
  yoke_detail_allocate(call, size);
  if (call->length != 0) memcpy(call->results, memory, (size_t)call->length * size);
  free(old);
}

static inline void yoke_detail_read(const yoke_detail_call* call, const void* elements, int64_t first,
                                    int64_t count, void* memory, size_t size) {
  (void)call;
  if (count != 0) memcpy(memory, (const char*)elements + (size_t)first * size, (size_t)count * size);
}

static inline void yoke_detail_write(const yoke_detail_call* call, void* elements, int64_t index,
                                     const void* value, size_t size) {
  (void)call;
  memcpy((char*)elements + (size_t)index * size, value, size);
}

#define YOKE_DETAIL_MAP(target, parameters, value)                                                 \
  {                                                                                                \
    void* const yoke_detail_old = yoke_detail_begin(yoke_detail_own, YOKE_DETAIL_SLOTS(target));   \
    int64_t yoke_detail_at;                                                                        \
    yoke_detail_allocate(yoke_detail_own, sizeof **(target));                                      \
    for (yoke_detail_at = 0; yoke_detail_at < yoke_detail_own->length; ++yoke_detail_at) {         \
      parameters((YOKE_DETAIL_TYPE(**(target))*)yoke_detail_own->results)[yoke_detail_at] = value; \
    }                                                                                              \
    free(yoke_detail_old);                                                                         \
    yoke_detail_end(yoke_detail_own);                                                              \
  }

// How many elements the engine folds from left to right before its tree begins.
static inline int64_t yoke_detail_leaf(int is_number, size_t size, int64_t length) {
  int64_t leaf = 1;
  if (is_number) return leaf;
  while (leaf < 16 && 2 * leaf <= length / 256) leaf *= 2;
  while (size > 64 && leaf < 256 && 2 * leaf <= length / 8192) leaf *= 2;
  return leaf;
}

// The stack holds the total of each subtree that still lacks its right neighbour.
#define YOKE_DETAIL_REDUCE(op, as)                                                                     \
  {                                                                                                    \
    const YOKE_DETAIL_TYPE(**(as))* const yoke_detail_all = yoke_detail_own->operands[0];              \
    const int64_t yoke_detail_length = yoke_detail_own->length;                                        \
    const int64_t yoke_detail_run = yoke_detail_leaf(YOKE_DETAIL_IS_NUMBER(yoke_detail_total),         \
                                                     sizeof yoke_detail_total, yoke_detail_length);    \
    yoke_detail_sum yoke_detail_stack[48];                                                             \
    int64_t yoke_detail_at = 0, yoke_detail_depth = 0, yoke_detail_leaves = 0, yoke_detail_carry;      \
    do {                                                                                               \
      yoke_detail_total = yoke_detail_all[yoke_detail_at];                                             \
      while (++yoke_detail_at < yoke_detail_length && (yoke_detail_at & (yoke_detail_run - 1)) != 0) { \
        const yoke_detail_sum yoke_detail_next = yoke_detail_all[yoke_detail_at];                      \
        yoke_detail_total = op(yoke_detail_total, yoke_detail_next);                                   \
      }                                                                                                \
      yoke_detail_carry = yoke_detail_leaves++;                                                        \
      while (yoke_detail_depth > 0 &&                                                                  \
             (yoke_detail_carry % 2 != 0 || yoke_detail_at == yoke_detail_length)) {                   \
        --yoke_detail_depth;                                                                           \
        yoke_detail_carry /= 2;                                                                        \
        yoke_detail_total = op(yoke_detail_stack[yoke_detail_depth], yoke_detail_total);               \
      }                                                                                                \
      yoke_detail_stack[yoke_detail_depth++] = yoke_detail_total;                                      \
    } while (yoke_detail_at < yoke_detail_length);                                                     \
  }

#endif
