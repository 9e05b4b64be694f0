// A build without `yoke cc` has no C programs to measure.
#include "targets.hpp"

namespace yoke::bench {

std::vector<target> add_c_programs() { return {}; }

}  // namespace yoke::bench
