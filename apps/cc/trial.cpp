// Trying `yoke cc` for `yoke doctor`.
#include <stdexcept>

#include <yoke/core/file.hpp>

#include "cc/child.hpp"
#include "cc/command.hpp"

namespace yoke::apps {
namespace {

constexpr std::string_view trial_program = R"(#include <skeleton.h>
static int odd(int i) { return 2 * i + 1; }
static int add(int a, int b) { return a + b; }
int main(void) {
  int* odds[PTR_UNIT];
  int sum = 0;
  skel_new(odds);
  generate(odd, 1000, odds);
  reduce(add, odds, &sum);
  skel_del(odds);
  return sum == 1000000 ? 0 : (fputs("a sum is wrong", stderr), 1);
})";

}  // namespace

std::optional<std::string> why_cc_is_absent() {
  if (std::filesystem::exists(YOKE_LIBCLANG_FILE)) return std::nullopt;
  return "it needs libclang; install " YOKE_LIBCLANG_PACKAGE;
}

// The placement has a trial of its own.
std::string try_cc() {
  const cc::temporary_folder folder;
  const std::string source = folder.file("trial.c");
  const std::string program = folder.file("trial");
  const std::string log = folder.file("log");
  write_file(source, trial_program);
  if (cc::run_child({cc::this_program(), "cc", source, "-o", program}, log) &&
      cc::run_child({"env", "YOKE_DEVICES=cpu", program}, log))
    return "builds and runs a C program";
  const std::string printed = cc::text_of_file(log);
  throw std::runtime_error(printed.substr(0, printed.find('\n')));
}

}  // namespace yoke::apps
