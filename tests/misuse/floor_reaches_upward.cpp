// Must not compile on the profiler's floor, which is below the scheduler's.
#include <yoke/profiler/profile.hpp>
#include <yoke/scheduler/divide.hpp>
