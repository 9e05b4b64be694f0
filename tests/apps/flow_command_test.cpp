// `yoke flow`, and its streams as people save them.
#include "common/data_error.hpp"
#include "flow/streams.hpp"
#include "support/command.hpp"
#include "support/devices.hpp"

namespace yoke::apps::flow {
namespace {

using namespace std::string_literals;
using support::expect_refusal;
using support::throws_with;
using support::words;
using support::operator+;

flow_stream numbers_in(std::string_view text, flow_type type = flow_type::float32,
                       const text_style& style = {}) {
  const support::scratch_folder folder;
  return read_numbers(folder.write("x.txt", text), type, style);
}

std::string npy_file(const std::string& dictionary, const std::string& data) {
  return "\x93NUMPY\1\0"s + static_cast<char>(dictionary.size()) + '\0' + dictionary + data;
}

shaped_stream array_in(const std::string& bytes, flow_type type) {
  const support::scratch_folder folder;
  return read_npy(folder.write("x.npy", bytes), type);
}

TEST(text_streams, take_any_usual_spelling) {
  const flow_stream clean = std::vector{1.5F, -2.F, 1000.F};
  for (const char* text :
       {"1.5\n-2\n1000\n", "\uFEFF1.5\r\n-2\r\n1000", "Samples, 2 of 3\nx\n\n 1.5\t\r-2.0\r\r+1e3\r",
        "# a note\n\"1.5\",\n\u22122;;\n,,\n1.0E+03 # last"})
    EXPECT_EQ(numbers_in(text), clean) << text;
  EXPECT_EQ(numbers_in("1,5\n-2\n1000\n", flow_type::float32, {.has_decimal_commas = true}), clean);
  EXPECT_EQ(numbers_in("-3.000000000000000000e+00\n9223372036854775807", flow_type::int64),
            flow_stream(std::vector<std::int64_t>{-3, INT64_MAX}));
  EXPECT_EQ(numbers_in("inf\n1e-60"), flow_stream(std::vector{INFINITY, 0.F}));
}

TEST(text_streams, are_refused_by_line_and_cause) {
  for (const auto& [line, cause] : {std::pair{"0,5", "--decimal-comma"},
                                    {"1,234.5", "not in groups"},
                                    {"1 2", "one a line"},
                                    {"two", "not a number"},
                                    {"#N/A", "not a number"},
                                    {"#DIV/0!", "not a number"},
                                    {"#NAME?", "no gap"},
                                    {"\"\"", "no gap"},
                                    {"1.#INF", "not a number"},
                                    {"1.000", "may be in thousands"},
                                    {"2.5", "does not fit the model's DataType, UCHAR"},
                                    {"256", "does not fit"},
                                    {"-1", "does not fit"},
                                    {"nan", "does not fit"}}) {
    const std::string text = "1\n\n"s + line;
    EXPECT_THAT([&] { return numbers_in(text, flow_type::uint8); },
                throws_with<data_error>("x.txt: line 3", cause));
  }
  EXPECT_THAT([] { return numbers_in("x\nNA\n1"); }, throws_with<data_error>("line 2", "no gap"));
  EXPECT_THAT([] { return numbers_in("1e39"); }, throws_with<data_error>("does not fit"));
  EXPECT_THAT([] { return numbers_in("1.000", flow_type::int32, {.has_decimal_commas = true}); },
              throws_with<data_error>("has a point"));
  EXPECT_THAT([] { return numbers_in("x\n"); }, throws_with<data_error>("no line"));
}

TEST(streams_in_files, read_back_the_same) {
  for (const flow_stream& each : {flow_stream(std::vector{0.1F, -1e-38F}),
                                  {std::vector{1.0 / 3, 1e300}},
                                  {std::vector<std::int8_t>{-128, 65}},
                                  {std::vector{UINT64_MAX, 0UL}}}) {
    const auto type = static_cast<flow_type>(each.index());
    EXPECT_EQ(numbers_in(as_numbers(each, {}), type), each);
    EXPECT_EQ(array_in(as_npy(each, {}), type).values, each);
    EXPECT_THAT(array_in(as_npy(each, {2, 1}), type).shape, ::testing::ElementsAre(2, 1));
  }
  EXPECT_EQ(
      as_npy(std::vector<std::uint8_t>{7}, {}),
      npy_file("{'descr': '<u1', 'fortran_order': False, 'shape': (1,), }" + std::string(60, ' ') + '\n',
               "\7"));
}

TEST(npy_streams, take_any_byte_order_layout_and_type_that_fits) {
  const std::string by_columns =
      npy_file("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }", "\0\1\0\4\0\2\0\5\0\3\1\0"s);
  EXPECT_EQ(array_in(by_columns, flow_type::float32).values,
            flow_stream(std::vector<float>{1, 2, 3, 4, 5, 256}));
  EXPECT_THAT([&] { return array_in(by_columns, flow_type::uint8); },
              throws_with<data_error>("element 5 is 256"));
  for (std::size_t size = 0; size < by_columns.size(); ++size)
    EXPECT_THROW(static_cast<void>(array_in(by_columns.substr(0, size), flow_type::float32)), data_error)
        << size;
  EXPECT_THAT(
      [] {
        return array_in(npy_file("{'descr': '<c8', 'fortran_order': False, 'shape': (0,)}", ""),
                        flow_type::float32);
      },
      throws_with<data_error>("dtype is \"<c8\""));
}

TEST(streams_in_files, are_refused_if_a_whole_number_would_change) {
  for (const std::string line : {"16777217", "-123456789", "16777217.0", "1.677721700000000000e+07"})
    EXPECT_THAT([&] { return numbers_in("0.5\n" + line); },
                throws_with<data_error>("x.txt: line 2", "FLOAT"));
  EXPECT_THAT([] { return numbers_in("9007199254740993", flow_type::float64); },
              throws_with<data_error>("DOUBLE"));
  EXPECT_EQ(numbers_in("16777218\n30000000000\n6.02214076e23\n16777217.25"),
            flow_stream(std::vector{16777218.F, 3e10F, 6.02214076e23F, 16777218.F}));

  for (const flow_stream& each : {flow_stream(std::vector{1, 16777217}), {std::vector{1.0, 16777217.0}}})
    EXPECT_THAT([&] { return array_in(as_npy(each, {}), flow_type::float32); },
                throws_with<data_error>("x.npy: element 1 is 16777217"));
  EXPECT_THAT([] { return array_in(as_npy(std::vector{UINT64_MAX}, {}), flow_type::float64); },
              throws_with<data_error>("DOUBLE"));
  EXPECT_EQ(array_in(as_npy(std::vector{0.5, 16777217.0}, {}), flow_type::float32).values,
            flow_stream(std::vector{0.5F, 16777216.F}));
}

TEST(npy_streams, are_refused_by_their_header_alone) {
  const auto header_of = [](const std::string& shape) {
    return npy_file("{'descr': '<f4', 'fortran_order': False, 'shape': (" + shape + "), }", "");
  };
  const support::scratch_folder folder;
  EXPECT_THAT([&] { return read_npy(folder.write("x.npy", header_of("1000, 1000")), flow_type::float32, 8); },
              throws_with<data_error>("1000000 elements, and NumData asks for 8, or 256"));
  EXPECT_THAT([&] { return array_in(header_of("5000000000,"), flow_type::float32); },
              throws_with<data_error>("16 GiB"));
}

class flow_files {
 public:
  [[nodiscard]] std::string at(const std::string& name) const { return folder_.path() / name; }

  [[nodiscard]] words adding(
      const words& more, std::string_view body = "s[global_id()] = a[global_id()] + b[global_id()];") const {
    const std::string model = fmt::format(
        R"(<FlowModelInfo><NumData>2</NumData><DataType>INT</DataType><NumInput>2</NumInput><NumOutput>1</NumOutput>
      <ShaderProgram>YOKE_KERNEL void add(YOKE_GLOBAL int* a, YOKE_GLOBAL int* b, YOKE_GLOBAL int* s) {{ {} }}</ShaderProgram>
      <FunctionName>add</FunctionName><LangType>SHADERLANG_YOKE</LangType><Dimension>1</Dimension><Threads>2</Threads><Blocks>1</Blocks></FlowModelInfo>)",
        body);
    return words{"flow", more.empty() ? "check" : "run", folder_.write("m.xml", model)} + more;
  }

  [[nodiscard]] words inputs(std::string_view first = "1\n2\n") const {
    return {"--input", folder_.write("a.txt", first),
            folder_.write("b.npy", as_npy(std::vector{10.0, 20.0}, {1, 2}))};
  }

 private:
  support::scratch_folder folder_;
};

YOKE_ON_EVERY_DEVICE(flow_commands);

TEST_P(flow_commands, write_what_the_last_iteration_wrote) {
  const flow_files files;
  const nlohmann::json said =
      support::json_from(files.adding(files.inputs() + words{"--output", files.at("s.txt"), "--iterations",
                                                             "3", "--swap", "0:1", "--devices", gpu()}));
  EXPECT_EQ(said["device"], gpu());
  EXPECT_EQ(support::contents_of(files.at("s.txt")), "13\n26\n");
  EXPECT_EQ(support::command(
                files.adding(files.inputs() + words{"--output", files.at("s.NPY"), "--devices", gpu()}))
                .exit_code,
            0);
  EXPECT_EQ(support::contents_of(files.at("s.NPY")), as_npy(std::vector{11, 22}, {1, 2}));
}

TEST_P(flow_commands, remark_on_threads_that_may_not_suit_the_streams) {
  const flow_files files;
  const std::string square = files.at("square.npy");
  std::ofstream(square) << as_npy(std::vector<int>(16), {});
  EXPECT_THAT(support::command(files.adding({"--input", square, square, "--output", files.at("s.txt"),
                                             "--devices", gpu()}))
                  .err,
              ::testing::HasSubstr("Threads makes 2 work-items for streams of 16 elements"));
}

TEST_P(flow_commands, remark_on_elements_that_too_few_threads_leave_unwritten) {
  const flow_files files;
  const auto remarks_with = [&](const std::string& threads, std::string_view body) {
    const words asked = files.adding(
        {"--input", files.at("x.npy"), files.at("x.npy"), "--output", files.at("s.txt"), "--devices", gpu()},
        body);
    std::string model = support::contents_of(files.at("m.xml"));
    std::ofstream(files.at("m.xml")) << model.replace(model.find("<Threads>2") + 9, 1, threads);
    std::ofstream(files.at("x.npy")) << as_npy(std::vector<int>(16, 1), {});
    return support::command(asked).err;
  };
  for (const std::string threads : {"4", "8", "15"})
    EXPECT_THAT(remarks_with(threads, "s[global_id()] = 1;"),
                ::testing::ContainsRegex("Threads makes " + threads + " .*s.txt ends in zeros"));
  EXPECT_THAT(remarks_with("8", "s[global_id()] = s[global_id() + 8] = 1;"),
              ::testing::Not(::testing::HasSubstr("Threads")));
}

TEST_P(flow_commands, run_a_model_as_the_first_release_saved_it) {
  const support::scratch_folder folder;
  const std::string model = folder.write("m.xml", R"(<?xml version="1.0"?>
<FlowModelInfo>
  <NumData>4</NumData>
  <DataType>FLOAT</DataType>
  <NumInput>1</NumInput>
  <NumOutput>1</NumOutput>
  <ShaderProgram><![CDATA[YOKE_KERNEL void scale(YOKE_GLOBAL const float* x, YOKE_GLOBAL const float* c, YOKE_GLOBAL float* y) {
  y[global_id()] = c[0] * x[global_id()] + c[1];
}]]></ShaderProgram>
  <FunctionName>scale</FunctionName>
  <LangType>SHADERLANG_YOKE</LangType>
  <RuntimeType></RuntimeType>
  <ShaderVersion></ShaderVersion>
  <NumConstant>1</NumConstant>
  <ConstNames>line</ConstNames>
  <ConstTypes>FLOAT2</ConstTypes>
  <ConstValues>2,0.5</ConstValues>
  <Dimension>1</Dimension>
  <Threads>4,1,1</Threads>
  <Blocks>2,1,1</Blocks>
</FlowModelInfo>
)");
  const std::string input = folder.write("x.txt", "1\n2\n3\n4\n");
  EXPECT_EQ(support::command(
                {"flow", "run", model, "--input", input, "--output", "/dev/stdout", "--devices", gpu()})
                .out,
            "2.5\n4.5\n6.5\n8.5\n");
}

TEST_P(flow_commands, check_a_model) {
  const flow_files files;
  EXPECT_THAT(support::json_from(files.adding({}))["programs"][0]["compiled"], ::testing::Contains(gpu()));
  const support::outcome broken = support::command(files.adding({}, "s[0] = nonsense;"));
  EXPECT_EQ(broken.exit_code, 1);
  EXPECT_THAT(broken.err, ::testing::ContainsRegex("ShaderProgram(.|\n)*nonsense"));
}

TEST(flow_command, refuses_what_does_not_fit_the_model_and_writes_nothing) {
  const flow_files files;
  const words output{"--output", files.at("s.txt")};
  expect_refusal(support::command(files.adding(output)), 2, "--input gives 0 files, and NumInput");
  expect_refusal(support::command(files.adding(files.inputs() + output + words{files.at("t.txt")})), 2,
                 "NumOutput");
  expect_refusal(support::command(files.adding(files.inputs("1\n2\n3\n") + output)), 1,
                 "input 0 has 3 elements, and NumData asks for 2, or 16");
  expect_refusal(support::command(files.adding(files.inputs() + output + words{"--swap", "1:0"})), 2,
                 "count from 0");
  expect_refusal(support::command(files.adding(files.inputs() + output + words{"--swap", "1"})), 2,
                 "not like 0:1");
  expect_refusal(support::command(files.adding(files.inputs() + words{"--output", files.at("a.txt")})), 2,
                 "is an input");
  expect_refusal(support::command(files.adding(words{"--input", "a.npz", "b.npz"} + output)), 1,
                 "numpy.save");
  EXPECT_FALSE(std::filesystem::exists(files.at("s.txt")));
}

}  // namespace
}  // namespace yoke::apps::flow
