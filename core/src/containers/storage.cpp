// A storage's host memory, and its records of writes, guards and watches.
#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <utility>

#include <fmt/format.h>
#include <sys/mman.h>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/storage.hpp>
#include <yoke/core/error.hpp>

#include "memory/host_blocks.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t settled_bytes = std::size_t{16} << 10;
constexpr std::size_t huge_page = std::size_t{2} << 20;

}  // namespace

void usage_history::note_use_on_host(access kind) noexcept {
  if (kind != access::read) regret.store(0, std::memory_order_relaxed);
  std::atomic<bool>* const flag = writers_flag;
  if (flag == nullptr) return;
  if (kind != access::read) writers_flag = nullptr;
  if (kind != access::overwrite) *flag = true;
}

storage::storage(std::uint64_t size, std::size_t element_size, std::span<const std::byte> fill)
    : size_(size), element_size_(element_size), is_borrowed_(false) {
  held_.unwritten.add({0, size});
  if (std::ranges::all_of(fill, [](std::byte each) { return each == std::byte{0}; })) {
    held_.current_on_host.add({0, size});  // calloc gives zeros
  } else {
    held_.fill.assign(fill.begin(), fill.end());
  }
}

storage::storage(void* elements, std::uint64_t size, std::size_t element_size)
    : size_(size), element_size_(element_size), is_borrowed_(true), host_(static_cast<std::byte*>(elements)) {
  held_.current_on_host.add({0, size});
}

storage::storage(allocation home, std::size_t element_size)
    : size_(home.bytes() / element_size),
      element_size_(element_size),
      is_borrowed_(false),
      home_(std::make_shared<replica>(replica{std::move(home), {0, size_}, element_size})) {
  home_->current.add({0, size_});
  held_.replicas.push_back(home_);
}

std::span<std::byte> storage::host_bytes(index_range range) {
  if (host_ == nullptr) {
    // calloc leaves large blocks untouched, so the parts that only a device ever holds cost nothing.
    const std::size_t bytes = size_ * element_size_;
    const std::size_t of_the_type = std::size_t{1}
                                    << std::countr_zero(element_size_);  // or more than it needs
    const std::size_t alignment = std::max(bytes >= 2 * huge_page ? huge_page : cache_line, of_the_type);
    std::size_t room = bytes + alignment;
    if (current_context().run != nullptr) {
      held_.owned = {take_host_block(room), give_back_host_block};
    } else {
      held_.owned = {std::calloc(room, 1), std::free};
    }
    void* start = held_.owned.get();
    if (start == nullptr)
      throw out_of_memory(fmt::format("container: the host has no room for {} bytes", bytes));
    std::align(alignment, bytes, start, room);
    if (alignment == huge_page) madvise(start, bytes, MADV_HUGEPAGE);
    host_ = static_cast<std::byte*>(start);
  }
  return {host_.load() + range.first * element_size_, range.size() * element_size_};
}

std::span<std::byte> storage::host(index_range range) {
  std::unique_lock lock(mutex_, std::defer_lock);
  if (host_ == nullptr) lock.lock();
  return host_bytes(range);
}

strided_set storage::places_of(const strided_layout& view) const noexcept {
  if (!is_the_callers()) return {view.first, 1, view.shape.sizes, view.strides};
  const void* const start = has_home() ? home_->memory.handle() : host_.load();
  strided_set addresses{reinterpret_cast<std::uintptr_t>(start) + view.first * element_size_, element_size_,
                        view.shape.sizes, view.strides};
  for (std::uint64_t& each : addresses.strides) each *= element_size_;
  return addresses;
}

void storage::record_write(replica* on, index_range range, const strided_layout* view) {
  const strided_set places = view != nullptr ? places_of(*view) : strided_set();
  const strided_set* const changed = view != nullptr ? &places : nullptr;
  if (is_the_callers())
    note_write_to_user_addresses(places_of({range.first, tensor_shape::of({range.size()})}).range(), changed);
  if (is_borrowed_) return;
  (on != nullptr ? on->current : held_.current_on_host).add(range);
  if (on != nullptr) held_.current_on_host.remove(range);
  for (const std::shared_ptr<replica>& other : held_.replicas) {
    if (other.get() != on) other->current.remove(range);
  }
  held_.unwritten.remove(range);
  watches_.note_write(range, changed);
  if (has_home() && on != home_.get()) send_home(on, range);
}

void storage::mark_written(replica* on, index_range range, const strided_layout* view) {
  const std::scoped_lock lock(mutex_);
  record_write(on, range, view);
}

// Where that processor's copy was out of date, the old elements are still to be had elsewhere.
void storage::mark_partly_written(replica* on, index_range range, const strided_layout* view) {
  const std::scoped_lock lock(mutex_);
  for (const index_range piece : (on != nullptr ? on->current : held_.current_on_host).within(range))
    record_write(on, piece, view);
}

void storage::read_element(std::uint64_t index, std::byte* to) {
  const index_range one{index, index + 1};
  const std::scoped_lock lock(mutex_);
  begin_locked_access("read", one, access::read);
  history_.note_use_on_host(access::read);
  if (!held_.fill.empty() && held_.unwritten.contains(one)) {
    std::ranges::copy(held_.fill, to);
    return;
  }
  if (!held_.current_on_host.contains(one)) fetch_to_host(current_context(), one);
  std::ranges::copy(host_bytes(one), to);
}

void storage::write_element(std::uint64_t index, const std::byte* from, bool is_only_view) {
  const index_range one{index, index + 1};
  const std::scoped_lock lock(mutex_);
  begin_locked_access("write", one, access::overwrite);
  history_.note_use_on_host(access::overwrite);
  // A stretch at a time stops being unwritten, or scattered writes would cut that into as many ranges.
  const std::uint64_t stretch = divide_up(settled_bytes, element_size_);
  const index_range around{index / stretch * stretch, std::min((index / stretch + 1) * stretch, size_)};
  if ((is_only_view || held_.fill.empty()) && held_.unwritten.contains(around)) {
    fetch_to_host(current_context(), around);
    held_.unwritten.remove(around);
  }
  std::memmove(host_bytes(one).data(), from, element_size_);
  record_write(nullptr, one);
}

void storage::write_zeros(index_range range) {
  const std::scoped_lock lock(mutex_);
  if (held_.fill.empty() && held_.unwritten.contains(range)) return;
  std::ranges::fill(host_bytes(range), std::byte{0});
  record_write(nullptr, range);
}

void storage::take_from(storage& source) {
  const std::scoped_lock lock(mutex_, source.mutex_);
  std::swap(held_, source.held_);
  host_ = source.host_.exchange(host_);
  history_.regret = source.history_.regret.load();
  history_.writers_flag = source.history_.writers_flag.load();
  watches_.note_write({0, size_});
}

std::shared_ptr<const write_watch> storage::watch(const strided_layout& view) {
  if (is_the_callers()) return watch_user_memory(places_of(view));
  const std::scoped_lock lock(mutex_);
  return watches_.add(places_of(view));
}

void storage::begin_locked_access(std::string_view operation, index_range range, access wanted) {
  for (const auto& [guarded, held] : guards_) {
    if (intersection(guarded, range).empty() || (held == access::read && wanted == access::read)) continue;
    throw argument_error(fmt::format("{}: a guard from {}() still holds these elements; let it go first",
                                     operation, held == access::read ? "read" : "write"));
  }
  if (!has_home()) return;
  held_.current_on_host.remove(range);
  for (const std::shared_ptr<replica>& each : held_.replicas) {
    if (each != home_) each->current.remove(range);
  }
  home_->current.add(range);
}

void storage::begin_access(std::string_view operation, index_range range, access wanted) {
  const std::scoped_lock lock(mutex_);
  begin_locked_access(operation, range, wanted);
}

void storage::add_guard(index_range range, access held) {
  const std::scoped_lock lock(mutex_);
  guards_.push_back({range, held});
}

void storage::remove_guard(index_range range, access held) {
  const std::scoped_lock lock(mutex_);
  guards_.erase(std::ranges::find(guards_, guard_record{range, held}));
}

distribution storage::layout() const {
  const std::scoped_lock lock(mutex_);
  return layout_;
}

void storage::set_layout(distribution layout) {
  const std::scoped_lock lock(mutex_);
  layout_ = std::move(layout);
}

open_write::open_write(storage& data, index_range range) : data_(&data), range_(range) {
  const std::scoped_lock lock(data.mutex_);
  data.open_writes_.push_back(range);
}

open_write::~open_write() {
  const std::scoped_lock lock(data_->mutex_);
  data_->open_writes_.erase(std::ranges::find(data_->open_writes_, range_));
}

}  // namespace yoke::detail
