// A container's elements, and which of them are current on the host and on each device.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include <yoke/core/buffer.hpp>
#include <yoke/core/detail/immovable.hpp>
#include <yoke/core/detail/range_set.hpp>
#include <yoke/core/distribution.hpp>

namespace yoke::detail {

enum class access : std::uint8_t { read, update, overwrite };

struct write_watch {
  index_range range;
  std::atomic<bool> was_written = false;
};

/// What `auto` knows of how some elements are used, by which it decides whether to move them.
struct habits {
  /// The share of the cost of moving them that leaving them has lost so far, from 0 to 1.
  std::atomic<double> rent_paid = 0;

  /// A flag of the kind of pass that wrote them, which is never destroyed.
  std::atomic<std::atomic<bool>*> writers_flag = nullptr;

  /// Notes an access that only the host could make.
  void note_use_on_host(access kind) noexcept {
    if (kind != access::read) rent_paid = 0;
    std::atomic<bool>* const flag =
        kind == access::read ? writers_flag.load() : writers_flag.exchange(nullptr);
    if (flag != nullptr && kind != access::overwrite) *flag = true;
  }
};

/// Ranges count elements. Any thread may call it; callers that write have their range to themselves.
///
/// A device's copy has room for every element, so an index means the same everywhere, but holds only the
/// ranges that were needed there.
class storage : immovable {
 public:
  /// Owned elements, which start as zero bytes. No memory is taken until some is used.
  storage(std::uint64_t size, std::size_t element_size);

  /// The caller's memory. It may change between calls, so no device ever keeps a copy.
  storage(void* elements, std::uint64_t size, std::size_t element_size);

  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
  [[nodiscard]] std::size_t element_size() const noexcept { return element_size_; }
  [[nodiscard]] bool is_borrowed() const noexcept { return is_borrowed_; }

  /// Element 0 in the host's memory, whatever is current there.
  [[nodiscard]] std::byte* host();

  /// The device's memory, allocated if it was not. Throws `out_of_memory`.
  [[nodiscard]] const allocation& memory_on(device where);

  /// Copies what is missing of `range` to a device, or to the host.
  void fetch(device where, index_range range);

  /// The elements of `range` that `fetch` would copy.
  [[nodiscard]] std::uint64_t missing_on(device where, index_range range) const;

  [[nodiscard]] detail::habits& habits() noexcept { return habits_; }

  /// A device that has all of `range`, if the host has not.
  [[nodiscard]] std::optional<device> sole_holder_of(index_range range) const;

  /// Records that `range` has been written there, so every other copy of it is out of date.
  void mark_written(device where, index_range range);

  /// Copies elements from another storage to the index `to` on, each on a processor where it is current.
  void copy_from(storage& source, index_range from, std::uint64_t to);

  /// A watch that any write to `range` from now on sets off.
  [[nodiscard]] std::shared_ptr<const write_watch> watch(index_range range);

  /// Throws `argument_error`, which begins with `operation`, if a guard forbids that access.
  void check_guards(std::string_view operation, index_range range, access wanted) const;
  void add_guard(index_range range, access held);
  void remove_guard(index_range range, access held);

  [[nodiscard]] distribution layout() const;
  void set_layout(distribution layout);

 private:
  struct device_copy {
    allocation memory;
    range_set current;
  };

  struct guard_record {
    index_range range;
    access held = access::read;
    friend bool operator==(const guard_record&, const guard_record&) = default;
  };

  // These want the mutex held.
  std::span<std::byte> host_bytes(index_range range);
  device_copy& copy_on(device where);
  void fetch_to_host(index_range range);
  void note_write(index_range range);

  const std::uint64_t size_;
  const std::size_t element_size_;
  const bool is_borrowed_;
  std::atomic<std::byte*> host_ = nullptr;  // every core of a pass reads it, so it is apart from what changes

  alignas(64) mutable std::mutex mutex_;
  std::unique_ptr<void, decltype(&std::free)> owned_{nullptr, std::free};
  range_set current_on_host_;
  std::list<device_copy> copies_;
  std::vector<std::weak_ptr<write_watch>> watches_;
  std::vector<guard_record> guards_;
  distribution layout_;
  detail::habits habits_;
};

}  // namespace yoke::detail
