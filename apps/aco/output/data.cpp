// Schedules for other programs. docs/aco.md lists the fields.
#include <fmt/format.h>

#include "aco/output/output.hpp"
#include "common/json.hpp"
#include "common/spreadsheet.hpp"
#include "common/usage.hpp"

namespace yoke::apps::aco {

std::string as_json(const std::vector<instance>& solved, const std::vector<device_usage>& devices) {
  json_value all;
  for (const instance& own : solved) {
    const auto cost = [&](std::int64_t units) {
      return json_value::parse(as_decimal(units, own.task.cost_decimals()));
    };
    json_value entry{{"file", own.task.name},
                     {"instance", own.number},
                     {"cost", cost(own.found.cost)},
                     {"iterations", own.found.iterations},
                     {"seconds", own.found.seconds}};
    if (own.best_known) {
      const std::optional<double> gap = own.gap();
      entry["best"] = cost(*own.best_known);
      entry["gap"] = gap ? json_value(*gap) : json_value();
    }
    for (const std::uint32_t index : own.found.order) {
      entry["order"].push_back(index + 1);
      if (!own.task.job_names.empty()) entry["names"].push_back(own.task.name_of(index));
    }
    all["instances"].push_back(std::move(entry));
  }
  all["devices"] = usage_as_json(devices);
  return json_text(all);
}

std::string as_csv(const std::vector<instance>& solved) {
  const bool are_many = solved.size() > 1;
  std::string text = fmt::format("{}position,job,time,weight,due,start,end,tardiness,cost\n",
                                 are_many ? "file,instance," : "");
  for (const instance& own : solved) {
    const std::string which = are_many ? fmt::format("{},{},", csv_text(own.task.name), own.number) : "";
    std::size_t position = 0;
    for (const scheduled_job& each : timetable(own.task.jobs, own.found.order)) {
      text += fmt::format("{}{},{},{}\n", which, ++position, csv_text(own.task.name_of(each.index)),
                          fmt::join(figures_of(own.task, each), ","));
    }
  }
  return for_a_spreadsheet(text);
}

}  // namespace yoke::apps::aco
