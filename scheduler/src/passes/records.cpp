// Naming a program's cost model.
#include "passes/records.hpp"

#include <cmath>
#include <exception>
#include <memory>

#include <yoke/core/detail/clock.hpp>
#include <yoke/profiler/detail/notes.hpp>

#include "passes/copy_costs.hpp"

namespace yoke::detail {

pass_advisor& advisor_of(program& code) {
  void* known = code.advisor;
  if (known != nullptr) return *static_cast<pass_advisor*>(known);
  const kernel& text = *code.device_code();
  auto made = std::make_unique<pass_advisor>(
      costs_of(
          {.name = code.name(), .code = text_of(text), .address = code.origin(), .origin = origin_of(text)}),
      timer_of_copies());
  // It is never destroyed, since containers point into it.
  return code.advisor.compare_exchange_strong(known, made.get()) ? *made.release()
                                                                 : *static_cast<pass_advisor*>(known);
}

double elements_in(const pass& work, index_range part) noexcept {
  const auto blocks = static_cast<double>(part.size());
  if (work.blocks.block.size() == 1) return blocks;
  return blocks * static_cast<double>(work.blocks.shape.size()) / static_cast<double>(work.blocks.count());
}

void traced_part::begin(const pass& work, device where, index_range part) {
  name_ = work.code->device_code() != nullptr ? advisor_of(*work.code).costs()->name
          : has_host_function(work.operands)  ? work.code->name_on_the_cores()
                                              : work.code->name();
  where_ = where;
  items_ = static_cast<std::uint64_t>(std::round(elements_in(work, {0, part.last})) -
                                      std::round(elements_in(work, {0, part.first})));
  began_ = seconds_now();
  shown_.emplace(where, occupation::work, name_);
}

void traced_part::end() noexcept {
  if (where_ && std::uncaught_exceptions() == 0)
    note(part_note{name_, *where_, items_, seconds_now() - began_});
}

}  // namespace yoke::detail
