// The process's jobs, and their way to and from the cache folder.
#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <yoke/core/detail/disk_cache.hpp>
#include <yoke/core/detail/immortal.hpp>
#include <yoke/profiler/detail/job_costs.hpp>
#include <yoke/profiler/detail/program_history.hpp>
#include <yoke/profiler/models.hpp>

#include "host_identity.hpp"
#include "model_file.hpp"

namespace yoke {
namespace detail {
namespace {

constexpr std::uintmax_t most_model_bytes = std::uintmax_t{1} << 20;
constexpr std::size_t most_idle_jobs = 1024;  // in memory, for programs that make up names as they go
constexpr double seconds_between_saves = 10;
constexpr double worth_a_file = 0.03;  // seconds of work: a hundred times what writing one takes

disk_cache model_cache() { return disk_cache::named("models-v1", most_model_bytes); }

struct known_jobs {
  std::mutex mutex;
  std::string processor = processor_model();
  std::map<const void*, std::string> programs;
  std::map<std::string, std::size_t> unnamed;  // how many of each kind there have been
  std::map<std::string, std::shared_ptr<job_costs>> by_key;
};

using unsaved_models = std::vector<std::pair<std::string, std::string>>;

void take_unsaved(job_costs& costs, double least_seconds, unsaved_models& all) {
  const std::scoped_lock lock(costs.mutex);
  if (!costs.is_saved || costs.unsaved_seconds <= least_seconds) return;
  costs.unsaved_seconds = 0;
  all.emplace_back(costs.key, model_text(costs));
}

void save_after(job_costs& costs, double seconds) {
  unsaved_models own;
  take_unsaved(costs, seconds, own);
  model_cache().write(own);
}

// What a pass takes on the cores alone is soon measured again.
bool knows_only_whole_passes_on_cores(job_costs& costs) {
  const std::scoped_lock lock(costs.mutex);
  return std::ranges::all_of(costs.devices,
                             [](const device_costs& each) { return each.form == form_on_the_cores; });
}

void save_all(double least_on_the_cores) {
  auto& jobs = immortal<known_jobs>();
  const std::scoped_lock lock(jobs.mutex);
  unsaved_models all;
  for (const auto& [key, costs] : jobs.by_key)
    take_unsaved(*costs, knows_only_whole_passes_on_cores(*costs) ? least_on_the_cores : 0, all);
  model_cache().write(all);
}

void drop_idle_jobs(known_jobs& jobs) {
  std::erase_if(jobs.by_key, [](const auto& each) {
    if (each.second.use_count() > 1) return false;
    save_after(*each.second, 0);
    return true;
  });
}

std::string without_line_marks(std::string_view code) {
  std::string rest;
  for (std::size_t at = 0; (at = code.find("#line ")) != std::string_view::npos;) {
    rest += code.substr(0, at);
    code.remove_prefix(std::min(code.find('\n', at), code.size()));
  }
  return rest += code;
}

struct saver_at_exit : immovable {
  ~saver_at_exit() { save_all(worth_a_file); }  // NOLINT(bugprone-exception-escape): the cache throws nothing
};

void append_summary(const job_costs& job, const device_costs& costs, std::vector<saved_model>& all) {
  saved_model model{job.name, job.program, costs.device, costs.hardware, costs.form, costs.threads};
  if (const cost_model& line = costs.parts.model; line.is_known()) {
    model.size = line.largest_part();
    model.seconds = line.predict(model.size);
    model.latency = line.latency();
  }
  for (const auto& [size, each] : costs.wholes.entries()) {
    if (each.samples != 0) std::tie(model.size, model.seconds) = std::pair(each.units, each.seconds);
  }
  if (model.size != 0) all.push_back(std::move(model));
}

}  // namespace

device_costs& job_costs::on(device where, std::string_view form, std::size_t threads) {
  for (device_costs& each : devices) {
    if (each.threads == threads && each.form == form && each.device == where.name() &&
        each.hardware == where.description())
      return each;
  }
  return devices.emplace_back(device_costs{where.name(), where.description(), std::string(form), threads});
}

void job_costs::count_work(double seconds) noexcept {
  unsaved_seconds += seconds;
  for (device_costs& each : devices) each.shunned_for = std::max(0.0, each.shunned_for - seconds);
}

void shun(job_costs& costs, device gpu) {
  constexpr double seconds_of_the_job = 1;
  const std::scoped_lock lock(costs.mutex);
  costs.on(gpu, form_of_parts).shunned_for = seconds_of_the_job;
}

bool is_shunned(job_costs& costs, device gpu) {
  const std::scoped_lock lock(costs.mutex);
  return costs.on(gpu, form_of_parts).shunned_for > 0;
}

std::shared_ptr<job_costs> costs_of(const job_identity& job) {
  static const saver_at_exit saver;
  auto& jobs = immortal<known_jobs>();
  const std::scoped_lock lock(jobs.mutex);
  const auto [program, is_new] = jobs.programs.try_emplace(job.address);
  if (is_new && job.address != nullptr) program->second = program_holding(job.address);
  const std::string key = disk_cache::key_of(
      fmt::format("{}\n{}\n{}\n{}", jobs.processor, program->second, job.name, without_line_marks(job.code)));

  // Two types in unnamed namespaces may have one name, so in the process their addresses tell them apart.
  const std::string own_key = fmt::format("{} {} {}", key, job.origin, job.is_saved ? nullptr : job.address);
  if (const auto found = jobs.by_key.find(own_key); found != jobs.by_key.end()) return found->second;
  if (jobs.by_key.size() % most_idle_jobs == 0) drop_idle_jobs(jobs);

  auto costs = std::make_shared<job_costs>();
  if (const auto text = job.is_saved ? model_cache().read(key) : std::nullopt) read_model_text(*text, *costs);
  const std::size_t number = job.is_saved ? 1 : ++jobs.unnamed[job.name];
  costs->name = number == 1 ? job.name : fmt::format("{} {}", job.name, number);
  if (!job.origin.empty()) costs->name += fmt::format(" ({})", job.origin);
  costs->program = program->second;
  costs->key = key;
  costs->is_saved = job.is_saved;
  return jobs.by_key[own_key] = std::move(costs);
}

void save_if_due(job_costs& costs) { save_after(costs, seconds_between_saves); }

}  // namespace detail

std::vector<saved_model> saved_models() {
  std::vector<saved_model> all;
  for (const std::string& text : detail::model_cache().read_all()) {
    detail::job_costs job;
    detail::read_model_text(text, job);
    for (const detail::device_costs& each : job.devices) detail::append_summary(job, each, all);
  }
  std::ranges::sort(all, {},
                    [](const saved_model& m) { return std::tie(m.program, m.job, m.device, m.form); });
  return all;
}

void save_models() { detail::save_all(0); }

void clear_models() {
  auto& jobs = detail::immortal<detail::known_jobs>();
  const std::scoped_lock lock(jobs.mutex);
  for (const auto& [key, costs] : jobs.by_key) {
    const std::scoped_lock own(costs->mutex);
    ++costs->times_cleared;
    costs->devices.clear();
    costs->habits = {};
    costs->unsaved_seconds = 0;
  }
  detail::model_cache().clear();
  detail::clear_program_histories();
}

}  // namespace yoke
