// `std::complex`, for portable text. It divides as libgcc does, and recovers no infinity from a NaN.

namespace yoke_used::yoke_guard::yoke_text::std {

template <class T>
class complex {
 public:
  using value_type = T;

  constexpr complex(T re = 0, T im = 0) : re_(re), im_(im) {}
  template <class Other>
  constexpr complex(const complex<Other>& z) : re_(z.real()), im_(z.imag()) {}

  constexpr T real() const { return re_; }
  constexpr T imag() const { return im_; }
  constexpr void real(T re) { re_ = re; }
  constexpr void imag(T im) { im_ = im; }

  friend constexpr complex operator+(complex z) { return z; }
  friend constexpr complex operator-(complex z) { return {-z.re_, -z.im_}; }
  friend constexpr complex operator+(complex a, complex b) { return {a.re_ + b.re_, a.im_ + b.im_}; }
  friend constexpr complex operator+(complex a, T b) { return {a.re_ + b, a.im_}; }
  friend constexpr complex operator+(T a, complex b) { return b + a; }
  friend constexpr complex operator-(complex a, complex b) { return {a.re_ - b.re_, a.im_ - b.im_}; }
  friend constexpr complex operator-(complex a, T b) { return {a.re_ - b, a.im_}; }
  friend constexpr complex operator-(T a, complex b) { return -b + a; }
  friend constexpr complex operator*(complex a, complex b) {
    return {a.re_ * b.re_ - a.im_ * b.im_, a.re_ * b.im_ + a.im_ * b.re_};
  }
  friend constexpr complex operator*(complex a, T b) { return {a.re_ * b, a.im_ * b}; }
  friend constexpr complex operator*(T a, complex b) { return b * a; }
  friend constexpr complex operator/(complex a, T b) { return {a.re_ / b, a.im_ / b}; }

  friend constexpr complex operator/(complex a, complex b) {
    const double re = b.re_;
    const double im = b.im_;
    if constexpr (is_same_v<T, float>) {
      const double square = re * re + im * im;
      return {T((a.re_ * re + a.im_ * im) / square), T((a.im_ * re - a.re_ * im) / square)};
    }
    if ((re < 0 ? -re : re) < (im < 0 ? -im : im)) {
      const double ratio = re / im;
      return complex(a.re_ * ratio + a.im_, a.im_ * ratio - a.re_) / T(re * ratio + im);
    }
    const double ratio = im / re;
    return complex(a.im_ * ratio + a.re_, a.im_ - a.re_ * ratio) / T(im * ratio + re);
  }

  friend constexpr bool operator==(complex a, complex b) { return a.re_ == b.re_ && a.im_ == b.im_; }
  friend constexpr bool operator!=(complex a, complex b) { return !(a == b); }

#define YOKE_DETAIL_COMPOUND(op)                                                        \
  constexpr complex& operator op## = (complex other) { return *this = *this op other; } \
  constexpr complex& operator op## = (T other) { return *this = *this op other; }
  YOKE_DETAIL_COMPOUND(+)
  YOKE_DETAIL_COMPOUND(-)
  YOKE_DETAIL_COMPOUND(*)
  YOKE_DETAIL_COMPOUND(/)

 private:
  T re_;
  T im_;
};

template <class T>
constexpr T real(const complex<T>& z) {
  return z.real();
}
template <class T>
constexpr T imag(const complex<T>& z) {
  return z.imag();
}
template <class T>
constexpr complex<T> conj(const complex<T>& z) {
  return {z.real(), -z.imag()};
}
template <class T>
constexpr T norm(const complex<T>& z) {
  return z.real() * z.real() + z.imag() * z.imag();
}

}  // namespace yoke_used::yoke_guard::yoke_text::std
