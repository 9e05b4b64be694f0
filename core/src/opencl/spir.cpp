// PoCL's own compiler refuses C++, but it loads what the clang of its own LLVM makes of that.
//
// The text is compiled as plain C++. In C++ for OpenCL, address spaces are part of types, and clang then
// refuses ordinary code such as `c ? a : T()`. A CPU has one address space, so all that plain C++ lacks is
// the marks by which PoCL knows a kernel and its group's memory. Those are added to LLVM's text.
#include "opencl/spir.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "opencl/build_log.hpp"
#include "portable/outline.hpp"
#include "portable/tokens.hpp"
#include "process/compiler.hpp"

namespace yoke::detail::opencl {
namespace {

// `head` is a line such as `define spir_func void @entry(ptr %x, i32 %n) #0 {`.
std::string as_a_kernel(std::string head) {
  const word_list words = words_in(head);
  std::vector<std::string> spaces;
  std::vector<std::string> types;
  for (const word_span each : split_at(
           inside(words, static_cast<std::size_t>(std::ranges::find(words, "(") - words.begin())), ",")) {
    const bool is_pointer = (contains(each, "ptr") || contains(each, "*")) && !contains(each, "byval");
    spaces.emplace_back(is_pointer ? "i32 1" : "i32 0");
    types.emplace_back(is_pointer ? R"(!"char*")" : R"(!"value")");
  }
  const auto for_each = [&](std::string_view text) {
    return fmt::to_string(fmt::join(std::vector(spaces.size(), text), ", "));
  };
  replace_all(head, "spir_func", "spir_kernel");
  head.pop_back();
  return fmt::format(
      "{0}!kernel_arg_addr_space !{{{1}}} !kernel_arg_access_qual !{{{2}}} !kernel_arg_type !{{{3}}} "
      "!kernel_arg_base_type !{{{3}}} !kernel_arg_type_qual !{{{4}}} {{",
      head, fmt::join(spaces, ", "), for_each(R"(!"none")"), fmt::join(types, ", "), for_each(R"(!"")"));
}

// PoCL gives each group its own of a variable whose name begins with the kernel's and, in version 5, whose
// first value is undefined.
std::string with_kernel_marks(const std::string& module, const std::string& entry) {
  constexpr std::string_view shared = R"(, section "yoke_shared")";
  std::string marked;
  std::vector<std::string> shared_names;
  std::istringstream lines(module);
  for (std::string line; std::getline(lines, line); marked += line + '\n') {
    if (line.starts_with("define") && line.find(" @" + entry + '(') != std::string::npos)
      line = as_a_kernel(line);
    if (line.find(shared) == std::string::npos) continue;
    shared_names.push_back(line.substr(1, line.find(' ') - 1));
    const std::size_t end = line.find(shared);
    const std::size_t first_value = line.rfind(' ', end) + 1;
    line.replace(first_value, end + shared.size() - first_value, "undef");
  }
  replace_all(marked, " linkonce_odr ", " internal ");  // or PoCL's linker aborts on an inline variable
  for (const std::string& each : shared_names)
    replace_all(marked, '@' + each, fmt::format("@{}.{}", entry, each));
  return marked;
}

}  // namespace

std::optional<std::filesystem::path> clang_for(cl_device_id device) {
  constexpr std::string_view mark = "LLVM ";
  constexpr long oldest_clang = 14;
  const auto version =
      query<std::string>(clGetPlatformInfo, device_property<cl_platform_id>(device, CL_DEVICE_PLATFORM),
                         cl_uint{CL_PLATFORM_VERSION});
  const bool takes_spir =
      (device_property<std::string>(device, CL_DEVICE_EXTENSIONS) + ' ').find("cl_khr_spir ") !=
      std::string::npos;
  const std::size_t at = version.find(mark);
  const long major = at != std::string::npos ? std::strtol(&version[at + mark.size()], nullptr, 10) : 0;
  if (!is_cpu(device) || !takes_spir || major < oldest_clang) return std::nullopt;
  return find_program({fmt::format("clang-{}", major)});
}

std::string compile_to_spir(const std::filesystem::path& clang, const source_code& source,
                            std::string_view device_name) try {
  const std::string refusal = fmt::format("kernel '{}' does not compile for {}", source.entry, device_name);
  const temporary_folder folder;
  const std::string module = run_compiler(folder,
                                          {clang,
                                           "-target",
                                           "spir64",
                                           "-O2",
                                           "-w",
                                           "-S",
                                           "-emit-llvm",
                                           "-Xclang",
                                           "-disable-llvm-passes",
                                           "-Xclang",
                                           "-fconvergent-functions",
                                           "-std=c++20",
                                           "-ffp-contract=off",
                                           "-fno-builtin",
                                           "-fno-exceptions",
                                           "-fno-rtti",
                                           "-fno-threadsafe-statics",
                                           "-fno-strict-aliasing",
                                           "-x",
                                           "c++"},
                                          source.text, refusal);
  if (module.find("@llvm.global_ctors") != std::string::npos)
    throw compile_error(refusal +
                        ": a constant's value is computed when the program starts, which no device does; "
                        "make it constexpr, or capture it with YOKE_CLOSURE");
  return run_compiler(folder,
                      {clang, "-target", "spir64", "-O2", "-w", "-c", "-emit-llvm", "-fno-builtin",
                       "-fno-vectorize", "-fno-slp-vectorize", "-x", "ir"},
                      with_kernel_marks(module, source.entry), refusal);
} catch (const compile_error& refusal) {
  throw compile_error(explain_build_log(refusal.what(), source));
}

}  // namespace yoke::detail::opencl
