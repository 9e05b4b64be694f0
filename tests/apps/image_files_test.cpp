// Image files come out as another decoder reads them, and damaged ones are refused.
#include <cstdio>

#include <jpeglib.h>
#include <lcms2.h>
#include <stb/stb_image.h>
#include <zlib.h>

#include "common/data_error.hpp"
#include "image/files/image_file.hpp"
#include "support/helpers.hpp"
#include "support/pictures.hpp"
#include "support/process.hpp"
#include "support/published.hpp"

namespace yoke::apps::image {
namespace {

using namespace std::string_literals;
using support::contents_of;
using support::picture_in;
using support::random_picture;
using support::samples_of;
using support::throws_with;

// As stb_image has it, which shares no code with our decoders and ignores the orientation.
picture read_by_stb(const std::string& path) {
  int width = 0;
  int height = 0;
  const std::unique_ptr<std::uint16_t, decltype(&stbi_image_free)> pixels(
      stbi_load_16(path.c_str(), &width, &height, nullptr, 4), stbi_image_free);
  if (!pixels) throw std::runtime_error(path + ": " + stbi_failure_reason());
  picture image({static_cast<std::size_t>(width), static_cast<std::size_t>(height), 3, true, 16});
  for (std::size_t i = 0; i < 4 * image.shape().pixels(); ++i) image.plane(i % 4)[i / 4] = pixels.get()[i];
  return image;
}

// In steps of 8 bits.
double largest_difference(const picture& ours, const picture& wide) {
  EXPECT_EQ(std::pair(ours.shape().width, ours.shape().height),
            std::pair(wide.shape().width, wide.shape().height));
  const picture widened = ours.widened_to({ours.shape().width, ours.shape().height, 3, true, 16});
  int largest = 0;
  for (std::size_t plane = 0; plane < 4; ++plane) {
    for (const sample* other = wide.plane(plane).data(); const sample own : widened.plane(plane))
      largest = std::max(largest, std::abs(own - *other++));
  }
  return largest / 257.0;
}

std::string big_endian(std::size_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

std::string png_chunk(const std::string& kind_and_data) {
  const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(kind_and_data.data()), kind_and_data.size());
  return big_endian(kind_and_data.size() - 4) + kind_and_data + big_endian(sum);
}

std::string exif_saying(char orientation) {
  return "MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0"s + orientation + "\0\0\0\0\0\0"s;
}

class image_files : public ::testing::Test {
 protected:
  [[nodiscard]] std::string bytes_of(const picture& image, file_format format,
                                     std::size_t quality = 100) const {
    write_image(path_, {format, {{image}}}, quality);
    return contents_of(path_);
  }
  [[nodiscard]] picture from(const std::string& bytes) const { return picture_in(folder_.write("a", bytes)); }
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  support::scratch_folder folder_;
  std::string path_ = folder_.path() / "a";
};

TEST_F(image_files, keep_every_layout_as_png) {
  for (unsigned kind = 0; kind < 8; ++kind) {
    const picture image =
        random_picture({33, 7, kind % 2 == 0 ? 1U : 3U, kind % 4 >= 2, kind < 4 ? 8U : 16U});
    const picture back = from(bytes_of(image, file_format::png));
    EXPECT_EQ(back.shape(), image.shape());
    EXPECT_EQ(samples_of(back), samples_of(image));
    EXPECT_EQ(largest_difference(image, read_by_stb(path())), 0);
  }
}

TEST_F(image_files, show_transparency_on_white_as_jpeg) {
  picture image({8, 8, 1, true, 16});
  std::ranges::fill(image.plane(0), 100 * 257);
  std::ranges::fill(image.plane(1), 65535 / 5);
  EXPECT_THAT(samples_of(from(bytes_of(image, file_format::jpeg))), ::testing::Each(100 / 5 + 255 * 4 / 5));
}

TEST_F(image_files, pass_a_colour_profile_on) {
  const picture image = random_picture({300, 200});
  picture tagged(image.shape(), {std::string(70'000, 7), {{"gAMA", big_endian(45455)}}});
  for (std::size_t plane = 0; plane < 3; ++plane)
    std::ranges::copy(image.plane(plane), tagged.plane(plane).begin());
  for (const file_format format : {file_format::png, file_format::jpeg}) {
    const picture back = from(bytes_of(tagged, format));
    EXPECT_EQ(back.space().icc_profile, tagged.space().icc_profile);
    EXPECT_EQ(back.space().png_chunks.contains("gAMA"), format == file_format::png);
    EXPECT_LE(largest_difference(image, read_by_stb(path())), 4);
  }
}

constexpr std::size_t after_png_header = 33;

std::string words_of(std::initializer_list<std::size_t> numbers) {
  std::string all;
  for (const std::size_t each : numbers) all += big_endian(each);
  return all;
}

picture filled_with(const std::vector<sample>& colour, const colour_space& space = {}, unsigned depth = 8) {
  picture image({8, 8, colour.size(), false, depth}, space);
  for (std::size_t plane = 0; plane < colour.size(); ++plane)
    std::ranges::fill(image.plane(plane), colour[plane]);
  return image;
}

auto is_filled_with(const std::vector<sample>& colour, double tolerance) {
  return ::testing::Pointwise(::testing::DoubleNear(tolerance), samples_of(filled_with(colour)));
}

const std::string adobe_primaries = words_of({31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000});

TEST_F(image_files, keep_every_chunk_about_colour_as_png) {
  const std::string plain = bytes_of(random_picture({3, 3}), file_format::png);
  for (const std::string& chunk :
       {"gAMA" + big_endian(100'000), "cHRM" + adobe_primaries, "sRGB\1"s, "cICP\11\20\0\1"s}) {
    const picture read = from(std::string(plain).insert(after_png_header, png_chunk(chunk)));
    EXPECT_THAT(bytes_of(read, file_format::png), ::testing::HasSubstr(png_chunk(chunk)));
  }
}

TEST_F(image_files, look_the_same_as_jpeg_whatever_their_gamma_and_primaries) {
  const auto through_jpeg = [&](const picture& image) { return from(bytes_of(image, file_format::jpeg)); };
  const colour_space linear{.png_chunks = {{"gAMA", big_endian(100'000)}}};
  EXPECT_THAT(samples_of(through_jpeg(filled_with({55}, linear))), is_filled_with({128}, 1));
  EXPECT_THAT(samples_of(through_jpeg(filled_with({14146, 199, 65535}, linear, 16))),
              is_filled_with({128, 10, 255}, 2));
  const colour_space usual{.png_chunks = {{"gAMA", big_endian(45455)}}};
  EXPECT_THAT(samples_of(through_jpeg(filled_with({10}, usual))), is_filled_with({10}, 0));

  // Light of (0.2159, 0.3515, 0.2159) in Adobe's primaries is (0.1619, 0.3515, 0.2101) in sRGB's.
  const picture wide =
      through_jpeg(filled_with({128, 160, 128}, {.png_chunks = {{"cHRM", adobe_primaries}}}));
  EXPECT_THAT(samples_of(wide), is_filled_with({128, 160, 128}, 1));
  EXPECT_THAT(samples_of(converted(wide, {}, 3)), is_filled_with({112, 160, 126}, 2));
  EXPECT_THAT([&] { return through_jpeg(filled_with({9, 9, 9}, {.png_chunks = {{"cICP", "\11\20\0\1"s}}})); },
              throws_with<data_error>("cICP"));
}

// Of a press whose cyan is the sRGB colour (0, 150, 220), and whose other inks leave no mark.
std::string cyan_press_profile() {
  const auto colour_of = [](const cmsUInt16Number* inks, cmsUInt16Number* lab, void*) {
    const cmsCIELab colour = inks[0] == 0 ? cmsCIELab{100, 0, 0} : cmsCIELab{58.0, -14.3, -45.5};
    cmsFloat2LabEncoded(lab, &colour);
    return 1;
  };
  cmsHPROFILE profile = cmsCreateProfilePlaceholder(nullptr);
  cmsSetProfileVersion(profile, 4.3);
  cmsSetDeviceClass(profile, cmsSigOutputClass);
  cmsSetColorSpace(profile, cmsSigCmykData);
  cmsSetPCS(profile, cmsSigLabData);
  cmsPipeline* table = cmsPipelineAlloc(nullptr, 4, 3);
  cmsStage* grid = cmsStageAllocCLut16bit(nullptr, 2, 4, 3, nullptr);
  cmsStageSampleCLut16bit(grid, colour_of, nullptr, 0);
  for (cmsStage* stage :
       {cmsStageAllocToneCurves(nullptr, 4, nullptr), grid, cmsStageAllocToneCurves(nullptr, 3, nullptr)})
    cmsPipelineInsertStage(table, cmsAT_END, stage);
  cmsWriteTag(profile, cmsSigAToB0Tag, table);
  std::string bytes(10'000, '\0');
  auto size = static_cast<cmsUInt32Number>(bytes.size());
  cmsSaveProfileToMem(profile, bytes.data(), &size);
  cmsPipelineFree(table);
  cmsCloseProfile(profile);
  return bytes.substr(0, size);
}

std::string cyan_jpeg(const std::string& profile) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  std::array<unsigned char, 20'000> bytes{};
  unsigned char* start = bytes.data();
  unsigned long size = bytes.size();
  jpeg_mem_dest(&jpeg, &start, &size);
  jpeg.image_width = jpeg.image_height = 8;
  jpeg.input_components = 4;
  jpeg.in_color_space = JCS_CMYK;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 100, TRUE);
  jpeg_start_compress(&jpeg, TRUE);
  if (!profile.empty())
    jpeg_write_icc_profile(&jpeg, reinterpret_cast<const JOCTET*>(profile.data()),
                           static_cast<unsigned>(profile.size()));
  std::array<JSAMPLE, 32> row{};
  for (std::size_t i = 0; i < row.size(); ++i) row.at(i) = i % 4 == 0 ? 0 : 255;
  while (jpeg.next_scanline < 8) jpeg_write_scanlines(&jpeg, std::array{row.data()}.data(), 1);
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return {start, start + size};
}

TEST_F(image_files, turn_inks_into_light_by_their_profile) {
  const picture by_profile = from(cyan_jpeg(cyan_press_profile()));
  EXPECT_THAT(samples_of(by_profile), is_filled_with({0, 150, 220}, 5));
  EXPECT_EQ(by_profile.space().icc_profile, "");
  EXPECT_THAT(samples_of(from(cyan_jpeg(""))), is_filled_with({0, 255, 255}, 0));
  EXPECT_THAT([&] { return from(cyan_jpeg("no profile")); }, throws_with<data_error>("profile is damaged"));
}

TEST_F(image_files, leave_out_a_profile_for_other_colours) {
  const picture stale = filled_with({200, 50, 20}, {cyan_press_profile()});
  for (const file_format format : {file_format::jpeg, file_format::png}) {
    const picture read = from(bytes_of(stale, format));
    EXPECT_EQ(read.space().icc_profile, "");
    EXPECT_THAT(samples_of(converted(read, {}, 3)), is_filled_with({200, 50, 20}, 3));
  }
}

// A frame of one row. Its pixels are indices into a palette.
std::string frame_chunks(std::size_t sequence, std::size_t left, char disposal, char blend,
                         const std::string& pixels) {
  const std::string row = '\0' + pixels;
  std::string packed(100, '\0');
  uLongf size = packed.size();
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(row.data()),
           row.size());
  packed.resize(size);
  return png_chunk("fcTL" + words_of({sequence, pixels.size(), 1, left, 0, sequence}) + disposal + blend) +
         png_chunk((sequence == 0 ? "IDAT" : "fdAT" + big_endian(sequence + 1)) + packed);
}

TEST_F(image_files, give_each_frame_of_an_animation_as_it_is_shown) {
  // Opaque red, opaque blue, and a fifth of green.
  const std::string start = "\x89PNG\r\n\x1A\n" + png_chunk("IHDR" + words_of({2, 1}) + "\10\3\0\0\0"s) +
                            png_chunk("acTL" + words_of({4, 7})) +
                            png_chunk("PLTE\377\0\0\0\0\377\0\377\0"s) + png_chunk("tRNS\377\377\63");
  const std::string first = frame_chunks(0, 0, 0, 0, "\0\0"s);
  const std::string middle = frame_chunks(1, 1, 2, 1, "\2") + frame_chunks(3, 0, 1, 0, "\1");
  const auto frames_in = [&](const std::string& chunks) {
    static_cast<void>(from(start + chunks + png_chunk("IEND")));
    return read_image(path());
  };
  const stored_image read = frames_in(first + middle + frame_chunks(5, 1, 0, 0, "\2"));
  const std::vector<std::vector<int>> shown{{255, 255, 0, 0, 0, 0, 255, 255},
                                            {255, 204, 0, 51, 0, 0, 255, 255},
                                            {0, 255, 0, 0, 255, 0, 255, 255},
                                            {0, 0, 0, 255, 0, 0, 0, 51}};
  ASSERT_EQ(read.frames.size(), shown.size());
  for (std::size_t i = 0; i < shown.size(); ++i) EXPECT_EQ(samples_of(read.frames[i].pixels), shown[i]) << i;
  EXPECT_EQ(read.plays, 7);
  EXPECT_EQ(read.frames[2].delay, 3);

  const std::string cover = first.substr(first.find("IDAT") - 4);
  const stored_image covered = frames_in(cover + middle + middle);
  ASSERT_EQ(covered.frames.size(), 5);
  EXPECT_EQ(covered.frames[0].delay, std::nullopt);
  EXPECT_THAT(samples_of(covered.frames[1].pixels), ::testing::ElementsAre(0, 0, 0, 255, 0, 0, 0, 51));
  EXPECT_THAT([&] { return frames_in(first + middle); }, throws_with<data_error>("a frame is missing"));
  EXPECT_THAT([&] { return frames_in(first + middle + frame_chunks(5, 2, 0, 0, "\2")); },
              throws_with<data_error>("outside the image"));
}

TEST_F(image_files, are_turned_upright_from_all_eight_orientations) {
  picture image({3, 2, 1});
  std::ranges::copy(std::array<sample, 6>{1, 2, 3, 4, 5, 6}, image.plane(0).begin());
  const std::string png = bytes_of(image, file_format::png);
  const std::string jpeg = bytes_of(image, file_format::jpeg);
  const std::vector<int> as_jpeg = samples_of(from(jpeg));
  const std::vector<std::vector<int>> upright{{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                                              {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                                              {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  for (char orientation = 1; const std::vector<int>& expected : upright) {
    const std::string exif = exif_saying(orientation);
    const picture turned = from(std::string(png).insert(after_png_header, png_chunk("eXIf" + exif)));
    EXPECT_EQ(samples_of(turned), expected) << int{orientation};
    EXPECT_EQ(turned.shape().width, orientation++ < 5 ? 3 : 2);
    const std::vector<int> seen =
        samples_of(from(std::string(jpeg).insert(2, "\xFF\xE1\0\42Exif\0\0"s + exif)));
    for (std::size_t i = 0; i < seen.size(); ++i)
      EXPECT_EQ(seen[i], as_jpeg.at(static_cast<std::size_t>(expected[i] - 1)));
  }
}

TEST_F(image_files, are_refused_wherever_they_are_cut_short) {
  for (const file_format format : {file_format::png, file_format::jpeg}) {
    const std::string whole = bytes_of(random_picture({9, 9}), format);
    const std::size_t needless = format == file_format::png ? 4 : 0;  // the checksum of an empty last chunk
    for (std::size_t size = 0; size < whole.size() - needless; ++size)
      EXPECT_THAT([&] { return from(whole.substr(0, size)); }, throws_with<data_error>(path())) << size;
  }
  EXPECT_THAT([&] { return from("GIF89a"); }, throws_with<data_error>("neither a PNG nor a JPEG"));
}

TEST_F(image_files, may_have_a_little_padding_as_jpeg) {
  const std::string jpeg = bytes_of(random_picture({9, 9}), file_format::jpeg);
  const auto padded = [&](const char* marker, std::size_t bytes) {
    return from(std::string(jpeg).insert(jpeg.rfind(marker), bytes, '\0'));
  };
  EXPECT_EQ(samples_of(padded("\xFF\xDB", 100)), samples_of(from(jpeg)));
  EXPECT_EQ(samples_of(padded("\xFF\xD9", 8)), samples_of(from(jpeg)));
  EXPECT_THAT([&] { return padded("\xFF\xD9", 100); }, throws_with<data_error>("damaged"));
}

TEST_F(image_files, are_refused_as_png_if_a_pixel_has_changed) {
  std::string png = bytes_of(random_picture({9, 9}), file_format::png);
  png[png.size() / 2] ^= 4;
  EXPECT_THAT([&] { return from(png); }, throws_with<data_error>("damaged"));
}

TEST_F(image_files, are_refused_from_the_header_over_500_megapixels) {
  const auto png_of = [](std::size_t height) {
    return "\x89PNG\r\n\x1A\n" +
           png_chunk("IHDR" + big_endian(25'000) + big_endian(height) + "\10\2\0\0\0"s) + png_chunk("IDAT");
  };
  EXPECT_THAT([&] { return from(png_of(20'001)); }, throws_with<data_error>("25000x20001", "500 megapixels"));
  EXPECT_THAT([&] { return from(png_of(20'000)); }, throws_with<data_error>("damaged"));
  std::string jpeg = bytes_of(random_picture({9, 9}), file_format::jpeg);
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xF0\0\xF0\0"s);
  EXPECT_THAT([&] { return from(jpeg); }, throws_with<data_error>("61440x61440", "500 megapixels"));
}

std::vector<std::string> published_images(file_format format) {
  std::vector<std::string> files;
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(support::published_file("images"), absent)) {
    if (format_named_by(entry.path()) == format) files.push_back(entry.path());
  }
  return files;
}

TEST(published_pngs, decode_to_what_another_decoder_gives) {
  const std::vector<std::string> files = published_images(file_format::png);
  if (files.empty()) GTEST_SKIP() << "no published images";
  for (const std::string& file : files)
    EXPECT_EQ(largest_difference(picture_in(file), read_by_stb(file)), 0) << file;
}

// ImageMagick also turns them. stb_image shares no library with us, and rounds differently by up to 3.
TEST(published_jpegs, decode_upright_to_what_other_decoders_give) {
  const std::string convert = "/usr/bin/convert";
  const std::vector<std::string> files = published_images(file_format::jpeg);
  if (files.empty() || !std::filesystem::exists(convert))
    GTEST_SKIP() << "no published images, or no ImageMagick";
  const support::scratch_folder folder;
  const std::string upright = folder.path() / "upright.png";
  for (const std::string& file : files) {
    const picture ours = picture_in(file);
    ASSERT_EQ(support::process(
                  {convert, file, "-auto-orient", "-colorspace", "sRGB", "-quality", "1", "PNG24:" + upright})
                  .wait()
                  .exit_code,
              0);
    EXPECT_LE(largest_difference(ours, read_by_stb(upright)), 2) << file;
    if (file.ends_with("Landscape_3.jpg") || file.ends_with("Landscape_6.jpg")) continue;
    EXPECT_LE(largest_difference(ours, read_by_stb(file)), 3) << file;
  }
}

}  // namespace
}  // namespace yoke::apps::image
