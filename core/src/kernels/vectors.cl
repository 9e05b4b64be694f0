// Short vectors of 2 or 4 `float`, `double`, `int` or `uint`. OpenCL has their operators, and CUDA their
// makers.

#ifdef __CUDACC__

template <class Vector>
struct yoke_vector {};

#define YOKE_DETAIL_VECTORS(name, T)                               \
  template <>                                                      \
  struct yoke_vector<name##2> {                                    \
    using type = name##2;                                          \
    using element = T;                                             \
    template <class F>                                             \
    static __device__ type of(type a, type b, F f) {               \
      return {f(a.x, b.x), f(a.y, b.y)};                           \
    }                                                              \
    static __device__ type all(T v) { return {v, v}; }             \
  };                                                               \
  template <>                                                      \
  struct yoke_vector<name##4> {                                    \
    using type = name##4;                                          \
    using element = T;                                             \
    template <class F>                                             \
    static __device__ type of(type a, type b, F f) {               \
      return {f(a.x, b.x), f(a.y, b.y), f(a.z, b.z), f(a.w, b.w)}; \
    }                                                              \
    static __device__ type all(T v) { return {v, v, v, v}; }       \
  };
YOKE_DETAIL_VECTORS(float, float)
YOKE_DETAIL_VECTORS(double, double)
YOKE_DETAIL_VECTORS(int, int)
YOKE_DETAIL_VECTORS(uint, unsigned)

#define YOKE_DETAIL_VECTOR_OPERATOR(op)                                  \
  template <class V, class T = typename yoke_vector<V>::element>         \
  YOKE_FUNCTION V operator op(V a, V b) {                                \
    return yoke_vector<V>::of(a, b, [](T x, T y) { return x op y; });    \
  }                                                                      \
  template <class V>                                                     \
  YOKE_FUNCTION V operator op(V a, typename yoke_vector<V>::element b) { \
    return a op yoke_vector<V>::all(b);                                  \
  }                                                                      \
  template <class V>                                                     \
  YOKE_FUNCTION V operator op(typename yoke_vector<V>::element a, V b) { \
    return yoke_vector<V>::all(a) op b;                                  \
  }                                                                      \
  template <class V, class B, class = typename yoke_vector<V>::element>  \
  YOKE_FUNCTION V& operator op## = (V & a, B b) {                        \
    return a = a op b;                                                   \
  }
YOKE_DETAIL_VECTOR_OPERATOR(+)
YOKE_DETAIL_VECTOR_OPERATOR(-)
YOKE_DETAIL_VECTOR_OPERATOR(*)
YOKE_DETAIL_VECTOR_OPERATOR(/)

template <class V, class T = typename yoke_vector<V>::element>
YOKE_FUNCTION V operator-(V a) {
  return yoke_vector<V>::of(a, a, [](T x, T) { return -x; });
}

#else

#ifdef __cplusplus
#define YOKE_DETAIL_DECLARE_VECTOR(T, size) typedef T T##size __attribute__((ext_vector_type(size)));
#else
#define YOKE_DETAIL_DECLARE_VECTOR(T, size)
#endif

#define YOKE_DETAIL_VECTORS(T)                         \
  YOKE_DETAIL_DECLARE_VECTOR(T, 2)                     \
  YOKE_DETAIL_DECLARE_VECTOR(T, 4)                     \
  YOKE_FUNCTION T##2 make_##T##2(T x, T y) {           \
    const T##2 made = {x, y};                          \
    return made;                                       \
  }                                                    \
  YOKE_FUNCTION T##4 make_##T##4(T x, T y, T z, T w) { \
    const T##4 made = {x, y, z, w};                    \
    return made;                                       \
  }
YOKE_DETAIL_VECTORS(float)
YOKE_DETAIL_VECTORS(int)
YOKE_DETAIL_VECTORS(uint)
#ifdef YOKE_DETAIL_HAS_DOUBLE
YOKE_DETAIL_VECTORS(double)
#endif

#endif
