// Moving a storage's ranges between the host and the devices. Two devices exchange data through the host.
#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include <fmt/format.h>
#include <sys/mman.h>

#include <yoke/core/detail/region.hpp>
#include <yoke/core/error.hpp>

namespace yoke::detail {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20;

}  // namespace

storage::storage(std::uint64_t size, std::size_t element_size)
    : size_(size), element_size_(element_size), is_borrowed_(false) {
  current_on_host_.add({0, size});
}

storage::storage(void* elements, std::uint64_t size, std::size_t element_size)
    : size_(size), element_size_(element_size), is_borrowed_(true), host_(static_cast<std::byte*>(elements)) {
  current_on_host_.add({0, size});
}

std::span<std::byte> storage::host_bytes(index_range range) {
  if (host_ == nullptr) {
    // calloc leaves large blocks untouched, so the parts that only a device ever holds cost nothing.
    const std::size_t bytes = size_ * element_size_;
    const std::size_t alignment = bytes >= 2 * huge_page ? huge_page : cache_line;
    std::size_t room = bytes + alignment;
    owned_.reset(std::calloc(room, 1));
    void* start = owned_.get();
    if (start == nullptr)
      throw out_of_memory(fmt::format("container: the host has no room for {} bytes", bytes));
    std::align(alignment, bytes, start, room);
    if (alignment == huge_page) madvise(start, bytes, MADV_HUGEPAGE);
    host_ = static_cast<std::byte*>(start);
  }
  return {host_.load() + range.first * element_size_, range.size() * element_size_};
}

std::byte* storage::host() {
  if (std::byte* known = host_) return known;
  const std::scoped_lock lock(mutex_);
  return host_bytes({}).data();
}

storage::device_copy& storage::copy_on(device where) {
  const auto found =
      std::ranges::find(copies_, where, [](const device_copy& copy) { return copy.memory.where(); });
  if (found != copies_.end()) return *found;
  if (is_borrowed_) throw argument_error("wrap: wrapped memory stays on the host; copy it into a container");
  return copies_.emplace_back(device_copy{allocation(where, size_, element_size_), {}});
}

const allocation& storage::memory_on(device where) {
  const std::scoped_lock lock(mutex_);
  return copy_on(where).memory;
}

void storage::fetch_to_host(index_range range) {
  for (const device_copy& copy : copies_) {
    for (const index_range gap : current_on_host_.missing(range)) {
      for (const index_range piece : copy.current.within(gap)) {
        copy.memory.download(host_bytes(piece), piece.first * element_size_);
        current_on_host_.add(piece);
      }
    }
  }
}

void storage::fetch(device where, index_range range) {
  const std::scoped_lock lock(mutex_);
  if (where.is_host()) {
    fetch_to_host(range);
    return;
  }
  device_copy& copy = copy_on(where);
  for (const index_range gap : copy.current.missing(range)) {
    fetch_to_host(gap);
    copy.memory.upload(host_bytes(gap), gap.first * element_size_);
    copy.current.add(gap);
  }
}

std::uint64_t storage::missing_on(device where, index_range range) const {
  const std::scoped_lock lock(mutex_);
  if (where.is_host()) return range.size() - current_on_host_.count_within(range);
  for (const device_copy& copy : copies_) {
    if (copy.memory.where() == where) return range.size() - copy.current.count_within(range);
  }
  return range.size();
}

std::optional<device> storage::sole_holder_of(index_range range) const {
  const std::scoped_lock lock(mutex_);
  for (const device_copy& copy : copies_) {
    if (copy.current.count_within(range) == range.size() &&
        current_on_host_.count_within(range) != range.size())
      return copy.memory.where();
  }
  return std::nullopt;
}

void storage::mark_written(device where, index_range range) {
  const std::scoped_lock lock(mutex_);
  range_set& written = where.is_host() ? current_on_host_ : copy_on(where).current;
  written.add(range);
  if (&written != &current_on_host_) current_on_host_.remove(range);
  for (device_copy& copy : copies_) {
    if (&written != &copy.current) copy.current.remove(range);
  }
  note_write(range);
}

void storage::copy_from(storage& source, index_range from, std::uint64_t to) {
  const auto shifted = [&](index_range piece) {
    return index_range{piece.first - from.first + to, piece.last - from.first + to};
  };
  if (is_borrowed_) source.habits_.note_use_on_host(access::read);
  habits_.rent_paid = source.habits_.rent_paid.load();
  habits_.writers_flag = is_borrowed_ ? nullptr : source.habits_.writers_flag.load();

  std::vector<std::pair<const allocation*, index_range>> on_devices;
  range_set left;
  left.add(from);
  if (!is_borrowed_) {
    const std::scoped_lock lock(source.mutex_);
    for (const device_copy& copy : source.copies_) {
      if (size_ * element_size_ > copy.memory.where().info().largest_buffer) continue;
      for (const index_range gap : source.current_on_host_.missing(from)) {
        for (const index_range piece : copy.current.within(gap)) on_devices.emplace_back(&copy.memory, piece);
      }
    }
  }
  for (const auto& [memory, piece] : on_devices) {
    try {
      memory_on(memory->where())
          .copy_from(*memory, piece.first * element_size_, piece.size() * element_size_,
                     shifted(piece).first * element_size_);
    } catch (const out_of_memory&) {
      continue;  // the host may have room
    }
    mark_written(memory->where(), shifted(piece));
    left.remove(piece);
  }
  for (const index_range piece : left.within(from)) {
    source.fetch(host_device(), piece);
    std::memcpy(host() + shifted(piece).first * element_size_, source.host() + piece.first * element_size_,
                piece.size() * element_size_);
    mark_written(host_device(), shifted(piece));
  }
}

void storage::note_write(index_range range) {
  std::erase_if(watches_, [&](const std::weak_ptr<write_watch>& each) {
    const std::shared_ptr<write_watch> alive = each.lock();
    if (alive && !intersection(alive->range, range).empty()) alive->was_written = true;
    return !alive || alive->was_written;
  });
}

std::shared_ptr<const write_watch> storage::watch(index_range range) {
  auto made = std::make_shared<write_watch>();
  made->range = range;
  const std::scoped_lock lock(mutex_);
  if (watches_.size() == watches_.capacity()) note_write({});  // forgets those that have ended
  watches_.push_back(made);
  return made;
}

void storage::check_guards(std::string_view operation, index_range range, access wanted) const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [guarded, held] : guards_) {
    if (intersection(guarded, range).empty() || (held == access::read && wanted == access::read)) continue;
    throw argument_error(fmt::format("{}: a guard from {}() still holds these elements; let it go first",
                                     operation, held == access::read ? "read" : "write"));
  }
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

}  // namespace yoke::detail
