// `yoke image`, as a user runs it.
#include <set>

#include "image/files/image_file.hpp"
#include "image/filters/filters.hpp"
#include "support/command.hpp"
#include "support/devices.hpp"
#include "support/pictures.hpp"

namespace yoke::apps::image {
namespace {

using namespace support;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class image_folder {
 protected:
  [[nodiscard]] std::string at(const std::string& name) const { return folder_.path() / name; }

  picture put(const std::string& name, const layout& shape = {20, 12},
              file_format format = file_format::png) {
    std::filesystem::create_directories(std::filesystem::path(at(name)).parent_path());
    write_image(at(name), {format, {{random_picture(shape, ++seed_)}}});
    return picture_in(at(name));
  }
  void put_text(const std::string& name) const { static_cast<void>(folder_.write(name, "no image")); }

  [[nodiscard]] std::vector<int> samples_in(const std::string& name) const {
    return samples_of(picture_in(at(name)));
  }

  [[nodiscard]] std::set<std::string> names_in(const std::string& name) const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(at(name)))
      names.insert(entry.path().filename());
    return names;
  }

 private:
  scratch_folder folder_;
  unsigned seed_ = 0;
};

class image_command : public ::testing::Test, protected image_folder {};

TEST_F(image_command, writes_one_file_in_the_format_of_its_extension) {
  const picture source = put("a.png", {20, 12, 3, true, 16});
  EXPECT_THAT(
      command({"image", "blur", at("a.png"), "--out", at("b.PNG"), "--radius", "2", "--repeat", "3"}).out,
      HasSubstr("1 image written"));
  EXPECT_EQ(samples_in("b.PNG"), samples_of(blur(source, 2, 3)));
  const auto as_jpeg = command({"image", "sobel", at("a.png"), "--out", at("c.jpeg")});
  EXPECT_THAT(as_jpeg.err, ::testing::AllOf(HasSubstr("no transparency"), HasSubstr("8 bits")));
  EXPECT_EQ(read_image(at("c.jpeg")).format, file_format::jpeg);
}

TEST_F(image_command, does_a_folder_and_names_what_it_skips) {
  const picture source = put("in/a.png");
  put("in/c.JPG", {20, 12}, file_format::jpeg);
  put("in/really a jpeg.png", {20, 12}, file_format::jpeg);
  for (const char* name : {"in/b.png", "in/._a.png", "in/notes.txt"}) put_text(name);
  const auto result = command({"image", "blur", at("in"), at("absent.png"), "--out", at("new/out"), "--json",
                               "--trace", at("t.json")});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err, ::testing::AllOf(HasSubstr("b.png: this is neither"),
                                           HasSubstr("absent.png: No such"), HasSubstr("notes.txt")));
  EXPECT_THAT(nlohmann::json::parse(result.out)["skipped"], ElementsAre(at("absent.png"), at("in/b.png")));
  EXPECT_THAT(names_in("new/out"), ElementsAre("a.png", "c.JPG", "really a jpeg.png"));
  EXPECT_EQ(samples_in("new/out/a.png"), samples_of(blur(source, 9, 1)));
  EXPECT_EQ(read_image(at("new/out/really a jpeg.png")).format, file_format::jpeg);
  EXPECT_THAT(contents_of(at("t.json")), HasSubstr("decode"));
}

TEST_F(image_command, merges_folders_in_name_order_and_skips_an_unequal_pair) {
  const picture grey = put("a/1.png", {20, 12, 1});
  put("a/2.png");
  const picture rich = put("b/x.png", {20, 12, 3, true, 16});
  put("b/y.png", {12, 20});
  const auto result = command({"image", "merge", at("a"), at("b"), "--out", at("out")});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err, ::testing::ContainsRegex("2.png: its size is 20x12, and that of .*y.png is 12x20"));
  EXPECT_THAT(names_in("out"), ElementsAre("1.png"));
  EXPECT_EQ(samples_in("out/1.png"), samples_of(merge(grey.widened_to(rich.shape()), rich)));

  put("a/3.png");
  expect_refusal(command({"image", "merge", at("a"), at("b"), "--out", at("out")}), 1, "cannot be paired");
  expect_refusal(command({"image", "merge", at("a"), at("b/x.png"), "--out", at("out")}), 2,
                 "two files or two folders");
}

TEST_F(image_command, never_writes_over_an_input_or_another_output) {
  const picture source = put("a/1.png");
  put("b/1.png");
  std::filesystem::create_directory_symlink(at("a"), at("link"));
  std::filesystem::create_symlink(at("a/1.png"), at("page.html"));
  for (const words& asked : {words{"blur", at("a/1.png"), "--out", at("b/../a/1.png")},
                             {"blur", at("a"), "--out", at("link")},
                             {"sobel", at("a"), "--out", at("out"), "--report", at("page.html")},
                             {"merge", at("b"), at("a"), "--out", at("a")}}) {
    expect_refusal(command(words{"image"} + asked), 2, "is an input");
  }
  expect_refusal(command({"image", "blur", at("a"), at("b"), "--out", at("out")}), 2, "two outputs");
  EXPECT_THAT(names_in(""), ElementsAre("a", "b", "link", "page.html"));

  std::filesystem::create_hard_link(at("a/1.png"), at("same.png"));
  EXPECT_EQ(command({"image", "blur", at("a/1.png"), "--out", at("same.png")}).exit_code, 0);
  EXPECT_EQ(samples_in("a/1.png"), samples_of(source));
}

TEST_F(image_command, refuses_what_makes_no_sense) {
  put("a/1.png");
  expect_refusal(command({"image", "blur", at("a/1.png"), "--out", at("b.gif")}), 2, ".png or .jpg");
  expect_refusal(command({"image", "blur", at("a"), "--out", at("b.png")}), 2, "name a folder");
  expect_refusal(command({"image", "blur", at(""), "--out", at("b")}), 1, "holds no file");
  expect_refusal(command({"image", "blur", at("a"), "--out", at("b"), "--radius", "1001"}), 2, "0 to 1000");
}

TEST_F(image_command, leaves_only_whole_images_after_ctrl_c) {
  put("in/0.png", {400, 400});
  for (int i = 1; i < 2000; ++i)
    std::filesystem::create_symlink("0.png", at("in/" + std::to_string(i) + ".png"));
  EXPECT_EQ(interrupted_after("filtering images",
                              {"image", "blur", at("in"), "--repeat", "200", "--out", at("out")})
                .exit_code,
            130);
  EXPECT_LT(names_in("out").size(), 2000);
  for (const std::string& name : names_in("out")) EXPECT_EQ(picture_in(at("out/" + name)).shape().width, 400);
}

TEST_F(image_command, filters_every_frame_of_an_animation) {
  const layout shape{20, 12, 3, true};
  const std::vector<frame> frames{{random_picture(shape, 1), 0x10002}, {random_picture(shape, 2), 0x30004}};
  write_image(at("a.png"), {file_format::png, frames, 5});
  const stored_image source = read_image(at("a.png"));
  const picture still = put("still.png", shape);
  const auto expect_frames = [&](const words& asked, const auto& filter) {
    EXPECT_EQ(command(words{"image"} + asked + words{"--out", at("b.png")}).err, "");
    const stored_image result = read_image(at("b.png"));
    EXPECT_EQ(result.plays, 5);
    ASSERT_EQ(result.frames.size(), 2);
    for (std::size_t i = 0; i < 2; ++i) {
      EXPECT_EQ(result.frames[i].delay, frames[i].delay);
      EXPECT_EQ(samples_of(result.frames[i].pixels), samples_of(filter(source.frames[i].pixels))) << asked[0];
    }
  };
  expect_frames({"blur", at("a.png")}, [](const picture& own) { return blur(own, 9, 1); });
  expect_frames({"merge", at("a.png"), at("still.png")},
                [&](const picture& own) { return merge(own, still); });
  expect_frames({"merge", at("still.png"), at("a.png")},
                [&](const picture& own) { return merge(still, own); });
  EXPECT_THAT(command({"image", "sobel", at("a.png"), "--out", at("b.jpg")}).err,
              HasSubstr("only the first frame"));

  write_image(at("three.png"), {file_format::png, {frames[0], frames[1], frames[0]}});
  EXPECT_THAT(command({"image", "merge", at("a.png"), at("three.png"), "--out", at("c.png")}).err,
              HasSubstr("a.png: it has 2 frames, and " + at("three.png") + " has 3"));
}

TEST_F(image_command, merges_in_the_first_inputs_colour_space) {
  picture linear({4, 4}, {.png_chunks = {{"gAMA", std::string("\0\1\x86\xA0", 4)}}});
  for (std::size_t plane = 0; plane < 3; ++plane) std::ranges::fill(linear.plane(plane), 55);
  write_image(at("linear.png"), {file_format::png, {{linear}}});
  write_image(at("black.png"), {file_format::png, {{picture({4, 4})}}});
  EXPECT_EQ(command({"image", "merge", at("black.png"), at("linear.png"), "--out", at("b.png")}).exit_code,
            0);
  EXPECT_THAT(samples_in("b.png"), ::testing::Each(128));
}

TEST_F(image_command, shares_one_image_among_the_threads) {
  const picture source = put("a.png", {1500, 1500, 1});
  const auto threads_in = [&](const std::string& devices) {
    EXPECT_EQ(command({"image", "blur", at("a.png"), "--repeat", "20", "--threads", "3", "--devices", devices,
                       "--out", at("b.png"), "--trace", at("t.json")})
                  .exit_code,
              0);
    EXPECT_EQ(samples_in("b.png"), samples_of(blur(source, 9, 20)));
    const nlohmann::json trace = nlohmann::json::parse(contents_of(at("t.json")));
    std::set<int> threads;
    for (const nlohmann::json& event : trace["traceEvents"]) {
      if (event["name"].get<std::string>().starts_with("map_overlap"))
        threads.insert(event["tid"].get<int>());
    }
    return threads.size();
  };
  EXPECT_THAT(threads_in("cpu"), ::testing::AnyOf(2, 3));
  EXPECT_LE(threads_in("seq"), 1);
}

class image_commands : public device_test, protected image_folder {};
INSTANTIATE_TEST_SUITE_P(on, image_commands, ::testing::ValuesIn(device_names()), test_name_of);

TEST_P(image_commands, share_a_folder_between_the_cores_and_the_device) {
  std::vector<picture> sources;
  sources.reserve(12);
  for (std::size_t i = 0; i < 12; ++i)
    sources.push_back(put("in/" + std::to_string(i) + ".png", {60 + i, 50}));
  const nlohmann::json done =
      json_from({"image", "blur", at("in"), "--out", at("out"), "--devices", cpu_and_gpu()});
  EXPECT_EQ(done["devices"].back()["name"], gpu());
  for (std::size_t i = 0; i < sources.size(); ++i)
    EXPECT_EQ(samples_in("out/" + std::to_string(i) + ".png"), samples_of(blur(sources[i], 9, 1)));
}

}  // namespace
}  // namespace yoke::apps::image
