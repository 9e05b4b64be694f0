// Bringing a guard's elements to its processor, and recording what it may have done to them.
#include <utility>

#include <fmt/format.h>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/lease.hpp>
#include <yoke/core/error.hpp>

namespace yoke::detail {

lease::lease(array_view held, device where, access kind)
    : view_(std::move(held)), where_(where), kind_(kind) {
  storage& data = *view_.data;
  const bool writes = kind != access::read;
  if (writes && data.has_home() && where != data.holders().front())
    throw argument_error("write: a guard can write wrapped device memory only on its own device");
  data.begin_access(writes ? "write" : "read", view_.range(), kind);
  if (!where.is_host()) replica_ = data.replica_on(where, {0, data.size()});
  data.fetch(current_context(), replica_.get(), view_.range());  // which may choose the host's memory
  memory_ = replica_ ? replica_->memory.handle() : data.host({}).data();
  if (replica_) {
    replica_->memory.await_conflicts(replica_->bytes_of(view_.range()), writes);
    where.wait();  // the user may go on in another queue
  } else {
    data.history().note_use_on_host(kind);
  }
  if (writes) data.mark_written(replica_.get(), view_.range());
  data.add_guard(view_.range(), kind);
}

// Only a first use of the device can throw, and that was the constructor's.
// NOLINTNEXTLINE(bugprone-exception-escape)
lease::~lease() {
  const bool writes = kind_ != access::read;
  if (writes) view_.data->mark_written(replica_.get(), view_.range());
  if (replica_)
    replica_->memory.record_use(replica_->bytes_of(view_.range()), writes);  // by the user's own kernels
  view_.data->remove_guard(view_.range(), kind_);
}

void* lease::address() const {
  if (where_.info().backend == backend::opencl) {
    throw argument_error(fmt::format("guard: {} has no pointers; use native() and offset()", where_.name()));
  }
  return memory_ == nullptr ? nullptr
                            : static_cast<std::byte*>(memory_) + view_.first * view_.data->element_size();
}

void refuse_element_on_device() {
  throw argument_error(
      "guard: its elements are on a device; to index them, take read() or write() on the host");
}

}  // namespace yoke::detail
