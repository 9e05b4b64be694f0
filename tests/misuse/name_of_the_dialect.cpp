// Every kernel that used it would lose its own `group_size()`.
#include <yoke/core/portable.hpp>

YOKE_CONST(group_size, 64);
