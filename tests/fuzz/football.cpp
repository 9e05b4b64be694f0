// Any bytes as a file of results, of fixtures and of ratings. Their number picks the options.
#include <cmath>

#include "football/reading/read.hpp"
#include "fuzzed_file.hpp"

namespace yoke::fuzz {
namespace {

using namespace apps::football;

void check(const results& read) {
  require(!read.matches.empty());
  for (const match& each : read.matches) {
    require(is_good_name(each.home) && is_good_name(each.away) && each.home != each.away);
    require(each.season < read.seasons.size());
    if (each.result) require(each.date && each.result->home >= 0 && each.result->away >= 0);
    if (const auto& chances = each.bookmaker)
      require(std::abs((*chances)[0] + (*chances)[1] + (*chances)[2] - 1) < 1e-9);
  }
}

void read_as_football(std::span<const std::uint8_t> bytes) {
  const std::string path = file_holding(bytes);
  reading_options options{.encoding = bytes.size() % 5 == 0 ? "windows-1252" : "",
                          .with_odds = bytes.size() % 4 != 0};
  if (bytes.size() % 3 == 0) options.order = date_order::month_first;
  read_or_refuse([&] { check(read_results({path}, options)); });

  team_names teams;
  for (const char* name : {"Aston", "Bär FC", "Cove"}) teams.add(name);
  read_or_refuse([&] {
    read_fixtures(path, options,
                  [&](const pairing& typed) { require(is_good_name(teams.find(typed.home))); });
  });
  read_or_refuse([&] {
    for (const auto& [name, rating] : read_ratings(path, options.encoding).teams)
      require(is_good_name(name) && std::isfinite(rating.attack + rating.defence));
  });
}

}  // namespace
}  // namespace yoke::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  yoke::fuzz::read_as_football({bytes, size});
  return 0;
}
