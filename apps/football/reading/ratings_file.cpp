// Ratings as `fit --json` prints them, perhaps edited.
#include <cmath>

#include <nlohmann/json.hpp>

#include "common/data_error.hpp"
#include "common/input_file.hpp"
#include "common/text.hpp"
#include "football/reading/read.hpp"

namespace yoke::apps::football {
namespace {

// Unlike the ordered kind, it never copies what it has parsed, which would recurse as deep as the text nests.
using parsed_json = nlohmann::json;

double number_in(const parsed_json& owner, const char* field, std::string_view whose, double largest) {
  const auto found = owner.find(field);
  if (found == owner.end() || !found->is_number() || !(std::abs(found->get<double>()) <= largest))
    throw cell_error(
        fmt::format("{} needs \"{}\", as a number from -{:g} to {:g}", whose, field, largest, largest));
  return *found;
}

ratings ratings_from(const parsed_json& all) {
  constexpr double largest_rating = 100;
  ratings read{.intercept = number_in(all, "intercept", "the file", largest_rating),
               .home_advantage = number_in(all, "home_advantage", "the file", largest_rating),
               .rho = all.contains("rho") ? number_in(all, "rho", "the file", 1) : 0};
  const auto teams = all.find("teams");
  if (teams == all.end() || !teams->is_array() || teams->empty())
    throw cell_error("the file needs a list of \"teams\"");

  team_names names;
  for (const parsed_json& team : *teams) {
    const bool has_name = team.contains("name") && team["name"].is_string();
    const std::string name = has_name ? tidy(team["name"].get<std::string>()) : "";
    if (name.empty()) throw cell_error(fmt::format("team {} needs a \"name\"", read.teams.size() + 1));
    check_name("the team", name);
    if (!names.add(name)) throw cell_error(fmt::format("{} is there twice", in_quotes(name)));
    if (team.contains("group") && !team["group"].is_number_unsigned())
      throw cell_error(fmt::format("the \"group\" of {} is no whole number", name));
    read.teams[name] = {number_in(team, "attack", name, largest_rating),
                        number_in(team, "defence", name, largest_rating), team.value("group", any_group)};
  }
  return read;
}

}  // namespace

ratings read_ratings(const std::string& path, const std::string& encoding) try {
  return ratings_from(parsed_json::parse(read_text(path, encoding), nullptr, true, true));
} catch (const parsed_json::exception& fault) {
  const std::string_view cause = fault.what();
  constexpr std::size_t longest = 200;
  throw data_error(path, fmt::format("this is not the JSON of `fit --json`: {}",
                                     tidy(cause.substr(cause.find(']') + 1, longest))));
} catch (const cell_error& fault) {
  throw data_error(path, fault.what());
}

}  // namespace yoke::apps::football
