// The loops in which a core goes over its part of a pass.
#pragma once

#include <cstdint>
#include <type_traits>

#include <yoke/core/accessors.hpp>
#include <yoke/core/vectorized.hpp>
#include <yoke/skeletons/data/detail/conversion.hpp>
#include <yoke/skeletons/data/detail/host_loop.hpp>

namespace yoke::detail {

YOKE_DETAIL_BEGIN_LOOPS

/// Calls `step(i)` for each `i` below `count`. Only portable, unchecked functions are known to have no side
/// effects, so that the calls do not depend on each other. Flattened, it would make clang forget that.
template <bool IsIndependent, class Step>
YOKE_DETAIL_LOOP void for_each_lane(std::uint64_t count, const Step step) {
  if constexpr (IsIndependent) {
    YOKE_DETAIL_INDEPENDENT
    for (std::uint64_t i = 0; i < count; ++i) step(i);
  } else {
    for (std::uint64_t i = 0; i < count; ++i) step(i);
  }
}

YOKE_DETAIL_END_LOOPS

/// Calls `loop`, compiled for this processor's vector instructions and with no `a * b + c` contracted.
template <class Loop, class... Args>
void run_on_core(const Loop& loop, Args... arguments) {
  detail::call_with<uncontracted_caller>(best_instruction_set(), loop, arguments...);
}

template <reads Mode>
using reads_as = std::integral_constant<reads, Mode>;

/// Whether a pass must check each read through an `array` or `neighbours`; read_probe.hpp has the reasoning.
/// Only a portable expression is probed, since another may have side effects. Throws `argument_error` if
/// every element would read out of bounds.
template <class Node>
[[nodiscard]] bool needs_checks([[maybe_unused]] const Node& source) {
  if constexpr (Node::may_stray && Node::is_portable) {
    const auto probe = [&]() YOKE_DETAIL_INLINED {
      static_cast<void>(source.template cursor<reads::probed>(area(), nullptr)(0, 0));
    };
    return source.shape().size() != 0 &&
           !detail::needs_no_unknown([&] { uncontracted_caller::baseline(probe); });
  }
  return Node::may_stray;
}

/// Calls `loop(mode)` through `run_on_core`, with a `reads_as`. Only the modes that the node may need are
/// compiled.
template <class Node, class Loop>
void run_in_mode([[maybe_unused]] bool checks_reads, const Loop& loop) {
  if constexpr (Node::may_stray) {
    if (checks_reads || !Node::is_portable) return detail::run_on_core(loop, reads_as<reads::checked>());
  }
  using caller = std::conditional_t<Node::has_window, unrolling_caller, uncontracted_caller>;
  if constexpr (!Node::may_stray || Node::is_portable)
    detail::call_with<caller>(best_instruction_set(), loop, reads_as<reads::unchecked>());
}

/// An output's rows, as a loop stores in them.
template <class T>
struct output_rows {
  explicit output_rows(const strided_memory* memory) noexcept
      : first(reinterpret_cast<T*>(memory->first)), pitch(memory->strides[row_slot]) {}

  template <class Value>
  YOKE_DETAIL_INLINED void operator()(std::uint64_t row, std::uint64_t column, const Value& value) const {
    first[row * pitch + column] = detail::converted<T>(value);
  }

  T* first;
  std::uint64_t pitch;
};

/// The loop of a node, which must outlive it. `Store` is made from the outputs, and takes a row, a column and
/// a value.
template <class Node, class Store>
class node_loop final : public host_loop {
 public:
  node_loop(const Node& source, bool checks_reads)
      : host_loop(source.shape(), Node::needs_coordinates), source_(&source), checks_reads_(checks_reads) {
    source.stage(staged, checks_reads);
    if constexpr (may_have_fixed_pitch) has_fixed_pitch = !checks_reads && detail::wants_fixed_pitch(staged);
  }

  void run(const area& own, const strided_memory* inputs, const strided_memory* outputs) const override {
    if constexpr (may_have_fixed_pitch) {
      const auto pitched = [&] { run_as<reads::unchecked>(pitched_area{own}, inputs, outputs); };
      if (has_fixed_pitch) return detail::call_with<unrolling_caller>(best_instruction_set(), pitched);
    }
    detail::run_in_mode<Node>(checks_reads_,
                              [&](auto mode) { this->template run_as<mode>(own, inputs, outputs); });
  }

 private:
  static constexpr bool may_have_fixed_pitch = Node::has_window && Node::is_portable && Node::rank > 1;

  template <reads Mode, class Area>
  YOKE_DETAIL_INLINED void run_as(const Area& own, const strided_memory* inputs,
                                  const strided_memory* outputs) const {
    const auto value_at = source_->template cursor<Mode>(own, inputs);
    const Store store(outputs);
    const auto [rows, columns] = own.size;
    for (std::uint64_t row = 0; row < rows; ++row) {
      // Flattened by itself, it has lost its accessors by the time that g++ weighs which loops to unroll.
      const auto step = [=](std::uint64_t column) YOKE_DETAIL_INLINED
          __attribute__((flatten)) { store(row, column, value_at(row, column)); };
      if constexpr (Node::has_window && Mode == reads::checked) {
        step(0);  // after which the compiler drops the checks of offsets that do not change
        for (std::uint64_t column = 1; column < columns; ++column) step(column);
      } else {
        detail::for_each_lane<Node::is_portable && Mode == reads::unchecked>(columns, step);
      }
    }
  }

  const Node* source_;
  bool checks_reads_;
};

/// The loop that stores a node's values as `T`.
template <class T, class Node>
using storing_loop = node_loop<Node, output_rows<T>>;

}  // namespace yoke::detail
