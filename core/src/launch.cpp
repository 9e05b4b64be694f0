// Checking a launch, and moving its arguments to the device and back.
#include "launch.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/index_range.hpp>

#include "counters.hpp"
#include "processor.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t max_groups = (std::size_t{1} << 31) - 1;  // CUDA's limit, kept everywhere
constexpr std::size_t largest_rounded_temporary = std::size_t{64} << 20;

thread_local std::uint64_t launches_of_thread = 0;  // NOLINT(*-avoid-non-const-global-variables)

void check_launch(const program& loaded, device where, grid shape, std::span<const argument> arguments) {
  const auto refuse = [&](const std::string& cause) {
    throw argument_error(fmt::format("kernel '{}' on {}: {}", loaded.name, where.name(), cause));
  };
  if (arguments.size() != loaded.parameters) {
    refuse(fmt::format("it takes {} arguments, and got {}", loaded.parameters, arguments.size()));
  }
  if (shape.group_size == 0 || shape.group_size > loaded.max_group_size) {
    refuse(fmt::format("a group holds 1 to {} work-items, not {}", loaded.max_group_size, shape.group_size));
  }
  if (shape.groups > max_groups) {
    refuse(fmt::format("a grid holds {} groups at most, not {}", max_groups, shape.groups));
  }
  for (const argument& given : arguments) {
    if (given.resident != nullptr && given.resident->where() != where) {
      refuse(fmt::format("a buffer is on {}", given.resident->where().name()));
    }
  }
}

// Finds a container's elements a place on the device, or failing that treats them as a host array.
argument locate(const argument& given, device where, const std::string& kernel_name) {
  if (given.container == nullptr) return given;
  storage& data = *given.container->data;
  const index_range range = given.container->range();
  data.check_guards(kernel_name, range, given.use);

  // OpenCL has no pointer into the middle of a buffer.
  const bool can_stay = range.first == 0 && !data.is_borrowed();
  if (given.use != access::overwrite) data.fetch(can_stay ? where : host_device(), range);
  if (can_stay) return {.resident = &data.memory_on(where)};
  const std::span bytes(data.host() + range.first * data.element_size(), range.size() * data.element_size());
  return {.upload = given.use == access::overwrite ? bytes.first(0) : bytes,
          .download = given.use == access::read ? bytes.first(0) : bytes};
}

// The device's side of one argument.
struct sent_argument {
  launch_argument value;
  std::optional<allocation> temporary;
};

bool is_shared_among_threads(std::span<const std::byte> host) {
  return host.size() >= 2 * least_bytes_a_copying_thread;
}

sent_argument send(const argument& given, device where) {
  if (!given.scalar.empty()) return {.value = {.scalar = given.scalar}};
  if (given.resident != nullptr) return {.value = {.memory = given.resident->handle()}};
  channel& way = where.processor().own_channel();
  if (void* mailbox = given.is_written_once ? way.open_mailbox(given.download.size()) : nullptr)
    return {.value = {.memory = mailbox}};

  // Parts come in every size, and each size that is new to the pool costs as much as a millisecond.
  const std::size_t bytes = std::max(given.upload.size(), given.download.size());
  allocation memory(where, bytes != 0 && bytes < largest_rounded_temporary ? std::bit_ceil(bytes) : bytes, 1);
  return {.value = {.memory = memory.handle()}, .temporary = std::move(memory)};
}

void upload(const argument& given, const allocation& temporary) {
  if (is_shared_among_threads(given.upload)) {
    temporary.upload(given.upload, 0);
  } else {
    temporary.where().processor().own_channel().upload(given.upload, temporary.handle(), 0);
  }
}

void receive(const argument& given, const sent_argument& sent, channel& way) {
  if (!sent.temporary) {
    if (!given.download.empty()) way.collect_mail(given.download, given.stored_whole);
  } else if (is_shared_among_threads(given.download)) {
    sent.temporary->download(given.download, 0);
  } else {
    way.download(sent.temporary->handle(), 0, given.download);
  }
}

void mark_written(const argument& given, device where) {
  if (given.container != nullptr && given.use != access::read)
    given.container->data->mark_written(where, given.container->range());
}

// A trace shows when the kernel ends, so with one the thread waits for it.
void start_kernels(const program& loaded, device where, queue& commands, std::uint64_t count,
                   function_ref<void()> enqueue) {
  std::optional<traced> running;
  if (is_tracing() && !traced::is_at_work_on(where)) running.emplace(where, occupation::work, loaded.name);
  enqueue();
  launches_of_thread += count;
  add_to_counter(&activity::kernels_launched, count);
  if (is_tracing()) commands.wait();
}

}  // namespace

std::uint64_t launches_by_this_thread() noexcept { return launches_of_thread; }

argument_error wrong_argument_size(const program& kernel, std::size_t index, std::size_t bytes) {
  return argument_error{
      fmt::format("kernel '{}': argument {} has {} bytes, unlike its parameter; cast it to that type",
                  kernel.name, index + 1, bytes)};
}

void run_launch(program& loaded, device where, grid shape, std::span<const argument> arguments, bool wait) {
  check_launch(loaded, where, shape, arguments);
  if (shape.groups == 0) return;

  processor& owner = where.processor();
  std::vector<argument> located;
  std::vector<sent_argument> sent;
  std::vector<launch_argument> values;
  located.reserve(arguments.size());
  sent.reserve(arguments.size());
  values.reserve(arguments.size());
  try {
    for (const argument& given : arguments) located.push_back(locate(given, where, loaded.name));
    for (const argument& given : located) {
      const sent_argument& own = sent.emplace_back(send(given, where));
      values.push_back(own.value);
      if (own.temporary) upload(given, *own.temporary);
    }
    channel& way = owner.own_channel();
    start_kernels(loaded, where, way.commands(), 1,
                  [&] { way.commands().launch(loaded, lattice::of(shape), values); });

    // What stays on the device comes first, since it has been written even if a download fails.
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (located[i].resident != nullptr) mark_written(arguments[i], where);
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      receive(located[i], sent[i], way);
      if (located[i].resident == nullptr) mark_written(arguments[i], host_device());
    }
  } catch (...) {
    owner.leave_unfinished();  // commands may still be using the temporaries
    throw;
  }
  if (wait) {
    where.wait();
  } else {
    owner.leave_unfinished();
  }
}

void run_launches(program& loaded, device where, const lattice& shape,
                  std::span<const std::vector<argument>> turns, std::uint64_t count) {
  constexpr std::uint64_t most_queued = 1024;  // OpenCL's queue has no bound of its own
  constexpr std::uint64_t fewest_worth_binding = 64;
  std::vector<std::vector<launch_argument>> values;
  for (const std::vector<argument>& arguments : turns) {
    check_launch(loaded, where, shape.in_a_line(), arguments);
    std::vector<launch_argument>& own = values.emplace_back();
    for (const argument& given : arguments) own.push_back(send(given, where).value);
  }

  const std::stop_token& stop = current_context().stop;
  queue& commands = where.processor().own_channel().commands();
  std::vector<std::function<void()>> launches;
  for (const std::vector<launch_argument>& own : values) {
    if (count >= fewest_worth_binding) {
      launches.push_back(commands.bind(loaded, shape, own));
    } else {
      launches.emplace_back([&] { commands.launch(loaded, shape, own); });
    }
  }
  try {
    for (index_range burst; burst.last < count; commands.wait()) {
      burst = {burst.last, std::min(count, burst.last + (is_tracing() ? 1 : most_queued))};
      start_kernels(loaded, where, commands, burst.size(), [&] {
        for (const std::uint64_t turn : burst) {
          if (stop.stop_requested()) throw cancelled();
          launches[turn % launches.size()]();
        }
      });
    }
  } catch (...) {
    where.processor().leave_unfinished();
    throw;
  }
}

}  // namespace yoke::detail
