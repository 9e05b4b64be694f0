// Compiling a `yoke::function`'s text into a shared library, and loading that.
#include <array>
#include <map>
#include <mutex>
#include <tuple>

#include <dlfcn.h>
#include <fmt/format.h>

#include <yoke/core/detail/disk_cache.hpp>
#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/function.hpp>
#include <yoke/core/vectorized.hpp>

#include "portable/assemble.hpp"
#include "portable/outline.hpp"
#include "process/compiler.hpp"

namespace yoke::detail {
namespace {

constexpr std::uintmax_t most_cached_bytes = std::uintmax_t{64} << 20;

std::string entry_for(std::span<const type_spelling> types) {
  std::vector<std::string> arguments;
  for (std::size_t i = 1; i < types.size(); ++i)
    arguments.push_back(fmt::format("yoke_address{{yoke_given[{}]}}", i - 1));
  return fmt::format(R"(extern "C" void yoke_call(void* yoke_result, const void* const* yoke_given) {{
    const auto yoke_value = yoke_function({});
    __builtin_memcpy(yoke_result, &yoke_value, sizeof yoke_value);
  }})",
                     fmt::join(arguments, ", "));
}

void* load_entry(const std::string& source) {
  const std::optional<std::filesystem::path> compiler = find_program({"c++", "g++", "clang++"});
  if (!compiler)
    throw compile_error("function: the cores need a C++ compiler on the PATH; install g++ or clang");
  std::vector<std::string> command{*compiler,
                                   "-x",
                                   "c++",
                                   "-std=c++20",
                                   "-O2",
                                   "-ffp-contract=off",
                                   "-fno-tree-vectorize",  // g++ 12.2's vectoriser may contract all the same
                                   "-fno-math-errno",
                                   "-fno-strict-aliasing",
                                   "-Werror=return-type",
                                   "-shared",
                                   "-fPIC"};
  if (best_instruction_set() != instruction_set::baseline) command.insert(command.end(), {"-mavx2", "-mfma"});

  const disk_cache cache = disk_cache::named("functions-v1", most_cached_bytes);
  const std::string key =
      disk_cache::key_of(fmt::format("{}\n{}\n{}", identity_of(*compiler), fmt::join(command, " "), source));
  const temporary_folder folder;
  std::optional<std::string> library = cache.read(key);
  if (!library) {
    library = run_compiler(folder, command, source, "function: the text does not compile");
    cache.write(key, *library);
  }
  void* const handle = dlopen(folder.write("function.so", *library).c_str(), RTLD_NOW);
  if (handle == nullptr)
    throw compile_error(
        fmt::format("function: {}", dlerror()));  // NOLINT(concurrency-mt-unsafe): it is each thread's own
  return dlsym(handle, "yoke_call");
}

struct known_texts {
  std::mutex mutex;
  std::map<std::tuple<std::string, const type_spelling*, const source_file*>, compiled_text> all;
};

}  // namespace

const compiled_text& compile_text(std::string_view text, std::span<const type_spelling> types,
                                  const source_file& scope) {
  const word_list words = words_in(text);
  if (std::ranges::search(words, std::array<std::string, 2>{"#", "include"}))
    throw compile_error("function: the text takes no #include; it has the portable part of std already");
  if (std::ranges::none_of(names_declared_in(words), &declared_name::is_function))
    throw compile_error("function: the text defines no function");
  auto& known = immortal<known_texts>();
  const std::scoped_lock lock(known.mutex);
  const auto [place, is_new] = known.all.try_emplace({std::string(text), types.data(), &scope});
  compiled_text& made = place->second;
  if (!is_new) return made;
  try {
    made.defined = {.kind = definition::form::unit,
                    .text = std::get<0>(place->first),
                    .file = "yoke::function",
                    .line = 1,
                    .scope = &scope,
                    .order = INT_MAX,
                    .has_signed_char = std::is_signed_v<char>,
                    .signature = types,
                    .call = types};
    made.call =
        reinterpret_cast<decltype(made.call)>(load_entry(assemble_for_host(made.defined, entry_for(types))));
    return made;
  } catch (...) {
    known.all.erase(place);
    throw;
  }
}

}  // namespace yoke::detail
