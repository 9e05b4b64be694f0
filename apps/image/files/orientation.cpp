// Turning a picture upright, through libexif.
#include <algorithm>
#include <utility>

#include <libexif/exif-data.h>

#include "image/files/codecs.hpp"

namespace yoke::apps::image {
namespace {

constexpr unsigned as_stored = 1;

unsigned orientation_in(std::string_view exif) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(exif.data());
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(bytes, static_cast<unsigned>(exif.size())), exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return as_stored;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

}  // namespace

picture upright(const picture& stored, std::string_view exif) {
  const unsigned orientation = orientation_in(exif);
  if (orientation <= as_stored || orientation > 8) return stored;
  const bool starts_at_the_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool starts_at_the_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const bool is_transposed = orientation >= 5;

  const layout& from = stored.shape();
  layout to = from;
  if (is_transposed) std::swap(to.width, to.height);
  const auto source_of = [&](std::size_t row, std::size_t column) {
    if (is_transposed) std::swap(row, column);
    return (starts_at_the_bottom ? from.height - 1 - row : row) * from.width +
           (starts_at_the_right ? from.width - 1 - column : column);
  };

  constexpr std::size_t strip = 64;  // columns, whose sources stay in the cache from one row to the next
  picture turned(to, stored.space());
  for (std::size_t plane = 0; plane < to.planes(); ++plane) {
    const std::span<const sample> source = stored.plane(plane);
    const std::span<sample> target = turned.plane(plane);
    for (std::size_t left = 0; left < to.width; left += strip) {
      for (std::size_t row = 0; row < to.height; ++row) {
        for (std::size_t column = left; column < std::min(left + strip, to.width); ++column)
          target[row * to.width + column] = source[source_of(row, column)];
      }
    }
  }
  return turned;
}

}  // namespace yoke::apps::image
