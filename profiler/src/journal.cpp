// Adding up a recording's totals, and drawing conclusions from them.
#include "journal.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#include <fmt/format.h>

namespace yoke::detail {
namespace {

constexpr std::size_t most_jobs = 1000;  // further ones count as one; likewise for pipes, which are left out
constexpr std::size_t most_spells_kept = 1024;
constexpr double saturated_cores = 0.8;
constexpr double limiting_load = 0.5;

// `seq` is one of the cores.
device as_listed(device where) { return where.is_host() ? host_device() : where; }

std::string verdict_on(const pipe_report& pipe, double core_load) {
  const stage_report& limit = pipe.stages[pipe.limit];
  if (core_load > std::max(saturated_cores, limit.load + 0.05)) {
    const stage_report& heaviest = *std::ranges::max_element(pipe.stages, {}, &stage_report::seconds);
    return fmt::format(
        "The threads limit this pipe: they are busy {:.0f}% of the time, most of all with “{}”.",
        100 * core_load, heaviest.name);
  }
  if (limit.load < limiting_load) {
    return fmt::format(
        "No stage limits this pipe, which mostly waits for items: the busiest is “{}”, {:.0f}% of the time.",
        limit.name, 100 * limit.load);
  }
  return fmt::format("“{}” limits this pipe: {} busy {:.0f}% of the time.", limit.name,
                     limit.workers == 1 ? "it is" : fmt::format("its {} workers are", limit.workers),
                     100 * limit.load);
}

job_report job_report_of(const std::string& name, const auto& totals) {
  job_report job{name, {}, totals.choices};
  std::ranges::sort(job.choices, std::greater(), &choice_report::seconds);
  double items = 0;
  double on_a_core = 0;
  for (const auto& [where, own] : totals.shares) {
    share_report& added = job.devices.emplace_back(own);
    added.device = where.name();
    if (own.items == 0) continue;
    items += static_cast<double>(own.items);
    const double an_item = own.worker_seconds / static_cast<double>(own.items);
    if (where.is_host()) on_a_core = an_item;
    if (!where.is_host() && on_a_core > 0 && an_item > 0) added.ratio = on_a_core / an_item;
  }
  for (share_report& each : job.devices) each.share = static_cast<double>(each.items) / std::max(items, 1.0);
  return job;
}

}  // namespace

void journal::add(stretch done) {
  done.where = as_listed(done.where);
  done.began = std::max(0.0, done.began - began_);
  done.ended = std::max(0.0, done.ended - began_);
  timeline_.add(done);

  // A GPU's queues overlap, and that time counts once.
  auto& [figures, lately] = devices_[done.where];
  if (!done.where.is_host()) {
    for (; !lately.empty() && lately.back().second >= done.began; lately.pop_back()) {
      figures.busy_seconds -= lately.back().second - lately.back().first;
      done.began = std::min(done.began, lately.back().first);
      done.ended = std::max(done.ended, lately.back().second);
    }
    lately.emplace_back(done.began, done.ended);
    if (lately.size() > most_spells_kept) lately.pop_front();
  }
  figures.busy_seconds += done.ended - done.began;
}

void journal::add(device where, direction way, std::uint64_t bytes) {
  device_report& figures = devices_[where].figures;
  (way == direction::upload ? figures.bytes_uploaded : figures.bytes_downloaded) += bytes;
}

journal::job_totals& journal::totals_of(std::string_view job) {
  const auto known = jobs_.find(job);
  return known != jobs_.end() ? known->second : jobs_[std::string(jobs_.size() < most_jobs ? job : "other")];
}

void journal::add(const part_note& part) {
  share_report& own = totals_of(part.job).shares[as_listed(part.where)];
  if (part.items != 0) {
    own.items += part.items;
    own.parts += 1;
    own.worker_seconds += part.seconds;
  }
  if (part.predicted != 0) {
    own.predicted_seconds += part.predicted;
    own.actual_seconds += part.seconds;
  }
}

void journal::add(const choice_note& choice) {
  std::vector<choice_report>& all = totals_of(choice.job).choices;
  const auto words_of = [](const choice_report& each) {
    return std::tie(each.placement, each.reason, each.other);
  };
  const auto alike = std::ranges::find(all, words_of(choice.made), words_of);
  if (alike == all.end()) {
    all.push_back(choice.made);
    return;
  }
  alike->count += choice.made.count;
  alike->seconds += choice.made.seconds;
  alike->other_seconds += choice.made.other_seconds;
}

void journal::add(const pipe_note& pipe) {
  const auto is_alike = [](const stage_report& a, const stage_report& b) {
    return a.name == b.name && a.workers == b.workers;
  };
  auto totals = std::ranges::find_if(pipes_, [&](const pipe_totals& each) {
    return std::ranges::equal(each.figures.stages, pipe.stages, is_alike);
  });
  if (totals != pipes_.end()) {
    for (std::size_t i = 0; i < pipe.stages.size(); ++i)
      totals->figures.stages[i].seconds += pipe.stages[i].seconds;
  } else if (pipes_.size() < most_jobs) {
    totals = pipes_.insert(totals, {.figures = {.stages = {pipe.stages.begin(), pipe.stages.end()}}});
  } else {
    return;
  }
  totals->figures.runs += 1;
  totals->figures.seconds += pipe.seconds;
  totals->core_seconds += pipe.core_seconds;
  totals->thread_seconds += pipe.seconds * static_cast<double>(pipe.threads);
}

device_report journal::report_of(device where, const device_totals& totals, double seconds) const {
  device_report own = totals.figures;
  own.name = where.name();
  own.description = where.description();
  const auto tracks = static_cast<std::size_t>(std::ranges::count(timeline_.tracks(), where, &track::where));
  const std::size_t workers = where.is_host() ? std::max(where.info().units, tracks) : 1;
  own.idle = std::max(0.0, 1 - own.busy_seconds / (seconds * static_cast<double>(workers)));
  return own;
}

report journal::figures() const {
  report made{.seconds = seconds_now() - began_};
  for (const auto& [where, totals] : devices_) made.devices.push_back(report_of(where, totals, made.seconds));
  for (const auto& [name, totals] : jobs_) made.jobs.push_back(job_report_of(name, totals));
  for (const pipe_totals& totals : pipes_) {
    pipe_report& pipe = made.pipes.emplace_back(totals.figures);
    for (stage_report& each : pipe.stages)
      each.load = std::min(1.0, each.seconds / (pipe.seconds * static_cast<double>(each.workers)));
    pipe.limit = static_cast<std::size_t>(std::ranges::max_element(pipe.stages, {}, &stage_report::load) -
                                          pipe.stages.begin());
    pipe.verdict = verdict_on(pipe, std::min(1.0, totals.core_seconds / totals.thread_seconds));
  }
  return made;
}

}  // namespace yoke::detail
