// What a part costs, and which ends next.
#include "scheduler/simulator/hardware.hpp"

#include <algorithm>
#include <utility>

namespace yoke::simulator {

void hardware::start(std::size_t where, const stage& job, index_range own, completion done, double delay) {
  const processor& worker = task_->machine[where];
  const double launches = job.is_farm && worker.is_gpu ? static_cast<double>(own.size()) : 1;
  double cost = delay + launches * worker.launch +
                job.per_item[where] * work_in(job, own, job.is_farm ? task_->items : job.size);
  cost *= std::uniform_real_distribution(1 - task_->noise, 1 + task_->noise)(random_);
  if (std::size_t& next = spikes_[where]; next < worker.spikes_at.size() && worker.spikes_at[next] <= now_) {
    cost += worker.spike;
    ++next;
  }
  if (worker.is_gpu) {
    gpus_[where].push_back({.left = cost, .done = std::move(done)});
  } else {
    on_cores_.emplace(core_progress_ + cost, std::move(done));
  }
}

double hardware::speed_of(std::size_t where) const {
  const processor& worker = task_->machine[where];
  const double speed = now_ >= worker.slows_at ? 1 / worker.slow_down : 1;
  if (worker.is_gpu || on_cores_.empty()) return speed;
  auto free = static_cast<double>(worker.cores);
  for (std::size_t i = 1; i < gpus_.size(); ++i) free -= gpus_[i].empty() ? 0 : task_->machine[i].feeding;
  return speed * std::min(1.0, free / static_cast<double>(on_cores_.size()));
}

bool hardware::advance() {
  const std::size_t nobody = gpus_.size();
  std::size_t first = nobody;
  double next = INFINITY;
  const auto consider = [&](double time, std::size_t whose) {
    if (time < next) std::tie(next, first) = std::pair(time, whose);
  };
  if (!on_cores_.empty())
    consider(now_ + std::max(0.0, on_cores_.begin()->first - core_progress_) / speed_of(0), 0);
  for (std::size_t i = 0; i < gpus_.size(); ++i) {
    if (!gpus_[i].empty()) consider(now_ + std::max(0.0, gpus_[i].front().left) / speed_of(i), i);
    for (const double change : {task_->machine[i].joins_at, task_->machine[i].slows_at}) {
      if (change > now_) consider(change, nobody);
    }
  }
  if (std::isinf(next)) return false;

  core_progress_ += (next - now_) * speed_of(0);
  for (std::size_t i = 1; i < gpus_.size(); ++i) {
    if (gpus_[i].empty()) continue;
    gpus_[i].front().left -= (next - now_) * speed_of(i);
    gpus_[i].front().spent += next - now_;
  }
  now_ = next;
  if (first == 0) {
    on_cores_.extract(on_cores_.begin()).mapped()(0);
  } else if (first != nobody) {
    const gpu_part ended = std::move(gpus_[first].front());
    gpus_[first].pop_front();
    ended.done(ended.spent * task_->machine[first].feeding);
  }
  return true;
}

}  // namespace yoke::simulator
