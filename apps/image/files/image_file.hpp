// Reading and writing PNG and JPEG files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "common/output_file.hpp"
#include "image/picture.hpp"

namespace yoke::apps::image {

enum class file_format : std::uint8_t { png, jpeg };

/// By its extension, in any letter case.
[[nodiscard]] std::optional<file_format> format_named_by(const std::string& path);

struct stored_image {
  file_format format;  ///< By the file's contents.
  picture pixels;
};

/// Throws `data_error` if the file is unreadable, damaged, of another format or over 500 megapixels.
[[nodiscard]] stored_image read_image(const std::string& path);

/// From the header alone, and so perhaps on its side. It throws likewise.
[[nodiscard]] layout stored_layout(const std::string& path);

/// Either format is signed straight after its header, where an editor that keeps the text would not put it.
constexpr output_kind written_image{"an image", "\x89PNG[^]{33}tEXtSoftware.Yoke|\xFF\xD8[^]{22}Yoke"};

constexpr std::size_t usual_quality = 92;

/// A JPEG has 8 bits and no alpha, so it shows the image on white. Throws `data_error` or
/// `file_error`.
void write_image(const std::string& path, const picture& image, file_format format,
                 std::size_t quality = usual_quality);

}  // namespace yoke::apps::image
