// Device memory from the pool, and copies to and from it.
#include <fmt/format.h>

#include <yoke/core/buffer.hpp>
#include <yoke/core/error.hpp>

#include "processor.hpp"

namespace yoke::detail {

allocation::allocation(device where, std::size_t count, std::size_t element_size)
    : device_(where), bytes_(count * element_size) {
  if (where.is_host()) {
    throw argument_error(fmt::format(
        "buffer: {} is the host; give a CUDA or OpenCL device, such as a kernel's target()", where.name()));
  }
  const std::size_t limit = where.info().largest_buffer;
  if (count > limit / element_size) {
    throw out_of_memory(fmt::format("buffer: {} elements of {} bytes exceed the {} bytes of a buffer on {}",
                                    count, element_size, limit, where.name()));
  }
  if (count != 0) handle_ = where.processor().memory().take(bytes_);
}

allocation::~allocation() {
  if (handle_ != nullptr) device_.processor().memory().give_back(handle_, bytes_);
}

void allocation::upload(std::span<const std::byte> from, std::size_t offset) {
  channel& way = device_.processor().own_channel();
  way.upload(from, handle_, offset);
  way.commands().wait();
}

void allocation::download(std::span<std::byte> to, std::size_t offset) const {
  device_.processor().own_channel().download(handle_, offset, to);
}

void check_buffer_range(std::size_t first, std::size_t count, std::size_t size) {
  if (first > size || count > size - first) {
    throw argument_error(
        fmt::format("buffer: {} elements from index {} do not fit in its {}", count, first, size));
  }
}

}  // namespace yoke::detail
