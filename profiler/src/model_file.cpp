// Writing and reading a model's fields.
#include "model_file.hpp"

#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <yoke/core/detail/log.hpp>

namespace yoke::detail {
namespace {

using nlohmann::json;

// The numbers of one device's parts, in the order in which they are stored.
auto numbers_of(auto& line, auto& parts) {
  return std::tie(line.quickest.units, line.quickest.seconds, line.typical.units, line.typical.seconds,
                  line.largest, parts.feeding, parts.idle, parts.patience);
}

auto numbers_of(auto& habits) {
  return std::tie(habits.results_read.share, habits.results_read.chances, habits.inputs_moved.share,
                  habits.inputs_moved.chances);
}

void read_numbers(const json& stored, const auto& numbers) {
  std::size_t next = 0;
  std::apply([&](auto&... number) { ((number = stored.at(next++)), ...); }, numbers);
}

json json_of(const device_costs& costs) {
  const sharing_gain& gain = costs.parts.gain;
  json wholes = json::array();
  for (const auto& [size, each] : costs.wholes.entries())
    wholes.push_back({each.units, each.seconds, each.samples, each.sampled, each.idle});
  return {{"device", costs.device},
          {"hardware", costs.hardware},
          {"form", costs.form},
          {"threads", costs.threads},
          {"parts", numbers_of(costs.parts.model.saved(), costs.parts)},
          {"gain", {gain.ratio, gain.idle, gain.patience}},
          {"wholes", wholes}};
}

device_costs device_costs_from(const json& stored) {
  device_costs costs{stored.at("device"), stored.at("hardware"), stored.at("form"), stored.at("threads")};
  cost_model::state line;
  read_numbers(stored.at("parts"), numbers_of(line, costs.parts));
  costs.parts.model = cost_model(line);
  if (const auto gain = stored.find("gain"); gain != stored.end())
    costs.parts.gain = {gain->at(0), gain->at(1), gain->at(2)};
  for (const json& each : stored.at("wholes"))
    costs.wholes.at(each.at(0)) = {each.at(0), each.at(1), each.at(2), each.at(3), each.at(4)};
  return costs;
}

}  // namespace

std::string model_text(const job_costs& costs) {
  json stored{{"job", costs.name},
              {"program", costs.program},
              {"devices", json::array()},
              {"habits", numbers_of(costs.habits)},
              {"probe", costs.probe}};
  for (const device_costs& each : costs.devices) stored["devices"].push_back(json_of(each));
  return stored.dump(-1, ' ', false, json::error_handler_t::replace);
}

void read_model_text(const std::string& text, job_costs& costs) {
  try {
    const json stored = json::parse(text);
    std::list<device_costs> devices;
    for (const json& each : stored.at("devices")) devices.push_back(device_costs_from(each));
    if (stored.contains("habits")) read_numbers(stored.at("habits"), numbers_of(costs.habits));
    costs.probe = stored.value("probe", 0.0);
    costs.name = stored.at("job");
    costs.program = stored.at("program");
    costs.devices = std::move(devices);
  } catch (const json::exception& refusal) {
    log_info(fmt::format("a saved model is ignored: {}", refusal.what()));
  }
}

}  // namespace yoke::detail
