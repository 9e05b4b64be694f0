// Lining columns up.
#include "common/text_table.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace yoke::apps {

std::string aligned(const text_table& rows, std::initializer_list<std::size_t> names) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& cells : rows)
    std::ranges::transform(cells, widths, widths.begin(), std::ranges::max, &std::string::size);
  std::string text;
  for (const auto& cells : rows) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      text += std::ranges::count(names, column) != 0 ? fmt::format("{:<{}}  ", cells[column], widths[column])
                                                     : fmt::format("{:>{}}  ", cells[column], widths[column]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace yoke::apps
