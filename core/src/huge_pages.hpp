// Large blocks are aligned to huge pages, which are far quicker to touch, to pin and to free.
#pragma once

#include <cstddef>

namespace yoke::detail {

constexpr std::size_t huge_page = std::size_t{2} << 20;

}  // namespace yoke::detail
