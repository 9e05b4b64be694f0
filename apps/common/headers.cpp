// Comparing headers.
#include "common/headers.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "common/data_error.hpp"
#include "common/text.hpp"

namespace yoke::apps {
namespace {

std::vector<std::size_t> columns_named(std::span<const std::string> names, const row& header) {
  std::vector<std::string> keys(header.cells.size());
  std::ranges::transform(header.cells, keys.begin(), key_of);
  std::vector<std::size_t> columns;
  for (auto name = names.begin(); name != names.end() && columns.empty(); ++name) {
    const std::string wanted = key_of(*name);
    for (std::size_t column = 0; column < keys.size(); ++column) {
      if (keys[column] == wanted) columns.push_back(column);
    }
  }
  return columns;
}

}  // namespace

std::string key_of(std::string_view header) {
  std::string key = folded(header);
  std::erase_if(key, [](unsigned char letter) { return std::ispunct(letter) != 0 || letter == ' '; });
  return key;
}

bool has_column_named(std::span<const std::string> names, const row& header) {
  return !columns_named(names, header).empty();
}

std::optional<std::size_t> column_named(std::span<const std::string> names, const row& header) {
  const std::vector<std::size_t> columns = columns_named(names, header);
  if (columns.size() > 1)
    throw cell_error(
        fmt::format("two columns are called {}; rename one", in_quotes(header[columns.front()])));
  return columns.empty() ? std::nullopt : std::optional(columns.front());
}

}  // namespace yoke::apps
