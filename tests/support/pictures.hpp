// Pictures for tests and benchmarks.
#pragma once

#include <random>
#include <vector>

#include "image/files/image_file.hpp"

namespace yoke::support {

/// A quarter of the samples are 0, and a quarter the largest.
inline apps::image::picture random_picture(const apps::image::layout& shape, unsigned seed = 1,
                                           apps::image::memory kind = apps::image::memory::ordinary) {
  std::mt19937 random(seed);
  apps::image::picture made(shape, {}, kind);
  for (std::size_t plane = 0; plane < shape.planes(); ++plane) {
    for (apps::image::sample& each : made.plane(plane)) {
      const auto word = random();
      each = static_cast<apps::image::sample>((word % 4 == 0   ? 0
                                               : word % 4 == 1 ? ~0U
                                                               : word >> 2) &
                                              shape.top());
    }
  }
  return made;
}

/// A file's first frame.
inline apps::image::picture picture_in(const std::string& path) {
  return apps::image::read_image(path).frames.front().pixels;
}

/// Plane after plane.
inline std::vector<int> samples_of(const apps::image::picture& image) {
  std::vector<int> all;
  for (std::size_t plane = 0; plane < image.shape().planes(); ++plane)
    all.insert(all.end(), image.plane(plane).begin(), image.plane(plane).end());
  return all;
}

}  // namespace yoke::support
