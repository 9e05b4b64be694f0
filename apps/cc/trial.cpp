// Trying `yoke cc` for `yoke doctor`.
#include <stdexcept>

#include <yoke/core/detail/child_process.hpp>
#include <yoke/core/error.hpp>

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

// The placement has a trial of its own.
std::string try_cc() {
  if (!std::filesystem::exists(YOKE_LIBCLANG_FILE))
    throw placement_error("it needs libclang; install " YOKE_LIBCLANG_PACKAGE);
  const detail::temporary_folder folder;
  const std::string source = folder.write("trial.c", trial_program);
  const std::string program = folder.file("trial");
  const std::string log = folder.file("log");
  if (detail::run_child({this_program(), "cc", source, "-o", program}, log) &&
      detail::run_child({"env", "YOKE_DEVICES=cpu", program}, log))
    return "builds and runs a C program";
  const std::string printed = detail::read_file(log);
  throw std::runtime_error(printed.substr(0, printed.find('\n')));
}

}  // namespace yoke::apps
