// What the calls check and record, which is the same in both builds.
#ifndef YOKE_DETAIL_CALLS_H
#define YOKE_DETAIL_CALLS_H

#ifdef YOKE_CC_SITES
#include "fused.h"
#else
#include "sequential.h"
#endif

// The compiler's message shows the name. The C library hides `_Static_assert` before C11.
#define YOKE_DETAIL_INSIST(name, truth) ((void)sizeof(struct { int name : (truth) ? 1 : -1; }))

#define YOKE_DETAIL_SLOTS(as) \
  (YOKE_DETAIL_INSIST(an_arrays_elements_must_not_be_pointers, !YOKE_DETAIL_IS_POINTER(**(as))), (as))

#define YOKE_DETAIL_MEMORY(memory, as)                                        \
  (YOKE_DETAIL_INSIST(the_memory_and_the_array_must_have_one_type_of_element, \
                      __extension__ _Generic((memory),                        \
                          YOKE_DETAIL_TYPE(**(as))*: 1,                       \
                          const YOKE_DETAIL_TYPE(**(as))*: 1,                 \
                          void*: 1,                                           \
                          const void*: 1,                                     \
                          default: 0)),                                       \
   (memory))

// Or gcc would warn of each total that has no value before its `reduce`.
#define YOKE_DETAIL_COUNT_AS_WRITTEN(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

#define YOKE_DETAIL_MAP_WITH(name, a, bs, cs, value)                                            \
  do {                                                                                          \
    yoke_detail_call* const yoke_detail_own = YOKE_DETAIL_CALL(name);                           \
    __typeof__(&*(a)) const yoke_detail_given = (a);                                            \
    yoke_detail_same_for_all(yoke_detail_own, yoke_detail_given, YOKE_DETAIL_IS_POINTER(*(a))); \
    yoke_detail_elements(yoke_detail_own, 1, YOKE_DETAIL_SLOTS(bs));                            \
    YOKE_DETAIL_MAP(cs, YOKE_DETAIL_SCALAR YOKE_DETAIL_ELEMENT(1, bs), value);                  \
  } while (0)

static inline yoke_detail_array yoke_detail_alive(const yoke_detail_call* call, const void* slots) {
  yoke_detail_array array;
  memcpy(&array, slots, sizeof array);
  if (array.phase == yoke_detail_is_deleted) yoke_detail_fail(call, "the array was deleted by skel_del");
  if (array.phase < yoke_detail_is_new || array.phase > yoke_detail_is_deleted)
    yoke_detail_fail(call, "the array was not begun by skel_new");
  return array;
}

static inline yoke_detail_array yoke_detail_filled(const yoke_detail_call* call, const void* slots) {
  const yoke_detail_array array = yoke_detail_alive(call, slots);
  if (array.phase == yoke_detail_is_new)
    yoke_detail_fail(call, "the array has no elements: it wraps no memory, and no call has filled it");
  return array;
}

static inline int yoke_detail_wraps(yoke_detail_array array) {
  return array.phase == yoke_detail_is_wrapped || array.phase == yoke_detail_is_wrapped_and_changed;
}

static inline void yoke_detail_empty(void* slots, enum yoke_detail_phase phase) {
  const yoke_detail_array array = {NULL, 0, 0, (uintptr_t)phase};
  memcpy(slots, &array, sizeof array);
}

static inline void yoke_detail_store_changed(void* slots, yoke_detail_array array) {
  array.phase = yoke_detail_wraps(array) ? yoke_detail_is_wrapped_and_changed : yoke_detail_is_computed;
  memcpy(slots, &array, sizeof array);
}

static inline void yoke_detail_count(yoke_detail_call* call, int64_t length) {
  if (length < 0) yoke_detail_fail(call, "the length %lld is negative", (long long)length);
  if (call->length >= 0 && call->length != length)
    yoke_detail_fail(call, "the arrays have unequal lengths, %lld and %lld", (long long)call->length,
                     (long long)length);
  call->length = length;
}

static inline void yoke_detail_elements(yoke_detail_call* call, int number, const void* slots) {
  const yoke_detail_array array = yoke_detail_filled(call, slots);
  yoke_detail_count(call, array.length);
  call->operands[number] = array.elements;
}

static inline void yoke_detail_same_for_all(yoke_detail_call* call, const void* given, int is_array) {
  if (given == NULL) yoke_detail_fail(call, "the pointer to the scalar is null");
  call->operands[0] = is_array ? yoke_detail_filled(call, given).elements : given;
}

// Returns the target's old elements, which the map disposes of.
static inline void* yoke_detail_begin(yoke_detail_call* call, void* target) {
  const yoke_detail_array array = yoke_detail_alive(call, target);
  if (yoke_detail_wraps(array)) yoke_detail_count(call, array.length);
  call->target = target;
  return array.elements;
}

static inline void yoke_detail_end(const yoke_detail_call* call) {
  yoke_detail_array array = yoke_detail_alive(call, call->target);
  array.elements = call->results;
  array.length = (intptr_t)call->length;
  yoke_detail_store_changed(call->target, array);
}

static inline void yoke_detail_del(const yoke_detail_call* call, void* slots) {
  yoke_detail_free(yoke_detail_alive(call, slots).elements);
  yoke_detail_empty(slots, yoke_detail_is_deleted);
}

static inline void yoke_detail_wrap(yoke_detail_call* call, void* slots, const void* memory, int64_t length,
                                    size_t size) {
  yoke_detail_array array = yoke_detail_alive(call, slots);
  yoke_detail_count(call, length);
  if (memory == NULL && length != 0) yoke_detail_fail(call, "the memory is null");
  yoke_detail_copy_in(call, array.elements, memory, size);
  array.elements = call->results;
  array.wrapped = (uintptr_t)memory;
  array.length = (intptr_t)length;
  array.phase = yoke_detail_is_wrapped;
  memcpy(slots, &array, sizeof array);
}

static inline void yoke_detail_dup(const yoke_detail_call* call, void* memory, const void* slots,
                                   size_t size) {
  const yoke_detail_array array = yoke_detail_filled(call, slots);
  if (memory == NULL && array.length != 0) yoke_detail_fail(call, "the memory is null");
  yoke_detail_read(call, array.elements, 0, array.length, memory, size);
}

// Elements that have not changed are not written, so constant memory may be wrapped.
static inline void yoke_detail_unwrap(const yoke_detail_call* call, void* slots, size_t size) {
  const yoke_detail_array array = yoke_detail_alive(call, slots);
  if (!yoke_detail_wraps(array)) yoke_detail_fail(call, "the array wraps no memory");
  if (array.phase == yoke_detail_is_wrapped_and_changed)
    yoke_detail_dup(call, (void*)array.wrapped, slots, size);
  yoke_detail_free(array.elements);
  yoke_detail_empty(slots, yoke_detail_is_new);
}

static inline yoke_detail_array yoke_detail_holding(const yoke_detail_call* call, const void* slots,
                                                    int64_t index) {
  const yoke_detail_array array = yoke_detail_filled(call, slots);
  if (index < 0 || index >= array.length)
    yoke_detail_fail(call, "the index %lld is out of range for %lld elements", (long long)index,
                     (long long)array.length);
  return array;
}

static inline void yoke_detail_get(const yoke_detail_call* call, void* value, const void* slots,
                                   int64_t index, size_t size) {
  yoke_detail_read(call, yoke_detail_holding(call, slots, index).elements, index, 1, value, size);
}

static inline void yoke_detail_set(const yoke_detail_call* call, void* slots, int64_t index,
                                   const void* value, size_t size) {
  const yoke_detail_array array = yoke_detail_holding(call, slots, index);
  yoke_detail_write(call, array.elements, index, value, size);
  yoke_detail_store_changed(slots, array);
}

#endif
