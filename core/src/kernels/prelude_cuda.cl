// The shared dialect in CUDA C++.
#define YOKE_KERNEL extern "C" __global__
#define YOKE_FUNCTION __device__ inline
#define YOKE_GLOBAL
#define YOKE_LOCAL
#define YOKE_SHARED __shared__

#define YOKE_DETAIL_OVERLOAD YOKE_FUNCTION
#define YOKE_DETAIL_CONSTANT(type, name, value) constexpr type name = value;
#define YOKE_DETAIL_INT YOKE_DETAIL_CONSTANT
#define YOKE_DETAIL_HAS_DOUBLE
#define YOKE_DETAIL_ALIGNED(bytes) alignas(bytes)
#define YOKE_DETAIL_AT_MULTIPLE(pointer, bytes) (decltype(pointer))__builtin_assume_aligned(pointer, bytes)
#define YOKE_DETAIL_ROOM_FOR(groups, size) __launch_bounds__(size, groups)  // shares out the registers
#define YOKE_DETAIL_TYPE_OF decltype
#define YOKE_DETAIL_POPCOUNT(word) ((unsigned)__popc(word))
#define YOKE_DETAIL_LEADING_ZEROS(word) __clz(word)
#define YOKE_DETAIL_COPY memcpy
#define YOKE_DETAIL_RARE static __device__ __noinline__
#define YOKE_DETAIL_QUICK(on_cuda, on_opencl) on_cuda
#define YOKE_DETAIL_BITS_OF_FLOAT __float_as_uint
#define YOKE_DETAIL_FLOAT_OF_BITS __uint_as_float
#define YOKE_DETAIL_BITS_OF_DOUBLE (unsigned long)__double_as_longlong
#define YOKE_DETAIL_DOUBLE_OF_BITS __longlong_as_double

#define YOKE_DETAIL_ALONG(axis, triple) ((axis) == 0 ? triple.x : (axis) == 1 ? triple.y : triple.z)
#define YOKE_DETAIL_LOCAL_ID(axis) YOKE_DETAIL_ALONG(axis, threadIdx)
#define YOKE_DETAIL_GROUP_ID(axis) YOKE_DETAIL_ALONG(axis, blockIdx)
#define YOKE_DETAIL_GROUP_SIZE(axis) YOKE_DETAIL_ALONG(axis, blockDim)
#define YOKE_DETAIL_GROUP_COUNT(axis) YOKE_DETAIL_ALONG(axis, gridDim)

typedef unsigned int uint;
YOKE_FUNCTION void group_barrier() { __syncthreads(); }

#define YOKE_DETAIL_ATOMICS(T)                                                  \
  YOKE_FUNCTION T atomic_add(T* at, T value) { return atomicAdd(at, value); }   \
  YOKE_FUNCTION T atomic_min(T* at, T value) { return atomicMin(at, value); }   \
  YOKE_FUNCTION T atomic_max(T* at, T value) { return atomicMax(at, value); }   \
  YOKE_FUNCTION T atomic_and(T* at, T value) { return atomicAnd(at, value); }   \
  YOKE_FUNCTION T atomic_or(T* at, T value) { return atomicOr(at, value); }     \
  YOKE_FUNCTION T atomic_xchg(T* at, T value) { return atomicExch(at, value); } \
  YOKE_FUNCTION T atomic_cmpxchg(T* at, T expected, T value) { return atomicCAS(at, expected, value); }
YOKE_DETAIL_ATOMICS(int)
YOKE_DETAIL_ATOMICS(unsigned)
