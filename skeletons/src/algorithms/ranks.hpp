// A number's *rank*: an unsigned integer that compares as the number does in a `number_order`.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <yoke/skeletons/algorithms/sort.hpp>

namespace yoke::detail {

// clang-format off
template <class Word>
inline constexpr auto rank_of_bits = YOKE_FN((Word bits, Word sign, Word infinity, Word last_positive, Word flip) {
  if (infinity == 0) return bits ^ sign ^ flip;
  return ((bits & ~sign) > infinity ? sign | ~sign : bits > last_positive ? ~bits : bits | sign) ^ flip;
});
// clang-format on

/// Defines the type `yoke_rank` and `YOKE_RANK`, which is `rank_of_bits`, for numbers of that size.
inline void define_rank(kernel_writer& writer, std::size_t size) {
  const auto define = [&]<class Word>(Word /*zero*/) {
    writer.define_type("yoke_rank", stored_type_of<Word>());
    writer.define_macro("YOKE_RANK(a, b, c, d, e)", write_call<Word, Word, Word, Word, Word, Word>(
                                                        writer, rank_of_bits<Word>, {"a, b, c, d, e"}));
  };
  size == sizeof(std::uint64_t) ? define(std::uint64_t{}) : define(std::uint32_t{});
}

/// For numbers whose bits are of that unsigned type.
template <class Bits>
struct ranking {
  using word = std::conditional_t<sizeof(Bits) == sizeof(std::uint64_t), std::uint64_t, std::uint32_t>;

  explicit ranking(number_order order) noexcept {
    using enum scalar_type::family;
    constexpr word all_ones = std::numeric_limits<Bits>::max();
    if (order.type.kind == signed_integer || order.type.kind == floating) sign = all_ones / 2 + 1;
    if (order.type.kind == floating)
      infinity = static_cast<word>(sizeof(Bits) == sizeof(float) ? 0x7F800000 : 0x7FF0000000000000);
    last_positive = order.splits_zeros ? sign - 1 : sign;
    flip = order.is_descending ? all_ones : 0;
  }

  [[nodiscard]] Bits operator()(Bits bits) const noexcept {
    return static_cast<Bits>(rank_of_bits<word>(bits, sign, infinity, last_positive, flip));
  }

  /// Whether other bits have the same rank.
  [[nodiscard]] bool is_shared(Bits bits) const noexcept {
    return infinity != 0 && ((bits & ~sign) > infinity || (bits == sign && last_positive == sign));
  }

  /// The inverse, for a rank that is not shared.
  [[nodiscard]] Bits bits_of(Bits rank) const noexcept {
    const word ascending = rank ^ flip;
    return static_cast<Bits>(infinity == 0 || (ascending & sign) != 0 ? ascending ^ sign : ~ascending);
  }

  word sign = 0;
  word infinity = 0;  ///< 0 for integers.
  word last_positive = 0;
  word flip = 0;
};

}  // namespace yoke::detail
