// Moving a storage's ranges between the host and the devices. Two devices exchange data through the host.
#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include <yoke/core/detail/arithmetic.hpp>
#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/core/detail/storage.hpp>
#include <yoke/core/detail/thread_pool.hpp>
#include <yoke/core/error.hpp>

#include "memory/landing.hpp"

namespace yoke::detail {
namespace {

// A replica's window is whole granules, so that a storage has few however it is sliced.
constexpr std::uint64_t most_granules = 64;
constexpr std::uint64_t smallest_granule_bytes = 1 << 20;
constexpr std::uint64_t granule_multiple =
    16;  // elements, so that what is aligned in the storage is in a replica

constexpr std::size_t most_separate_copies = 64;
constexpr std::size_t bytes_worth_a_copy = std::size_t{128} << 10;  // which take as long as starting one

constexpr std::size_t fill_pattern_bytes = std::size_t{8} << 10;
constexpr std::size_t fill_bytes_a_task = std::size_t{2} << 20;

// Whether one copy of all that lies between the pieces is quicker than one of each.
bool are_scattered(const std::vector<index_range>& pieces, std::size_t element_size) {
  return pieces.size() > most_separate_copies &&
         hull(pieces.front(), pieces.back()).size() * element_size < pieces.size() * bytes_worth_a_copy;
}

void repeat(std::span<const std::byte> element, std::span<std::byte> to) {
  std::ranges::copy(element, to.begin());
  std::size_t pattern = element.size();
  for (std::size_t done = pattern; done < to.size();) {
    const std::size_t more = std::min(pattern, to.size() - done);
    std::memcpy(&to[done], to.data(), more);
    done += more;
    if (pattern < fill_pattern_bytes) pattern = done;
  }
}

void fill_on_host(const context& run, std::span<const std::byte> element, std::span<std::byte> to) {
  const std::size_t step = round_up(fill_bytes_a_task, element.size());
  const auto fill_steps = [&](std::size_t first, std::size_t last) {
    repeat(element, to.subspan(first * step, std::min(last * step, to.size()) - first * step));
  };
  if (run.is_off_pool) {  // all of the pool may be waiting for this storage
    repeat(element, to);
  } else {
    parallel_ranges(run, divide_up(to.size(), step), fill_steps);
  }
}

}  // namespace

// It takes in the replicas that it overlaps, with a margin that doubles each time, so that a sliding slice
// neither holds an element twice nor grows often.
std::shared_ptr<replica> storage::new_replica(device where, index_range range) const {
  const std::uint64_t granule = round_up(
      std::max(size_ / most_granules, divide_up(smallest_granule_bytes, element_size_)), granule_multiple);
  const index_range least{range.first / granule * granule, std::min(round_up(range.last, granule), size_)};
  const auto with_window = [&](index_range window, unsigned growths) {
    return std::make_shared<replica>(
        replica{allocation(where, window.size(), element_size_), window, element_size_, growths});
  };
  index_range merged = least;
  unsigned growths = 0;
  for (const std::shared_ptr<replica>& each : held_.replicas) {
    if (each->memory.where() != where || intersection(each->window, least).empty()) continue;
    merged = hull(merged, each->window);
    growths = std::max(growths, each->growths + 1);
  }
  const std::uint64_t margin = growths > 1 ? granule << std::min(growths, 8U) : 0;
  merged = {merged.first - std::min(merged.first, margin), std::min(merged.last + margin, size_)};
  try {
    return with_window(merged, growths);
  } catch (const out_of_memory&) {
    if (merged == least) throw;
  }
  return with_window(least, 0);
}

std::shared_ptr<replica> storage::replica_on(device where, index_range range) {
  if (is_borrowed_) throw argument_error("wrap: wrapped memory stays on the host; copy it into a container");
  const std::scoped_lock lock(mutex_);
  auto& all = held_.replicas;
  const auto fits = [&](const auto& each) {
    return each->memory.where() == where && covers(each->window, range);
  };
  const auto newest_first = std::views::reverse(all);
  if (const auto found = std::ranges::find_if(newest_first, fits); found != newest_first.end()) return *found;

  std::shared_ptr<replica> made = new_replica(where, range);
  const index_range window = made->window;
  copy_from_siblings(*made, window);
  std::erase_if(all, [&](const auto& each) {
    return each->memory.where() == where && covers(window, each->window) && each.use_count() == 1;
  });
  return all.emplace_back(std::move(made));
}

void storage::copy_from_siblings(replica& to, index_range range) {
  for (const std::shared_ptr<replica>& sibling : held_.replicas) {
    if (sibling.get() == &to || sibling->memory.where() != to.memory.where()) continue;
    for (const index_range gap : to.current.missing(range)) {
      for (const index_range piece : sibling->current.within(gap)) {
        to.memory.copy_from(sibling->memory, sibling->bytes_of(piece), to.bytes_of(piece).first);
        to.current.add(piece);
      }
    }
  }
}

void storage::download(const context& run, const replica& from, index_range range) {
  std::vector<index_range> pieces;
  for (const index_range gap : held_.current_on_host.missing(range))
    std::ranges::copy(from.current.within(gap), std::back_inserter(pieces));

  // A stream's results would otherwise each fault in new pages, and go through staging memory.
  if (host_ == nullptr && run.run != nullptr && pieces == std::vector{index_range{0, size_}}) {
    held_.owned = {try_take_landing(from.memory.where(), size_ * element_size_), give_back_landing};
    host_ = static_cast<std::byte*>(held_.owned.get());
  }
  if (!are_scattered(pieces, element_size_)) {
    for (const index_range piece : pieces) {
      from.memory.download(run, host_bytes(piece), from.bytes_of(piece).first);
      held_.current_on_host.add(piece);
    }
    return;
  }
  // What lies between the pieces may be stale on the device, so they come through a buffer.
  const index_range all = from.bytes_of(hull(pieces.front(), pieces.back()));
  std::vector<std::byte> between(all.size());
  from.memory.download(run, between, all.first);
  for (const index_range piece : pieces) {
    const index_range own = from.bytes_of(piece);
    std::memcpy(host_bytes(piece).data(), &between[own.first - all.first], own.size());
    held_.current_on_host.add(piece);
  }
}

void storage::fetch_to_host(const context& run, index_range range) {
  for (const index_range gap : held_.current_on_host.missing(range)) {
    for (const index_range piece : held_.unwritten.within(gap)) {
      fill_on_host(run, held_.fill, host_bytes(piece));
      held_.current_on_host.add(piece);
    }
  }
  for (const std::shared_ptr<replica>& each : held_.replicas) {
    try {
      download(run, *each, range);
    } catch (const device_lost&) {
      throw;
    } catch (const device_error& failure) {
      if (!run.automatic) throw;
      download(run, *each, range);
      log_warning(fmt::format("auto: a download was tried again: {}", failure.what()));
    }
  }
}

void storage::fetch_to(const context& run, replica& to, index_range range) {
  const auto upload = [&](index_range piece) {
    fetch_to_host(run, piece);
    to.memory.upload(run, host_bytes(piece), to.bytes_of(piece).first);
    to.current.add(piece);
  };
  copy_from_siblings(to, range);
  const std::vector<index_range> gaps = to.current.missing(range);
  if (are_scattered(gaps, element_size_)) {
    upload(hull(gaps.front(), gaps.back()));
    return;
  }
  for (const index_range gap : gaps) {
    const std::vector<index_range> written = held_.unwritten.missing(gap);
    const std::vector<index_range> uploads =
        are_scattered(written, element_size_) ? std::vector{hull(written.front(), written.back())} : written;
    std::ranges::for_each(uploads, upload);
    for (const index_range piece : to.current.missing(gap)) {
      to.memory.fill(held_.fill, to.bytes_of(piece));
      to.current.add(piece);
    }
  }
}

void storage::send_home(const replica* from, index_range range) {
  if (from != nullptr) download(current_context(), *from, range);
  home_->memory.upload(current_context(), host_bytes(range), home_->bytes_of(range).first);
  home_->current.add(range);
}

void storage::fetch(const context& run, replica* to, index_range range) {
  const std::scoped_lock lock(mutex_);
  if (to == nullptr) {
    if (!held_.current_on_host.contains(range)) fetch_to_host(run, range);
  } else if (!to->current.contains(range)) {
    fetch_to(run, *to, range);
  }
}

void storage::fetch_with_gaps(const context& run, replica* to, index_range range) {
  const std::scoped_lock lock(mutex_);
  const range_set& current = to != nullptr ? to->current : held_.current_on_host;
  if (current.contains(range)) return;
  range_set wanted;
  for (const index_range gap : current.missing(range)) wanted.add(gap);
  for (const index_range each : open_writes_) wanted.remove(each);
  for (const index_range piece : wanted.within(range))
    to != nullptr ? fetch_to(run, *to, piece) : fetch_to_host(run, piece);
}

void storage::clear_missing(const replica& on, index_range range) {
  const std::scoped_lock lock(mutex_);
  for (const index_range gap : on.current.missing(range)) on.memory.fill({}, on.bytes_of(gap));
}

std::uint64_t storage::count_missing(device where, index_range range) const {
  const auto for_each_place = [&](const auto& use) {
    if (where.is_host()) use(held_.current_on_host);
    for (const std::shared_ptr<replica>& each : held_.replicas) {
      if (each->memory.where() == where) use(each->current);
    }
    use(held_.unwritten);
  };
  bool is_in_one = false;
  for_each_place([&](const range_set& there) { is_in_one = is_in_one || there.contains(range); });
  if (is_in_one) return 0;

  range_set found;
  for_each_place([&](const range_set& there) {
    for (const index_range piece : there.within(range)) found.add(piece);
  });
  std::uint64_t count = 0;
  for (const index_range gap : found.missing(range)) count += gap.size();
  return count;
}

std::uint64_t storage::missing_on(device where, index_range range) const {
  const std::scoped_lock lock(mutex_);
  return count_missing(where, range);
}

std::vector<device> storage::holders() const {
  const std::scoped_lock lock(mutex_);
  std::vector<device> found(held_.replicas.size(), host_device());
  std::ranges::transform(held_.replicas, found.begin(),
                         [](const auto& each) { return each->memory.where(); });
  return found;
}

std::optional<device> storage::sole_holder_of(index_range range) const {
  const std::scoped_lock lock(mutex_);
  for (const std::shared_ptr<replica>& each : held_.replicas) {
    const device where = each->memory.where();
    if (count_missing(where, range) == 0 && count_missing(host_device(), range) != 0) return where;
  }
  return std::nullopt;
}

void storage::copy_from(const context& run, storage& source, index_range from, std::uint64_t to) {
  const auto shifted = [&](index_range piece) {
    return index_range{piece.first - from.first + to, piece.last - from.first + to};
  };
  if (is_borrowed_) source.history_.note_use_on_host(access::read);
  history_.regret = source.history_.regret.load();
  history_.writers_flag = is_borrowed_ ? nullptr : source.history_.writers_flag.load();

  std::vector<std::pair<std::shared_ptr<replica>, index_range>> on_devices;
  if (!is_borrowed_) {
    const std::scoped_lock lock(source.mutex_);
    for (const std::shared_ptr<replica>& each : source.held_.replicas) {
      for (const index_range gap : source.held_.current_on_host.missing(from)) {
        for (const index_range piece : each->current.within(gap)) on_devices.emplace_back(each, piece);
      }
    }
  }
  const open_write writing(*this, shifted(from));
  range_set copied;
  for (const auto& [held, piece] : on_devices) {
    try {
      const std::shared_ptr<replica> own =
          replica_on(held->memory.where(), shifted(intersection(held->window, from)));
      own->memory.copy_from(held->memory, held->bytes_of(piece), own->bytes_of(shifted(piece)).first);
      mark_written(own.get(), shifted(piece));
      if (has_home() || source.has_home()) own->memory.where().wait();
      copied.add(piece);
    } catch (const out_of_memory&) {
      continue;  // the host may have room
    }
  }
  for (const index_range piece : copied.missing(from)) {
    source.fetch(run, nullptr, piece);
    std::ranges::copy(source.host(piece), host(shifted(piece)).begin());
    mark_written(nullptr, shifted(piece));
  }
}

}  // namespace yoke::detail
