// `yoke::array` and `yoke::neighbours` in C++, and the plain words in which a generated kernel holds a class.

struct only_what_YOKE_CODE_declares_is_portable;

template <size_t Size, size_t Alignment>
struct alignas(Alignment) yoke_words {
  using word = yoke_std::conditional_t<
      Alignment == 1, uint8_t,
      yoke_std::conditional_t<Alignment == 2, uint16_t,
                              yoke_std::conditional_t<Alignment == 8, uint64_t, uint32_t>>>;
  word yoke_all[Size / sizeof(word)];
};

template <class T>
YOKE_FUNCTION auto yoke_to_words(const T& value) {
  if constexpr (yoke_std::is_arithmetic_v<T>) {
    return value;
  } else {
    return yoke_copy_of_bytes<yoke_words<sizeof(T), alignof(T)>>(value);
  }
}

template <class T, class Given>
YOKE_FUNCTION T yoke_from_words(Given given) {
  return T(given);
}

template <class T, size_t Size, size_t Alignment>
YOKE_FUNCTION T yoke_from_words(yoke_words<Size, Alignment> given) {
  return yoke_copy_of_bytes<T>(given);
}

// A window's elements have been stored as words, so they are read as such.
template <class T>
using yoke_stored = decltype(yoke_to_words(yoke_std::declval<T>()));

#ifdef YOKE_DETAIL_ON_HOST

// As `foreign_accessor` in function.hpp.
struct yoke_foreign_accessor {
  const void* own;
  const void* (*read)(const void* own, const int64_t* place, bool is_checked);
};

struct yoke_address {
  const void* of_argument;
};

template <class T>
YOKE_FUNCTION T yoke_from_words(yoke_address given) {
  return *(const T*)given.of_argument;
}

template <class T>
struct yoke_array_base : yoke_foreign_accessor {
  const T& yoke_at(int64_t index, bool is_checked) const { return *(const T*)read(own, &index, is_checked); }
};

template <class T>
struct yoke_window_base : yoke_foreign_accessor {
  T yoke_at(int h, int i, int j, int k, bool is_checked) const {
    const int64_t place[] = {h, i, j, k};
    return *(const T*)read(own, place, is_checked);
  }
};

#elif defined(YOKE_DETAIL_CHECKS_READS)

template <class T>
struct yoke_array_base {
  yoke_array_base(yoke_checked_array given) : yoke_all(given) {}

  template <class Index>
  const T& yoke_at(Index index, bool is_checked) const {
    YOKE_GLOBAL const T* const values = (YOKE_GLOBAL const T*)yoke_all.yoke_values;
    return is_checked ? values[yoke_checked_index(yoke_all, +index)] : values[index];
  }

  yoke_checked_array yoke_all;
};

template <class T>
struct yoke_window_base {
  yoke_window_base(yoke_checked_window given) : yoke_around(given) {}

  T yoke_at(int h, int i, int j, int k, bool is_checked) const {
    const int* const strides = yoke_around.yoke_strides.yoke_along;
    const int offset = is_checked ? yoke_checked_offset(yoke_around, h, i, j, k)
                                  : h * strides[0] + i * strides[1] + j * strides[2] + k;
    return yoke_from_words<T>(
        ((YOKE_DETAIL_NEIGHBOURS const yoke_stored<T>*)yoke_around.yoke_values)[offset]);
  }

  yoke_checked_window yoke_around;
};

#else

template <class T>
struct yoke_array_base {
  yoke_array_base(YOKE_GLOBAL const void* given) : yoke_values((YOKE_GLOBAL const T*)given) {}

  template <class Index>
  const T& yoke_at(Index index, bool) const {
    return yoke_values[index];
  }

  YOKE_GLOBAL const T* yoke_values;
};

template <class T>
struct yoke_window_base {
  yoke_window_base(YOKE_DETAIL_NEIGHBOURS const void* given)
      : yoke_centre((YOKE_DETAIL_NEIGHBOURS const yoke_stored<T>*)given) {}

  T yoke_at(int h, int i, int j, int k, bool) const {
    return yoke_from_words<T>(yoke_centre[YOKE_DETAIL_OFFSET(h, i, j, k)]);
  }

  YOKE_DETAIL_NEIGHBOURS const yoke_stored<T>* yoke_centre;
};

#endif

namespace yoke_used::yoke_guard::yoke_text::yoke {

template <class T>
struct array : yoke_array_base<T> {
  using yoke_array_base<T>::yoke_array_base;

  template <class Index>
  const T& operator[](Index index) const {
    return this->yoke_at(index, true);
  }
  template <class Index>
  const T& unchecked(Index index) const {
    return this->yoke_at(index, false);
  }
};

template <class T>
struct neighbours : yoke_window_base<T> {
  using yoke_window_base<T>::yoke_window_base;

  T operator()(int h, int i, int j, int k) const { return this->yoke_at(h, i, j, k, true); }
  T operator()(int i, int j, int k) const { return (*this)(0, i, j, k); }
  T operator()(int j, int k) const { return (*this)(0, 0, j, k); }
  T operator()(int k) const { return (*this)(0, 0, 0, k); }
  T unchecked(int h, int i, int j, int k) const { return this->yoke_at(h, i, j, k, false); }
  T unchecked(int i, int j, int k) const { return unchecked(0, i, j, k); }
  T unchecked(int j, int k) const { return unchecked(0, 0, j, k); }
  T unchecked(int k) const { return unchecked(0, 0, 0, k); }
};

constexpr auto plus = [](auto a, auto b) { return a + b; };
constexpr auto times = [](auto a, auto b) { return a * b; };
constexpr auto min = [](auto a, auto b) { return b < a || b != b ? b : a; };
constexpr auto max = [](auto a, auto b) { return a < b || b != b ? b : a; };

}  // namespace yoke_used::yoke_guard::yoke_text::yoke
