// Asking the operands' storages.
#include "passes/operand_bytes.hpp"

#include <algorithm>

#include <yoke/core/detail/context.hpp>

namespace yoke::detail {
namespace {

double bytes_in(const operand& each, std::uint64_t elements) {
  return static_cast<double>(elements) * static_cast<double>(each.element_size());
}

}  // namespace

double bytes_of(const operand& each) {
  return bytes_in(each, std::min(each.array->shape.size(), each.array->range().size()));
}

double bytes_read_by(std::span<const operand> operands) {
  double bytes = 0;
  for (const operand& each : operands) bytes += each.is_input() ? bytes_of(each) : 0;
  return bytes;
}

double bytes_kept_by(std::span<const operand> operands) {
  double bytes = 0;
  for (const operand& each : operands)
    bytes += each.is_output() && !each.array->data->is_borrowed() ? bytes_of(each) : 0;
  return bytes;
}

double bytes_missing_on(device where, const operand& each) {
  return each.needs_old_elements() ? bytes_in(each, each.array->data->missing_on(where, each.array->range()))
                                   : 0;
}

std::optional<device> main_holder_of(const operand& each) {
  const double on_host = each.is_input() ? bytes_missing_on(host_device(), each) : 0;
  if (on_host == 0) return std::nullopt;
  for (const device holder : each.array->data->holders()) {
    if (bytes_missing_on(holder, each) < on_host) return holder;
  }
  return std::nullopt;
}

bool must_stream(const operand& each, device gpu) {
  return each.array->data->is_borrowed() ||
         each.array->range().size() * each.element_size() > gpu.info().largest_buffer;
}

bool has_bulk(const operand& each) {
  return each.array != nullptr && (each.use != operand_access::combined || !each.array->data->is_borrowed());
}

}  // namespace yoke::detail
