// Yoke as a guest in host.cpp's process.
#include "support/devices.hpp"
#include "support/helpers.hpp"
#include "support/process.hpp"

namespace yoke {
namespace {

std::string output_of_host(const std::string& habit, const std::string& device,
                           std::vector<std::string> settings = {}) {
  const support::outcome result =
      support::process({"yoke_test_host", habit, device}, std::move(settings)).wait();
  return result.exit_code == 0 ? result.out
                               : "status " + std::to_string(result.exit_code) + ": " + result.out;
}

YOKE_ON_EVERY_DEVICE(a_guest);

TEST_P(a_guest, calls_none_of_the_programs_functions_and_minds_none_of_its_macros) {
  EXPECT_EQ(output_of_host("names", gpu()), "30 5");
  EXPECT_EQ(output_of_host("names", "cpu"), "30 5");
}

TEST_P(a_guest, gives_a_device_exact_constants_under_a_locale_with_a_decimal_comma) {
  const support::scratch_folder locales;
  const std::string turkish = locales.path() / "tr_TR";
  if (support::process({"/usr/bin/env", "localedef", "-i", "tr_TR", "-f", "ISO-8859-9", turkish})
          .wait()
          .exit_code != 0)
    GTEST_SKIP() << "localedef cannot make a locale here; install the package locales";
  EXPECT_EQ(output_of_host("locale", gpu(), {"LOCPATH=" + locales.path().string(), "LC_ALL=tr_TR"}),
            "-0,3 1");
}

TEST_P(a_guest, leaves_the_program_its_signal_handlers_also_when_it_compiles) {
  const support::scratch_folder cold;
  EXPECT_EQ(
      output_of_host("signals", gpu(),
                     {"YOKE_CACHE_DIR=" + cold.path().string(), "POCL_CACHE_DIR=" + cold.path().string()}),
      "4000000");
}

TEST_P(a_guest, sets_off_none_of_the_programs_floating_point_traps) {
  EXPECT_EQ(output_of_host("traps", gpu()), "4005000 4005000 4005000 1");
}

TEST_P(a_guest, survives_a_kernel_that_divides_by_zero) {
  EXPECT_EQ(output_of_host("divides", gpu()), "survived");
}

TEST_P(a_guest, in_a_forked_child_refuses_the_parents_device_and_works_on_the_host) {
#if defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "ThreadSanitizer may end a child that starts a thread, if its parent had some";
#endif
  EXPECT_EQ(output_of_host("fork", gpu()), "4005000 4005000 4005000 refused 4005000 4005000 4005000 ");
}

TEST_P(a_guest, warns_once_of_a_callable_that_is_not_portable_if_only_devices_are_named) {
  const auto under = [](const std::string& placement) {
    const support::outcome result = support::process({"yoke_test_host", "lambda", placement}).wait();
    EXPECT_EQ(result.out, "40 1");
    return result.err;
  };
  EXPECT_THAT(under(gpu()), ::testing::MatchesRegex("[^\n]*not portable[^\n]*YOKE_FN[^\n]*\n"));
  EXPECT_EQ(under(cpu_and_gpu()), "");
}

TEST(guest, ends_with_the_status_of_an_exit_in_users_code_after_the_static_destructors) {
  for (int turn = 0; turn < 5; ++turn) {
    EXPECT_EQ(output_of_host("exit in a stage", "0"), "status 3: destroyed");
    EXPECT_EQ(output_of_host("exit in a stage", "6"), "status 3: destroyed");
    EXPECT_EQ(output_of_host("exit in a pass", ""), "status 3: destroyed");
    EXPECT_EQ(output_of_host("exit in a sink", ""), "status 3: destroyed");
  }
}

TEST(guest, works_without_a_cache_of_its_own_and_names_that_of_pocl_if_it_is_the_cause) {
  YOKE_NEEDS_POCL();
  const std::string pocl = support::cpu_through_opencl()->name();
  EXPECT_EQ(output_of_host("none", pocl, {"YOKE_CACHE_DIR=/dev/null/cache"}), "4000000");
  if (std::ranges::any_of(devices(), [](device each) { return each.info().is_gpu; })) return;
  EXPECT_THAT(output_of_host("none", pocl, {"POCL_CACHE_DIR=/dev/null/cache"}),
              ::testing::HasSubstr("cache folder, /dev/null/cache"));
}

}  // namespace
}  // namespace yoke
