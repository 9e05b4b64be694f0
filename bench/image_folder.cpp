// `yoke image blur` on a folder, as a whole process: its speed beside ImageMagick's, and its memory.
#include <cmath>
#include <filesystem>
#include <stdexcept>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <yoke/core/detail/thread_pool.hpp>
#include <yoke/yoke.hpp>

#include "image/files/image_file.hpp"
#include "image/filters/filters.hpp"
#include "support/files.hpp"
#include "support/pictures.hpp"
#include "support/process.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

namespace fs = std::filesystem;
namespace image = apps::image;

constexpr image::layout two_megapixels{1920, 1080};
constexpr std::string_view mogrify = "/usr/bin/mogrify";

// From -1 to 1 at the corners of squares of that side, and linear between them.
double smooth_noise(std::uint64_t seed, std::size_t side, std::size_t x, std::size_t y) {
  const auto corner = [&](std::size_t right, std::size_t down) {
    return std::ldexp(rng_at(seed, side, (y / side + down) << 16 | (x / side + right)).x, -31) - 1;
  };
  const auto within = [&](std::size_t place) {
    return static_cast<double>(place % side) / static_cast<double>(side);
  };
  return std::lerp(std::lerp(corner(0, 0), corner(1, 0), within(x)),
                   std::lerp(corner(0, 1), corner(1, 1), within(x)), within(y));
}

// With detail at every scale, so that it compresses about as a photograph does.
image::picture random_scene(std::uint64_t seed, const image::layout& shape = two_megapixels) {
  image::picture scene(shape);
  for (std::size_t plane = 0; plane < 3; ++plane) {
    const auto sample_at = [=](std::uint64_t y, std::uint64_t x) {
      double light = 128;
      for (const std::size_t side : {2U, 16U, 128U})
        light += 4 * std::sqrt(side) * smooth_noise(3 * seed + plane, side, x, y);
      return static_cast<image::sample>(light);
    };
    scene.array(plane) = map(sample_at, indices(shape.height, shape.width));
  }
  return scene;
}

// A folder `in` of links to four scenes, and an empty folder `out`.
class image_job {
 public:
  image_job(std::size_t images, const std::string& extension) : images_(images), extension_(extension) {
    constexpr std::size_t scenes = 4;
    static const support::scratch_folder originals;
    for (const char* name : {"in", "out"}) fs::create_directory(at(name));
    for (std::size_t i = 0; i < images; ++i) {
      const fs::path original = originals.path() / fmt::format("{}{}", i % scenes, extension);
      if (!fs::exists(original))
        image::write_image(
            original,
            {extension == ".png" ? image::file_format::png : image::file_format::jpeg, {{random_scene(i)}}});
      fs::create_symlink(original, file("in", i));
    }
  }

  [[nodiscard]] support::process by_yoke(const std::string& devices) const {
    return support::process({"yoke", "image", "blur", at("in"), "--out", at("out"), "--devices", devices});
  }

  // The same 19 taps, with the binomial's deviation.
  [[nodiscard]] support::process by_imagemagick(std::size_t processes, const std::string& options) const {
    const std::string script =
        fmt::format("cd \"$0\" && ls | xargs -P {} -n {} {} -path ../out -blur 9x2.1213 {}", processes,
                    images_ / processes, mogrify, options);
    return support::process({"/bin/sh", "-c", script, at("in")},
                            {fmt::format("MAGICK_THREAD_LIMIT={}", detail::core_count() / processes)});
  }

  void check(int tolerance) const {
    const image::picture expected = blur(support::picture_in(file("in", images_ - 1)), 9, 1);
    const image::picture found = support::picture_in(file("out", images_ - 1));
    const auto is_near = [=](int one, int other) { return std::abs(one - other) <= tolerance; };
    if (!std::ranges::equal(found.plane(1), expected.plane(1), is_near))
      throw std::runtime_error("a blurred image is wrong\n");
  }

  [[nodiscard]] double mebibytes_written() const {
    double bytes = 0;
    for (std::size_t i = 0; i < images_; ++i) bytes += static_cast<double>(fs::file_size(file("out", i)));
    return bytes / (1 << 20);
  }

 private:
  [[nodiscard]] std::string at(const std::string& name) const { return folder_.path() / name; }
  [[nodiscard]] std::string file(const std::string& side, std::size_t i) const {
    return at(fmt::format("{}/{}{}", side, i, extension_));
  }

  support::scratch_folder folder_;
  std::size_t images_;
  std::string extension_;
};

// Registers its images a second, and the size of what it wrote.
void add_blurrer(const std::string& name, int tolerance,
                 const std::function<support::process(const image_job&)>& start) {
  const auto size = std::make_shared<double>();
  const auto rate = [=] {
    const std::size_t images = 6 * detail::core_count();
    const image_job job(images, ".png");
    const double seconds = seconds_of([&] { output_of(start(job)); });
    job.check(tolerance);
    *size = job.mebibytes_written() / static_cast<double>(images);
    return static_cast<double>(images) / seconds;
  };
  add_measurement("images/" + name, rate);
  add_measurement("images/" + name + "/size", [=] {
    if (*size == 0) rate();
    return *size;
  });
}

// Megapixels a second, by the time for which the command says that it filtered. The result is checked against
// the first one.
double rate_on_one_large_image(std::size_t threads) {
  static const support::scratch_folder folder;
  const std::string in = folder.path() / "in.jpg";
  const std::string out = folder.path() / "out.jpg";
  if (!fs::exists(in))
    image::write_image(in, {image::file_format::jpeg, {{random_scene(1, {12'500, 8'000})}}});
  const nlohmann::json said = nlohmann::json::parse(
      output_of(support::process({"yoke", "image", "blur", in, "--out", out, "--devices", "cpu", "--threads",
                                  std::to_string(threads), "--json"})));
  static const std::string first = support::contents_of(out);
  if (support::contents_of(out) != first)
    throw std::runtime_error("the blurred image depends on the threads\n");
  return 100 / said["devices"][0]["seconds"].get<double>();
}

}  // namespace

std::vector<target> add_image_folders() {
  using enum target::sense;
  add_blurrer("yoke", 0, [](const image_job& job) { return job.by_yoke("auto"); });
  if (fs::exists(mogrify)) {
    const std::size_t cores = detail::core_count();
    add_blurrer("magick_threads", 2, [](const image_job& job) { return job.by_imagemagick(1, ""); });
    add_blurrer("magick_processes", 2, [=](const image_job& job) { return job.by_imagemagick(cores, ""); });
    add_blurrer("magick_hasty", 2, [=](const image_job& job) {
      return job.by_imagemagick(cores, "-define png:compression-filter=4 -define png:compression-strategy=3");
    });
  }
  // Under `auto` only the longer job would start a GPU, whose driver takes memory of its own.
  for (const std::size_t images : {100U, 1000U})
    add_measurement(fmt::format("images/memory/{}", images),
                    [=] { return peak_mebibytes_of(image_job(images, ".jpg").by_yoke("cpu")); });
  add_measurement("images/large/one_core", [] { return rate_on_one_large_image(1); });
  add_measurement("images/large/all_cores", [] { return rate_on_one_large_image(detail::core_count()); });
  return {
      {"blurring one 100-megapixel image on one core: megapixels a second", "images/large/one_core"},
      {"the same on all cores, against one",
       "images/large/all_cores",
       {"images/large/one_core"},
       at_least,
       static_cast<double>(detail::core_count()) / 2},
      {"blurring 2-megapixel PNGs: images a second", "images/yoke"},
      {"the same, against ImageMagick",
       "images/yoke",
       {"images/magick_threads", "images/magick_processes"},
       at_least,
       5},
      {"their size, against ImageMagick's",
       "images/yoke/size",
       {"images/magick_processes/size"},
       at_most,
       1.25},
      {"their speed, against ImageMagick told to compress as we do", "images/yoke", {"images/magick_hasty"}},
      {"peak memory for 100 images: MiB", "images/memory/100"},
      {"peak memory for 1,000 images, against 100",
       "images/memory/1000",
       {"images/memory/100"},
       at_most,
       1.1}};
}

}  // namespace yoke::bench
