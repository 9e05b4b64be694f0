// The loops and texts of a `folding`, for given types.
#pragma once

#include <concepts>
#include <functional>
#include <type_traits>

#include <yoke/skeletons/data/detail/call_node.hpp>
#include <yoke/skeletons/data/detail/conversion.hpp>
#include <yoke/skeletons/data/detail/folding.hpp>
#include <yoke/skeletons/data/detail/scratch.hpp>
#include <yoke/skeletons/data/detail/vector_folds.hpp>

namespace yoke::detail {

/// The type in which elements are combined: the operation's result, so a start value of `0` narrows nothing.
template <class Op, class Start, class Node>
using accumulator = applied<Op, Start, typename Node::value_type>;

template <class Function>
constexpr bool takes_two_types = false;
template <class Result, class A, class B>
constexpr bool takes_two_types<std::function<Result(A, B)>> =
    !std::same_as<std::remove_cvref_t<A>, std::remove_cvref_t<B>>;

template <class Sum, class Op>
YOKE_DETAIL_INLINED constexpr Sum combine(const Op& op, const Sum& left, const Sum& right) {
  if constexpr (requires { std::function(op); }) {
    static_assert(!takes_two_types<decltype(std::function(op))>,
                  "yoke: an operation also combines partial results, so both its parameters must have one "
                  "type: map the elements to it first");
  }
  return static_cast<Sum>(detail::apply_function(op, left, right));
}

/// Runs that lie side by side, each in a vector lane. Four values are taken to each store.
template <class Sum, class Op>
YOKE_DETAIL_INLINED void fold_abreast(const Op& op, const Sum* in, value_runs runs, Sum* out) {
  const auto each = [&](const auto& step)
                        YOKE_DETAIL_INLINED { detail::for_each_lane<runs_on_devices<Op>>(runs.count, step); };
  const std::uint64_t step = runs.step;
  const Sum* before = in;
  std::uint64_t done = 1;
  for (; done + 4 <= runs.length; done += 4, before = out) {
    each([=, &op, next = in + done * step](std::uint64_t i) {
      const Sum two = detail::combine(op, detail::combine(op, before[i], next[i]), next[i + step]);
      out[i] = detail::combine(op, detail::combine(op, two, next[i + 2 * step]), next[i + 3 * step]);
    });
  }
  for (; done < runs.length; ++done, before = out)
    each([=, &op, next = in + done * step](std::uint64_t i) {
      out[i] = detail::combine(op, before[i], next[i]);
    });
}

template <class Sum, class Op>
void fold_runs(const Op& op, const Sum* in, value_runs runs, Sum* out) {
  detail::run_on_core([=, &op] {
    if constexpr (number<Sum> || (runs_on_devices<Op> && sizeof(Sum) <= widest_load)) {
      if (runs.length == 2 && runs.stride == 2 && runs.step == 1) {
        detail::for_each_lane<runs_on_devices<Op>>(
            runs.count, [=, &op](std::uint64_t i) YOKE_DETAIL_INLINED
            __attribute__((flatten)) { out[i] = detail::combine(op, in[2 * i], in[2 * i + 1]); });
        return;
      }
    }
    if constexpr (number<Sum>) {
      if (runs.length > 1 && runs.stride == 1 && runs.count >= 4)
        return detail::fold_abreast(op, in, runs, out);
    }
    for (std::uint64_t i = 0; i < runs.count; ++i) {
      const Sum* const own = in + i * runs.stride;
      Sum total = own[0];
      for (std::uint64_t j = 1; j < runs.length; ++j) total = detail::combine(op, total, own[j * runs.step]);
      out[i] = std::move(total);
    }
  });
}

/// Stores the total of each leaf among `count` elements, which are in lines of that `length`. With the usual
/// leaf of a small structure unrolled, its comparisons cost no branch.
template <bool CanUnroll, class Op, class Cursor, class Sum>
YOKE_DETAIL_INLINED void fold_leaves(const Op& op, const Cursor value_at, std::uint64_t count,
                                     std::uint64_t length, std::uint64_t leaf, Sum* out) {
  if constexpr (CanUnroll) {
    if (leaf == usual_leaf && length % usual_leaf == 0) {
      return detail::for_each_lane<true>(
          count / usual_leaf, [=, &op](std::uint64_t i) YOKE_DETAIL_INLINED __attribute__((flatten)) {
            Sum total = detail::converted<Sum>(value_at(0, i * usual_leaf));
            YOKE_DETAIL_UNROLL(16)
            for (std::uint64_t j = 1; j < usual_leaf; ++j)
              total = detail::combine(op, total, detail::converted<Sum>(value_at(0, i * usual_leaf + j)));
            out[i] = total;
          });
    }
  }
  for (std::uint64_t line_end = length, i = 0; i < count; line_end += i == line_end ? length : 0) {
    const std::uint64_t leaf_end = std::min(i + leaf, line_end);
    Sum total = detail::converted<Sum>(value_at(0, i));
    while (++i < leaf_end) total = detail::combine(op, total, detail::converted<Sum>(value_at(0, i)));
    *out++ = std::move(total);
  }
}

/// Its arguments must outlive it. `lines` has as many elements as the source. `sample` is any sum, and is the
/// start if `has_start`.
template <class Sum, class Op, class Node>
class typed_folding final : public folding {
  using element = typename Node::value_type;

 public:
  static constexpr bool is_portable = Node::is_portable && runs_on_devices<Op> && is_device_type<Sum>;

  typed_folding(const Node& source, extent lines, const Op& op, const Sum& sample, bool has_start)
      : folding({.cache = &cache,
                 .shape = lines,
                 .size = sizeof(Sum),
                 .is_number = number<Sum>,
                 .is_integer = std::integral<Sum>,
                 .subtree = subtree_size<Sum, Op>,
                 .reads_subtrees = reads_subtrees,
                 .reads_leaves = reads_leaves,
                 .is_portable = is_portable,
                 .checks_reads = captures_arrays<Op> || detail::needs_checks(source),
                 .start = has_start ? std::addressof(sample) : nullptr,
                 .layout = layout_to_try(),
                 .has_one_operation = !has_state<Op>}),
        source_(&source),
        op_(std::addressof(op)),
        sample_(std::addressof(sample)),
        loop_(source, facts.checks_reads),
        of_operation_(detail::with_function({}, op)) {
    facts.of_operation = of_operation_;
    if constexpr (!lies_in_memory) facts.loop = &loop_;
  }

  [[nodiscard]] const void* elements() const override {
    if constexpr (lies_in_memory) return source_->on_host();
    return nullptr;
  }

  void fold_leaves([[maybe_unused]] index_range range, [[maybe_unused]] std::uint64_t length,
                   [[maybe_unused]] std::uint64_t leaf, [[maybe_unused]] void* out) const override {
    if constexpr (reads_leaves) {
      detail::run_in_mode<Node>(facts.checks_reads, [&](auto mode) {
        const auto value_at = source_->template cursor<mode>({range.first}, nullptr);
        constexpr bool can_unroll = is_portable && mode == reads::unchecked && sizeof(Sum) <= widest_load;
        detail::fold_leaves<can_unroll>(*op_, value_at, range.size(), length, leaf, static_cast<Sum*>(out));
      });
    }
  }

  void fold_subtrees([[maybe_unused]] const void* in, [[maybe_unused]] std::uint64_t first,
                     [[maybe_unused]] std::uint64_t lines, [[maybe_unused]] std::uint64_t length,
                     [[maybe_unused]] void* out) const override {
    if constexpr (subtree_size<Sum, Op> != 0) {
      if (in != nullptr)
        return detail::fold_stored_subtrees<Op>(static_cast<const Sum*>(in), lines, length,
                                                static_cast<Sum*>(out));
    }
    if constexpr (reads_subtrees) {
      constexpr bool is_short = std::same_as<Op, add> && std::integral<Sum> && std::integral<element> &&
                                sizeof(element) < sizeof(int);
      using term = std::conditional_t<is_short, int, Sum>;
      detail::run_on_core([&] {
        const auto value_at =
            [cursor = source_->template cursor<reads::unchecked>({first}, nullptr)](std::uint64_t i)
                YOKE_DETAIL_INLINED { return detail::converted<term>(cursor(0, i)); };
        detail::fold_subtrees_of_lines<Op, Node::is_portable>(value_at, lines, length,
                                                              static_cast<Sum*>(out));
      });
    }
  }

  void fold_runs(const void* in, value_runs runs, void* out) const override {
    detail::fold_runs(*op_, static_cast<const Sum*>(in), runs, static_cast<Sum*>(out));
  }

  [[nodiscard]] std::shared_ptr<void> make_array(std::size_t count) const override {
    return detail::scratch_array(count, *sample_);
  }

  [[nodiscard]] stored_type type() const override { return detail::stored_type_of<Sum>(); }

  [[nodiscard]] std::string write_element([[maybe_unused]] kernel_writer& writer) const override {
    if constexpr (is_portable) return detail::write_converted<Sum, element>(writer, source_->write(writer));
    return {};
  }

  [[nodiscard]] std::string write_operation([[maybe_unused]] kernel_writer& writer) const override {
    if constexpr (is_portable) return detail::write_call<Sum, Sum, Sum>(writer, *op_, {"(a)", "(b)"});
    return {};
  }

 private:
  static constexpr bool lies_in_memory = std::same_as<Node, element_node<Sum, Node::rank>>;

  static constexpr bool reads_subtrees =
      subtree_size<Sum, Op> != 0 && !lies_in_memory && !Node::needs_coordinates && !Node::may_stray;

  static constexpr bool reads_leaves = !number<Sum> && !lies_in_memory && !Node::needs_coordinates;

  struct no_loop {
    no_loop(const Node& /*source*/, bool /*checks_reads*/) noexcept {}
  };

  static const value_layout* layout_to_try() {
    if constexpr (!built_in<Op> && device_value<Sum> && !requires { Op::is_vouched_for; })
      return detail::layout_of_type<Sum>();
    return nullptr;
  }

  static constinit inline fold_cache cache;  // NOLINT(*-avoid-non-const-global-variables)

  const Node* source_;
  const Op* op_;
  const Sum* sample_;
  std::conditional_t<lies_in_memory, no_loop, storing_loop<Sum, Node>> loop_;
  operand_list of_operation_;
};

}  // namespace yoke::detail
