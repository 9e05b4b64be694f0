// `std::array`, `std::pair` and `std::span`, for portable text.

namespace yoke_used::yoke_guard::yoke_text::std {

// Each type that has `==` and `<` gets the other comparisons.
#define YOKE_DETAIL_COMPARISONS(T)                                                     \
  friend constexpr bool operator!=(const T& a, const T& b) { return !(a == b); }       \
  friend constexpr bool operator>(const T& a, const T& b) { return b < a; }            \
  friend constexpr bool operator<=(const T& a, const T& b) { return a < b || a == b; } \
  friend constexpr bool operator>=(const T& a, const T& b) { return b < a || a == b; }

// Whether an order goes on to the next elements, which after a NaN it does not.
template <class T>
constexpr bool yoke_are_tied(const T& a, const T& b) {
  if constexpr (is_floating_point_v<T>) return a == b;
  return !(a < b) && !(b < a);
}

template <class A, class B>
struct pair {
  using first_type = A;
  using second_type = B;

  constexpr pair() : first(), second() {}
  constexpr pair(const A& a, const B& b) : first(a), second(b) {}
  template <class C, class D>
  constexpr pair(const C& a, const D& b) : first(a), second(b) {}
  template <class C, class D>
  constexpr pair(const pair<C, D>& other) : first(other.first), second(other.second) {}

  friend constexpr bool operator==(const pair& a, const pair& b) {
    return a.first == b.first && a.second == b.second;
  }
  friend constexpr bool operator<(const pair& a, const pair& b) {
    return yoke_are_tied(a.first, b.first) ? a.second < b.second : a.first < b.first;
  }
  YOKE_DETAIL_COMPARISONS(pair)

  A first;
  B second;
};
template <class A, class B>
pair(A, B) -> pair<A, B>;

template <class A, class B>
constexpr pair<A, B> make_pair(A a, B b) {
  return {a, b};
}

template <class T, size_t Size>
struct array {
  using value_type = T;

  constexpr T& operator[](size_t i) { return yoke_all[i]; }
  constexpr const T& operator[](size_t i) const { return yoke_all[i]; }
  constexpr size_t size() const { return Size; }
  constexpr bool empty() const { return false; }
  constexpr T* data() { return yoke_all; }
  constexpr const T* data() const { return yoke_all; }
  constexpr T* begin() { return yoke_all; }
  constexpr const T* begin() const { return yoke_all; }
  constexpr T* end() { return yoke_all + Size; }
  constexpr const T* end() const { return yoke_all + Size; }
  constexpr T& front() { return yoke_all[0]; }
  constexpr const T& front() const { return yoke_all[0]; }
  constexpr T& back() { return yoke_all[Size - 1]; }
  constexpr const T& back() const { return yoke_all[Size - 1]; }
  constexpr void fill(const T& value) {
    for (T& each : yoke_all) each = value;
  }

  friend constexpr bool operator==(const array& a, const array& b) {
    bool are_equal = true;
    for (size_t i = 0; i < Size; ++i) are_equal = are_equal && a[i] == b[i];
    return are_equal;
  }
  friend constexpr bool operator<(const array& a, const array& b) {
    size_t i = 0;
    while (i + 1 < Size && yoke_are_tied(a[i], b[i])) ++i;
    return a[i] < b[i];
  }
  YOKE_DETAIL_COMPARISONS(array)

  T yoke_all[Size];
};
template <class T, class... Rest>
array(T, Rest...) -> array<T, 1 + sizeof...(Rest)>;

template <size_t Index, class T, size_t Size>
constexpr T& get(array<T, Size>& all) {
  return all[Index];
}
template <size_t Index, class T, size_t Size>
constexpr const T& get(const array<T, Size>& all) {
  return all[Index];
}
template <size_t Index, class T, size_t Size>
constexpr T&& get(array<T, Size>&& all) {
  return std::move(all[Index]);
}

template <size_t Index, class Pair, class = typename decay_t<Pair>::first_type>
constexpr auto& get(Pair&& both) {
  if constexpr (Index == 0) {
    return both.first;
  } else {
    return both.second;
  }
}

template <class T, size_t Size>
constexpr size_t size(const T (&)[Size]) {
  return Size;
}
template <class T, size_t Size>
constexpr size_t size(const array<T, Size>&) {
  return Size;
}

// A kernel passes a pointer for it.
template <class T, size_t = 0>
struct span {
  span(YOKE_GLOBAL T* first) : yoke_first(first) {}
  T& operator[](size_t i) const { return yoke_first[i]; }

  YOKE_GLOBAL T* yoke_first;
};

}  // namespace yoke_used::yoke_guard::yoke_text::std

// So that a structured binding takes an array's elements.
template <class T, size_t Size>
struct std::tuple_size<yoke_std::array<T, Size>> : yoke_std::integral_constant<size_t, Size> {};
template <class T, size_t Size>
struct std::tuple_size<const yoke_std::array<T, Size>> : yoke_std::integral_constant<size_t, Size> {};
template <size_t Index, class T, size_t Size>
struct std::tuple_element<Index, yoke_std::array<T, Size>> : yoke_std::type_identity<T> {};
template <size_t Index, class T, size_t Size>
struct std::tuple_element<Index, const yoke_std::array<T, Size>> : yoke_std::type_identity<const T> {};
