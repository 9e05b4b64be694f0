// The report's page: its sections and tables. It has no script, and loads nothing.
#include <initializer_list>
#include <ranges>

#include <fmt/format.h>

#include "page/markup.hpp"
#include "writers.hpp"

namespace yoke::detail {
namespace page {
namespace {

constexpr std::string_view style =
#include "style.css.inc"
    ;

constexpr const char* no_figure = "–";

// Cells are markup.
std::string table_row(std::initializer_list<std::string> cells) {
  return fmt::format("<tr><td>{}</td></tr>\n", fmt::join(cells, "</td><td>"));
}

std::string table(std::initializer_list<std::string_view> headings, const std::string& rows) {
  return fmt::format("<div class=\"table\"><table>\n<tr><th>{}</th></tr>\n{}</table></div>\n",
                     fmt::join(headings, "</th><th>"), rows);
}

std::string with_bar(double share) {
  return fmt::format(R"({0:.1f}%<span class="bar"><i style="width:{0:.1f}%"></i></span>)", 100 * share);
}

std::string devices_section(const report& figures) {
  std::string rows;
  for (const device_report& each : figures.devices) {
    const bool is_host = each.name == "cpu";
    rows += table_row({escaped(each.name), escaped(each.description), duration(each.busy_seconds),
                       with_bar(each.idle), is_host ? no_figure : size(each.bytes_uploaded),
                       is_host ? no_figure : size(each.bytes_downloaded)});
  }
  return "<h2>Devices</h2>\n" +
         table({"Device", "What it is", "Busy", "Idle", "Uploaded", "Downloaded"}, rows);
}

std::string ratio_text(double ratio) {
  return ratio >= 100 ? fmt::format("{:.0f}×", ratio) : fmt::format("{:.3g}×", ratio);
}

std::string jobs_section(const report& figures) {
  if (figures.jobs.empty()) return {};
  std::string rows;
  for (const job_report& job : figures.jobs) {
    for (const share_report& each : job.devices) {
      const bool was_predicted = each.predicted_seconds > 0;
      rows += table_row({&each == job.devices.data() ? escaped(job.name) : "", escaped(each.device),
                         with_bar(each.share), std::to_string(each.items), std::to_string(each.parts),
                         each.ratio ? ratio_text(*each.ratio) : no_figure,
                         was_predicted ? duration(each.predicted_seconds) : no_figure,
                         was_predicted ? duration(each.actual_seconds) : no_figure});
    }
  }
  return "<h2>Who did what</h2>\n" +
         table({"Job", "Device", "Share", "Items", "Parts", "Against one core", "Predicted", "Actual"},
               rows) +
         "<p class=\"note\">Predicted and actual times cover the work for which the cost model had a "
         "figure.</p>\n";
}

std::string choices_section(const report& figures) {
  if (figures.jobs.empty()) return {};
  std::string rows;
  for (const job_report& job : figures.jobs) {
    if (job.choices.empty() && !job.devices.empty()) {
      const auto names = job.devices | std::views::transform(&share_report::device);
      rows += table_row({escaped(job.name), escaped(fmt::format("{}", fmt::join(names, ","))),
                         "the program left no choice", no_figure, no_figure, no_figure, no_figure});
    }
    for (const choice_report& each : job.choices) {
      rows += table_row({&each == job.choices.data() ? escaped(job.name) : "", escaped(each.placement),
                         escaped(each.reason), std::to_string(each.count), duration(each.seconds),
                         each.other.empty() ? no_figure : escaped(each.other),
                         each.other.empty() ? no_figure : duration(each.other_seconds)});
    }
  }
  return "<h2>Why there</h2>\n" +
         table({"Job", "Ran on", "Because", "Times", "Took", "Best other way", "Predicted"}, rows);
}

std::string pipes_section(const report& figures) {
  std::string text = figures.pipes.empty() ? "" : "<h2>Pipes</h2>\n";
  for (const pipe_report& pipe : figures.pipes) {
    std::string rows;
    for (const stage_report& each : pipe.stages)
      rows += table_row(
          {escaped(each.name), std::to_string(each.workers), duration(each.seconds), with_bar(each.load)});
    text += fmt::format("<p><b>{}</b> <span class=\"note\">{} {}, {}.</span></p>\n{}", escaped(pipe.verdict),
                        pipe.runs, pipe.runs == 1 ? "run" : "runs", duration(pipe.seconds),
                        table({"Stage", "Workers", "Time", "Load"}, rows));
  }
  return text;
}

}  // namespace
}  // namespace page

std::string page_text(const report& figures, const timeline& events) {
  using namespace page;
  const std::string sections = figures.devices.empty()
                                   ? "<p>No skeleton or kernel ran.</p>\n"
                                   : "<h2>Timeline</h2>\n" + picture_of(events, figures.seconds) +
                                         devices_section(figures) + jobs_section(figures) +
                                         choices_section(figures) + pipes_section(figures);
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Yoke report</title>
<style>{}</style>
</head>
<body>
<h1>Yoke report</h1>
<p class="note">{} were recorded.</p>
{}</body>
</html>
)",
                     style, duration(figures.seconds), sections);
}

}  // namespace yoke::detail
