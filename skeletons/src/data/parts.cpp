// Which ranges a part needs, and getting them to its processor.
#include "data/parts.hpp"

#include <algorithm>
#include <deque>

#include <fmt/format.h>

#include <yoke/core/error.hpp>

#include "data/tuning.hpp"

namespace yoke::detail {
namespace {

using role = operand::role;

constexpr std::uint64_t widest_pack = 16;
constexpr std::uint64_t most_elements_a_launch = std::uint64_t{1} << 32;

// What a part reads of an operand, counted from the operand's first element.
std::vector<index_range> ranges_read(const data_job& job, const operand& input, index_range part) {
  const std::uint64_t size = input.array->shape.size();
  if (input.use == role::whole) return {{0, size}};
  const std::uint64_t reach = std::min(job.around.elements, size);
  std::vector<index_range> ranges{
      {part.first - std::min(reach, part.first), std::min(part.last + reach, size)}};
  if (job.around.wraps && reach > part.first) ranges.push_back({size - (reach - part.first), size});
  if (job.around.wraps && part.last + reach > size) ranges.push_back({0, part.last + reach - size});
  return ranges;
}

index_range in_storage(const region& array, index_range range) {
  return {array.first + range.first, array.first + range.last};
}

void fetch(const data_job& job, const operand& input, device where, index_range part) {
  for (const index_range range : ranges_read(job, input, part))
    input.array->data->fetch(where, in_storage(*input.array, range));
}

std::span<std::byte> host_bytes(const region& array, index_range range) {
  const std::size_t size = array.data->element_size();
  return {array.data->host() + (array.first + range.first) * size, range.size() * size};
}

// The device's own copy of an operand; null if the operand must stream through.
const allocation* resident_copy(const operand& each, device where) {
  if (each.array == nullptr || each.array->data->is_borrowed()) return nullptr;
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
      : job_(&job), where_(where), piece_(piece) {}

  void add(const operand& each, const allocation* resident) {
    if (each.use == role::scalar) {
      arguments_.push_back(each.scalar);
      return;
    }
    if (each.use != role::target) fetch(*job_, each, resident != nullptr ? where_ : host_device(), piece_);
    std::uint64_t& offset = offsets_.emplace_back(each.array->first);
    arguments_.push_back(resident != nullptr ? argument{.resident = resident} : streamed(each, offset));
    arguments_.push_back(describe(offset));
    is_aligned_ = is_aligned_ && (each.use == role::whole || (offset + piece_.first) % widest_pack == 0);
  }

  [[nodiscard]] device_piece piece() const { return {where_, piece_, arguments_, is_aligned_}; }

 private:
  // The launch copies just the stretch that is needed, so the offset is negative, in unsigned arithmetic.
  argument streamed(const operand& each, std::uint64_t& offset) const {
    index_range stretch = piece_;
    if (each.use != role::target) {
      if (each.use == role::whole) stretch = {};
      for (const index_range range : ranges_read(*job_, each, piece_)) {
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
  std::deque<std::uint64_t> offsets_;
  bool is_aligned_ = true;
};

void commit(const operand& each, device where, index_range part) {
  if (each.use == role::target) each.array->data->mark_written(where, in_storage(*each.array, part));
}

void run_pieces(const data_job& job, device where, index_range part) {
  std::vector<const allocation*> resident;
  std::uint64_t most = most_elements_a_launch;
  for (const operand& each : job.operands) {
    resident.push_back(resident_copy(each, where));
    if (resident.back() != nullptr || each.use == role::scalar || each.use == role::whole) continue;
    most = std::min(most, std::min(tuning::streamed_bytes, where.info().largest_buffer / 2) /
                              each.array->data->element_size());
  }
  const std::uint64_t step = std::max<std::uint64_t>(most / job.grain, 1) * job.grain;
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

void device_piece::launch(const kernel& launched, grid shape, std::initializer_list<argument> own) const {
  const std::uint64_t size = range.size();
  const int aligned = is_aligned ? 1 : 0;
  std::vector all{describe(range.first), describe(size), describe(aligned)};
  all.insert(all.end(), own);
  all.insert(all.end(), operands.begin(), operands.end());
  launched.launch(where, shape, all, false);
}

void prepare_on_host(const data_job& job, index_range part) {
  for (const operand& each : job.operands) {
    if (each.use == role::by_element || each.use == role::whole) fetch(job, each, host_device(), part);
  }
}

void commit_on_host(const data_job& job, index_range part) {
  for (const operand& each : job.operands) commit(each, host_device(), part);
}

void run_on_device(const data_job& job, device where, index_range part) {
  try {
    job.device_kernel->compile(where);
    run_pieces(job, where, part);
  } catch (const compile_error& failure) {
    throw compile_error(fmt::format("{}: {}", job.name, failure.what()));
  } catch (const out_of_memory& failure) {
    throw out_of_memory(fmt::format("{}: {}", job.name, failure.what()));
  }
}

}  // namespace yoke::detail
