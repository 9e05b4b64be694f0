// The part of C++'s standard library that portable text may use. The real headers would take a device's
// compiler seconds. `yoke_std` is what `std` means in portable text, and also has the maths library.

// The language itself looks for these in the real namespace.
namespace std {
template <class T>
struct tuple_size;
template <size_t Index, class T>
struct tuple_element;

#ifndef __CUDACC__
template <class T>
class initializer_list {
  const T* first_;
  size_t size_;
  constexpr initializer_list(const T* first, size_t size) : first_(first), size_(size) {}

 public:
  constexpr size_t size() const { return size_; }
  constexpr const T* begin() const { return first_; }
  constexpr const T* end() const { return first_ + size_; }
};
#endif
}  // namespace std

#define YOKE_DETAIL_USE_INTEGERS                                                                  \
  using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t; \
  using ::size_t, ::uint;                                                                         \
  using ptrdiff_t = long

namespace yoke_used::yoke_guard::yoke_text {
YOKE_DETAIL_USE_INTEGERS;

namespace std {
YOKE_DETAIL_USE_INTEGERS;
using ::std::initializer_list;

template <class T, T Value>
struct integral_constant {
  static constexpr T value = Value;
  constexpr operator T() const { return Value; }
};
template <bool Value>
using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class T>
struct type_identity {
  using type = T;
};

template <bool Condition, class Yes, class No>
struct conditional : type_identity<Yes> {};
template <class Yes, class No>
struct conditional<false, Yes, No> : type_identity<No> {};
template <bool Condition, class Yes, class No>
using conditional_t = typename conditional<Condition, Yes, No>::type;

template <bool Condition, class T = void>
struct enable_if {};
template <class T>
struct enable_if<true, T> : type_identity<T> {};
template <bool Condition, class T = void>
using enable_if_t = typename enable_if<Condition, T>::type;

template <class T>
T&& declval();

template <class T>
struct remove_reference : type_identity<T> {};
template <class T>
struct remove_reference<T&> : type_identity<T> {};
template <class T>
struct remove_reference<T&&> : type_identity<T> {};
template <class T>
using remove_reference_t = typename remove_reference<T>::type;

template <class T>
T yoke_by_value(T);
template <class T>
using decay_t = decltype(std::yoke_by_value(declval<T>()));

template <class T>
struct remove_const : type_identity<T> {};
template <class T>
struct remove_const<const T> : type_identity<T> {};
template <class T>
using remove_const_t = typename remove_const<T>::type;
template <class T>
using remove_cv_t = remove_const_t<T>;
template <class T>
using remove_cvref_t = remove_const_t<remove_reference_t<T>>;

template <class A, class B>
using common_type_t = decay_t<decltype(true ? declval<A>() : declval<B>())>;

template <class A, class B>
struct is_same : false_type {};
template <class T>
struct is_same<T, T> : true_type {};
template <class A, class B>
constexpr bool is_same_v = is_same<A, B>::value;

template <class T, class... Others>
constexpr bool yoke_is_among = ((is_same_v<T, Others> || is_same_v<T, const Others>) || ...);

#define YOKE_DETAIL_TRAIT(name, condition) \
  template <class T>                       \
  constexpr bool name##_v = condition;     \
  template <class T>                       \
  struct name : bool_constant<name##_v<T>> {};
YOKE_DETAIL_TRAIT(is_floating_point, (yoke_is_among<T, float, double>))
YOKE_DETAIL_TRAIT(is_unsigned, (yoke_is_among<T, bool, uint8_t, uint16_t, uint32_t, uint64_t>))
YOKE_DETAIL_TRAIT(is_signed, (yoke_is_among<T, char, int8_t, int16_t, int32_t, int64_t, float, double>))
YOKE_DETAIL_TRAIT(is_arithmetic, is_signed_v<T> || is_unsigned_v<T>)
YOKE_DETAIL_TRAIT(is_integral, is_arithmetic_v<T> && !is_floating_point_v<T>)

template <class T, class A, class B, class C, class D>
using yoke_of_size =
    conditional_t<sizeof(T) == 1, A, conditional_t<sizeof(T) == 2, B, conditional_t<sizeof(T) == 4, C, D>>>;
template <class T>
using make_signed_t = yoke_of_size<T, int8_t, int16_t, int32_t, int64_t>;
template <class T>
using make_unsigned_t = yoke_of_size<T, uint8_t, uint16_t, uint32_t, uint64_t>;

template <class T>
constexpr remove_reference_t<T>&& move(T&& value) {
  return static_cast<remove_reference_t<T>&&>(value);
}
template <class T>
constexpr T&& forward(remove_reference_t<T>& value) {
  return static_cast<T&&>(value);
}

template <class A, class B>
constexpr auto exchange(A& held, B next) {
  auto old = held;
  held = next;
  return old;
}
template <class A, class B>
constexpr void swap(A& a, B& b) {
  a = std::exchange(b, a);
}
template <class T, size_t Size>
constexpr void swap(T (&a)[Size], T (&b)[Size]) {
  for (size_t i = 0; i < Size; ++i) swap(a[i], b[i]);
}

template <class T>
constexpr const T& min(const T& a, const T& b) {
  return b < a ? b : a;
}
template <class T>
constexpr const T& max(const T& a, const T& b) {
  return a < b ? b : a;
}
template <class T, class Less>
constexpr const T& min(const T& a, const T& b, Less is_less) {
  return is_less(b, a) ? b : a;
}
template <class T, class Less>
constexpr const T& max(const T& a, const T& b, Less is_less) {
  return is_less(a, b) ? b : a;
}
template <class T>
constexpr const T& clamp(const T& v, const T& low, const T& high) {
  return v < low ? low : high < v ? high : v;
}

template <class T>
constexpr T min(initializer_list<T> all) {
  T best = *all.begin();
  for (const T& each : all) best = std::min(best, each);
  return best;
}
template <class T>
constexpr T max(initializer_list<T> all) {
  T best = *all.begin();
  for (const T& each : all) best = std::max(best, each);
  return best;
}

template <class T, class = enable_if_t<is_arithmetic_v<T>>>
auto abs(T value) {
  return ::abs(+value);
}

template <class T>
struct numeric_limits {
  static_assert(is_integral_v<T>);
  static constexpr bool is_specialized = true, is_integer = true, is_signed = is_signed_v<T>,
                        has_infinity = false, has_quiet_NaN = false;
  static constexpr int digits = is_same_v<T, bool> ? 1 : 8 * sizeof(T) - is_signed,
                       digits10 = digits * 3 / 10;
  static constexpr T max() { return T(~uint64_t(0) >> (64 - digits)); }
  static constexpr T min() { return is_signed ? T(~max()) : T(0); }
  static constexpr T lowest() { return min(); }
  static constexpr T epsilon() { return 0; }
  static constexpr T infinity() { return 0; }
};

#define YOKE_DETAIL_LIMITS(T, prefix, precision, lowest_power, highest_power, tiniest)                      \
  template <>                                                                                               \
  struct numeric_limits<T> {                                                                                \
    static constexpr bool is_specialized = true, is_integer = false, is_signed = true, has_infinity = true, \
                          has_quiet_NaN = true;                                                             \
    static constexpr int digits = precision, digits10 = (digits - 1) * 3 / 10, min_exponent = lowest_power, \
                         max_exponent = highest_power;                                                      \
    static constexpr T max() { return prefix##_MAX; }                                                       \
    static constexpr T min() { return prefix##_MIN; }                                                       \
    static constexpr T lowest() { return -prefix##_MAX; }                                                   \
    static constexpr T epsilon() { return prefix##_EPSILON; }                                               \
    static constexpr T denorm_min() { return tiniest; }                                                     \
    static constexpr T infinity() { return INFINITY; }                                                      \
    static constexpr T quiet_NaN() { return __builtin_bit_cast(float, 0x7FC00000); }                        \
  };
YOKE_DETAIL_LIMITS(float, FLT, 24, -125, 128, 0x1p-149f)
YOKE_DETAIL_LIMITS(double, DBL, 53, -1021, 1024, 0x1p-1074)
template <class T>
struct numeric_limits<const T> : numeric_limits<T> {};

namespace numbers {
#define YOKE_DETAIL_NUMBER(name, value) \
  template <class T>                    \
  constexpr T name##_v = value;         \
  constexpr double name = value;
YOKE_DETAIL_NUMBER(e, 2.718281828459045)
YOKE_DETAIL_NUMBER(egamma, 0.5772156649015329)
YOKE_DETAIL_NUMBER(inv_pi, 0.3183098861837907)
YOKE_DETAIL_NUMBER(inv_sqrt3, 0.5773502691896257)
YOKE_DETAIL_NUMBER(inv_sqrtpi, 0.5641895835477563)
YOKE_DETAIL_NUMBER(ln2, 0.6931471805599453)
YOKE_DETAIL_NUMBER(ln10, 2.302585092994046)
YOKE_DETAIL_NUMBER(log2e, 1.4426950408889634)
YOKE_DETAIL_NUMBER(log10e, 0.4342944819032518)
YOKE_DETAIL_NUMBER(phi, 1.618033988749895)
YOKE_DETAIL_NUMBER(pi, 3.141592653589793)
YOKE_DETAIL_NUMBER(sqrt2, 1.4142135623730951)
YOKE_DETAIL_NUMBER(sqrt3, 1.7320508075688772)
}  // namespace numbers

}  // namespace std
}  // namespace yoke_used::yoke_guard::yoke_text

namespace yoke_std {
using namespace yoke_used::yoke_guard::yoke_text::std;
using yoke_used::yoke_guard::yoke_text::std::abs;
YOKE_DETAIL_USE_NAMED_MATHS
}  // namespace yoke_std

#define YOKE_DETAIL_USE_MATHS                                                     \
  YOKE_DETAIL_USE_NAMED_MATHS using ::yoke_used::yoke_guard::yoke_text::std::abs; \
  using ::yoke_std::clamp, ::yoke_std::max, ::yoke_std::min;                      \
  namespace std = ::yoke_std

// The type need have no default constructor.
template <class To, class From>
YOKE_FUNCTION To yoke_copy_of_bytes(const From& from) {
  union storage {
    storage() {}
    To value;
  } made;
  YOKE_DETAIL_COPY(&made.value, &from, sizeof(To));
  return made.value;
}
