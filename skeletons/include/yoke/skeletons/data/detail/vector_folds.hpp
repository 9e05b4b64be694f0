// The first rounds of a reduction by a built-in operation, in vector registers and fused with its source.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <utility>

#include <yoke/skeletons/data/detail/loops.hpp>
#include <yoke/skeletons/data/operations.hpp>

namespace yoke::detail {

/// The elements that `fold_subtrees` combines into one; 0 if it does not take that operation and type.
/// Integers are exact, so a line of them goes in any order and at once.
template <class Sum, class Op>
constexpr std::uint64_t subtree_size =
    !commutative<Op>                                        ? 0
    : std::integral<Sum>                                    ? std::uint64_t{1} << 62
    : std::same_as<Sum, float> || std::same_as<Sum, double> ? 32 / sizeof(Sum)
                                                            : 0;

YOKE_DETAIL_BEGIN_LOOPS

/// As `for_each_lane`, with several vectors at a time even where the compiler would unroll nothing.
template <std::uint64_t Count, bool IsIndependent, class Step>
YOKE_DETAIL_LOOP void for_each_of(const Step step) {
  if constexpr (IsIndependent) {
#if defined(__clang__)
#pragma clang loop vectorize(assume_safety) vectorize_width(Count / 2)
#else
#pragma GCC ivdep
    YOKE_DETAIL_UNROLL(4)
#endif
    for (std::uint64_t i = 0; i < Count; ++i) step(i);
  } else {
    detail::for_each_lane<false>(Count, step);
  }
}

YOKE_DETAIL_END_LOOPS

/// The pairwise totals of a square's rows, each of which is one vector, and of which the first `used`
/// elements count. Only the last round crosses the vectors' halves, which is slower.
template <class Op, class Sum>
[[gnu::always_inline]] inline void fold_square(const Sum* square, Sum* totals,
                                               std::uint64_t pitch = 32 / sizeof(Sum),
                                               std::uint64_t used = 32 / sizeof(Sum)) {
  using vector [[gnu::vector_size(32)]] = Sum;
  constexpr std::size_t per_row = sizeof(vector) / sizeof(Sum);
  vector lanes{};
  YOKE_DETAIL_UNROLL(8)
  for (std::size_t i = 0; i < per_row; ++i) lanes[i] = static_cast<Sum>(i);
  vector rows[per_row];  // NOLINT(*-avoid-c-arrays): a template argument would lose the attribute
  YOKE_DETAIL_UNROLL(8)
  for (std::size_t i = 0; i < per_row; ++i) {
    std::memcpy(&rows[i], square + i * pitch, sizeof(vector));
    if (used != per_row)
      rows[i] = lanes < static_cast<Sum>(used) ? rows[i] : Op::template identity<Sum> - vector{};
  }
  YOKE_DETAIL_UNROLL(2)
  for (std::size_t pairs = per_row / 2; pairs > 1; pairs /= 2) {
    YOKE_DETAIL_UNROLL(4)
    for (std::size_t i = 0; i < pairs; ++i) {
      const vector& a = rows[2 * i];
      const vector& b = rows[2 * i + 1];
      if constexpr (per_row == 8) {
        Op::apply(rows[i], vector(__builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14)),
                  vector(__builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15)));
      } else {
        Op::apply(rows[i], vector(__builtin_shufflevector(a, b, 0, 4, 2, 6)),
                  vector(__builtin_shufflevector(a, b, 1, 5, 3, 7)));
      }
    }
  }
  const vector& a = rows[0];
  const vector& b = rows[1];
  if constexpr (per_row == 8) {
    Op::apply(rows[0], vector(__builtin_shufflevector(a, b, 0, 1, 2, 3, 8, 9, 10, 11)),
              vector(__builtin_shufflevector(a, b, 4, 5, 6, 7, 12, 13, 14, 15)));
  } else {
    Op::apply(rows[0], vector(__builtin_shufflevector(a, b, 0, 1, 4, 5)),
              vector(__builtin_shufflevector(a, b, 2, 3, 6, 7)));
  }
  std::memcpy(totals, &rows[0], sizeof(vector));
}

/// Stores the total of each `subtree_size` of `count` values, of which the last may be short, and may
/// overwrite the next seven places too. Values that are given by reference lie in one array.
template <class Op, bool IsIndependent, std::floating_point Sum, class Values>
YOKE_DETAIL_INLINED void fold_subtrees(const Values& value_at, std::uint64_t count, Sum* totals) {
  constexpr std::uint64_t per_row = subtree_size<Sum, Op>;
  std::uint64_t done = 0;
  for (; done + per_row * per_row <= count; done += per_row * per_row, totals += per_row) {
    if constexpr (std::is_lvalue_reference_v<decltype(value_at(0))>) {
      detail::fold_square<Op>(&value_at(done), totals);
    } else {
      alignas(64) std::array<Sum, per_row * per_row> square;
      detail::for_each_of<per_row * per_row, IsIndependent>(
          [&, done](std::uint64_t i) { square[i] = value_at(done + i); });
      detail::fold_square<Op>(square.data(), totals);
    }
  }
  if (done == count) return;
  alignas(64) std::array<Sum, per_row * per_row> rest;
  rest.fill(Op::template identity<Sum>);
  detail::for_each_lane<IsIndependent>(count - done,
                                       [&, done](std::uint64_t i) { rest[i] = value_at(done + i); });
  detail::fold_square<Op>(rest.data(), totals);
}

/// The values may be of a narrower type, in which their totals over a tile then fit.
template <class Op, bool IsIndependent, std::integral Sum, class Values>
YOKE_DETAIL_INLINED void fold_subtrees(const Values& value_at, std::uint64_t count, Sum* total) {
  using value = std::remove_cvref_t<decltype(value_at(0))>;
  constexpr std::uint64_t lanes = 256 / sizeof(value);
  Sum sum = Op::template identity<Sum>;
  std::uint64_t done = 0;
  if (count >= lanes) {
    alignas(64) std::array<value, lanes> sums;
    sums.fill(Op::template identity<value>);
    for (; done + lanes <= count; done += lanes)
      detail::for_each_of<lanes, IsIndependent>(
          [&, done](std::uint64_t i) { Op::apply(sums[i], sums[i], value_at(done + i)); });
    for (const value each : sums) Op::apply(sum, sum, static_cast<Sum>(each));
  }
  for (; done < count; ++done) Op::apply(sum, sum, static_cast<Sum>(value_at(done)));
  *total = sum;
}

/// The same for each of some lines that lie one after another.
template <class Op, bool IsIndependent, class Sum, class Values>
YOKE_DETAIL_INLINED void fold_subtrees_of_lines(const Values value_at, std::uint64_t lines,
                                                std::uint64_t length, Sum* totals) {
  constexpr std::uint64_t size = subtree_size<Sum, Op>;
  if (length % size == 0) length *= std::exchange(lines, 1);
  for (std::uint64_t line = 0; line < lines; ++line, totals += (length + size - 1) / size) {
    detail::fold_subtrees<Op, IsIndependent>(
        [&, first = line * length](std::uint64_t i)
            YOKE_DETAIL_INLINED -> decltype(auto) { return value_at(first + i); },
        length, totals);
  }
}

/// The same for lines in memory. Short ones that end within a vector go a square of lines at a time, as long
/// as a read past one's end falls in a later one.
template <class Op, class Sum>
void fold_stored_subtrees(const Sum* in, std::uint64_t lines, std::uint64_t length, Sum* totals) {
  detail::run_on_core([=] {
    constexpr std::uint64_t per_row = subtree_size<Sum, Op>;
    const std::uint64_t a_line = (length + per_row - 1) / per_row;
    std::uint64_t done = 0;
    if constexpr (std::floating_point<Sum>) {
      for (; length % per_row != 0 && length < 4 * per_row * per_row && done + per_row < lines;
           done += per_row) {
        for (std::uint64_t i = 0; i < a_line; ++i) {
          std::array<Sum, per_row> own;
          detail::fold_square<Op>(in + done * length + i * per_row, own.data(), length,
                                  std::min(per_row, length - i * per_row));
          YOKE_DETAIL_UNROLL(8)
          for (std::uint64_t line = 0; line < per_row; ++line) totals[(done + line) * a_line + i] = own[line];
        }
      }
    }
    detail::fold_subtrees_of_lines<Op, true>(
        [rest = in + done * length](std::uint64_t i) -> const Sum& { return rest[i]; }, lines - done, length,
        totals + done * a_line);
  });
}

}  // namespace yoke::detail
