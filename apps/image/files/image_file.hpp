// Reading and writing PNG and JPEG files.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/output_file.hpp"
#include "image/picture.hpp"

namespace yoke::apps::image {

enum class file_format : std::uint8_t { png, jpeg };

/// By its extension, in any letter case.
[[nodiscard]] std::optional<file_format> format_named_by(const std::string& path);

struct frame {
  picture pixels;
  std::optional<std::uint32_t> delay;  ///< As PNG packs it. Nothing for a still, or for an animation's cover.
};

struct stored_image {
  file_format format = file_format::png;  ///< By the file's contents.
  std::vector<frame> frames;              ///< Each as it is shown, and all of one layout.
  std::uint32_t plays = 0;                ///< Of an animation; 0 for ever.
};

/// Gets the layout as stored, before any memory is taken for pixels. Without its yes there are no frames.
using header_check = std::function<bool(const layout&)>;

/// Throws `data_error` if the file is unreadable, damaged, of another format or over 500 megapixels.
stored_image read_image(const std::string& path, const header_check& is_wanted = {});

/// Either format is signed straight after its header, where an editor that keeps the text would not put it.
constexpr output_kind written_image{"an image", "\x89PNG[^]{33}tEXtSoftware.Yoke|\xFF\xD8[^]{22}Yoke"};

constexpr std::size_t usual_quality = 92;

/// A JPEG shows the first frame, in 8 bits and on white. Throws `data_error` or `file_error`.
void write_image(const std::string& path, const stored_image& image, std::size_t quality = usual_quality);

}  // namespace yoke::apps::image
