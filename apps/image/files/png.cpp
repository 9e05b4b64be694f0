// The chunks around a PNG's pixels: colour, Exif, and the frames of an animation, which libspng does not
// know.
#include <algorithm>
#include <array>

#include <zlib.h>

#include "common/data_error.hpp"
#include "common/input_file.hpp"
#include "image/files/codecs.hpp"

namespace yoke::apps::image {
namespace {

using namespace std::string_literals;

constexpr std::size_t png_signature_size = 8;
constexpr std::size_t png_header_size = 33;  // with the signature
constexpr std::size_t empty_chunk_size = 12;
constexpr std::array<std::string_view, 6> colour_chunks{"gAMA", "cHRM", "sRGB", "cICP", "mDCV", "cLLI"};

std::string as_word(std::size_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

std::uint32_t checksum_of(std::string_view bytes) {
  return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string as_chunk(const std::string& type_and_data) {
  return as_word(type_and_data.size() - 4) + type_and_data + as_word(checksum_of(type_and_data));
}

// Calls `take(type, data)` for each whole one. libspng has checked IDAT.
void for_each_chunk(std::string_view file, const std::function<void(std::string, std::string_view)>& take) {
  for (file.remove_prefix(png_signature_size); file.size() >= empty_chunk_size + word_at(file, 0);) {
    const std::string_view chunk = file.substr(4, std::size_t{4} + word_at(file, 0));
    if (chunk.starts_with("IDAT") || checksum_of(chunk) == word_at(file, 4 + chunk.size()))
      take(std::string(chunk.substr(0, 4)), chunk.substr(4));
    file.remove_prefix(chunk.size() + 8);
  }
}

// What a frame changes: its fcTL chunk, and its compressed pixels.
struct stored_patch {
  std::string_view control;
  std::string data;
};

// Both have alpha.
picture drawn_on(const picture& canvas, const picture& patch, std::size_t corner, bool is_blended) {
  const layout& shape = patch.shape();
  picture result = canvas.blank();
  for (std::size_t plane = 0; plane < shape.planes(); ++plane) {
    std::ranges::copy(canvas.plane(plane), result.plane(plane).begin());
    for (std::size_t i = 0; i < shape.pixels(); ++i) {
      const std::size_t at = corner + i / shape.width * canvas.shape().width + i % shape.width;
      const std::uint64_t alpha = patch.plane(shape.colours)[i];
      const std::uint64_t over = alpha * shape.top();
      const std::uint64_t under = is_blended ? canvas.plane(shape.colours)[at] * (shape.top() - alpha) : 0;
      std::uint64_t own = patch.plane(plane)[i];
      if (under != 0 && plane == shape.colours) own = (over + under + shape.top() / 2) / shape.top();
      if (under != 0 && plane != shape.colours)
        own = (over * own + under * canvas.plane(plane)[at] + (over + under) / 2) / (over + under);
      result.plane(plane)[at] = static_cast<sample>(own);
    }
  }
  return result;
}

// Decodes the patch as a PNG of its own, with the file's header and `palette`. Leaves `canvas` for the next.
frame next_frame(picture& canvas, const stored_patch& stored, const std::string& file,
                 const std::string& palette) {
  const auto& [control, data] = stored;
  const layout shape = canvas.shape();
  const layout part{word_at(control, 4), word_at(control, 8), shape.colours, true, shape.depth};
  const std::size_t left = word_at(control, 12);
  const std::size_t top = word_at(control, 16);
  if (control.size() != 26 || left + part.width > shape.width || top + part.height > shape.height)
    throw cell_error("the PNG is damaged: a frame lies outside the image");
  std::string png = file.substr(0, png_signature_size) +
                    as_chunk("IHDR" + as_word(part.width) + as_word(part.height) + file.substr(24, 5)) +
                    palette + as_chunk("IDAT" + data) + as_chunk("IEND");
  const input_file memory(fmemopen(png.data(), png.size(), "rb"), std::fclose);
  std::string unused;
  const std::optional<picture> patch = read_still_png(memory.get(), [](auto&) { return true; }, unused);
  const std::size_t corner = top * shape.width + left;
  const picture shown = drawn_on(canvas, patch.value_or(canvas).widened_to(part), corner, control[25] != 0);
  if (control[24] != 2) canvas = control[24] == 1 ? drawn_on(shown, picture(part), corner, false) : shown;
  return {shown, word_at(control, 20)};
}

}  // namespace

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  for (const char byte : bytes.substr(std::min(offset, bytes.size()), 4))
    word = word << 8 | static_cast<std::uint8_t>(byte);
  return word;
}

stored_image read_png(std::FILE* file, const header_check& is_wanted) {
  std::string bytes;
  std::optional<picture> still = read_still_png(file, is_wanted, bytes);
  if (!still) return {};
  std::map<std::string, std::string_view> chunks;
  std::vector<stored_patch> patches;
  std::string palette;
  for_each_chunk(bytes, [&](const std::string& type, std::string_view data) {
    chunks.try_emplace(type, data);
    if (std::ranges::count(colour_chunks, type) != 0) still->space().png_chunks.try_emplace(type, data);
    if (type == "PLTE" || type == "tRNS") palette += as_chunk(type + std::string(data));
    if (type == "fcTL" && chunks.contains("acTL")) patches.push_back({data});
    if (type == "IDAT" && !patches.empty()) patches.back().data += data;
    if (type == "fdAT" && !patches.empty() && data.size() > 4) patches.back().data += data.substr(4);
  });
  if (patches.size() != word_at(chunks["acTL"], 0))
    throw cell_error("the PNG is damaged: a frame is missing");

  stored_image image{.format = file_format::png, .plays = word_at(chunks["acTL"], 4)};
  layout shape = still->shape();
  if (!is_wanted({shape.width, shape.height * patches.size()})) return {};
  shape.has_alpha = shape.has_alpha || !patches.empty();
  if (patches.empty() || patches.front().control.data() > chunks["IDAT"].data())
    image.frames.push_back({still->widened_to(shape)});
  picture canvas(shape, still->space());
  for (const stored_patch& each : patches) image.frames.push_back(next_frame(canvas, each, bytes, palette));
  for (frame& each : image.frames) each.pixels = upright(each.pixels, "Exif\0\0"s.append(chunks["eXIf"]));
  return image;
}

std::string encode_png(const stored_image& image) {
  const picture& first = image.frames.front().pixels;
  const std::string still = encode_still_png(first);
  std::string file = still.substr(0, png_header_size) + as_chunk("tEXtSoftware\0Yoke"s);
  for (const auto& [type, data] : first.space().png_chunks) file += as_chunk(type + data);
  const auto timed =
      std::ranges::count_if(image.frames, [](const frame& each) { return each.delay.has_value(); });
  if (timed != 0) file += as_chunk("acTL" + as_word(static_cast<std::size_t>(timed)) + as_word(image.plays));
  const std::string whole_canvas =
      as_word(first.shape().width) + as_word(first.shape().height) + std::string(8, '\0');
  std::size_t sequence = 0;
  for (const auto& [pixels, delay] : image.frames) {
    if (delay) file += as_chunk("fcTL" + as_word(sequence++) + whole_canvas + as_word(*delay) + "\0\0"s);
    if (&pixels == &first) {
      file.append(still, png_header_size, still.size() - png_header_size - empty_chunk_size);
      continue;
    }
    for_each_chunk(encode_still_png(pixels), [&](const std::string& type, std::string_view data) {
      if (type == "IDAT") file += as_chunk("fdAT" + as_word(sequence++).append(data));
    });
  }
  return std::move(file) + as_chunk("IEND");
}

}  // namespace yoke::apps::image
