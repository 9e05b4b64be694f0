// Stands in for `yoke cc` in a build without it.
#include <yoke/core/error.hpp>

#include "cc/command.hpp"
#include "common/data_error.hpp"

namespace yoke::apps {
namespace {

constexpr const char* cause = "this build has none; install libclang-19-dev, and build with YOKE_WITH_CC=ON";

}  // namespace

outcome compile_c(const std::vector<std::string>& /*words*/) { throw data_error("cc", cause); }
std::string try_cc() { throw placement_error(cause); }

}  // namespace yoke::apps
