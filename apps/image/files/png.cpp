// PNG, through libspng.
#include <algorithm>
#include <iterator>
#include <new>
#include <vector>

#include <fmt/format.h>
#include <spng.h>
#include <zlib.h>

#include "image/files/codecs.hpp"
#include "image/files/rows.hpp"

namespace yoke::apps::image {
namespace {

using png_context = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

png_context new_png_context(int flags) {
  png_context made(spng_ctx_new(flags), spng_ctx_free);
  if (!made) throw std::bad_alloc();
  return made;
}

void check_read(int result) {
  if (result != 0) throw codec_error(fmt::format("the PNG is damaged: {}", spng_strerror(result)));
}

void check_written(int result) {
  if (result != 0 && result != SPNG_EOI)
    throw codec_error(fmt::format("it cannot be a PNG: {}", spng_strerror(result)));
}

class png_decoder : public decoder {
 public:
  explicit png_decoder(std::FILE* file) {
    constexpr std::size_t most_metadata = 256 << 20;
    spng_set_chunk_limits(png_.get(), most_metadata, most_metadata);
    spng_set_png_file(png_.get(), file);
  }

  layout read_header() override {
    spng_ihdr header{};
    check_read(spng_get_ihdr(png_.get(), &header));
    spng_trns colour_key{};
    const bool has_alpha = (header.color_type & SPNG_COLOR_TYPE_GRAYSCALE_ALPHA) != 0;
    const bool has_colour_key = !has_alpha && spng_get_trns(png_.get(), &colour_key) == 0;
    is_interlaced_ = header.interlace_method != SPNG_INTERLACE_NONE;
    is_plain_ = header.bit_depth >= 8 && header.color_type != SPNG_COLOR_TYPE_INDEXED && !has_colour_key;
    return {.width = header.width,
            .height = header.height,
            .colours = (header.color_type & SPNG_COLOR_TYPE_TRUECOLOR) != 0 ? 3U : 1U,
            .has_alpha = has_alpha || has_colour_key,
            .depth = std::max<unsigned>(header.bit_depth, 8)};
  }

  picture read_pixels(const layout& stored) override {
    picture image(stored, space());
    stored.depth == 8 ? decode<std::uint8_t>(image, SPNG_FMT_RGBA8)
                      : decode<std::uint16_t>(image, SPNG_FMT_RGBA16);
    check_read(spng_decode_chunks(png_.get()));  // those after the pixels
    return upright(image, exif());
  }

 private:
  // Palettes, packed bits and colour keys are `expanded` to four channels.
  template <class Stored>
  void decode(picture& image, spng_format expanded) {
    const layout& shape = image.shape();
    const std::size_t row_size = shape.width * (is_plain_ ? shape.planes() : 4);
    const std::size_t rows_held = is_interlaced_ ? shape.height : 1;
    const auto held =
        std::make_unique_for_overwrite<Stored[]>(rows_held * row_size);  // NOLINT(*-avoid-c-arrays)
    check_read(spng_decode_image(png_.get(), held.get(), rows_held * row_size * sizeof(Stored),
                                 is_plain_ ? SPNG_FMT_PNG : expanded,
                                 SPNG_DECODE_TRNS | (is_interlaced_ ? 0 : SPNG_DECODE_PROGRESSIVE)));
    for (std::size_t row = 0; row < shape.height; ++row) {
      const int result =
          is_interlaced_ ? 0 : spng_decode_row(png_.get(), held.get(), row_size * sizeof(Stored));
      if (result != SPNG_EOI) check_read(result);
      spread_row<Stored>({&held[row % rows_held * row_size], row_size}, image, row);
    }
  }

  [[nodiscard]] colour_space space() const {
    colour_space found;
    if (spng_iccp icc{}; spng_get_iccp(png_.get(), &icc) == 0)
      found.icc_profile.assign(icc.profile, icc.profile + icc.profile_len);
    if (std::uint32_t gamma = 0; spng_get_gama_int(png_.get(), &gamma) == 0) found.gamma = gamma;
    return found;
  }

  [[nodiscard]] std::vector<std::uint8_t> exif() const {
    spng_exif chunk{};
    if (spng_get_exif(png_.get(), &chunk) != 0) return {};
    std::vector<std::uint8_t> block{'E', 'x', 'i', 'f', 0, 0};
    std::copy_n(chunk.data, chunk.length, std::back_inserter(block));
    return block;
  }

  png_context png_ = new_png_context(0);
  bool is_plain_ = false;
  bool is_interlaced_ = false;
};

void describe_to(spng_ctx* png, const picture& image) {
  const layout& shape = image.shape();
  spng_ihdr header{
      .width = static_cast<std::uint32_t>(shape.width),
      .height = static_cast<std::uint32_t>(shape.height),
      .bit_depth = static_cast<std::uint8_t>(shape.depth),
      .color_type = static_cast<std::uint8_t>((shape.colours == 3 ? SPNG_COLOR_TYPE_TRUECOLOR : 0) |
                                              (shape.has_alpha ? SPNG_COLOR_TYPE_GRAYSCALE_ALPHA : 0))};
  check_written(spng_set_ihdr(png, &header));
  if (const auto gamma = image.space().gamma) check_written(spng_set_gama_int(png, *gamma));
}

template <class Stored>
void encode_rows(spng_ctx* png, const picture& image) {
  std::vector<Stored> stored(image.shape().width * image.shape().planes());
  for (std::size_t row = 0; row < image.shape().height; ++row) {
    gather_row<Stored>(image, row, stored);
    check_written(spng_encode_row(png, stored.data(), stored.size() * sizeof(Stored)));
  }
}

}  // namespace

std::unique_ptr<decoder> png_decoder_of(std::FILE* file) { return std::make_unique<png_decoder>(file); }

std::string encode_png(const picture& image) {
  const png_context png = new_png_context(SPNG_CTX_ENCODER);
  std::string bytes;
  const auto append = [](spng_ctx*, void* all, void* more, std::size_t size) {
    static_cast<std::string*>(all)->append(static_cast<const char*>(more), size);
    return 0;
  };
  spng_set_png_stream(png.get(), append, &bytes);
  describe_to(png.get(), image);
  std::string profile(image.space().icc_profile.begin(), image.space().icc_profile.end());
  spng_iccp icc{.profile_name = "ICC profile", .profile_len = profile.size(), .profile = profile.data()};
  if (!profile.empty()) check_written(spng_set_iccp(png.get(), &icc));

  // Filtered images are smooth, so searching for the best filter and for repeats would gain little.
  spng_set_option(png.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_PAETH);
  spng_set_option(png.get(), SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE);
  check_written(
      spng_encode_image(png.get(), nullptr, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
  (image.shape().depth == 8 ? encode_rows<std::uint8_t> : encode_rows<std::uint16_t>)(png.get(), image);
  constexpr std::size_t end_of_header = 33;
  constexpr std::string_view signature_chunk("\0\0\0\x0DtEXtSoftware\0Yoke\x74\xF0\x4C\x05", 25);
  bytes.insert(end_of_header, signature_chunk);  // libspng would put it after a profile of any length
  return bytes;
}

}  // namespace yoke::apps::image
