// `yoke cc`: its arguments, what it refuses, and what it loads.
#include <algorithm>

#include <fmt/format.h>

#include "c/support.hpp"

namespace yoke {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using namespace support;

// Line n of `functions` defines `fn`, which the program maps.
outcome build_that_maps(const scratch_folder& folder, const words& functions, const std::string& others) {
  std::string text = "#include <skeleton.h>\n" + others + "\n#line 1\n";
  std::string calls;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    text += functions[i] + '\n';
    calls += "map(f" + std::to_string(i + 1) + ", xs, xs);\n";
  }
  text += "int main(void) { int* xs[PTR_UNIT]; skel_new(xs); rate = 2;\n" + calls + "}\n";
  return command({"cc", folder.write("prog.c", text), "-o", folder.path() / "prog"});
}

TEST(cc_command, reports_each_function_that_a_device_cannot_run_with_its_file_and_line) {
  YOKE_NEEDS_CC();
  const std::vector<std::pair<std::string, std::string>> cases{
      {"int f1(int x) { return printf(\"%d\", x); }", "calls 'printf', which does input or output"},
      {"int f2(int x) { return *(int*)malloc(4) + x; }", "calls 'malloc', which allocates"},
      {"int f3(int x) { return x < 2 ? 1 : x * f3(x - 1); }", "calls 'f3' recursively"},
      {"int f4(int); int odd(int x) { return f4(x - 1); } int f4(int x) { return x ? odd(x) : 0; }",
       "calls 'f4' recursively"},
      {"int f5(int x) { return x * rate; }", "uses the global variable 'rate', which "},
      {"int f6(int x) { static int calls; return x + ++calls; }", "uses the static variable 'calls', which "},
      {"int f7(int x) { return x + rand(); }", "calls 'rand', which uses changing global state"},
      {"int f8(int x) { return elsewhere(x); }", "calls 'elsewhere', whose body is in none"},
      {"int f9(int x) { long double y = x; return y * y; }", "uses the type 'long double'"},
      {"int f10(int x) { int room[x]; return room[0] = x; }", "has an array whose length is not a constant"},
      {"int f11(int x) { return *(x ? &x : &fixed); }", "has one pointer for two of"},
      {"int f12(int x) { return (int)(long)&x; }", "converts between a pointer and a number"},
      {"int f13(int x) { struct { int low : 3; } b = {x}; return b.low; }", "has a bit-field"},
      {"int popcount(int); int f14(int x) { return popcount(x); }",
       "calls 'popcount', whose body is in none"},
      {"int f15(int x) { return isdigit(x); }", "calls '__ctype_b_loc', which is of <ctype.h>"},
      {"int f16(int x) { return L\"ab\"[x]; }", "has a wide string"}};
  words functions;
  for (const auto& each : cases) functions.push_back(each.first);
  const scratch_folder folder;
  const outcome result = build_that_maps(
      folder, functions, "#include <ctype.h>\nint rate = 1, elsewhere(int); const int fixed = 1;");
  EXPECT_EQ(result.exit_code, 1);
  for (std::size_t i = 0; i < cases.size(); ++i)
    EXPECT_THAT(result.err, HasSubstr("prog.c:" + std::to_string(i + 1) + ": " + cases[i].second));
  EXPECT_FALSE(exists(folder.path() / "prog"));
}

TEST(cc_command, refuses_a_table_that_may_be_written_through_a_pointer) {
  YOKE_NEEDS_CC();
  const words writes{"fill(TABLE + 1)",
                     "int* own = &TABLE[1]; own++; own[0] = 1",
                     "const int* own = TABLE; *(int*)own = 1",
                     "*same(TABLE) = 1",
                     "int* own = TABLE; kept = own",
                     "int* own = TABLE; int** to = &own; **to = 1",
                     "int* own = TABLE; *({ own; }) = 1",
                     "++*(rate ? TABLE : kept)",
                     "chosen(0)(TABLE)",
                     "int* xs[PTR_UNIT]; skel_wrap(xs, TABLE, 3)"};
  words functions;
  for (const std::string& each : writes) {
    functions.push_back(
        fmt::format("#undef TABLE\n#define TABLE table{0}\n"
                    "int TABLE[3]; int f{0}(int x) {{ return TABLE[x]; }} void write{0}(void) {{ {1}; }}",
                    functions.size() + 1, each));
  }
  const scratch_folder folder;
  const outcome result = build_that_maps(folder, functions, R"(int rate, *kept;
    void set(int* to) { *to = 1; }
    void fill(int all[]) { set(all); }
    int* same(int* given) { return given; }
    __typeof__(&set) chosen(int* unused) { return set; })");
  for (std::size_t i = 0; i < writes.size(); ++i)
    EXPECT_THAT(result.err, HasSubstr("uses the global variable 'table" + std::to_string(i + 1) + "'"))
        << writes[i];
}

TEST(cc_command, builds_objects_and_links_them_as_cc_does) {
  YOKE_NEEDS_CC();
  const scratch_folder folder;
  const std::filesystem::path headers = folder.path() / "odd $name; here";
  create_directory(headers);
  static_cast<void>(folder.write("odd $name; here/scale.h", "#define SCALED(x) ((x) * FACTOR)\n"));
  const std::string part = folder.write("part.c", R"(#include <skeleton.h>
    #include "scale.h"
    static int f(int i) { return SCALED(i); }
    int NAME(void) {
      int *xs[PTR_UNIT], last;
      skel_new(xs); generate(f, 3, xs); skel_get_element(&last, xs, 2); skel_del(xs);
      return last;
    })");
  const std::string main = folder.write(
      "main.c",
      "#include <stdio.h>\nint a(void), b(void);\nint main(void) { printf(\"%d %d\", a(), b()); }\n");
  const std::string object = folder.path() / "a.o";
  const std::string program = folder.path() / "prog";
  const outcome first = command(
      {"cc", "-c", "-g3", "-flto", "-MMD", "-I", headers, "-DNAME=a", "-D", "FACTOR=5", part, "-o", object});
  ASSERT_EQ(first.exit_code, 0) << first.err;
  EXPECT_EQ(first.err, "");
  EXPECT_THAT(contents_of(folder.path() / "a.d"),
              ::testing::AllOf(::testing::StartsWith(object), HasSubstr("scale.h")));
  const outcome second = command({"cc", "-O2", "-I" + headers.string(), "-DNAME=b", "-DFACTOR=7", main, part,
                                  object, "-lm", "-o" + program});
  ASSERT_EQ(second.exit_code, 0) << second.err;

  const outcome run = process({program}, {"YOKE_DEVICES=cpu", "LD_DEBUG=files"}).wait();
  EXPECT_EQ(run.out, "10 14");
  EXPECT_THAT(run.err, ::testing::AllOf(HasSubstr("libyoke-c"), Not(HasSubstr("libclang"))));
}

TEST(cc_command, leaves_faults_of_c_to_the_c_compiler) {
  YOKE_NEEDS_CC();
  const scratch_folder folder;
  const outcome result =
      command({"cc", "-c", "-o", folder.path() / "a.o", folder.write("a.c", R"(#include <skeleton.h>
    void f(float* memory) { double* xs[PTR_UNIT]; skel_wrap(xs, memory, 1); })")});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err, HasSubstr("must_have_one_type_of_element"));
}

TEST(cc_command, refuses_bad_usage) {
  YOKE_NEEDS_CC();
  const scratch_folder folder;
  const std::string source = folder.write("a.c", "int main(void) {}\n");
  expect_refusal(command({"cc"}), 2, "give a C file");
  expect_refusal(command({"cc", source, "-o"}), 2, "-o needs a value");
  expect_refusal(command({"cc", source, "-o", source}), 2, "names the source file");
  expect_refusal(command({"cc", source}, {"YOKE_CC=no-such-compiler"}), 1, "cannot run no-such-compiler");
}

TEST(cc_command, is_tried_by_the_doctor_and_is_alone_in_loading_libclang) {
  YOKE_NEEDS_CC();
  EXPECT_THAT(command({"doctor"}, {"OCL_ICD_VENDORS=/dev/null"}).out, ::testing::ContainsRegex("cc +ok"));
  EXPECT_THAT(command({"doctor"}, {"OCL_ICD_VENDORS=/dev/null", "YOKE_CC=no-such-compiler"}).out,
              ::testing::ContainsRegex("cc +failed .*no-such-compiler"));
  EXPECT_THAT(command({"models"}, {"LD_DEBUG=files"}).err,
              ::testing::AllOf(HasSubstr("libc.so"), Not(HasSubstr("libclang"))));
}

}  // namespace
}  // namespace yoke
