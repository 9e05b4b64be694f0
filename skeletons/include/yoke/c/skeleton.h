// Data-parallel skeletons for C99 and later. With gcc or clang they are sequential macros that need no
// library. With `yoke cc` they are fused, and run on any placement. docs/c.md is the manual.
//
// Each call is a statement, and evaluates its arguments once. `as`, `bs` and `cs` are arrays, declared as
// `double* as[PTR_UNIT]`. A misuse prints its file, line and call, and ends the program with `EXIT_FAILURE`.
#ifndef YOKE_SKELETON_H
#define YOKE_SKELETON_H

#include "detail/calls.h"

/// The number of pointers in which an array keeps its state.
#define PTR_UNIT 4

/// Begins an array's life. It has no elements until it wraps memory or is a call's target.
#define skel_new(as) yoke_detail_empty(YOKE_DETAIL_SLOTS(as), yoke_detail_is_new)

/// Ends it, and frees its elements. Wrapped memory is not written.
#define skel_del(as) yoke_detail_del(YOKE_DETAIL_CALL("skel_del"), YOKE_DETAIL_SLOTS(as))

/// Gives `as` a copy of the `n` elements at `memory`, and keeps that length until `skel_unwrap`.
#define skel_wrap(as, memory, n)                                                                         \
  yoke_detail_wrap(YOKE_DETAIL_CALL("skel_wrap"), YOKE_DETAIL_SLOTS(as), YOKE_DETAIL_MEMORY(memory, as), \
                   (int64_t)(n), sizeof **(as))

/// Writes the elements back to the wrapped memory, and leaves `as` as `skel_new` does.
#define skel_unwrap(as) \
  yoke_detail_unwrap(YOKE_DETAIL_CALL("skel_unwrap"), YOKE_DETAIL_SLOTS(as), sizeof **(as))

/// Copies all elements to `memory`.
#define skel_dup_contents(memory, as)                                                    \
  yoke_detail_dup(YOKE_DETAIL_CALL("skel_dup_contents"), YOKE_DETAIL_MEMORY(memory, as), \
                  YOKE_DETAIL_SLOTS(as), sizeof **(as))

/// `*value = as[i]`.
#define skel_get_element(value, as, i)                                                             \
  do {                                                                                             \
    YOKE_DETAIL_TYPE(**(as)) yoke_detail_one;                                                      \
    yoke_detail_get(YOKE_DETAIL_CALL("skel_get_element"), &yoke_detail_one, YOKE_DETAIL_SLOTS(as), \
                    (int64_t)(i), sizeof yoke_detail_one);                                         \
    *(value) = yoke_detail_one;                                                                    \
  } while (0)

/// `as[i] = *value`.
#define skel_set_element(as, i, ...)                                                           \
  do {                                                                                         \
    const YOKE_DETAIL_TYPE(**(as)) yoke_detail_one = *(__VA_ARGS__);                           \
    yoke_detail_set(YOKE_DETAIL_CALL("skel_set_element"), YOKE_DETAIL_SLOTS(as), (int64_t)(i), \
                    &yoke_detail_one, sizeof yoke_detail_one);                                 \
  } while (0)

/// `as[i] = f(i)`, for each `i` below `n`. The index has the type of `n`.
#define generate(f, n, as)                                                             \
  do {                                                                                 \
    yoke_detail_call* const yoke_detail_own = YOKE_DETAIL_CALL("generate");            \
    yoke_detail_count(yoke_detail_own, (int64_t)(n));                                  \
    YOKE_DETAIL_MAP(as, YOKE_DETAIL_INDEX, f((__typeof__((n) + 0))yoke_detail_index)); \
  } while (0)

/// `bs[i] = f(as[i])`.
#define map(f, as, bs)                                                         \
  do {                                                                         \
    yoke_detail_call* const yoke_detail_own = YOKE_DETAIL_CALL("map");         \
    yoke_detail_elements(yoke_detail_own, 0, YOKE_DETAIL_SLOTS(as));           \
    YOKE_DETAIL_MAP(bs, YOKE_DETAIL_ELEMENT(0, as), f(yoke_detail_element_0)); \
  } while (0)

/// `cs[i] = f(as[i], bs[i])`.
#define zipwith(f, as, bs, cs)                                                 \
  do {                                                                         \
    yoke_detail_call* const yoke_detail_own = YOKE_DETAIL_CALL("zipwith");     \
    yoke_detail_elements(yoke_detail_own, 0, YOKE_DETAIL_SLOTS(as));           \
    yoke_detail_elements(yoke_detail_own, 1, YOKE_DETAIL_SLOTS(bs));           \
    YOKE_DETAIL_MAP(cs, YOKE_DETAIL_ELEMENT(0, as) YOKE_DETAIL_ELEMENT(1, bs), \
                    f(yoke_detail_element_0, yoke_detail_element_1));          \
  } while (0)

/// `cs[i] = f(*a, bs[i])`. If `a` is an array, `f` gets a pointer to its elements, which it may only read.
#define mapls(f, a, bs, cs) \
  YOKE_DETAIL_MAP_WITH("mapls", a, bs, cs, f(yoke_detail_scalar, yoke_detail_element_1))

/// `cs[i] = f(bs[i], *a)`, and likewise.
#define maprs(f, a, bs, cs) \
  YOKE_DETAIL_MAP_WITH("maprs", a, bs, cs, f(yoke_detail_element_1, yoke_detail_scalar))

/// `*total = as[0] op as[1] op ...`, in the type that `op` returns, and as a tree that is the same
/// everywhere. `op` must be associative. With no elements, `*total` stays as it is.
#define reduce(op, as, total)                                             \
  do {                                                                    \
    typedef YOKE_DETAIL_TYPE(op((**(as)), (**(as)))) yoke_detail_sum;     \
    yoke_detail_call* const yoke_detail_own = YOKE_DETAIL_CALL("reduce"); \
    __typeof__(&*(total)) const yoke_detail_place = (total);              \
    yoke_detail_sum yoke_detail_total;                                    \
    yoke_detail_elements(yoke_detail_own, 0, YOKE_DETAIL_SLOTS(as));      \
    if (yoke_detail_own->length != 0) {                                   \
      YOKE_DETAIL_REDUCE(op, as);                                         \
      *yoke_detail_place = yoke_detail_total;                             \
    } else {                                                              \
      YOKE_DETAIL_COUNT_AS_WRITTEN(yoke_detail_place);                    \
    }                                                                     \
  } while (0)

#endif
