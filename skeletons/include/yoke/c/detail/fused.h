// The elements and the calls under `yoke cc`, where the engine has both.
//
// Each use of a function is a *site*: a block that never runs, with a number, parameters and a result.
// `yoke cc` reads the sites, and compiles their functions into a table, whose name is `YOKE_CC_SITES`.
#ifndef YOKE_DETAIL_FUSED_H
#define YOKE_DETAIL_FUSED_H

#include "../../c.h"
#include "state.h"

extern const yoke_function* const YOKE_CC_SITES[];

static inline void yoke_detail_check(const yoke_detail_call* call, int status) {
  if (status == 0) return;
  const char* const cause = yoke_last_error();
  const size_t length = strlen(call->name);
  const int names_the_call = strncmp(cause, call->name, length) == 0 && strncmp(cause + length, ": ", 2) == 0;
  yoke_detail_fail(call, "%s", names_the_call ? cause + length + 2 : cause);
}

static inline void yoke_detail_free(void* elements) { yoke_release(elements); }

static inline void yoke_detail_copy_in(yoke_detail_call* call, void* old, const void* memory, size_t size) {
  yoke_array* target = old;
  yoke_detail_check(call, yoke_from_memory(memory, (uint64_t)call->length, size, &target));
  call->results = target;
}

static inline void yoke_detail_read(const yoke_detail_call* call, const void* elements, int64_t first,
                                    int64_t count, void* memory, size_t size) {
  (void)size;
  yoke_detail_check(call, yoke_read(elements, (uint64_t)first, (uint64_t)count, memory));
}

static inline void yoke_detail_write(const yoke_detail_call* call, void* elements, int64_t index,
                                     const void* value, size_t size) {
  (void)size;
  yoke_detail_check(call, yoke_write(elements, (uint64_t)index, 1, value));
}

// The table has no function for a site that gives its element unchanged.
static inline yoke_array* yoke_detail_map(const yoke_detail_call* call, int site, yoke_array* target) {
  const yoke_function* const function = YOKE_CC_SITES[site];
  yoke_detail_check(call, function != NULL
                              ? yoke_map(function, call->operands, (uint64_t)call->length, &target)
                              : yoke_share(call->operands[0], &target));
  return target;
}

static inline void yoke_detail_reduce(const yoke_detail_call* call, int conversion, int operation,
                                      void* total) {
  yoke_array* const sums = yoke_detail_map(call, conversion, NULL);
  yoke_detail_check(call, yoke_reduce(YOKE_CC_SITES[operation], sums, total));
  yoke_release(sums);
}

// From version 22, a pedantic clang warns of `__COUNTER__`.
#if defined(__clang__) && __clang_major__ >= 22
#define YOKE_DETAIL_NUMBER(name)                                                                   \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"") enum { \
    name = __COUNTER__                                                                             \
  };                                                                                               \
  _Pragma("clang diagnostic pop")
#else
#define YOKE_DETAIL_NUMBER(name) enum { name = __COUNTER__ };
#endif

#define YOKE_DETAIL_SITE(number, parameters, type, value)    \
  if (0) {                                                   \
    const int yoke_detail_site = number, yoke_detail_at = 0; \
    parameters const type yoke_detail_result = value;        \
    (void)yoke_detail_at, (void)yoke_detail_result;          \
    (void)yoke_detail_site;                                  \
  }

#define YOKE_DETAIL_MAP(target, parameters, value)                                                    \
  {                                                                                                   \
    YOKE_DETAIL_NUMBER(yoke_detail_number)                                                            \
    void* const yoke_detail_old = yoke_detail_begin(yoke_detail_own, YOKE_DETAIL_SLOTS(target));      \
    YOKE_DETAIL_SITE(yoke_detail_number, parameters, YOKE_DETAIL_TYPE(**(target)), value)             \
    yoke_detail_own->results = yoke_detail_map(yoke_detail_own, yoke_detail_number, yoke_detail_old); \
    yoke_detail_end(yoke_detail_own);                                                                 \
  }

#define YOKE_DETAIL_SUM(side) \
  const yoke_detail_sum yoke_detail_sum_##side = *(const yoke_detail_sum*)yoke_detail_own->operands[0];

#define YOKE_DETAIL_REDUCE(op, as)                                                                          \
  {                                                                                                         \
    YOKE_DETAIL_NUMBER(yoke_detail_conversion)                                                              \
    YOKE_DETAIL_NUMBER(yoke_detail_operation)                                                               \
    YOKE_DETAIL_SITE(yoke_detail_conversion, YOKE_DETAIL_ELEMENT(0, as), yoke_detail_sum,                   \
                     yoke_detail_element_0)                                                                 \
    YOKE_DETAIL_SITE(yoke_detail_operation, YOKE_DETAIL_SUM(left) YOKE_DETAIL_SUM(right), yoke_detail_sum,  \
                     op(yoke_detail_sum_left, yoke_detail_sum_right))                                       \
    yoke_detail_reduce(yoke_detail_own, yoke_detail_conversion, yoke_detail_operation, &yoke_detail_total); \
  }

#endif
