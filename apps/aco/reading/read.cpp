// Telling a table from a benchmark file.
#include "aco/reading/read.hpp"

#include <algorithm>

#include "aco/reading/formats.hpp"
#include "common/data_error.hpp"
#include "common/text.hpp"

namespace yoke::apps::aco {
namespace {

// What `--columns` says.
struct column_choice {
  chosen_headers headers;
  std::vector<std::size_t> order;
};

column_choice choice_from(const std::vector<std::string>& words) {
  constexpr std::array<std::string_view, 4> other_words{"p", "w", "d", "name"};
  const auto misuse = [&] {
    return std::invalid_argument(
        fmt::format("--columns: {} is neither an order of p, w and d, nor ROLE=NAME where ROLE is job, time, "
                    "weight or due",
                    in_quotes(fmt::to_string(fmt::join(words, ",")))));
  };
  column_choice chosen;
  for (const std::string_view word : words) {
    const std::size_t equals = word.find('=');
    const std::string role = folded(tidy(word.substr(0, equals)));
    std::size_t field = 0;
    while (field < role_words.size() && role != role_words.at(field) && role != other_words.at(field))
      ++field;
    if (field == role_words.size() || equals + 1 == word.size()) throw misuse();
    if (equals == std::string_view::npos) chosen.order.push_back(field);
    if (equals != std::string_view::npos) chosen.headers.at(field) = tidy(word.substr(equals + 1));
  }
  const bool is_an_order =
      words.size() == chosen.order.size() &&
      std::ranges::is_permutation(chosen.order, std::array{time_field, weight_field, due_field});
  if (!chosen.order.empty() && !is_an_order) throw misuse();
  return chosen;
}

// Blanks separate them, or whatever a spreadsheet has put in their place.
std::vector<std::string_view> words_of(const row& values) {
  std::vector<std::string_view> words;
  for (std::string_view rest : values.cells) {
    while (!rest.empty()) {
      const std::string_view word = rest.substr(0, rest.find_first_of(" ;"));
      if (!word.empty()) words.push_back(word);
      rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    }
  }
  return words;
}

// Without an order of columns, cells need a header.
bool may_begin_a_benchmark(const row& first, bool has_order) {
  const std::vector<std::string_view> words = words_of(first);
  const bool has_cells =
      words.size() > 1 && (first.cells.size() > 1 || first[0].find(';') != std::string_view::npos);
  return !words.empty() && std::ranges::all_of(words, is_amount) && (has_order || !has_cells);
}

// A table's rows or a benchmark's numbers, gathered up to the limits.
struct file_contents {
  std::vector<row> rows;  // until the kind is known, the first alone
  std::vector<read_amount> numbers;
  bool is_table = false;
  std::size_t sure_jobs = 0;  // rows that cannot be totals

  void take(const row& values, const column_choice& chosen) {
    constexpr std::size_t most_numbers = usual_instances * 3 * most_jobs;
    if (is_table) {
      if (values.cells == rows.front().cells) return;  // as on each page of a printed list
      if (!speaks_of_totals(values) && ++sure_jobs > most_jobs) throw cell_error(std::string(too_many_jobs));
      rows.push_back(values);
    } else if (numbers.empty() && job_header_score(chosen.headers, values) != 0) {
      is_table = true;
      rows = {values};
    } else if (!numbers.empty() || may_begin_a_benchmark(values, !chosen.order.empty())) {
      for (const std::string_view word : words_of(values))
        numbers.push_back({number_style().read("a value", word, ','), values.line});
      if (numbers.size() > most_numbers)
        throw cell_error(
            fmt::format("there are more than the limit of {} numbers", fmt::group_digits(most_numbers)));
    } else if (rows.empty()) {
      rows = {values};
    }
  }
};

}  // namespace

problem_file read_problems(const std::string& path, const reading_options& options) {
  const column_choice chosen = choice_from(options.columns);
  file_contents file;
  read_table(path, options.encoding,
             {[&](const row& candidate) { return job_header_score(chosen.headers, candidate); },
              [&](const row& values) { file.take(values, chosen); }});
  const bool is_benchmark = !file.numbers.empty();
  if (is_benchmark && !options.columns.empty() && chosen.order.empty())
    throw std::invalid_argument(
        fmt::format("--columns: {} has no header, so give an order such as p,w,d", path));
  if (file.is_table && !chosen.order.empty())
    throw std::invalid_argument(
        fmt::format("--columns: {} has a header, so name its columns as time=NAME,due=NAME", path));
  if (!is_benchmark && file.rows.empty()) throw data_error(path, "the file holds no job");
  problem_file read = is_benchmark ? read_benchmark(path, file.numbers, chosen.order, options.jobs)
                                   : read_job_table(path, file.rows, chosen.headers);
  const std::size_t jobs = read.instances.front().jobs.size();
  if (options.jobs != 0 && options.jobs != jobs)
    throw data_error(path, fmt::format("it has {} jobs, and --jobs says {}", jobs, options.jobs));
  return read;
}

}  // namespace yoke::apps::aco
