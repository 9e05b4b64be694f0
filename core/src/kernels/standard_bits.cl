// C++20's <bit>, for portable text.

namespace yoke_used::yoke_guard::yoke_text::std {

template <class To, class From>
To bit_cast(const From& from) {
  return yoke_copy_of_bytes<To>(from);
}

template <class T>
constexpr int popcount(T word) {
  if (!__builtin_is_constant_evaluated()) return yoke_popcount(+word);
  int count = 0;
  for (; word != 0; word &= word - 1) ++count;
  return count;
}

template <class T>
constexpr int countl_zero(T word) {
  const uint32_t high = uint64_t(word) >> 32;
  if (!__builtin_is_constant_evaluated())
    return (high != 0 ? YOKE_DETAIL_LEADING_ZEROS(high) : 32 + YOKE_DETAIL_LEADING_ZEROS(uint32_t(word))) -
           (64 - 8 * sizeof(T));
  int count = 8 * sizeof(T);
  for (; word != 0; word >>= 1) --count;
  return count;
}

template <class T>
constexpr int countr_zero(T word) {
  return std::popcount(T(~word & (word - 1)));
}
template <class T>
constexpr int countl_one(T word) {
  return std::countl_zero(T(~word));
}
template <class T>
constexpr int countr_one(T word) {
  return std::countr_zero(T(~word));
}
template <class T>
constexpr bool has_single_bit(T word) {
  return std::popcount(word) == 1;
}
template <class T>
constexpr YOKE_DETAIL_WIDTH_OF(T) bit_width(T word) {
  return 8 * sizeof(T) - std::countl_zero(word);
}
template <class T>
constexpr T bit_floor(T word) {
  return word == 0 ? 0 : T(1) << (std::bit_width(word) - 1);
}
template <class T>
constexpr T bit_ceil(T word) {
  return word <= 1 ? 1 : T(1) << std::bit_width(T(word - 1));
}

template <class T>
constexpr T rotl(T word, int by) {
  constexpr unsigned last = 8 * sizeof(T) - 1;
  return word << (by & last) | word >> (-unsigned(by) & last);
}
template <class T>
constexpr T rotr(T word, int by) {
  return std::rotl(word, -(by % 64));
}

}  // namespace yoke_used::yoke_guard::yoke_text::std
