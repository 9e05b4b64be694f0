// Checking a launch, and moving its arguments to the device and back.
#include "kernels/launch.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/index_range.hpp>

#include "analysis/arguments.hpp"
#include "devices/counters.hpp"
#include "devices/processor.hpp"

namespace yoke::detail {
namespace {

// CUDA's limits, kept everywhere.
constexpr std::size_t max_groups = (std::size_t{1} << 31) - 1;
constexpr std::size_t deepest_group = 64;

constexpr std::size_t largest_rounded_temporary = std::size_t{64} << 20;

thread_local std::uint64_t launches_of_thread = 0;  // NOLINT(*-avoid-non-const-global-variables)

void check_launch(const device_kernel& loaded, device where, const lattice& axes,
                  std::span<const argument> arguments) {
  const grid shape = axes.in_a_line();
  const auto message = [&](const std::string& cause) {
    return fmt::format("kernel '{}' on {}: {}", loaded.name, where.name(), cause);
  };
  const auto refuse = [&](const std::string& cause) { throw signature_mismatch(message(cause)); };
  if (loaded.parameters && arguments.size() != *loaded.parameters)
    throw wrong_argument_count(loaded.name, *loaded.parameters, arguments.size());
  if (shape.group_size == 0 || shape.group_size > loaded.max_group_size) {
    refuse(fmt::format("a group holds 1 to {} work-items, not {}", loaded.max_group_size, shape.group_size));
  }
  if (std::max(axes.groups[1], axes.groups[2]) > most_groups_across || axes.group_size[2] > deepest_group) {
    throw argument_error(
        message(fmt::format("a grid has at most {} groups along its second and third axes, and a group {} "
                            "work-items along its third",
                            most_groups_across, deepest_group)));
  }
  if (const std::size_t groups = std::max(shape.groups, axes.groups[0]); groups > max_groups)
    throw argument_error(message(fmt::format("a grid holds {} groups at most, not {}", max_groups, groups)));
  for (const argument& given : arguments) {
    if (given.resident != nullptr && given.resident->where() != where) {
      refuse(fmt::format("a buffer is on {}", given.resident->where().name()));
    }
  }
}

bool is_shared_among_threads(std::span<const std::byte> host) {
  return host.size() >= 2 * least_bytes_a_copying_thread;
}

// One argument's way to the device and back.
class sent_argument {
 public:
  sent_argument(const context& run, const argument& given, device where, const std::string& kernel_name)
      : run_(&run), given_(given), where_(where) {
    if (given.container != nullptr) place_container(kernel_name);
    if (!given_.scalar.empty() || given_.resident != nullptr) return;
    if (given_.is_written_once)
      mailbox_ = where.processor().own_channel().open_mailbox(given_.download.size());
    if (mailbox_ != nullptr) return;

    // Parts come in every size, and each size that is new to the pool costs as much as a millisecond.
    const std::size_t bytes = std::max(given_.upload.size(), given_.download.size());
    temporary_.emplace(where, bytes != 0 && bytes < largest_rounded_temporary ? std::bit_ceil(bytes) : bytes,
                       1);
  }

  [[nodiscard]] launch_argument value() const {
    return {given_.scalar, memory() != nullptr ? memory()->handle() : mailbox_};
  }

  // Memory from the pool holds what earlier launches left there.
  void clear_if_output() const {
    if (given_.use != access::overwrite) return;
    if (temporary_) temporary_->fill({}, {0, temporary_->bytes()});
    if (replica_) given_.container->data->clear_missing(*replica_, given_.container->range());
  }

  void prepare(channel& way) const {
    if (memory() != nullptr) memory()->await_conflicts(given_.touched, writes());
    if (!temporary_) return;
    if (is_shared_among_threads(given_.upload)) {
      temporary_->upload(*run_, given_.upload, 0);
    } else {
      way.upload(given_.upload, temporary_->handle(), 0);
    }
  }

  void record_use() const {
    if (memory() != nullptr) memory()->record_use(given_.touched, writes());
  }

  void mark_written_on_device() const {
    if (replica_ && writes()) given_.container->data->mark_written(replica_.get(), given_.container->range());
  }

  void receive(channel& way) const {
    if (given_.download.empty()) return;
    storage* const data = given_.container != nullptr ? given_.container->data.get() : nullptr;
    if (data != nullptr) data->mark_partly_written(nullptr, given_.container->range());
    note_write_to_user_memory(given_.download);
    if (!temporary_) {
      way.collect_mail(given_.download, given_.stored_whole);
    } else if (is_shared_among_threads(given_.download)) {
      temporary_->download(*run_, given_.download, 0);
    } else {
      way.download(temporary_->handle(), 0, given_.download);
    }
    if (data != nullptr) data->mark_written(nullptr, given_.container->range());
  }

 private:
  // Finds the elements a place on the device, or failing that treats them as a host array.
  void place_container(const std::string& kernel_name) {
    storage& data = *given_.container->data;
    const index_range range = given_.container->range();
    data.begin_access(kernel_name, range, given_.use);

    // OpenCL has no pointer into the middle of a buffer.
    if (range.first == 0 && !data.is_borrowed()) replica_ = data.replica_on(where_, range);
    if (given_.use != access::overwrite) data.fetch(*run_, replica_.get(), range);
    if (replica_) {
      given_.resident = &replica_->memory;
      return;
    }
    if (given_.use != access::overwrite) given_.upload = data.host(range);
    if (given_.use != access::read) given_.download = data.host(range);
  }

  [[nodiscard]] const allocation* memory() const { return temporary_ ? &*temporary_ : given_.resident; }
  [[nodiscard]] bool writes() const { return temporary_ || given_.use != access::read; }

  const context* run_;
  argument given_;
  device where_;
  std::shared_ptr<replica> replica_;
  std::optional<allocation> temporary_;
  void* mailbox_ = nullptr;
};

// A trace shows when the kernel ends, so with one the thread waits for it.
void start_kernels(const device_kernel& loaded, device where, channel& way, std::uint64_t count,
                   function_ref<void()> enqueue) {
  std::optional<traced> running;
  if (is_tracing() && !traced::is_at_work_on(where)) running.emplace(where, occupation::work, loaded.name);
  enqueue();
  launches_of_thread += count;
  add_to_counter(&activity::kernels_launched, count);
  if (is_tracing()) way.wait();
}

}  // namespace

std::uint64_t launches_by_this_thread() noexcept { return launches_of_thread; }

signature_mismatch wrong_argument_size(const device_kernel& kernel, std::size_t index, std::size_t bytes) {
  return signature_mismatch{
      fmt::format("kernel '{}': argument {} has {} bytes, unlike its parameter; cast it to that type",
                  kernel.name, index + 1, bytes)};
}

void run_launch(const context& run, device_kernel& loaded, device where, const lattice& shape,
                std::span<const argument> arguments, author by) {
  check_launch(loaded, where, shape, arguments);
  if (shape.in_a_line().groups == 0) return;
  const lattice line = lattice::of(shape.in_a_line());

  channel& way = where.processor().own_channel();
  std::vector<sent_argument> sent;
  std::vector<launch_argument> values;
  const auto is_in_memory = [](const argument& given) { return given.scalar.empty(); };
  sent.reserve(static_cast<std::size_t>(std::ranges::count_if(arguments, is_in_memory)));
  values.reserve(arguments.size());
  for (const argument& given : arguments) {
    values.push_back(is_in_memory(given) ? sent.emplace_back(run, given, where, loaded.name).value()
                                         : launch_argument{given.scalar, nullptr});
  }
  try {
    for (const sent_argument& each : sent) {
      if (by == author::user) each.clear_if_output();
      each.prepare(way);
    }
    start_kernels(loaded, where, way, 1,
                  [&] { way.commands().launch(loaded, loaded.has_axes ? shape : line, values); });
  } catch (...) {
    std::ranges::for_each(sent, &sent_argument::record_use);  // uploads may be under way
    throw;
  }
  std::ranges::for_each(sent, &sent_argument::record_use);

  // What stays on the device comes first, since it has been written even if a download fails.
  std::ranges::for_each(sent, &sent_argument::mark_written_on_device);
  for (const sent_argument& each : sent) each.receive(way);
  if (by == author::user) way.wait();
}

void launch_foreign(const context& run, std::string_view name, device where,
                    std::span<const argument> arguments, function_ref<int(void*)> enqueue) {
  foreign_kernel call(enqueue);
  call.name = name;
  call.max_group_size = 1;
  run_launch(run, call, where, {}, arguments, author::yoke);
}

void run_launches(const context& run, device_kernel& loaded, device where, const lattice& given,
                  std::span<const std::vector<argument>> turns, std::uint64_t count) {
  const lattice shape = loaded.has_axes ? given : lattice::of(given.in_a_line());
  constexpr std::uint64_t most_queued = 1024;  // OpenCL's queue has no bound of its own
  constexpr std::uint64_t fewest_worth_binding = 64;
  channel& way = where.processor().own_channel();
  std::vector<sent_argument> sent;
  std::vector<std::vector<launch_argument>> values;
  for (const std::vector<argument>& arguments : turns) {
    check_launch(loaded, where, given, arguments);
    std::vector<launch_argument>& own = values.emplace_back();
    for (const argument& each : arguments)
      own.push_back(sent.emplace_back(run, each, where, loaded.name).value());
  }
  for (const sent_argument& each : sent) each.prepare(way);

  std::vector<std::function<void()>> launches;
  for (const std::vector<launch_argument>& own : values) {
    if (count >= fewest_worth_binding) {
      launches.push_back(way.commands().bind(loaded, shape, own));
    } else {
      launches.emplace_back([&] { way.commands().launch(loaded, shape, own); });
    }
  }
  try {
    for (index_range burst; burst.last < count; way.wait()) {
      burst = {burst.last, std::min(count, burst.last + (is_tracing() ? 1 : most_queued))};
      start_kernels(loaded, where, way, burst.size(), [&] {
        for (const std::uint64_t turn : burst) {
          if (run.stop.stop_requested()) throw cancelled();
          launches[turn % launches.size()]();
        }
      });
    }
  } catch (...) {
    std::ranges::for_each(sent, &sent_argument::record_use);
    throw;
  }
}

}  // namespace yoke::detail
