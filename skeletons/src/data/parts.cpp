// Which ranges a part needs, and getting them to its processor.
#include "data/parts.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/failure.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/core/error.hpp>
#include <yoke/core/pinned.hpp>

#include "data/kinds.hpp"
#include "data/tuning.hpp"

namespace yoke::detail {
namespace {

using role = operand::role;

constexpr std::uint64_t most_elements_a_launch = std::uint64_t{1} << 32;

// What a part reads of an operand, counted from the operand's first element. The second and third are empty
// unless a halo wraps round.
std::array<index_range, 3> ranges_read(const data_job& job, const operand& input, index_range part) {
  const std::uint64_t size = input.array->shape.size();
  if (input.use == role::whole) return {index_range{0, size}};
  const std::uint64_t reach = std::min(job.around.elements, size);
  std::array<index_range, 3> ranges{
      index_range{part.first - std::min(reach, part.first), std::min(part.last + reach, size)}};
  if (job.around.wraps && reach > part.first) ranges[1] = {size - (reach - part.first), size};
  if (job.around.wraps && part.last + reach > size) ranges[2] = {0, part.last + reach - size};
  return ranges;
}

index_range in_storage(const region& array, index_range range) {
  return {array.first + range.first, array.first + range.last};
}

void fetch(const data_job& job, const operand& input, device where, index_range part) {
  for (const index_range range : ranges_read(job, input, part)) {
    if (!range.empty()) input.array->data->fetch(where, in_storage(*input.array, range));
  }
}

// The device's own copy of an operand; null if the operand must stream through.
const allocation* resident_copy(const data_job& job, const operand& each, device where) {
  if (each.array == nullptr || each.array->data->is_borrowed() ||
      (job.stays_on_host && each.use != role::whole))
    return nullptr;
  try {
    return &each.array->data->memory_on(where);
  } catch (const out_of_memory&) {
    return nullptr;
  }
}

// The operands of one launch.
class placed_operands {
 public:
  placed_operands(const data_job& job, device where, index_range piece)
      : job_(&job), where_(where), piece_(piece) {
    arguments_.reserve(2 * job.operands.size());
    offsets_.reserve(job.operands.size());
  }

  void add(const operand& each, const allocation* resident) {
    if (each.use == role::scalar) {
      arguments_.push_back(each.scalar);
      return;
    }
    if (each.use != role::target) fetch(*job_, each, resident != nullptr ? where_ : host_device(), piece_);
    std::uint64_t& offset = offsets_.emplace_back(each.array->first);
    arguments_.push_back(resident != nullptr ? argument{.resident = resident} : streamed(each, offset));
    arguments_.push_back(describe(offset));
    is_aligned_ =
        is_aligned_ && (each.use == role::whole || (offset + piece_.first) % tuning::widest_load == 0);
  }

  [[nodiscard]] device_piece piece() const { return {where_, piece_, arguments_, is_aligned_}; }

 private:
  // The launch copies just the stretch that is needed, so the offset is negative, in unsigned arithmetic.
  argument streamed(const operand& each, std::uint64_t& offset) const {
    index_range stretch = piece_;
    if (each.use != role::target) {
      if (each.use == role::whole) stretch = {};
      for (const index_range range : ranges_read(*job_, each, piece_)) {
        if (!range.empty())
          stretch = {std::min(stretch.first, range.first), std::max(stretch.last, range.last)};
      }
    }
    offset = -stretch.first;
    const std::span<std::byte> bytes = host_bytes(*each.array, stretch);
    return each.use == role::target ? out(bytes) : in(bytes);
  }

  const data_job* job_;
  device where_;
  index_range piece_;
  std::vector<argument> arguments_;
  std::vector<std::uint64_t> offsets_;  // never reallocated, since the arguments point into it
  bool is_aligned_ = true;
};

void commit(const operand& each, device where, index_range part) {
  if (each.use == role::target) each.array->data->mark_written(where, in_storage(*each.array, part));
}

// A streamed piece is one stretch of its source, so the elements whose halo wraps round are done on the host.
// Returns the others.
index_range after_rims(const data_job& job, index_range part) {
  const std::uint64_t size = job.shape.size();
  const std::uint64_t reach = std::min(job.around.elements, size);
  const std::uint64_t first = std::clamp(reach, part.first, part.last);
  const index_range inner{first, std::clamp(size - reach, first, part.last)};
  for (const index_range rim : {index_range{part.first, inner.first}, index_range{inner.last, part.last}}) {
    if (rim.empty()) continue;
    prepare_on_host(job, rim);
    job.on_core(rim, false);
    commit_on_host(job, rim);
  }
  return inner;
}

// Runs `work`, and puts the operation's name ahead of what a device may say.
template <class Work>
void naming_failures(const data_job& job, const Work& work) {
  try {
    work();
  } catch (...) {
    if (!is_device_fault(std::current_exception())) throw;
    std::rethrow_exception(current_failure_named(job.name));
  }
}

void run_pieces(const data_job& job, device where, index_range part) {
  std::vector<const allocation*> resident;
  resident.reserve(job.operands.size());
  std::uint64_t most = most_elements_a_launch;
  const std::size_t a_piece = current_context().in_worker ? tuning::bytes_in_a_lane : tuning::streamed_bytes;
  for (const operand& each : job.operands) {
    resident.push_back(resident_copy(job, each, where));
    if (resident.back() != nullptr || each.use == role::scalar || each.use == role::whole) continue;
    most =
        std::min(most, std::min(a_piece, where.info().largest_buffer / 2) / each.array->data->element_size());
  }
  const std::uint64_t step = std::max<std::uint64_t>(most / job.grain, 1) * job.grain;
  if (job.around.wraps && step < job.shape.size()) part = after_rims(job, part);
  for (std::uint64_t first = part.first; first < part.last; first += step) {
    const index_range piece{first, std::min(first + step, part.last)};
    placed_operands placed(job, where, piece);
    for (std::size_t i = 0; i < job.operands.size(); ++i) placed.add(job.operands[i], resident[i]);
    job.on_device(placed.piece());
    for (std::size_t i = 0; i < job.operands.size(); ++i)
      commit(job.operands[i], resident[i] != nullptr ? where : host_device(), piece);
  }
}

}  // namespace

std::span<std::byte> host_bytes(const region& array, index_range range) {
  const std::size_t size = array.data->element_size();
  return {array.data->host() + (array.first + range.first) * size, range.size() * size};
}

bool damage_watch::has_spoilt_an_input() const {
  const auto overwrites_an_input = [&](const operand& target) {
    return target.use == role::target && std::ranges::any_of(job_->operands, [&](const operand& input) {
             return input.use == role::by_element && input.array->overlaps(*target.array);
           });
  };
  return launches_by_this_thread() != launches_ && std::ranges::any_of(job_->operands, overwrites_an_input);
}

void device_piece::launch(const kernel& launched, grid shape, std::initializer_list<argument> own) const {
  const std::uint64_t size = range.size();
  const int aligned = is_aligned ? 1 : 0;
  std::vector<argument> all;
  all.reserve(3 + own.size() + operands.size());
  all.assign({describe(range.first), describe(size), describe(aligned)});
  all.insert(all.end(), own);
  all.insert(all.end(), operands.begin(), operands.end());
  detail::launch(launched, where, shape, all, false);
}

void prepare_on_host(const data_job& job, index_range part) {
  const auto fetch_all = [&] {
    for (const operand& each : job.operands) {
      if (each.is_input()) fetch(job, each, host_device(), part);
    }
  };
  try {
    fetch_all();
  } catch (const device_lost&) {
    throw;
  } catch (const device_error& failure) {
    if (!current_context().automatic) throw;
    fetch_all();
    log_warning(fmt::format("auto: {}: a download was tried again: {}", job.name, failure.what()));
  }
}

void commit_on_host(const data_job& job, index_range part) {
  for (const operand& each : job.operands) commit(each, host_device(), part);
}

void compile_for(const data_job& job, std::span<const device> devices) {
  for (const device each : devices) {
    if (!each.is_host()) naming_failures(job, [&] { job.device_kernel->compile(each); });
  }
}

bool can_all_stay_on(const data_job& job, device where) {
  return std::ranges::all_of(job.operands, [&](const operand& each) {
    return each.use == role::scalar || resident_copy(job, each, where) != nullptr;
  });
}

bool streams_much_both_ways(const data_job& job, device where) {
  const auto streams_much = [&](role use) {
    return std::ranges::any_of(job.operands, [&](const operand& each) {
      if (each.use != use || !each.array->data->is_borrowed()) return false;
      const std::span<const std::byte> all = host_bytes(*each.array, {0, job.shape.size()});
      return all.size() >= tuning::streamed_bytes && is_pinned_for(where, all);
    });
  };
  return !where.is_host() && streams_much(role::by_element) && streams_much(role::target);
}

void run_on_device(const data_job& job, device where, index_range part) {
  const traced_part shown(job, where, part);
  naming_failures(job, [&] { run_pieces(job, where, part); });
}

}  // namespace yoke::detail
