// The engine's C interface: arrays, and maps and reductions over them, which it fuses at run time.
// `yoke cc` compiles <skeleton.h> to these calls, and any language that calls C can bind them.
//
// A call that returns `int` gives 0, or else 1 and a message in `yoke_last_error`. No exception leaves it.
// Any thread may call, and calls take turns.
#ifndef YOKE_C_H
#define YOKE_C_H

// NOLINTBEGIN(modernize-*, performance-enum-size): it is C
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A reference to elements, or to the calls that will give them. What is later done through another
/// reference never changes them.
typedef struct yoke_array yoke_array;

/// A type that holds no pointer, and has the same layout on the host and on devices.
typedef struct yoke_type {
  const char* name;  ///< In device text: `float`, `int32_t`, or a name that the function's text declares.
  size_t size;       ///< In bytes.
  int is_number;     ///< Otherwise it is a structure or a union.
} yoke_type;

/// What a parameter is given, and so what its operand in `yoke_map` is.
typedef enum yoke_access {
  yoke_by_element,  ///< Each element of a `yoke_array`.
  yoke_by_value,    ///< One value, which the operand points to and the call copies.
  yoke_whole,       ///< A `YOKE_GLOBAL const` pointer to all elements of a `yoke_array`.
  yoke_by_index     ///< Each element's index, as a `uint64_t`. The operand is ignored.
} yoke_access;

/// One of a function's parameters.
typedef struct yoke_parameter {
  yoke_access access;  ///< What it is given.
  yoke_type type;      ///< For `yoke_whole`, the elements'.
} yoke_parameter;

/// A function with no side effects, as device text and as loops for the cores, which must give the same bits.
/// It must neither move nor change once a call has been given it.
typedef struct yoke_function {
  const char* name;  ///< Of the function in `text`.

  /// In the kernels' shared dialect. Texts are joined, so each declaration needs an include guard.
  const char* text;

  yoke_type result;                  ///< What it returns.
  size_t parameter_count;            ///< From 1 to 8.
  const yoke_parameter* parameters;  ///< In order.

  /// Stores `count` results. For each parameter, `arguments` points to its first element, to its value, to
  /// its whole array, or to the first index. None overlaps `results`.
  void (*map)(void* results, const void* const* arguments, uint64_t count);

  /// Only for `yoke_reduce`. Folds `count` runs of `length` values, each from left to right. Run i begins at
  /// `values[i * stride]`, and its values lie `step` apart. `totals` may be `values` if the stride is 1.
  void (*fold)(void* totals, const void* values, uint64_t count, uint64_t length, uint64_t stride,
               uint64_t step);

  uint32_t cost;  ///< About how many additions one call is worth. Costly results are stored sooner.
  int is_sum;     ///< Whether it returns `a + b` of two numbers, for which the engine has quicker loops.
} yoke_function;

/// Totals since the process began. Subtract an earlier reading to get those of some code.
typedef struct yoke_activity {
  uint64_t passes;            ///< Over the elements, each of a fused chain of calls.
  uint64_t arrays_stored;     ///< Results of maps that were written to memory.
  uint64_t kernels_launched;  ///< On all devices.
  uint64_t buffers_taken;     ///< From the devices' pools.
} yoke_activity;

// A `target` holds null, or a reference that a successful call replaces. It may also be an operand.

/// Gives the target a copy of those elements.
int yoke_from_memory(const void* elements, uint64_t length, size_t element_size, yoke_array** target);

/// Gives the target the elements of `source`, with no copy.
int yoke_share(const yoke_array* source, yoke_array** target);

/// Gives the target `length` results, from one operand for each parameter. They are computed when they are
/// needed, from the operands as they are now.
int yoke_map(const yoke_function* function, const void* const* operands, uint64_t length,
             yoke_array** target);

/// Combines the elements by an associative operation, in one pass with the maps that give them, and in the
/// order of `yoke::reduce`. With no elements it leaves `total` alone.
int yoke_reduce(const yoke_function* operation, const yoke_array* source, void* total);

/// Copies `count` elements, from the index `first` on, to memory.
int yoke_read(const yoke_array* source, uint64_t first, uint64_t count, void* elements);

/// Copies `count` elements from memory, to the index `first` on.
int yoke_write(yoke_array* target, uint64_t first, uint64_t count, const void* elements);

/// Ends a reference. Null is ignored.
void yoke_release(yoke_array* array);

/// Why this thread's last call that failed did so.
const char* yoke_last_error(void);

/// What the calls have done so far.
yoke_activity yoke_counters(void);

/// The vector instructions that a function's loops may use: 0 for the baseline, 1 for AVX2, 2 for AVX-512.
int yoke_instruction_set(void);

/// Whether that function's machine code may hold a `vfmaddsub` or a `vfmsubadd`, which gcc 12.2 emits in
/// spite of `-ffp-contract=off`. Such a loop would not give the devices' bits.
int yoke_has_alternating_fma(const void* function);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, performance-enum-size)

#endif
