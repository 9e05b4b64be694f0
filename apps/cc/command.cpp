// The steps of a build. The C compiler compiles each file as it is, with the user's flags. libclang reads
// what that compiler has preprocessed, so both see the same macros, and the sites' functions become a second
// file.
#include "cc/command.hpp"

#include <cstdlib>

#include <fmt/format.h>

#include <yoke/core/detail/child_process.hpp>
#include <yoke/core/file.hpp>

#include "cc/command_line.hpp"
#include "cc/portable_text.hpp"
#include "cc/sites.hpp"
#include "common/data_error.hpp"

namespace yoke::apps {
namespace {

namespace fs = std::filesystem;
using word_list = std::vector<std::string>;

// The C compiler has said why.
struct compiler_failed : std::exception {};

// Not CC, which a makefile may have set to this command.
std::string c_compiler() {
  const char* const chosen = std::getenv("YOKE_CC");  // NOLINT(concurrency-mt-unsafe): nothing sets one
  return chosen != nullptr && *chosen != '\0' ? chosen : "cc";
}

// The build folder has the layout of an installation.
std::string installed(const fs::path& folder) { return this_program().parent_path().parent_path() / folder; }

struct c_file {
  std::string path;
  std::string table;
  std::string object;
  std::size_t sites = 0;
  const cc::translation_unit* unit = nullptr;
};

class build {
 public:
  explicit build(const cc::command_line& given) : given_(&given), program_(given.is_whole_program()) {}

  void run() {
    std::vector<c_file> files;
    files.reserve(given_->sources.size());
    for (const std::size_t each : given_->sources)
      files.push_back(compile(given_->linked[each], files.size()));
    if (std::ranges::any_of(files, &c_file::sites)) {
      for (c_file& each : files) each.unit = &program_.add(each.object + ".i", given_->language_flags);
    }
    for (c_file& each : files) add_sites(each);
    if (given_->wanted == cc::command_line::goal::program) {
      link(files);
      return;
    }
    for (const c_file& each : files) write_file(object_for(each.path), detail::read_file(each.object));
  }

  void run_compiler(std::initializer_list<word_list> parts) const {
    word_list words{c_compiler()};
    for (const word_list& each : parts) words.insert(words.end(), each.begin(), each.end());
    if (given_->is_verbose) fmt::print(stderr, "{}\n", fmt::join(words, " "));
    if (!detail::run_child(std::move(words))) throw compiler_failed();
  }

  [[nodiscard]] static word_list header_flags(const std::string& table) {
    return {"-I" + installed(YOKE_INCLUDE_FOLDER "/yoke/c"), "-idirafter", installed(YOKE_INCLUDE_FOLDER),
            "-DYOKE_CC_SITES=" + table};
  }

 private:
  [[nodiscard]] std::string object_for(const std::string& source) const {
    const bool is_named = given_->output && given_->wanted == cc::command_line::goal::objects;
    return is_named ? *given_->output : fs::path(source).filename().replace_extension(".o").string();
  }

  // The compiler would name a temporary file as the rule's target, and write the rule beside it.
  [[nodiscard]] word_list dependency_flags(const std::string& source) const {
    word_list flags = given_->dependency_flags;
    if (flags.empty()) return flags;
    const auto has = [&](std::string_view flag) {
      return std::ranges::any_of(flags, [&](const std::string& each) { return each.starts_with(flag); });
    };
    const std::string target = given_->output.value_or(object_for(source));
    if (!has("-MT") && !has("-MQ")) flags.insert(flags.end(), {"-MQ", target});
    if (!has("-MF")) flags.insert(flags.end(), {"-MF", fs::path(target).replace_extension(".d")});
    return flags;
  }

  // A file may be compiled twice, with other macros, for one program. So the table is named after its text.
  [[nodiscard]] c_file compile(const std::string& source, std::size_t number) const {
    c_file made{source, "yoke_cc_sites", folder_.file(fmt::format("{}.o", number))};
    // With -g3, gcc would keep the macros' definitions in the text.
    run_compiler(
        {given_->flags, header_flags(made.table), {"-w", "-g0", "-E", source, "-o", made.object + ".i"}});
    const std::string text = detail::read_file(made.object + ".i");
    made.table += '_' + cc::digest_of(fs::absolute(source).string() + text);
    made.sites = cc::count_sites(text);
    run_compiler({given_->flags,
                  made.sites != 0 ? word_list{"-fno-lto"} : word_list{},  // `add_sites` joins machine code
                  dependency_flags(source),
                  header_flags(made.table),
                  {"-c", source, "-o", made.object}});
    return made;
  }

  // The functions give the devices' bits, whatever the user's flags are.
  void add_sites(c_file& file) const {
    if (file.sites == 0) return;
    const std::string source = file.object + ".sites.c";
    write_file(source, cc::write_sites(program_, *file.unit, file.sites, file.table));
    run_compiler({{"-std=gnu11", "-O3", "-w", "-fPIC", "-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off",
                   "-fno-math-errno", "-fno-trapping-math", "-I" + installed(YOKE_INCLUDE_FOLDER), "-c",
                   source, "-o", source + ".o"}});
    const std::string both = file.object + ".both.o";
    run_compiler({{"-r", "-nostdlib", file.object, source + ".o", "-o", both}});
    file.object = both;
  }

  void link(const std::vector<c_file>& files) const {
    word_list inputs = given_->linked;
    for (std::size_t i = 0; i < files.size(); ++i) inputs[given_->sources[i]] = files[i].object;
    const std::string libraries = installed(YOKE_LIBRARY_FOLDER);
    run_compiler({given_->flags,
                  inputs,
                  {"-L" + libraries, "-Xlinker", "-rpath", "-Xlinker", libraries, "-lyoke-c", "-lm", "-o",
                   given_->output.value_or("a.out")}});
  }

  const cc::command_line* given_;
  detail::temporary_folder folder_;
  cc::sources program_;
};

void refuse_to_overwrite_a_source(const cc::command_line& given) {
  for (const std::size_t each : given.sources) {
    std::error_code absent;
    if (given.output && fs::equivalent(*given.output, given.linked[each], absent))
      throw std::invalid_argument(fmt::format("cc: -o names the source file {}", given.linked[each]));
  }
}

}  // namespace

outcome compile_c(const word_list& words) try {
  const cc::command_line given(words);
  refuse_to_overwrite_a_source(given);
  build steps(given);
  if (given.wanted == cc::command_line::goal::other) {
    steps.run_compiler({words, build::header_flags("yoke_cc_sites")});
  } else {
    steps.run();
  }
  return {};
} catch (const compiler_failed&) {
  return {.is_complete = false};
}

}  // namespace yoke::apps
