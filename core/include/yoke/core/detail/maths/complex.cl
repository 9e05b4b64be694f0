// The functions of `std::complex` that portable text may use, in C++ for the host and every device. Whoever
// includes it has `complex`, and the maths library in the namespace `yoke_maths`.

template <class T>
T abs(const complex<T>& z) {
  return yoke_maths::hypot(z.real(), z.imag());
}

template <class T>
T arg(const complex<T>& z) {
  return yoke_maths::atan2(z.imag(), z.real());
}

template <class T>
complex<T> polar(const T& radius, const T& angle = T()) {
  return {radius * yoke_maths::cos(angle), radius * yoke_maths::sin(angle)};
}

template <class T>
complex<T> exp(const complex<T>& z) {
  return yoke_std::polar(yoke_maths::exp(z.real()), z.imag());
}

template <class T>
complex<T> log(const complex<T>& z) {
  return {yoke_maths::log(yoke_std::abs(z)), yoke_std::arg(z)};
}

template <class T>
complex<T> sqrt(const complex<T>& z) {
  const T large = yoke_maths::sqrt(yoke_std::abs(z) / 2 + yoke_maths::fabs(z.real()) / 2);
  const T small = large == 0 ? T() : yoke_maths::fabs(z.imag()) / (2 * large);
  return {z.real() < 0 ? small : large, yoke_maths::copysign(z.real() < 0 ? large : small, z.imag())};
}
