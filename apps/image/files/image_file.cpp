// Telling the formats apart, and naming the file in errors.
#include "image/files/image_file.hpp"

#include <filesystem>
#include <new>

#include <yoke/core/file.hpp>

#include "common/data_error.hpp"
#include "common/input_file.hpp"
#include "common/text.hpp"
#include "image/files/codecs.hpp"

namespace yoke::apps::image {

std::optional<file_format> format_named_by(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  if (is_one_of(extension, {".png"})) return file_format::png;
  if (is_one_of(extension, {".jpg", ".jpeg", ".jpe", ".jfif"})) return file_format::jpeg;
  return std::nullopt;
}

stored_image read_image(const std::string& path, const header_check& is_wanted) try {
  constexpr std::size_t most_pixels = 500'000'000;
  const input_file file = open_input(path);
  const int first_byte = std::ungetc(std::fgetc(file.get()), file.get());
  if (first_byte != 0x89 && first_byte != 0xFF) throw cell_error("this is neither a PNG nor a JPEG file");
  return (first_byte == 0x89 ? read_png : read_jpeg)(file.get(), [&](const layout& shape) {
    if (shape.pixels() > most_pixels)
      throw cell_error(fmt::format("{}x{} pixels, in all its frames, are over the limit of 500 megapixels",
                                   shape.width, shape.height));
    return !is_wanted || is_wanted(shape);
  });
} catch (const cell_error& fault) {
  throw data_error(path, fault.what());
} catch (const std::bad_alloc&) {
  throw data_error(path, "there is not enough memory for this image");
}

void write_image(const std::string& path, const stored_image& image, std::size_t quality) try {
  write_file(path, image.format == file_format::png
                       ? encode_png(image)
                       : encode_jpeg(without_png_chunks(image.frames.front().pixels), quality));
} catch (const cell_error& fault) {
  throw data_error(path, fault.what());
}

}  // namespace yoke::apps::image
