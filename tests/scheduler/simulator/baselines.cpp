// The schedulers that Yoke's is compared with. Each runs a pipe's stages one after another.
#include <algorithm>
#include <memory>
#include <utility>

#include <yoke/core/detail/arithmetic.hpp>

#include "scheduler/simulator/hardware.hpp"
#include "scheduler/simulator/schedulers.hpp"

namespace yoke::simulator {
namespace {

constexpr std::uint64_t chunks_a_worker = 32;

// The processor of each core and each GPU.
std::vector<std::size_t> workers_of(const scenario& task) {
  std::vector<std::size_t> all(task.machine.front().cores, 0);
  for (std::size_t gpu = 1; gpu < task.machine.size(); ++gpu) all.push_back(gpu);
  return all;
}

// `next(worker, left)` gives the size of an idle worker's part.
void run_job(const scenario& task, hardware& machine, const stage& job, const auto& next) {
  const std::vector<std::size_t> workers = workers_of(task);
  std::vector<char> is_busy(workers.size());
  const std::uint64_t size = job.is_farm ? task.items : job.size;
  for (std::uint64_t dealt = 0, done = 0; done != size; machine.advance()) {
    for (std::size_t i = 0; i < workers.size(); ++i) {
      const bool is_idle = is_busy[i] == 0 && task.machine[workers[i]].joins_at <= machine.now();
      const std::uint64_t own = is_idle && dealt != size ? std::min(next(i, size), size - dealt) : 0;
      if (own == 0) continue;
      is_busy[i] = 1;
      machine.start(workers[i], job, {dealt, dealt + own},
                    [&, i, own](double) { is_busy[i] = 0, done += own; });
      dealt += own;
    }
  }
}

double run_jobs(const scenario& task, const auto& dealer_for) {
  hardware machine(task);
  for (const stage& job : task.stages) {
    for (std::uint64_t i = 0; i < (job.is_farm ? 1 : task.items); ++i)
      run_job(task, machine, job, dealer_for(job));
  }
  return machine.now();
}

}  // namespace

double run_single_cut(const scenario& task) {
  const std::vector<std::size_t> workers = workers_of(task);
  return run_jobs(task, [&](const stage& job) {
    const auto time_on = [&](std::size_t where) {
      return job.per_item[where] + (job.is_farm && where != 0 ? task.machine[where].launch : 0);
    };
    // Whole indices, so that the last worker ends soonest.
    const auto total = static_cast<double>(job.is_farm ? task.items : job.size);
    std::vector<std::uint64_t> shares(workers.size());
    double end = 0;
    for (const std::size_t each : workers) end += 1 / time_on(each);
    end = total / end;
    for (double dealt = 0; dealt < total; end *= 1.001) {
      dealt = 0;
      for (std::size_t i = 0; i < workers.size(); ++i)
        dealt += static_cast<double>(shares[i] = static_cast<std::uint64_t>(end / time_on(workers[i])));
    }
    return [left = std::make_shared<decltype(shares)>(shares)](std::size_t worker, std::uint64_t) {
      return std::exchange((*left)[worker], 0);
    };
  });
}

double run_first_idle(const scenario& task) {
  const std::uint64_t chunks = chunks_a_worker * workers_of(task).size();
  return run_jobs(task, [&](const stage& job) {
    return [&job, chunks](std::size_t, std::uint64_t size) {
      return job.is_farm ? 1 : detail::divide_up(size, chunks);
    };
  });
}

}  // namespace yoke::simulator
