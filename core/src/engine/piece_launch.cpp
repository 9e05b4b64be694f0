// From a pass's operands to its kernel's arguments.
#include "engine/piece_launch.hpp"

#include <algorithm>
#include <optional>

#include <yoke/core/detail/observer.hpp>
#include <yoke/core/engine/box_copy.hpp>

#include "engine/footprint.hpp"
#include "engine/gap_claim.hpp"

namespace yoke::detail {
namespace {

// What kernels/checked_reads.cl reports.
struct read_fault {
  enum class sort : std::int32_t { none, index, offset };  // NOLINT(performance-enum-size): an atomic sets it

  sort kind = sort::none;
  std::array<std::int64_t, max_rank> wanted{};
  coordinates limit{};
};

// Some indices of a strided array that streams, one after another. Only they cross the bus, and a download
// leaves the gaps between them alone.
class packed_elements {
 public:
  packed_elements(const array_view& array, index_range indices)
      : array_(&array), indices_(indices), bytes_(indices.size() * array.data->element_size()) {}

  [[nodiscard]] std::span<std::byte> bytes() noexcept { return bytes_; }

  void copy(direction way) {
    const strided_memory spread = on_host(*array_);
    const coordinates strides = dense_strides(array_->shape.sizes);
    array_->shape.for_each_box(indices_, [&](const box& own) {
      const strided_memory packed{
          &bytes_[(offset_of(own.corner, strides) - indices_.first) * spread.element_size], strides,
          spread.element_size};
      way == direction::upload ? copy_box(spread.from(own.corner), packed, own.sizes)
                               : copy_box(packed, spread.from(own.corner), own.sizes);
    });
  }

 private:
  const array_view* array_;
  index_range indices_;
  std::vector<std::byte> bytes_;
};

// The arguments of one launch, in the order in which `kernel_writer` declares them.
class piece_launch : immovable {
 public:
  piece_launch(const context& run, const pass& work, device where, index_range blocks,
               const replica_list& replicas)
      : run_(&run),
        work_(&work),
        where_(where),
        replicas_(&replicas),
        piece_{blocks, work.blocks.elements_of(blocks),
               std::min(work.largest_group, group_size_of(*work.code->device_code(), where))},
        shape_(work.on_device(piece_)) {
    const std::size_t most = 4 + shape_.numbers.size() + 3 * work.operands.size();
    arguments_.reserve(most);
    numbers_.reserve(most);
    add_number(blocks.first);
    add_number(blocks.size());
    arguments_.push_back({.scalar = bytes_of(is_aligned_)});
    for (const std::uint64_t each : shape_.numbers) add_number(each);
    for (const bool is_captured : {false, true}) {
      for (std::size_t i = 0; i < replicas.size(); ++i) {
        if (work.operands[i].is_captured == is_captured) add(work.operands[i], replicas[i].get());
      }
    }
    if (work.checks_reads) {
      const std::span<std::byte> fault = std::as_writable_bytes(std::span(&fault_, 1));
      arguments_.push_back({.use = access::update, .upload = fault, .download = fault});
    }
  }

  void run() {
    const open_outputs outputs(*work_, piece_.blocks);
    const std::uint64_t launches = launches_by_this_thread();
    try {
      launch(*run_, *work_->code->device_code(), where_, {shape_.groups, piece_.group_size}, arguments_);
    } catch (...) {
      if (launches_by_this_thread() != launches) outputs.record(false, replicas_);
      throw;
    }
    for (packed_elements& each : packed_outputs_) each.copy(direction::download);
    outputs.record(true, replicas_);
    if (fault_.kind == read_fault::sort::index) refuse_index(fault_.wanted[0], fault_.limit[0]);
    if (fault_.kind == read_fault::sort::offset) refuse_offset(fault_.wanted, fault_.limit);
  }

 private:
  void add_number(std::uint64_t number) {
    arguments_.push_back({.scalar = bytes_of(numbers_.emplace_back(number))});
  }

  void add(const operand& each, replica* resident) {
    if (each.array != nullptr) {
      add_array(each, resident);
    } else if (each.use == operand_access::scratch) {
      const allocation& memory = scratch_.emplace(where_, shape_.scratch_bytes, 1);
      if (shape_.clears_scratch) memory.fill({}, {0, memory.bytes()});
      arguments_.push_back({.use = access::update, .resident = &memory});
    } else if (each.use != operand_access::window && each.use != operand_access::function) {
      arguments_.push_back(each.value.size() <= largest_value_argument ? argument{.scalar = each.value}
                                                                       : argument{.upload = each.value});
    }
  }

  void add_array(const operand& each, replica* resident) {
    const index_range used = hull_used(*work_, each, piece_.blocks);
    storage& data = *each.array->data;
    if (each.needs_old_elements()) fetch_used(*run_, *work_, each, resident, piece_.blocks);
    if (each.is_strided && resident == nullptr) {
      const index_range indices = indices_used(*work_, each, piece_.blocks);
      if (each.has_gaps() || (used.size() > indices.size() && each.array->repeating_slots() == 0)) {
        add_packed(each, indices);
        return;
      }
    }

    argument& made =
        arguments_.emplace_back(argument{.use = each.is_input() ? access::read : access::overwrite});
    if (resident != nullptr) {
      made.resident = &resident->memory;
      made.touched = resident->bytes_of(used);
      if (each.before == prior::zeros) resident->memory.fill({}, made.touched);
    } else if (each.is_input()) {
      made.upload = data.host(used);
    } else {
      if (each.before == prior::zeros) std::ranges::fill(data.host(used), std::byte{0});
      if (each.before != prior::none) made.upload = data.host(used);
      made.download = data.host(used);
      made.is_written_once = each.use == operand_access::combined;
      made.stored_whole = each.holds_numbers ? each.element_size() : 0;
    }
    // The index in the device's memory of the operand's element 0, which is negative, in unsigned arithmetic,
    // if the memory begins later.
    const std::uint64_t offset =
        each.array->first - (resident != nullptr ? resident->window.first : used.first);
    add_number(offset);
    if (each.use == operand_access::whole) {
      add_number(each.array->shape.size());
    } else if (each.is_strided) {
      arguments_.push_back({.scalar = bytes_of(each.array->strides)});
    } else if (each.use != operand_access::combined && each.use != operand_access::single &&
               each.ranges == nullptr && (offset + piece_.elements.first) % widest_load != 0) {
      is_aligned_ = 0;
    }
  }

  void add_packed(const operand& each, index_range indices) {
    packed_elements& packed =
        (each.is_input() ? packed_inputs_ : packed_outputs_).emplace_back(*each.array, indices);
    if (each.is_input()) packed.copy(direction::upload);
    arguments_.push_back(each.is_input() ? argument{.upload = packed.bytes()}
                                         : argument{.use = access::overwrite, .download = packed.bytes()});
    add_number(-indices.first);
    packed_strides_ = dense_strides(each.array->shape.sizes);  // the pass's, so the same for all
    arguments_.push_back({.scalar = bytes_of(packed_strides_)});
  }

  const context* run_;
  const pass* work_;
  device where_;
  const replica_list* replicas_;
  launch_piece piece_;
  launch_shape shape_;
  std::vector<argument> arguments_;
  std::vector<std::uint64_t> numbers_;  // never reallocated, since the arguments point into it
  std::optional<allocation> scratch_;
  std::vector<packed_elements> packed_inputs_;
  std::vector<packed_elements> packed_outputs_;
  coordinates packed_strides_{};
  int is_aligned_ = 1;
  read_fault fault_;
};

}  // namespace

void launch_blocks(const context& run, const pass& work, device where, index_range blocks,
                   const replica_list& replicas) {
  const gap_claim claim(work, blocks, false);
  piece_launch(run, work, where, blocks, replicas).run();
  // The caller may do as they like with their own memory once the call returns.
  const auto is_at_home = [](const operand& each) {
    return each.array != nullptr && each.array->data->has_home();
  };
  if (std::ranges::any_of(work.operands, is_at_home)) where.wait();
}

}  // namespace yoke::detail
