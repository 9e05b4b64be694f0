// Frames in the plain PGM format are decoded on the cores, sharpened on whichever processor is quickest, and
// encoded again, all at once and in order. A frame that does not decode is reported and left out.
#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>

#include <yoke/yoke.hpp>

#include "compare.hpp"

// clang-format off
constexpr auto sharp = YOKE_FN((yoke::neighbours<uint8_t> p) {
  return yoke::saturate_uint8((float)(5 * p(0, 0) - p(-1, 0) - p(1, 0) - p(0, -1) - p(0, 1)));
});
// clang-format on

namespace {

using image = yoke::matrix<std::uint8_t>;

image decode(const std::string& file) {
  std::istringstream text(file);
  std::string kind;
  std::size_t rows = 0;
  std::size_t columns = 0;
  int value = 0;
  text >> kind >> columns >> rows >> value;
  image frame(rows, columns);
  for (std::uint8_t& pixel : frame.write()) pixel = text >> value ? static_cast<std::uint8_t>(value) : 0;
  if (kind != "P2" || !text) throw std::runtime_error("not a whole PGM file");
  return frame;
}

image sharpen(const image& frame) { return yoke::map_overlap(sharp, frame, 1, yoke::edge::constant(0)); }

std::string encode(const image& frame) {
  std::ostringstream text;
  text << "P2 " << frame.columns() << ' ' << frame.rows() << " 255";
  for (const int pixel : frame.read()) text << '\n' << pixel;
  return text.str();
}

}  // namespace

int main() try {
  constexpr int side = 64;
  std::vector<std::string> files;
  std::vector<int> plain;
  for (unsigned frame = 0; frame < 12; ++frame) {
    const auto pixels = example::random_values<std::uint8_t>(std::size_t{side} * side, 0, 256, frame);
    files.push_back(encode(image(side, side, pixels)));
    const auto at = [&](int row, int column) {
      const int index = row * side + column;
      return std::min(row, column) < 0 || std::max(row, column) >= side
                 ? 0
                 : pixels[static_cast<std::size_t>(index)];
    };
    for (int i = 0; i < side * side; ++i) {
      const auto [r, c] = std::pair(i / side, i % side);
      plain.push_back(
          std::clamp(5 * at(r, c) - at(r - 1, c) - at(r + 1, c) - at(r, c - 1) - at(r, c + 1), 0, 255));
    }
  }
  files.insert(files.begin() + 5, "P2 64 64 255 1 2 3");

  const auto report = [](const std::exception_ptr&, std::uint64_t position) {
    std::cout << "frame " << position << " is damaged\n";
  };
  const auto work =
      yoke::pipe(yoke::farm(decode).on_error(report), yoke::hyb_farm(sharpen), yoke::farm(encode));
  std::vector<int> ours;
  yoke::run(work, files, [&](const std::string& file) {
    std::ranges::copy(decode(file).read(), std::back_inserter(ours));
  });
  return example::compare("every pixel", ours, plain, 0);
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
