// The shared dialect in OpenCL C 1.2, which has the dialect's atomics under the same names.
#pragma OPENCL FP_CONTRACT OFF
#define YOKE_KERNEL __kernel
#define YOKE_GLOBAL __global
#define YOKE_LOCAL __local
#define YOKE_SHARED __local

// rusticl 22.3 lets a called function change its caller's structure that was passed by value.
#ifdef YOKE_DETAIL_RUSTICL
#define YOKE_FUNCTION static inline __attribute__((always_inline))
#else
#define YOKE_FUNCTION static inline
#endif

#define YOKE_DETAIL_OVERLOAD YOKE_FUNCTION __attribute__((overloadable))
#define YOKE_DETAIL_CONSTANT(type, name, value) __constant type name = value;
#define YOKE_DETAIL_INT(type, name, value) enum { name = value };  // so that it can size an array
#define YOKE_DETAIL_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define YOKE_DETAIL_AT_MULTIPLE(pointer, bytes) (pointer)
#define YOKE_DETAIL_ROOM_FOR(groups, size)
#define YOKE_DETAIL_TYPE_OF __typeof__
#define YOKE_DETAIL_POPCOUNT(word) popcount((uint)(word))
#define YOKE_DETAIL_RARE YOKE_DETAIL_OVERLOAD
#define YOKE_DETAIL_QUICK(on_cuda, on_opencl) on_opencl
#define YOKE_DETAIL_BITS_OF_FLOAT as_uint
#define YOKE_DETAIL_FLOAT_OF_BITS as_float
#define YOKE_DETAIL_BITS_OF_DOUBLE as_ulong
#define YOKE_DETAIL_DOUBLE_OF_BITS as_double
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define YOKE_DETAIL_HAS_DOUBLE
#endif

#define YOKE_DETAIL_LOCAL_ID get_local_id
#define YOKE_DETAIL_GROUP_ID get_group_id
#define YOKE_DETAIL_GROUP_SIZE get_local_size
#define YOKE_DETAIL_GROUP_COUNT get_num_groups
YOKE_FUNCTION void group_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

// Ordinary names in C++ that OpenCL C has taken.
#define constant yoke_renamed_constant
#define generic yoke_renamed_generic
#define global yoke_renamed_global
#define half yoke_renamed_half
#define kernel yoke_renamed_kernel
#define local yoke_renamed_local
#define pipe yoke_renamed_pipe
#define read_only yoke_renamed_read_only
#define read_write yoke_renamed_read_write
#define restrict yoke_renamed_restrict
#define write_only yoke_renamed_write_only
