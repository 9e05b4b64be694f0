// The table numbers a chunk of keys, and then the chunk's values are combined by those numbers.
#include "algorithms/grouping/hashing.hpp"

#include <algorithm>
#include <bit>

#include "algorithms/elements.hpp"
#include "algorithms/ranks.hpp"

namespace yoke::detail {
namespace {

constexpr std::uint64_t keys_a_chunk = 1024;

// Numbers the distinct keys as they first appear. Probing is linear, in a table that is a quarter full or
// less.
template <class Bits>
class key_table {
 public:
  explicit key_table(scalar_type type) : rank_(number_order{type}) {}

  [[nodiscard]] const std::vector<Bits>& keys() const noexcept { return keys_; }

  // Most keys are found at the first probe, so that has a loop of its own, with no branch.
  void number(std::span<const Bits> keys, std::uint32_t* groups) {
    if (const std::size_t wanted = 4 * (keys_.size() + keys_a_chunk); slots_.size() < wanted)
      rebuild(std::bit_ceil(wanted));
    std::array<Bits, keys_a_chunk> ranks;
    std::array<std::uint32_t, keys_a_chunk> missed;
    std::size_t misses = 0;
    run_on_core(
        [&ranks, &missed, &misses, keys, groups, rank = rank_, slots = slots_.data(), shift = shift_] {
          for_each_lane<true>(keys.size(),
                              [&](std::uint64_t i) { groups[i] = home_of(ranks[i] = rank(keys[i]), shift); });
          std::size_t count = 0;
          for (std::uint32_t i = 0; i < keys.size(); ++i) {
            const slot own = slots[groups[i]];
            groups[i] = own.group;
            missed[count] = i;
            count += (own.rank != ranks[i] ? 1U : 0U) | (own.group == empty ? 1U : 0U);
          }
          misses = count;
        });
    for (const std::uint32_t i : std::span(missed).first(misses)) {
      slot& own = slot_for(ranks[i]);
      if (own.group == empty) {
        own = {ranks[i], static_cast<std::uint32_t>(keys_.size())};
        keys_.push_back(keys[i]);
      }
      groups[i] = own.group;
    }
  }

 private:
  static constexpr std::uint32_t empty = UINT32_MAX;

  struct slot {
    Bits rank = 0;
    std::uint32_t group = empty;
  };

  // One product alone would put some evenly spaced keys side by side.
  static std::uint32_t home_of(Bits rank, int shift) noexcept {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    const std::uint64_t spread = rank * golden_ratio;
    return static_cast<std::uint32_t>((spread ^ spread >> 32) * golden_ratio >> shift);
  }

  slot& slot_for(Bits rank) noexcept {
    std::size_t at = home_of(rank, shift_);
    while (slots_[at].rank != rank && slots_[at].group != empty) at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }

  void rebuild(std::size_t size) {
    slots_.assign(size, {});
    shift_ = std::countl_zero(size) + 1;
    for (std::uint32_t i = 0; i < keys_.size(); ++i) slot_for(rank_(keys_[i])) = {rank_(keys_[i]), i};
  }

  ranking<Bits> rank_;
  std::vector<Bits> keys_;
  std::vector<slot> slots_;
  int shift_ = 0;
};

// Calls `use(indices, their groups, how many were known before)` for each chunk, and returns the distinct
// keys. Chunks begin `pitch` apart.
std::vector<std::byte> number_keys(
    const element_source& keys, scalar_type type, index_range left, std::uint64_t pitch,
    function_ref<void(index_range, std::span<const std::uint32_t>, std::uint32_t)> use) {
  return with_unsigned(type.bytes, [&]<class Bits>(Bits /*zero*/) {
    key_table<Bits> table(type);
    std::array<Bits, keys_a_chunk> room;
    std::array<std::uint32_t, keys_a_chunk> groups;
    for (; !left.empty(); left.first += pitch) {
      const index_range own{left.first, std::min(left.first + keys_a_chunk, left.last)};
      const auto known = static_cast<std::uint32_t>(table.keys().size());
      table.number({static_cast<const Bits*>(keys.elements(own, room.data())), own.size()}, groups.data());
      use(own, std::span(groups).first(own.size()), known);
    }
    const std::span<const std::byte> found = std::as_bytes(std::span(table.keys()));
    return std::vector(found.begin(), found.end());
  });
}

}  // namespace

block_groups grouping::groups_in(index_range elements, void* totals) const {
  const std::size_t size = fold->facts.size;
  const std::shared_ptr<void> room = room_for(keys_a_chunk, size);
  const auto combine = [&](index_range own, std::span<const std::uint32_t> groups, std::uint32_t known) {
    const auto* const stored = static_cast<const std::byte*>(fold->elements());
    if (stored == nullptr) fold->facts.loop->evaluate(room.get(), size, own);
    combine_groups(stored != nullptr ? stored + own.first * size : room.get(), groups, known, totals);
  };
  block_groups found{number_keys(*keys, key_type, elements, keys_a_chunk, combine), {}};
  const auto* const first = static_cast<const std::byte*>(totals);
  found.totals.assign(first, first + found.keys.size() / key_type.bytes * size);
  return found;
}

std::uint64_t grouping::estimated_groups(std::uint64_t samples) const {
  std::uint64_t seen = 0;
  const auto count = [&](index_range own, auto&&...) { seen += own.size(); };
  const std::uint64_t pitch = std::max(keys_a_chunk, keys->size / (samples / keys_a_chunk + 1));
  const std::uint64_t distinct =
      number_keys(*keys, key_type, {0, keys->size}, pitch, count).size() / key_type.bytes;
  return distinct * seen / (seen - distinct + 1);
}

}  // namespace yoke::detail
