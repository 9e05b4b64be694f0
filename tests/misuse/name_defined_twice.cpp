// Must not compile: devices have no namespaces to tell these two apart.
#include <yoke/core/portable.hpp>

namespace metric {
YOKE_CONST(unit, 1.0F);
}
namespace imperial {
YOKE_CONST(unit, 25.4F);
}
