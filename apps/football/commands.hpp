// `yoke football fit` and `yoke football season`. Each returns what goes to standard output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "football/model/fit.hpp"
#include "football/reading/read.hpp"

namespace yoke::apps::football {

struct request {
  std::vector<std::string> files;  ///< None for the made-up league.
  reading_options reading;
  fit_options fit;
  std::uint64_t runs = 1'000'000;
  std::uint64_t seed = 1;
  std::size_t threads = 0;
};

[[nodiscard]] std::string fit_command(const request& asked, bool json);
[[nodiscard]] std::string season_command(const request& asked, bool json);

}  // namespace yoke::apps::football
