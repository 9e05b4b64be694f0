// An array's state, a call's, and how a misuse ends the program.
#ifndef YOKE_DETAIL_STATE_H
#define YOKE_DETAIL_STATE_H

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Its bytes lie in the user's PTR_UNIT pointers.
typedef struct yoke_detail_array {
  void* elements;  // their memory, or under `yoke cc` a `yoke_array`
  uintptr_t wrapped;
  intptr_t length;
  uintptr_t phase;
} yoke_detail_array;

// Memory that `skel_new` has not seen is unlikely to hold one of these.
enum yoke_detail_phase {
  yoke_detail_is_new = 0x796F6B30,
  yoke_detail_is_computed,
  yoke_detail_is_wrapped,  // and equal to what the memory held
  yoke_detail_is_wrapped_and_changed,
  yoke_detail_is_deleted
};

typedef struct yoke_detail_call {
  const char* name;
  const char* file;
  long line;
  const void* operands[2];
  int64_t length;  // -1 until an operand gives it
  void* target;    // its pointers
  void* results;   // as `yoke_detail_array::elements`
} yoke_detail_call;

#define YOKE_DETAIL_CALL(name) (&(yoke_detail_call){name, __FILE__, __LINE__, {0, 0}, -1, 0, 0})

// The type of a value, without qualifiers.
#define YOKE_DETAIL_TYPE(value) __typeof__(((void)0, (value)))

// 5 is the class of pointers, and 12 and 13 are those of structures and unions.
#define YOKE_DETAIL_IS_POINTER(value) (__builtin_classify_type(value) == 5)
#define YOKE_DETAIL_IS_NUMBER(value) (__builtin_classify_type(value) < 12)

// Each declares one of the values from which a result is computed. `yoke cc` knows them by their names.
#define YOKE_DETAIL_INDEX const uint64_t yoke_detail_index = (uint64_t)yoke_detail_at;
#define YOKE_DETAIL_SCALAR const YOKE_DETAIL_TYPE(*yoke_detail_given) yoke_detail_scalar = *yoke_detail_given;
#define YOKE_DETAIL_ELEMENT(number, as)                         \
  const YOKE_DETAIL_TYPE(**(as)) yoke_detail_element_##number = \
      ((const YOKE_DETAIL_TYPE(**(as))*)yoke_detail_own->operands[number])[yoke_detail_at];

__attribute__((noreturn, cold,
               format(printf, 2, 3))) static inline void yoke_detail_fail(const yoke_detail_call* call,
                                                                          const char* format, ...) {
  va_list values;
  fprintf(stderr, "%s:%ld: %s: ", call->file, call->line, call->name);
  va_start(values, format);
  vfprintf(stderr, format, values);
  va_end(values);
  fputc('\n', stderr);
  exit(EXIT_FAILURE);
}

#endif
