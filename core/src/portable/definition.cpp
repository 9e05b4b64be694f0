// A source file's list of definitions.
#include <utility>

#include <yoke/core/detail/definition.hpp>

namespace yoke::detail {

source_file::entry::entry(source_file& file, std::string_view own_name, const definition* given) noexcept
    : name(own_name), defined(given), next(std::exchange(file.first_, this)) {}

}  // namespace yoke::detail
