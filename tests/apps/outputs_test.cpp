// What the commands write over, and what they leave alone.
#include <sys/xattr.h>

#include "flow/streams.hpp"
#include "image/files/image_file.hpp"
#include "support/command.hpp"
#include "support/pictures.hpp"

namespace yoke::apps {
namespace {

using namespace support;

class outputs : public ::testing::Test {
 protected:
  [[nodiscard]] std::string at(const std::string& name) const { return folder_.path() / name; }
  [[nodiscard]] std::string put(const std::string& name, std::string_view text) const {
    return folder_.write(name, text);
  }

  // `asked` ends with the option that names the output.
  void expect_guarded(const words& asked, const std::string& name, const std::string& other_contents) const {
    const words whole = asked + words{put(name, other_contents)};
    expect_refusal(command(whole), 2, name + ": it is not a");
    EXPECT_EQ(contents_of(at(name)), other_contents);

    std::filesystem::resize_file(at(name), 0);
    EXPECT_EQ(command(whole).exit_code, 0) << name;
    std::ofstream(at(name), std::ios::app) << "123456789\n";
    EXPECT_EQ(command(whole).exit_code, 0) << name;
    EXPECT_THAT(contents_of(at(name)), ::testing::Not(::testing::EndsWith("123456789\n")));
  }

 private:
  scratch_folder folder_;
};

TEST_F(outputs, of_the_ants_replace_only_their_own_kind) {
  const std::string jobs = "job,time,weight,due\nZo\u00EB,3,1,2\nb,2,5,2\n";
  const words ants{"aco", put("jobs.csv", jobs), "--iterations", "1"};
  expect_guarded(ants + words{"--out"}, "one.csv", jobs);
  expect_guarded(words{"aco", at("jobs.csv"), at("jobs.csv"), "--out"}, "two.csv", "team,attack,defence\n");
  expect_guarded(ants + words{"--plot"}, "logo.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>");
  expect_guarded(ants + words{"--trace"}, "ratings.json", R"({"teams": []})");
  expect_guarded(ants + words{"--report"}, "index.html", "<!DOCTYPE html>\n<title>Home</title>");
  std::filesystem::rename(at("ratings.json"), at("trace"));
  expect_refusal(command(ants + words{"--report", at("trace")}), 2, "is not a report");
  EXPECT_THAT(command(ants + words{"--out", "/dev/stdout"}).out, ::testing::HasSubstr("position,job"));
}

TEST_F(outputs, that_are_images_replace_no_photograph) {
  for (const auto& [name, format] :
       {std::pair{"b.png", image::file_format::png}, {"b.jpg", image::file_format::jpeg}}) {
    image::write_image(at("a"), {format, {{random_picture({20, 12})}}});
    std::string photograph = contents_of(at("a"));
    photograph.replace(photograph.find("Yoke"), 4, "GIMP");
    expect_guarded({"image", "sobel", at("a"), "--out"}, name, photograph);
  }
  std::filesystem::create_directory(at("album"));
  const std::string kept = put("album/b.jpg", "\xFF\xD8 a photograph");
  expect_refusal(command({"image", "blur", at("b.png"), at("b.jpg"), "--out", at("album")}), 2, kept);
  EXPECT_FALSE(std::filesystem::exists(at("album/b.png")));
}

TEST_F(outputs, that_are_streams_replace_no_data_and_no_model) {
  const std::string model =
      R"(<FlowModelInfo><NumData>2</NumData><DataType>FLOAT</DataType><NumInput>1</NumInput><NumOutput>1</NumOutput>
      <ShaderProgram>YOKE_KERNEL void f(YOKE_GLOBAL float* x, YOKE_GLOBAL float* y) { y[global_id()] = x[global_id()]; }</ShaderProgram>
      <FunctionName>f</FunctionName><LangType>SHADERLANG_YOKE</LangType><Dimension>1</Dimension><Threads>2</Threads><Blocks>1</Blocks></FlowModelInfo>)";
  const words run{"flow", "run", put("m.xml", model), "--input", put("x.txt", "-1e30\ninf\n"), "--output"};
  expect_refusal(command(run + words{put("other.XML", model)}), 2, "other.XML: name a .npy file");
  expect_refusal(command(run + words{at("new.png")}), 2, "new.png: name a .npy file");
  expect_guarded(run, "notes.txt", "1\n2\nand so on\n");
  if (getxattr(at("x.txt").c_str(), "user.any", nullptr, 0) < 0 && errno == ENOTSUP)
    GTEST_SKIP() << "the temporary folder has no extended attributes";
  expect_guarded(run, "samples.txt", "1\n2\n");
  expect_guarded(run, "samples.npy", flow::as_npy(std::vector{1.F, 2.F}, {}));
}

TEST_F(outputs, stay_whole_when_a_write_fails) {
  const words ants{"aco", "--iterations", "1", "--plot", at("plot.svg")};
  ASSERT_EQ(command(ants).exit_code, 0);
  const std::string before = contents_of(at("plot.svg"));
  const outcome cut_short =
      process(words{"/usr/bin/env", "prlimit", "--fsize=1000", beside_this_program("yoke")} + ants).wait();
  expect_refusal(cut_short, 1, "plot.svg: File too large");
  EXPECT_EQ(contents_of(at("plot.svg")), before);
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(at(""))), 1);
}

}  // namespace
}  // namespace yoke::apps
