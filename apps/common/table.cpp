// Finding a table's separator and header, and reading its rows through libcsv.
#include "common/table.hpp"

#include <algorithm>
#include <utility>

#include <csv.h>

#include "common/data_error.hpp"
#include "common/input_file.hpp"
#include "common/text.hpp"

namespace yoke::apps {
namespace {

constexpr std::size_t lines_above_header = 100;
constexpr std::string_view separators = ",;\t|";
constexpr std::string_view byte_order_mark = "\uFEFF";

// Fed a line at a time, so that each row knows where it began.
class row_parser {
 public:
  explicit row_parser(char separator) {
    csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_space_func(&parser_, [](unsigned char letter) { return static_cast<int>(letter == ' '); });
  }
  row_parser(const row_parser&) = delete;
  row_parser& operator=(const row_parser&) = delete;
  ~row_parser() { csv_free(&parser_); }

  /// Returns false if the quotes are wrong.
  bool feed(std::string_view line, std::size_t number, bool is_last) {
    if (current_.line == 0) current_.line = number;
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    const bool is_blank =
        current_.line == number && line.find_first_not_of(" \r\n") == std::string_view::npos;
    if (is_blank) current_.line = 0;
    return csv_parse(&parser_, line.data(), line.size(), on_cell, on_row_end, this) == line.size() &&
           (!is_last || csv_fini(&parser_, on_cell, on_row_end, this) == 0);
  }

  [[nodiscard]] std::vector<row> take_rows() { return std::exchange(finished_, {}); }
  [[nodiscard]] std::size_t current_line() const noexcept { return current_.line; }

 private:
  static void on_cell(void* text, std::size_t size, void* self) {
    static_cast<row_parser*>(self)->current_.cells.push_back(tidy({static_cast<const char*>(text), size}));
  }

  static void on_row_end(int /*letter*/, void* self) {
    auto& parser = *static_cast<row_parser*>(self);
    row ended = std::exchange(parser.current_, {});
    ended.separator = static_cast<char>(csv_get_delim(&parser.parser_));
    if (!std::ranges::all_of(ended.cells, &std::string::empty)) parser.finished_.push_back(std::move(ended));
  }

  csv_parser parser_{};
  row current_;
  std::vector<row> finished_;
};

struct header_place {
  std::string_view from;  // the text from the header on
  std::size_t line = 1;
  char separator = separators.front();
};

// A header may span lines, if a cell of it does, so each line is tried as the beginning of a row.
header_place find_header(std::string_view text, const table_reader& reader) {
  constexpr std::size_t lines_a_header = 8;
  header_place best{text};
  std::size_t best_score = 0;
  for (std::size_t line = 1; line <= lines_above_header && !text.empty(); ++line, take_line(text)) {
    for (const char separator : separators) {
      row_parser parser(separator);
      std::string_view rest = text;
      for (std::size_t taken = 0; taken < lines_a_header && !rest.empty(); ++taken) {
        const std::string_view next = take_line(rest);
        if (!parser.feed(next, line + taken, rest.empty()) || parser.current_line() == 0) break;
      }
      for (const row& candidate : parser.take_rows()) {
        const std::size_t score = reader.header_score(candidate);
        if (score > best_score) best = {text, line, separator};
        best_score = std::max(best_score, score);
      }
    }
  }
  return best;
}

}  // namespace

void read_table(const std::string& path, const std::string& encoding, const table_reader& reader) {
  const std::string text = read_text(path, encoding);
  auto [rest, line, separator] = find_header(text, reader);
  row_parser parser(separator);
  for (; !rest.empty(); ++line) {
    const std::string_view next = take_line(rest);
    if (!parser.feed(next, line, rest.empty()))
      throw data_error(path, parser.current_line(), "a double quote is out of place, or is never closed");
    for (const row& each : parser.take_rows()) {
      try {
        reader.take(each);
      } catch (const cell_error& fault) {
        std::string cause = fault.what();
        if (cause.find("--encoding") == std::string::npos && !decode(std::string(next), "UTF-8").is_whole)
          cause += "; the line is not UTF-8, so it may need --encoding";
        throw data_error(path, each.line, cause);
      }
    }
  }
}

}  // namespace yoke::apps
