// What is read from a kernel's text: its parameters' types, what it writes, and whether it needs `double`.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysis/doubles.hpp"
#include "analysis/signature.hpp"
#include "portable/assemble.hpp"
#include "portable/library.hpp"

namespace yoke::detail {
namespace {

signature signature_in(const std::string& text, backend target = backend::opencl, bool has_double = true) {
  return signature_of_entry(
      with_prelude(assembled_kernel(text, "k", {}, this_source_file).preferred(), target),
      {.backend = target, .has_double = has_double});
}

// As in "1 pointer to 32-bit signed integers".
std::string first_type_in(const std::string& text, backend target = backend::opencl, bool has_double = true) {
  const kernel_parameter first = signature_in(text, target, has_double).value().at(0);
  if (first.type == value_layout()) return "unknown";
  return std::string(first.pointers.value_or(0), '*') + name_of_elements(first.type);
}

TEST(kernel_text, gives_a_parameters_type_through_typedefs_and_macros) {
  for (const auto& [text, type] : std::initializer_list<std::pair<std::string, std::string>>{
           {"__kernel void k(unsigned long int n) {}", "64-bit unsigned integers"},
           {"typedef uchar a; typedef __global a* b; kernel void k(b restrict x) {}",
            "*8-bit unsigned integers"},
           {"#define OF(t, n) t##n\n#define ALL(...) __VA_ARGS__\n__kernel void k(ALL(OF(float, 3) v, int "
            "n)) {}",
            "vectors of 3 32-bit floating-point numbers"},
           {"// void k(int)\nvoid k2(int a) {}\n__kernel __attribute__((reqd_work_group_size(1, 1, "
            "1)))\nvoid k(/* n, */ short s) {}",
            "16-bit signed integers"},
           {"#define N 2\nstruct in { char c; double d; }; typedef struct { struct in a[N - 1]; int i, j; } "
            "out;\n__kernel void k(out o) {}",
            "structures of 24 bytes {i8, f64, i32, i32}"},
           {"struct __attribute__((packed)) p { char c; int i; }; __kernel void k(struct p x) {}",
            "structures of 5 bytes {i8, i32}"},
           {"typedef struct __attribute__((aligned(16))) { float a; } p; __kernel void k(p x) {}",
            "structures of 16 bytes {f32}"},
           {"typedef struct p p; struct p { int a; }; __kernel void k(p x) {}",
            "structures of 4 bytes {i32}"},
           {"typedef __global struct q* p; struct q { int a; }; __kernel void k(p x) {}",
            "*structures of 4 bytes {i32}"},
           {"enum { one = 1, two }; typedef struct { short v[two]; } p; __kernel void k(p x) {}",
            "structures of 4 bytes {i16, i16}"},
           {"typedef union { char c[5]; int i; } p; __kernel void k(p x) {}", "structures of 8 bytes"},
           {"__kernel void k(__global float (*rows)[4]) {}", "*32-bit floating-point numbers"},
           {"#if 2 * 3 > 5 && !defined(X)\ntypedef int t;\n#else\ntypedef float t;\n#endif\n__kernel void "
            "k(t x) {}",
            "32-bit signed integers"},
           {"#ifdef __ENDIAN_LITTLE__\ntypedef int t;\n#else\ntypedef float t;\n#endif\n__kernel void k(t x) "
            "{}",
            "unknown"}})
    EXPECT_EQ(first_type_in(text), type) << text;

  const std::string by_device =
      "#ifdef cl_khr_fp64\n#define real double\n#else\n#define real float\n#endif\n__kernel void k(real x) "
      "{}";
  EXPECT_EQ(first_type_in(by_device), "64-bit floating-point numbers");
  EXPECT_EQ(first_type_in(by_device, backend::opencl, false), "32-bit floating-point numbers");
}

TEST(kernel_text, in_cuda_may_have_namespaces_members_and_templates) {
  EXPECT_EQ(
      first_type_in("namespace n { using t = unsigned; struct s { t a = 1; __device__ t f() const { return "
                    "a; } float3 v; }; }"
                    "extern \"C\" __global__ void __launch_bounds__(64) k(const n::s* __restrict__ x) {}",
                    backend::cuda),
      "*structures of 16 bytes {u32, f32, f32, f32}");
  const std::string templated =
      "template <class A, class B> struct p { A a; B b; }; __global__ void k(p<int, float> x, int n) {}";
  EXPECT_EQ(first_type_in(templated, backend::cuda), "unknown");
  EXPECT_EQ(signature_in(templated, backend::cuda).value().size(), 2);
}

TEST(kernel_text, whose_macros_expand_without_bound_tells_nothing) {
  std::string text = "#define m0 x x\n";
  for (int i = 1; i < 60; ++i) text += fmt::format("#define m{0} m{1} m{1}\n", i, i - 1);
  EXPECT_EQ(signature_in(text + "__kernel void k(int n) { m59 }"), std::nullopt);
}

writing writing_in(const std::string& body) {
  return signature_in(R"(
    struct holder { int* held; int get(); };
    struct row { int cells[4]; };
    typedef int* pointer;
    __device__ int look(int* p, int i) { return p[i]; }
    __device__ void put(int i, int* p) { p[i] = look(p, i); }
    __device__ void bump(int& v) { ++v; }
    __device__ int twice(int v) { return v *= 2; }
    __global__ void k(int* x, int* y, int i) { )" +
                          body + " }",
                      backend::cuda)
      .value()
      .at(0)
      .writes;
}

TEST(kernel_text, shows_a_write_through_a_pointer_however_it_is_made) {
  for (const char* body : {"x[i] = 1;",
                           "x[y[i]] += 1;",
                           "*x = 1;",
                           "if (i) *x = 1;",
                           "*(x + i) = 1;",
                           "*(i + x) <<= 1;",
                           "(*x)++;",
                           "--x[i];",
                           "*x++ = 1;",
                           "atomicAdd(x, 1);",
                           "atomicAdd(&x[i], 1);",
                           "atomicAdd(x + i, 1);",
                           "put(look(y, 0), x + 1);",
                           "bump(x[i]);",
                           "int* p = x + i; *p = 1;",
                           "int* p; p = i ? y : x; p[0] = 1;",
                           "int& r = x[i]; r = 1;",
                           "((int2*)x)[i].y = 1;",
                           "*(float*)&x[i] = 1;",
                           "reinterpret_cast<int2*>(x)[i] = {};",
                           "auto p = &x[1]; p[0]--;",
                           "((pointer)x)[0] = 1;",
                           "pointer p = (pointer)&x[1]; p[0] = 1;",
                           "((int* __restrict__)x)[0] = 1;",
                           "int* p = ((row*)x)->cells; p[0] = 1;",
                           "*(((row*)x)[0].cells + 1) = 1;",
                           "int* q; { int* p = x; q = p; } q[0] = 1;",
                           "{ int x[2]; } x[0] = 1;",
                           "for (int* p = x; p < x + i; ++p) *p = 0;"})
    EXPECT_EQ(writing_in(body), writing::surely) << body;
  for (const char* body : {"holder h; h.held = x;", "holder h{x};", "unknown(x);"})
    EXPECT_EQ(writing_in(body), writing::perhaps) << body;
}

TEST(kernel_text, shows_a_write_through_a_pointer_to_const_only_after_a_cast) {
  const auto writes = [](const std::string& body) {
    return signature_in("__kernel void k(__global const int* x) {" + body + "}").value().at(0).writes;
  };
  EXPECT_EQ(writes("((__global int*)x)[0] = 1;"), writing::surely);
  EXPECT_EQ(writes("unknown((__global int*)x); unknown(x);"), writing::never);
}

TEST(kernel_text, takes_no_read_for_a_write) {
  for (const char* body :
       {"y[i] = x[i];",
        "y[x[i]] += x[0] * *x;",
        "y[i] = x[i] == 1 ? x[0] & 3 : i & x[1];",
        "if (x) *y = look(x + i, 1);",
        "put(x[0], y);",
        "y[0] = twice(x[i]);",
        "const int* p = x + i; y[0] = *p++;",
        "int* p = x; p += i; y[0] = p[0];",
        "int v = x[i]; v++;",
        "x += i; ++x; y[0] = __ldg(x) + __ldg(&x[1]);",
        "atomicAdd(&y[x[i]], x[0]);",
        "y[0] = ((int2*)x)[i].x;",
        "int2 v; v.x = x[0];",
        "if (x[i]) ++i;",
        "if (i < x[0]) y[0] = 1;",
        "y[0] = min(x[0], x[1]) + sizeof(x);",
        "const int& r = x[i]; y[0] = r;",
        "{ int x[2]; x[0] = 1; }",
        "y[0] = x != nullptr;",
        "int* q = x + 2; *(y + (q - x)) = 1;",
        "for (int* p = x; p < x + 4; ++p) i += *p; for (int* p = y; p < y + 4; ++p) *p = i;"})
    EXPECT_EQ(writing_in(body), writing::never) << body;
}

TEST(kernel_text, needs_double_for_a_literal_a_constant_or_an_integer_given_to_the_maths_library) {
  const auto needs_double = [](const std::string& body) {
    return computes_in_double(
        assembled_kernel("YOKE_KERNEL void k(YOKE_GLOBAL float* y, int n) {\n" + body + "\n}", "k", {},
                         this_source_file)
            .preferred());
  };
  for (const char* body : {"double d;", "*y += 1e-10;", "*y *= .5;", "*y = 0x1p3;", "*y = M_PI;",
                           "*y = DBL_MIN;", "*y = pow(*y, 2);", "*y = fmax(-n + 1, *y);",
                           "*y = pow(y[0], (int)y[1] == 0 ? n : 2) + 1.0;", "#define HALF 0.5\n*y *= HALF;"})
    EXPECT_TRUE(needs_double(body)) << body;
  for (const char* body : {"*y += 1e-10f + 0xE + 0x1p3F;", "*y = pow(*y, 2.f);", "*y = fmax(y[n], (float)n);",
                           "*y = pow(2 * y[0], y[1]);", "float h = 0.5; *y *= (float)0.1;", "// double 0.5",
                           "int half = n / 2;", "#ifdef cl_khr_fp64\ndouble d;\n#endif"})
    EXPECT_FALSE(needs_double(body)) << body;
}

}  // namespace
}  // namespace yoke::detail
