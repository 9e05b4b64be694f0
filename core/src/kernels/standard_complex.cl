// `std::complex`, for portable text. Products and quotients have libgcc's results: they follow Annex G of C,
// and a quotient of doubles is Smith's, with Baudin and Smith's scaling.

namespace yoke_used::yoke_guard::yoke_text::std {

constexpr bool yoke_is_nan(double x) { return x != x; }
constexpr double yoke_size_of(double x) { return x < 0 ? -x : x; }
constexpr bool yoke_is_infinite(double x) { return yoke_size_of(x) > DBL_MAX; }
constexpr bool yoke_is_finite(double x) { return yoke_size_of(x) <= DBL_MAX; }
constexpr double yoke_sign_of(double x) { return __builtin_bit_cast(int64_t, x) < 0 ? -1 : 1; }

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
    const complex product = a.times(b);
    const bool overflows = yoke_is_infinite(a.re_ * b.re_) || yoke_is_infinite(a.im_ * b.im_) ||
                           yoke_is_infinite(a.re_ * b.im_) || yoke_is_infinite(a.im_ * b.re_);
    if (!product.is_lost() || !(a.is_infinite() || b.is_infinite() || overflows)) return product;
    return a.direction().times(b.direction()) * T(INFINITY);
  }
  friend constexpr complex operator*(complex a, T b) { return {a.re_ * b, a.im_ * b}; }
  friend constexpr complex operator*(T a, complex b) { return b * a; }
  friend constexpr complex operator/(complex a, T b) { return {a.re_ / b, a.im_ / b}; }

  friend constexpr complex operator/(complex a, complex b) {
    if constexpr (is_same_v<T, double>) {
      const double scale = a.scale_for(b);
      a = a * scale;
      b = b * scale;
    }
    const complex quotient = a.over(b);
    if (!quotient.is_lost()) return quotient;
    if (b.re_ == 0 && b.im_ == 0 && !a.is_lost()) return a * T(yoke_sign_of(b.re_) * INFINITY);
    const bool is_large = a.is_infinite() && b.is_finite();
    if (!is_large && !(b.is_infinite() && a.is_finite())) return quotient;
    const complex by = b.direction();  // before it is negated, since a GPU may not negate a NaN
    return a.direction().times({by.re_, -by.im_}) * T(is_large ? INFINITY : 0);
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
  constexpr bool is_lost() const { return yoke_is_nan(re_) && yoke_is_nan(im_); }
  constexpr bool is_infinite() const { return yoke_is_infinite(re_) || yoke_is_infinite(im_); }
  constexpr bool is_finite() const { return yoke_is_finite(re_) && yoke_is_finite(im_); }

  // With 1 for each infinity and 0 for what stands beside it, and 0 for a NaN.
  constexpr complex direction() const {
    const auto part = [&](T x) {
      return is_infinite() || yoke_is_nan(x) ? T(yoke_sign_of(x) * yoke_is_infinite(x)) : x;
    };
    return {part(re_), part(im_)};
  }

  constexpr complex times(complex b) const { return {re_ * b.re_ - im_ * b.im_, re_ * b.im_ + im_ * b.re_}; }

  constexpr double scale_for(complex by) const {
    const double size = std::max(yoke_size_of(by.re_), yoke_size_of(by.im_));
    const double a = yoke_size_of(re_), b = yoke_size_of(im_), room = DBL_MAX / 2 * DBL_EPSILON;
    const bool is_tiny = (a < DBL_MIN || b < DBL_MIN) && a < room && b < room && size < room;
    return size >= DBL_MAX / 2 ? 0.5 : size < DBL_EPSILON || is_tiny ? 1 / DBL_EPSILON : 1;
  }

  constexpr complex over(complex by) const {
    if constexpr (is_same_v<T, float>) {
      const double c = by.re_, d = by.im_, square = c * c + d * d;
      return {T((re_ * c + im_ * d) / square), T((im_ * c - re_ * d) / square)};
    }
    const bool is_steep = yoke_size_of(by.re_) < yoke_size_of(by.im_);
    const double a = re_, b = im_, large = is_steep ? by.im_ : by.re_, small = is_steep ? by.re_ : by.im_;
    const double ratio = small / large, divisor = small * ratio + large;
    const auto part_of = [&](double x) {
      return yoke_size_of(ratio) > DBL_MIN ? x * ratio : small * (x / large);
    };
    return (is_steep ? complex(part_of(a) + b, part_of(b) - a) : complex(part_of(b) + a, b - part_of(a))) /
           T(divisor);
  }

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
