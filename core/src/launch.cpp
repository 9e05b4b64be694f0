// Checking a launch, and moving its arguments to the device and back.
#include "launch.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "counters.hpp"
#include "processor.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t max_groups = (std::size_t{1} << 31) - 1;  // CUDA's limit, kept everywhere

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

void receive(const argument& given, void* memory, channel& way) {
  if (given.download.empty()) return;
  if (way.is_mailbox(memory)) {
    way.collect_mail(given.download, given.stored_whole);
  } else {
    way.download(memory, 0, given.download);
  }
}

// The device's side of one argument. A host array gets memory, which `temporaries` keeps.
launch_argument send(const argument& given, device where, std::vector<allocation>& temporaries) {
  if (!given.scalar.empty()) return {.scalar = given.scalar};
  if (given.resident != nullptr) return {.memory = given.resident->handle()};
  if (given.is_written_once) {
    if (void* direct = where.processor().own_channel().open_mailbox(given.download.size()))
      return {.memory = direct};
  }
  const std::size_t bytes = std::max(given.upload.size(), given.download.size());
  void* memory = temporaries.emplace_back(where, bytes, 1).handle();
  where.processor().own_channel().upload(given.upload, memory, 0);
  return {.memory = memory};
}

}  // namespace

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
  std::vector<allocation> temporaries;
  std::vector<launch_argument> sent;
  located.reserve(arguments.size());
  sent.reserve(arguments.size());
  try {
    for (const argument& given : arguments) located.push_back(locate(given, where, loaded.name));
    for (const argument& given : located) sent.push_back(send(given, where, temporaries));
    owner.own_channel().commands().launch(loaded, shape, sent);
  } catch (...) {
    owner.leave_unfinished();  // uploads may still be writing the temporaries
    throw;
  }
  add_to_counter(&activity::kernels_launched);

  channel& way = owner.own_channel();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    receive(located[i], sent[i].memory, way);
    if (arguments[i].container == nullptr || arguments[i].use == access::read) continue;
    arguments[i].container->data->mark_written(located[i].resident != nullptr ? where : host_device(),
                                               arguments[i].container->range());
  }
  if (wait) {
    way.commands().wait();
  } else {
    owner.leave_unfinished();
  }
}

}  // namespace yoke::detail
