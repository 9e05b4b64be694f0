// Only compiled: its assembly must take square roots a vector at a time.
#include <yoke/yoke.hpp>

void decay(yoke::vector<float>& x) {
  x = yoke::map(YOKE_FN((float v) {
                  const float part = exp(-v);
                  return v > 1 ? std::sqrt(v) * part : v / 3;
                }),
                x);
}
