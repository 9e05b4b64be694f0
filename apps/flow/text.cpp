// One number a line.
#include "common/text.hpp"

#include <algorithm>

#include "common/data_error.hpp"
#include "common/input_file.hpp"
#include "flow/streams.hpp"

namespace yoke::apps::flow {
namespace {

// As spreadsheets, pandas and R write one. To leave it out would move every later number.
bool is_a_missing_value(std::string_view cell) {
  return is_one_of(cell, {"\"\"", "na", "n/a", "<na>", "null", "none", "#n/a", "#name?", "#div/0!", "#null!",
                          "#num!", "#ref!", "#value!"});
}

// Without a comment, and the quotes and empty cells that a spreadsheet may add.
std::string cell_in(std::string_view line) {
  if (line.starts_with("\uFEFF")) line.remove_prefix(3);
  std::string cell = tidy(line);
  if (cell.starts_with('#') && !is_a_missing_value(cell)) return "";
  cell.resize(std::min(cell.find(" #"), cell.size()));
  cell.resize(cell.find_last_not_of(",; ") + 1);
  if (cell.size() > 2 && cell.front() == '"' && cell.back() == '"')
    cell = tidy(std::string_view(cell).substr(1, cell.size() - 2));
  if (cell.starts_with("\u2212")) cell.replace(0, 3, "-");
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.erase(0, 1);
  return cell;
}

bool is_a_title(std::string_view cell) {
  return cell.find_first_of("0123456789-.,#") != 0 && !number_from<long double>(cell) &&
         !is_a_missing_value(cell);
}

template <class T>
T number_in(std::string cell, flow_type type, const text_style& style) {
  const std::string written = cell;
  const auto refusal = [&](std::string_view cause) {
    return cell_error(fmt::format("{} {}", in_quotes(written), cause));
  };
  if (is_a_missing_value(cell)) throw refusal("is not a number, and a stream can have no gap");
  if (style.has_decimal_commas && cell.find('.') != std::string::npos)
    throw refusal("has a point, and --decimal-comma was given");
  if (style.has_decimal_commas) std::ranges::replace(cell, ',', '.');
  const std::optional<T> nearest = number_from<T>(cell);
  if (nearest && (std::integral<T> || std::abs(static_cast<double>(*nearest)) < 0x1p24)) return *nearest;

  if (std::integral<T> && cell.ends_with(".000") && !cell.starts_with('0'))
    throw refusal("may be in thousands; write whole numbers with digits alone");
  const std::optional<long double> wide = number_from<long double>(cell);
  if (!wide && std::ranges::count(cell, ',') == 1 && cell.find_first_of(". ;") == std::string::npos)
    throw refusal("may be two columns or one number; give one number a line, or --decimal-comma");
  if (!wide) throw refusal("is not a number; give one a line, with its digits not in groups");
  // With an exponent a number is approximate, unless it is a count that is padded as by numpy.savetxt.
  const bool is_exact = cell.find_first_of("eE") == std::string::npos ||
                        (folded(cell).find("0000e") != std::string::npos && std::abs(*wide) < 1e11L);
  const std::optional<T> own = nearest ? nearest : converted<T>(*wide);
  if (own && !(is_exact && loses_digits<T>(*wide))) return *own;
  throw refusal(fmt::format("does not fit the model's DataType, {}", name_of(type)));
}

}  // namespace

flow_stream read_numbers(const std::string& path, flow_type type, const text_style& style) {
  const std::string text = read_text(path, style.encoding);
  flow_stream stream = make_flow_stream(type);
  const auto read = [&]<class T>(std::vector<T>& values) {
    std::string_view rest = text;
    for (std::size_t line = 1; !rest.empty(); ++line) {
      const std::string cell = cell_in(take_line(rest));
      if (cell.empty() || (values.empty() && is_a_title(cell))) continue;
      values.push_back(at_line(path, line, [&] { return number_in<T>(cell, type, style); }));
    }
    if (values.empty()) throw data_error(path, "no line of the file is a number");
  };
  std::visit(read, stream);
  return stream;
}

std::string as_numbers(const flow_stream& values, const text_style& style) {
  std::string text =
      std::visit([](const auto& all) { return fmt::format("{}\n", fmt::join(all, "\n")); }, values);
  if (style.has_decimal_commas) std::ranges::replace(text, '.', ',');
  return text;
}

}  // namespace yoke::apps::flow
