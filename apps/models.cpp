// The saved cost models, for people and as JSON.
#include <vector>

#include <fmt/format.h>

#include <yoke/profiler/models.hpp>

#include "common/json.hpp"
#include "machine.hpp"

namespace yoke::apps {
namespace {

std::string models_as_json(const std::vector<saved_model>& all) {
  json_value listed = json_value::array();
  for (const saved_model& each : all) {
    listed.push_back({{"job", each.job},
                      {"program", each.program},
                      {"device", each.device},
                      {"hardware", each.hardware},
                      {"form", each.form},
                      {"threads", each.threads},
                      {"size", each.size},
                      {"seconds", each.seconds},
                      {"latency", each.latency}});
  }
  return json_text({{"models", listed}});
}

std::string duration(double seconds) {
  return seconds < 0.9995 ? fmt::format("{:.3g} ms", 1e3 * seconds) : fmt::format("{:.2f} s", seconds);
}

std::string models_as_text(const std::vector<saved_model>& all) {
  if (all.empty()) return "No cost model is saved.\n";
  std::string text;
  std::string last_heading;
  for (const saved_model& each : all) {
    const std::string heading =
        each.program.empty() ? each.job : fmt::format("{}, in {}", each.job, each.program);
    if (heading != last_heading) text += heading + '\n';
    last_heading = heading;
    const std::string form =
        each.threads == 0 ? each.form : fmt::format("{}, threads: {}", each.form, each.threads);
    text += fmt::format("  {:<10}{:<32}{} at a size of {:.0f}", each.device, form, duration(each.seconds),
                        each.size);
    text += each.latency > 0 ? fmt::format(", of which {} is latency\n", duration(each.latency)) : "\n";
  }
  return text;
}

}  // namespace

std::string describe_models(bool json) {
  return json ? models_as_json(saved_models()) : models_as_text(saved_models());
}

std::string forget_models(bool json) {
  const std::size_t count = saved_models().size();
  clear_models();
  return json ? json_text({{"forgotten", count}}) : fmt::format("Cost models forgotten: {}\n", count);
}

}  // namespace yoke::apps
