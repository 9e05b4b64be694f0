// A sort by a comparison: a merge sort, on a core and on a device.
#include "algorithms/sorting/merge_path.hpp"
#include "algorithms/sorting/sort_job.hpp"

namespace yoke::detail {
namespace {

class comparison_sort final : public sort_job {
 public:
  comparison_sort(const ordering& order, core_sort on_core, std::size_t value_size)
      : order_(&order), on_core_(on_core), value_size_(value_size) {}

  [[nodiscard]] bool is_less(const void* a, const void* b) const override { return order_->is_less(a, b); }

  void sort_on_core(void* keys, std::uint32_t* origins, std::size_t count) const override {
    on_core_(keys, origins, count);
  }

  [[nodiscard]] bool may_throw() const noexcept override {
    return !order_->is_portable || has_captured_array(order_->of_function);
  }

  [[nodiscard]] program& main_program(std::string_view name, const kernel_tuning& tuned) const override {
    return merge_path(name, tuned, *order_, value_size_).main_program();
  }

  void sort_on_device(std::string_view name, const device_steps& on, ping_pong& keys,
                      ping_pong& values) const override {
    merge_path(name, on.tuned().kernels, *order_, value_size_).sort(on, keys, values);
  }

 private:
  const ordering* order_;
  core_sort on_core_;
  std::size_t value_size_;
};

}  // namespace

void sort_compared(std::string_view name, const ordering& order, core_sort on_core, const sort_arrays& from,
                   const sort_arrays& to) {
  const plan checked(name, order.of_function);
  const comparison_sort job(order, on_core, from.has_values() ? from.values.data->element_size() : 0);
  if (!has_captured_array(order.of_function)) {
    run_sort(name, job, from, to);
    return;
  }
  // The comparison may read a target, or throw half-way.
  const sort_arrays apart = to.fresh_like();
  run_sort(name, job, from, apart);
  checked.deliver(apart.keys, to.keys);
  checked.deliver(apart.values, to.values);
}

}  // namespace yoke::detail
