// Between pictures and the libraries that code them. What can fail throws `cell_error`.
#pragma once

#include <cstdio>
#include <string_view>

#include <yoke/core/vectorized.hpp>

#include "image/files/image_file.hpp"

namespace yoke::apps::image {

[[nodiscard]] stored_image read_png(std::FILE* file, const header_check& is_wanted);
[[nodiscard]] stored_image read_jpeg(std::FILE* file, const header_check& is_wanted);

[[nodiscard]] std::string encode_png(const stored_image& image);
[[nodiscard]] std::string encode_jpeg(const picture& image, std::size_t quality);

/// A PNG's one image through libspng, as it is stored. What was read of the file is added to `bytes`.
[[nodiscard]] std::optional<picture> read_still_png(std::FILE* file, const header_check& is_wanted,
                                                    std::string& bytes);
[[nodiscard]] std::string encode_still_png(const picture& image);

/// Empty if it is for another number of colours, as editors leave one after making an image grey.
[[nodiscard]] std::string profile_if_for(std::size_t colours, const std::string& profile);

/// Four bytes, the highest first. Those past the end are left out.
[[nodiscard]] std::uint32_t word_at(std::string_view bytes, std::size_t offset);

/// Turned and mirrored as the Exif block says, which begins with "Exif". One that says nothing changes
/// nothing.
[[nodiscard]] picture upright(const picture& stored, std::string_view exif);

/// Calls `loop` with 1 to 4 as a constant, which lets it use vector instructions.
template <class Loop>
void with_channels(std::size_t channels, const Loop& loop) {
  vectorized([&] {
    if (channels == 1) loop(std::integral_constant<std::size_t, 1>());
    if (channels == 2) loop(std::integral_constant<std::size_t, 2>());
    if (channels == 3) loop(std::integral_constant<std::size_t, 3>());
    if (channels == 4) loop(std::integral_constant<std::size_t, 4>());
  })();
}

/// From a file's row, in which each pixel's channels lie together. The row may have more channels than the
/// picture has planes. Alpha is its last.
template <class Stored>
void spread_row(std::span<const Stored> stored, picture& image, std::size_t row) {
  const layout& shape = image.shape();
  with_channels(stored.size() / shape.width, [&](auto channels) {
    for (std::size_t plane = 0; plane < shape.planes(); ++plane) {
      const Stored* const from = &stored[plane < shape.colours ? plane : channels - 1];
      sample* const to = &image.plane(plane)[row * shape.width];
      const std::size_t width = shape.width;
#pragma omp simd
      for (std::size_t i = 0; i < width; ++i) to[i] = from[i * channels];
    }
  });
}

/// The other way, with a channel for each plane.
template <class Stored>
void gather_row(const picture& image, std::size_t row, std::span<Stored> stored) {
  const layout& shape = image.shape();
  with_channels(shape.planes(), [&, width = shape.width, to = stored.data()](auto channels) {
    const sample* const from = &image.plane(0)[row * width];
    const std::size_t pixels = shape.pixels();
#pragma omp simd
    for (std::size_t i = 0; i < width; ++i) {
      for (std::size_t plane = 0; plane < channels; ++plane)
        to[i * channels + plane] = static_cast<Stored>(from[plane * pixels + i]);
    }
  });
}

}  // namespace yoke::apps::image
