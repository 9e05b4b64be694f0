// Reading results and fitting them, as the whole `yoke football fit` process.
#include <filesystem>
#include <stdexcept>

#include <fmt/format.h>

#include "common/input_file.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/published.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

constexpr std::size_t international_matches = 49'520;

std::string international_results() { return support::published_file("football/international_results.csv"); }

double seconds_to_fit(std::size_t copies) {
  const std::string once = apps::read_text(international_results(), "");
  std::string all = once;
  for (std::size_t copy = 1; copy < copies; ++copy) all += once.substr(once.find('\n') + 1);
  const support::scratch_folder folder;
  const std::string file = folder.write("results.csv", all);
  return seconds_of([&] {
    const std::string table = output_of(support::process({"yoke", "football", "fit", file}));
    if (!table.starts_with(fmt::format("{} matches", copies * international_matches)))
      throw std::runtime_error("the fit has not counted every match\n");
  });
}

}  // namespace

std::vector<target> add_football_fits() {
  using enum target::sense;
  if (std::filesystem::exists(international_results())) {
    add_measurement("fit/once", [] { return seconds_to_fit(1); });
    add_measurement("fit/tenfold", [] { return seconds_to_fit(10); });
  }
  return {{"49,520 international matches, read and fitted: seconds", "fit/once", {}, at_most, 1},
          {"ten times the rows, against that", "fit/tenfold", {"fit/once"}, at_most, 13}};
}

}  // namespace yoke::bench
