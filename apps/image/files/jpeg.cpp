// JPEG, through libjpeg-turbo. Its errors leave it as exceptions, which Linux unwinds through C.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include <jerror.h>
#include <jpeglib.h>

#include "common/data_error.hpp"
#include "image/files/codecs.hpp"

namespace yoke::apps::image {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;
constexpr int icc_marker = JPEG_APP0 + 2;
constexpr unsigned whole_marker = 0xFFFF;

[[noreturn]] void throw_jpeg_error(j_common_ptr jpeg) {
  std::array<char, JMSG_LENGTH_MAX> message{};
  jpeg->err->format_message(jpeg, message.data());
  throw cell_error(fmt::format(
      "{}: {}", jpeg->is_decompressor != 0 ? "the JPEG is damaged or of a rare kind" : "it cannot be a JPEG",
      message.data()));
}

// After most warnings the library would make pixels up. These few are quirks of some cameras and programs.
void weigh_jpeg_message(j_common_ptr jpeg, int level) {
  constexpr std::array harmless{JWRN_JFIF_MAJOR, JWRN_NOT_SEQUENTIAL, JWRN_BOGUS_ICC, JWRN_ADOBE_XFORM};
  constexpr int most_padding_after_pixels = 8;  // more bytes left over are a sign of damage
  const bool is_padding = jpeg->err->msg_code == JWRN_EXTRANEOUS_DATA &&
                          (reinterpret_cast<j_decompress_ptr>(jpeg)->input_scan_number == 0 ||
                           jpeg->err->msg_parm.i[0] <= most_padding_after_pixels);
  if (level < 0 && !is_padding && std::ranges::count(harmless, jpeg->err->msg_code) == 0)
    throw_jpeg_error(jpeg);
}

// The library's structure for either direction.
template <class State>
struct jpeg_state : State {
  jpeg_state() : State{} {
    this->err = jpeg_std_error(&errors);
    errors.error_exit = throw_jpeg_error;
    errors.emit_message = weigh_jpeg_message;
  }
  jpeg_state(const jpeg_state&) = delete;
  jpeg_state& operator=(const jpeg_state&) = delete;
  ~jpeg_state() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<State*>(this))); }

  jpeg_error_mgr errors{};
};

// With no profile, inks are taken to be ideal. As in Adobe's programs, 255 is none.
void inks_to_light(std::span<std::uint8_t> row) {
  for (std::size_t at = 0; at < row.size(); at += 4) {
    for (std::size_t ink = 0; ink < 3; ++ink)
      row[at + ink] = static_cast<std::uint8_t>((row[at + ink] * row[at + 3] + 127) / 255);
  }
}

std::string icc_profile_in(jpeg_decompress_struct& jpeg) {
  std::uint8_t* profile = nullptr;
  unsigned size = 0;
  if (jpeg_read_icc_profile(&jpeg, &profile, &size) == FALSE) return {};
  const std::unique_ptr<void, decltype(&std::free)> owner(profile, std::free);
  return {profile, profile + size};
}

std::string exif_in(const jpeg_decompress_struct& jpeg) {
  for (const jpeg_marker_struct* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (block.starts_with("Exif")) return std::string(block);
  }
  return {};
}

// In 8 bits, on white.
picture flattened(const picture& image) {
  const layout& shape = image.shape();
  if (!shape.has_alpha && shape.depth == 8) return image;
  picture flat({shape.width, shape.height, shape.colours});
  const std::uint64_t top = shape.top();
  for (std::size_t colour = 0; colour < shape.colours; ++colour) {
    for (std::size_t i = 0; i < shape.pixels(); ++i) {
      const std::uint64_t cover = shape.has_alpha ? image.plane(shape.colours)[i] : top;
      const std::uint64_t light = image.plane(colour)[i] * cover + top * (top - cover);
      flat.plane(colour)[i] = static_cast<sample>((light * 255 + top * top / 2) / (top * top));
    }
  }
  return flat;
}

}  // namespace

stored_image read_jpeg(std::FILE* file, const header_check& is_wanted) {
  jpeg_state<jpeg_decompress_struct> jpeg;
  jpeg_create_decompress(&jpeg);
  jpeg_stdio_src(&jpeg, file);
  for (const int marker : {exif_marker, icc_marker}) jpeg_save_markers(&jpeg, marker, whole_marker);
  jpeg_read_header(&jpeg, TRUE);
  if (jpeg.out_color_space == JCS_UNKNOWN) throw cell_error("the JPEG is neither grey, RGB nor CMYK");
  const auto channels = static_cast<std::size_t>(jpeg.num_components);
  const colour_space space{profile_if_for(channels, icc_profile_in(jpeg))};
  const bool has_bare_inks = channels == 4 && space.icc_profile.empty();
  const layout shape{jpeg.image_width, jpeg.image_height, has_bare_inks ? 3 : channels};
  if (!is_wanted(shape)) return {};

  picture image(shape, space);
  const std::string exif = exif_in(jpeg);
  jpeg_start_decompress(&jpeg);
  std::vector<std::uint8_t> line(shape.width * channels);
  for (std::size_t row = 0; row < shape.height; ++row) {
    jpeg_read_scanlines(&jpeg, std::array{line.data()}.data(), 1);
    if (has_bare_inks) inks_to_light(line);
    spread_row<std::uint8_t>(line, image, row);
  }
  jpeg_finish_decompress(&jpeg);
  return {file_format::jpeg, {{upright(shape.colours == 4 ? converted(image, {}, 3) : image, exif)}}};
}

std::string encode_jpeg(const picture& image, std::size_t quality) {
  constexpr std::size_t quality_for_full_colour = 90;
  const layout& shape = image.shape();
  char* written = nullptr;
  std::size_t size = 0;
  const std::unique_ptr<char*, void (*)(char**)> owner(&written, [](char** all) { std::free(*all); });
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> memory(open_memstream(&written, &size), std::fclose);
  if (!memory) throw std::bad_alloc();
  jpeg_state<jpeg_compress_struct> jpeg;
  jpeg_create_compress(&jpeg);
  jpeg_stdio_dest(&jpeg, memory.get());
  jpeg.image_width = static_cast<JDIMENSION>(shape.width);
  jpeg.image_height = static_cast<JDIMENSION>(shape.height);
  jpeg.input_components = static_cast<int>(shape.colours);
  jpeg.in_color_space = shape.colours == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, static_cast<int>(quality), TRUE);
  if (quality >= quality_for_full_colour) jpeg.comp_info->h_samp_factor = jpeg.comp_info->v_samp_factor = 1;

  jpeg_start_compress(&jpeg, TRUE);
  jpeg_write_marker(&jpeg, JPEG_COM, reinterpret_cast<const JOCTET*>("Yoke"), 4);
  if (const std::string& profile = image.space().icc_profile; !profile.empty())
    jpeg_write_icc_profile(&jpeg, reinterpret_cast<const JOCTET*>(profile.data()),
                           static_cast<unsigned>(profile.size()));
  const picture flat = flattened(image);
  std::vector<std::uint8_t> line(shape.width * shape.colours);
  for (std::size_t row = 0; row < shape.height; ++row) {
    gather_row<std::uint8_t>(flat, row, line);
    jpeg_write_scanlines(&jpeg, std::array{line.data()}.data(), 1);
  }
  jpeg_finish_compress(&jpeg);
  return {written, size};
}

}  // namespace yoke::apps::image
