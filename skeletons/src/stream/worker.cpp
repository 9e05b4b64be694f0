// What workers share that needs no item type.
#include <yoke/skeletons/stream/detail/drive.hpp>
#include <yoke/skeletons/stream/detail/earliest_failure.hpp>
#include <yoke/skeletons/stream/func.hpp>

namespace yoke::detail {

void throw_cancelled() { throw cancelled(); }

serial_run::serial_run() {
  if (!current_context().in_worker) shown_.emplace(host_device(), occupation::work, "stream on one thread");
}

serial_run::~serial_run() = default;

void earliest_failure::note(std::size_t index, const std::exception_ptr& thrown) noexcept {
  const std::scoped_lock lock(mutex_);
  if (index >= index_) return;
  index_ = index;
  thrown_ = thrown;
}

std::exception_ptr earliest_failure::thrown() const {
  const std::scoped_lock lock(mutex_);
  return thrown_;
}

processor* own_gpu() {
  const context& where = current_context();
  return where.in_worker && !where.devices.front().is_host() ? &where.devices.front().processor() : nullptr;
}

}  // namespace yoke::detail
