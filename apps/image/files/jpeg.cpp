// JPEG, through libjpeg-turbo. Its errors leave it as exceptions, which Linux unwinds through C.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <jerror.h>
#include <jpeglib.h>

#include "image/files/codecs.hpp"
#include "image/files/rows.hpp"

namespace yoke::apps::image {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;
constexpr int icc_marker = JPEG_APP0 + 2;
constexpr unsigned whole_marker = 0xFFFF;

[[noreturn]] void throw_jpeg_error(j_common_ptr jpeg) {
  std::array<char, JMSG_LENGTH_MAX> message{};
  jpeg->err->format_message(jpeg, message.data());
  throw codec_error(fmt::format(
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

// Inks are stored as Adobe's programs do it, with 255 for none.
void inks_to_light(std::span<std::uint8_t> row) {
  for (std::size_t at = 0; at < row.size(); at += 4) {
    for (std::size_t ink = 0; ink < 3; ++ink)
      row[at + ink] = static_cast<std::uint8_t>((row[at + ink] * row[at + 3] + 127) / 255);
  }
}

class jpeg_decoder : public decoder {
 public:
  explicit jpeg_decoder(std::FILE* file) {
    jpeg_create_decompress(&jpeg_);
    jpeg_stdio_src(&jpeg_, file);
    jpeg_save_markers(&jpeg_, exif_marker, whole_marker);
    jpeg_save_markers(&jpeg_, icc_marker, whole_marker);
  }

  layout read_header() override {
    jpeg_read_header(&jpeg_, TRUE);
    if (jpeg_.out_color_space == JCS_UNKNOWN) throw codec_error("the JPEG is neither grey, RGB nor CMYK");
    return {.width = jpeg_.image_width,
            .height = jpeg_.image_height,
            .colours = jpeg_.num_components == 1 ? 1U : 3U};
  }

  picture read_pixels(const layout& stored) override {
    const bool has_inks = jpeg_.out_color_space == JCS_CMYK;
    picture image(stored, has_inks ? colour_space{} : space());
    const std::vector<std::uint8_t> block = exif();
    jpeg_start_decompress(&jpeg_);
    const auto channels = static_cast<std::size_t>(jpeg_.output_components);
    std::vector<std::uint8_t> line(stored.width * channels);
    for (std::size_t row = 0; row < stored.height; ++row) {
      std::uint8_t* start = line.data();
      jpeg_read_scanlines(&jpeg_, &start, 1);
      if (has_inks) inks_to_light(line);
      spread_row<std::uint8_t>(line, image, row);
    }
    jpeg_finish_decompress(&jpeg_);
    return upright(image, block);
  }

 private:
  [[nodiscard]] colour_space space() {
    std::uint8_t* profile = nullptr;
    unsigned size = 0;
    if (jpeg_read_icc_profile(&jpeg_, &profile, &size) == FALSE) return {};
    const std::unique_ptr<void, decltype(&std::free)> owner(profile, std::free);
    return {.icc_profile = {profile, profile + size}};
  }

  [[nodiscard]] std::vector<std::uint8_t> exif() const {
    for (const jpeg_marker_struct* marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
      if (std::string_view(reinterpret_cast<const char*>(marker->data), marker->data_length)
              .starts_with("Exif"))
        return {marker->data, marker->data + marker->data_length};
    }
    return {};
  }

  jpeg_state<jpeg_decompress_struct> jpeg_;
};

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

// Gathers what the library writes, a block at a time.
struct jpeg_bytes : jpeg_destination_mgr {
  jpeg_bytes() : jpeg_destination_mgr{} {
    init_destination = [](j_compress_ptr jpeg) { static_cast<jpeg_bytes*>(jpeg->dest)->grow(); };
    empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
      jpeg->dest->init_destination(jpeg);
      return TRUE;
    };
    term_destination = [](j_compress_ptr jpeg) {
      std::string& own = static_cast<jpeg_bytes*>(jpeg->dest)->all;
      own.resize(own.size() - jpeg->dest->free_in_buffer);
    };
  }

  void grow() {
    free_in_buffer = 1 << 16;
    all.resize(all.size() + free_in_buffer);
    next_output_byte = reinterpret_cast<JOCTET*>(&all[all.size() - free_in_buffer]);
  }

  std::string all;
};

}  // namespace

std::unique_ptr<decoder> jpeg_decoder_of(std::FILE* file) { return std::make_unique<jpeg_decoder>(file); }

std::string encode_jpeg(const picture& image, std::size_t quality) {
  constexpr std::size_t quality_for_full_colour = 90;
  const layout& shape = image.shape();
  jpeg_bytes written;
  jpeg_state<jpeg_compress_struct> jpeg;
  jpeg_create_compress(&jpeg);
  jpeg.dest = &written;
  jpeg.image_width = static_cast<JDIMENSION>(shape.width);
  jpeg.image_height = static_cast<JDIMENSION>(shape.height);
  jpeg.input_components = static_cast<int>(shape.colours);
  jpeg.in_color_space = shape.colours == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, static_cast<int>(quality), TRUE);
  if (quality >= quality_for_full_colour) jpeg.comp_info->h_samp_factor = jpeg.comp_info->v_samp_factor = 1;

  jpeg_start_compress(&jpeg, TRUE);
  jpeg_write_marker(&jpeg, JPEG_COM, reinterpret_cast<const JOCTET*>("Yoke"), 4);
  if (const std::vector<std::uint8_t>& profile = image.space().icc_profile; !profile.empty())
    jpeg_write_icc_profile(&jpeg, profile.data(), static_cast<unsigned>(profile.size()));
  const picture flat = flattened(image);
  std::vector<std::uint8_t> line(shape.width * shape.colours);
  for (std::size_t row = 0; row < shape.height; ++row) {
    gather_row<std::uint8_t>(flat, row, line);
    std::uint8_t* start = line.data();
    jpeg_write_scanlines(&jpeg, &start, 1);
  }
  jpeg_finish_compress(&jpeg);
  return std::move(written.all);
}

}  // namespace yoke::apps::image
