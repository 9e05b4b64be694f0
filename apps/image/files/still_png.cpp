// A PNG's pixels and profile, through libspng.
#include <algorithm>
#include <new>

#include <spng.h>
#include <zlib.h>

#include "common/data_error.hpp"
#include "image/files/codecs.hpp"

namespace yoke::apps::image {
namespace {

using png_context = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;
using byte_mover = std::function<bool(char*, std::size_t)>;

png_context new_png_context(int flags, byte_mover& stream) {
  png_context made(spng_ctx_new(flags), spng_ctx_free);
  if (!made) throw std::bad_alloc();
  const auto move_bytes = [](spng_ctx*, void* mover, void* bytes, std::size_t size) -> int {
    return (*static_cast<byte_mover*>(mover))(static_cast<char*>(bytes), size) ? SPNG_OK : SPNG_IO_EOF;
  };
  spng_set_png_stream(made.get(), move_bytes, &stream);
  return made;
}

void check_png(int result, std::string_view otherwise = "the PNG is damaged") {
  if (result != 0 && result != SPNG_EOI)
    throw cell_error(fmt::format("{}: {}", otherwise, spng_strerror(result)));
}

// Palettes, packed bits and colour keys are not plain, and are expanded to four channels.
template <class Stored>
void decode_rows(spng_ctx* png, bool is_plain, bool is_interlaced, picture& image) {
  const layout& shape = image.shape();
  const std::size_t row_size = shape.width * (is_plain ? shape.planes() : 4);
  const std::size_t rows_held = is_interlaced ? shape.height : 1;
  const auto held = std::make_unique_for_overwrite<Stored[]>(rows_held * row_size);  // NOLINT(*-c-arrays)
  const spng_format expanded = shape.depth == 8 ? SPNG_FMT_RGBA8 : SPNG_FMT_RGBA16;
  check_png(spng_decode_image(png, held.get(), rows_held * row_size * sizeof(Stored),
                              is_plain ? SPNG_FMT_PNG : expanded,
                              SPNG_DECODE_TRNS | (is_interlaced ? 0 : SPNG_DECODE_PROGRESSIVE)));
  for (std::size_t row = 0; row < shape.height; ++row) {
    if (!is_interlaced) check_png(spng_decode_row(png, held.get(), row_size * sizeof(Stored)));
    spread_row<Stored>({&held[row % rows_held * row_size], row_size}, image, row);
  }
}

template <class Stored>
void encode_rows(spng_ctx* png, const picture& image) {
  std::vector<Stored> stored(image.shape().width * image.shape().planes());
  for (std::size_t row = 0; row < image.shape().height; ++row) {
    gather_row<Stored>(image, row, stored);
    check_png(spng_encode_row(png, stored.data(), stored.size() * sizeof(Stored)), "it cannot be a PNG");
  }
}

}  // namespace

std::optional<picture> read_still_png(std::FILE* file, const header_check& is_wanted, std::string& bytes) {
  constexpr std::size_t most_metadata = 256 << 20;
  byte_mover read = [&](char* to, std::size_t size) {
    const std::size_t count = std::fread(to, 1, size, file);
    bytes.append(to, count);
    return count == size;
  };
  const png_context png = new_png_context(0, read);
  spng_set_chunk_limits(png.get(), most_metadata, most_metadata);
  spng_ihdr header{};
  check_png(spng_get_ihdr(png.get(), &header));
  spng_trns colour_key{};
  const bool has_alpha = (header.color_type & SPNG_COLOR_TYPE_GRAYSCALE_ALPHA) != 0;
  const bool has_colour_key = !has_alpha && spng_get_trns(png.get(), &colour_key) == 0;
  const layout shape{header.width, header.height,
                     (header.color_type & SPNG_COLOR_TYPE_TRUECOLOR) != 0 ? 3U : 1U,
                     has_alpha || has_colour_key, std::max<unsigned>(header.bit_depth, 8)};
  if (!is_wanted(shape)) return std::nullopt;

  picture image(shape);
  if (spng_iccp icc{}; spng_get_iccp(png.get(), &icc) == 0)
    image.space().icc_profile = profile_if_for(shape.colours, {icc.profile, icc.profile_len});
  const bool is_plain =
      header.bit_depth >= 8 && header.color_type != SPNG_COLOR_TYPE_INDEXED && !has_colour_key;
  const auto decode_all = shape.depth == 8 ? decode_rows<std::uint8_t> : decode_rows<std::uint16_t>;
  decode_all(png.get(), is_plain, header.interlace_method != SPNG_INTERLACE_NONE, image);
  check_png(spng_decode_chunks(png.get()));  // those after the pixels
  return image;
}

std::string encode_still_png(const picture& image) {
  constexpr std::string_view failure = "it cannot be a PNG";
  const layout& shape = image.shape();
  std::string bytes;
  byte_mover write = [&](const char* from, std::size_t size) { return !bytes.append(from, size).empty(); };
  const png_context png = new_png_context(SPNG_CTX_ENCODER, write);
  spng_ihdr header{
      .width = static_cast<std::uint32_t>(shape.width),
      .height = static_cast<std::uint32_t>(shape.height),
      .bit_depth = static_cast<std::uint8_t>(shape.depth),
      .color_type = static_cast<std::uint8_t>((shape.colours == 3 ? SPNG_COLOR_TYPE_TRUECOLOR : 0) |
                                              (shape.has_alpha ? SPNG_COLOR_TYPE_GRAYSCALE_ALPHA : 0))};
  check_png(spng_set_ihdr(png.get(), &header), failure);
  std::string profile = image.space().icc_profile;
  spng_iccp icc{.profile_name = "ICC profile", .profile_len = profile.size(), .profile = profile.data()};
  if (!profile.empty()) check_png(spng_set_iccp(png.get(), &icc), failure);

  // Filtered images are smooth, so searching for the best filter and for repeats would gain little.
  spng_set_option(png.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_PAETH);
  spng_set_option(png.get(), SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE);
  constexpr int by_rows = SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE;
  check_png(spng_encode_image(png.get(), nullptr, 0, SPNG_FMT_PNG, by_rows), failure);
  (shape.depth == 8 ? encode_rows<std::uint8_t> : encode_rows<std::uint16_t>)(png.get(), image);
  return bytes;
}

}  // namespace yoke::apps::image
