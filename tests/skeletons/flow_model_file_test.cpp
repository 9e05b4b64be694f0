// Flow-models as people write and save them.
#include <yoke/skeletons/flow_model/flow_model.hpp>

#include "support/devices.hpp"
#include "support/helpers.hpp"

namespace yoke {
namespace {

using support::throws_with;

constexpr std::string_view scaling_xml = R"(<FlowModelInfo>
<NumData>8</NumData>
<DataType>FLOAT</DataType>
<NumInput>1</NumInput>
<NumOutput>1</NumOutput>
<ShaderProgram>__kernel void f(__global float* x, __global float* k, __global float* y) { y[0] = x[0] &lt; k[0]; }</ShaderProgram>
<FunctionName>f</FunctionName>
<LangType>SHADERLANG_OPENCL1.0</LangType>
<RuntimeType>RUNTIME_OPENCL</RuntimeType>
<ShaderVersion>0</ShaderVersion>
<NumConstant>1</NumConstant>
<ConstNames>k</ConstNames>
<ConstTypes>FLOAT4</ConstTypes>
<ConstValues>0.5,2,-3,4</ConstValues>
<Dimension>1</Dimension>
<Threads>8,1,1</Threads>
<Blocks>4,1,1</Blocks>
</FlowModelInfo>)";

flow_description scaling() {
  return {.size = 8,
          .programs = {{"__kernel void f(__global float* x, __global float* k, __global float* y) { y[0] = "
                        "x[0] < k[0]; }",
                        "f", "SHADERLANG_OPENCL1.0", "RUNTIME_OPENCL", "0"}},
          .constants = {{"k", std::vector{0.5F, 2.F, -3.F, 4.F}}},
          .threads = {8},
          .blocks = {4}};
}

std::string scaling_with(std::string_view old, std::string_view changed) {
  std::string xml(scaling_xml);
  EXPECT_NE(xml.find(old), std::string::npos) << old;
  for (std::size_t at = xml.find(old); at != std::string::npos; at = xml.find(old, at + changed.size()))
    xml.replace(at, old.size(), changed);
  return xml;
}

TEST(flow_model_files, take_any_usual_spelling) {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : scaling_xml) utf16 += {letter, '\0'};
  for (const std::string& xml :
       {std::string(scaling_xml), utf16,
        "\uFEFF<?xml version='1.0'?>\n<!-- a note -->" + scaling_with("\n", "\r\n\r\n  "),
        scaling_with("NumData", "numdata"), scaling_with("FLOAT", "float"), scaling_with(">8<", ">\n 8\n<"),
        scaling_with("&lt;", "<![CDATA[<]]>"), scaling_with("0.5,2,-3,4", " 5e-1f, +2.0,\n-3.F , 4,"),
        scaling_with(",1,1", ""), scaling_with(",1,1", ", 0, 0"),
        scaling_with("FlowModelInfo", "ns0:FlowModelInfo"),
        scaling_with("0.5,2,-3,4", "\n <float>0.5</float><float>2</float> <float>-3</float><float>4</float>"),
        scaling_with("x[0] &lt; k", "<![CDATA[x[0]]]> <![CDATA[<]]> k"),
        scaling_with("<FlowModelInfo>", "<FlowModelInfo xmlns:xsi='urn:x'>")})
    EXPECT_EQ(flow_model::from_xml(xml).description(), scaling()) << xml;
}

TEST(flow_model_files, warn_of_extra_values_and_unknown_elements) {
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(
      flow_model::from_xml(scaling_with("-3,4</ConstValues>", "-3,4,5</ConstValues><Author/>")).description(),
      scaling());
  EXPECT_THAT(::testing::internal::GetCapturedStderr(),
              ::testing::ContainsRegex(
                  "line 14: ConstValues: .* 4 of its 5 values.*\n.*Author: the element is unknown"));
}

TEST(flow_model_files, with_parameters_that_do_not_suit_their_streams_open_and_do_not_run) {
  YOKE_NEEDS_POCL();
  for (const auto& [old, changed, cause] : std::initializer_list<std::array<std::string, 3>>{
           {">FLOAT<", ">INT<", "DataType gives INT"},
           {">FLOAT<", ">DOUBLE<", "DataType gives DOUBLE"},
           {"FLOAT4", "DOUBLE4", "ConstTypes gives DOUBLE"},
           {"float* y", "const float* y", "points to const"},
           {"float* k", "float8* k", "more than the 4 numbers"},
           {"__global float* k", "float4 k", "parameter 2 of f must be a pointer to global memory"},
           {"__global float* k", "__local float* k", "parameter 2 of f must be a pointer to global memory"},
           {"x[0] &lt; k", "x[0]++ &lt; k", "writes to it"}}) {
    const flow_model model = flow_model::from_xml(scaling_with(old, changed));
    EXPECT_THAT([&] { static_cast<void>(model.check()); }, support::throws_with<argument_error>(cause));
  }
  flow_description mixed = scaling();
  mixed.constants.push_back({"n", std::vector{3}});
  EXPECT_THAT([&] { static_cast<void>(flow_model(mixed).check()); },
              support::throws_with<argument_error>("ConstTypes gives INT"));
  EXPECT_NO_THROW(static_cast<void>(flow_model::from_xml(scaling_with("float* y", "float4* y")).check()));
}

TEST(flow_model_files, are_refused_by_line_or_element) {
  for (const auto& [old, changed, cause] : std::initializer_list<std::array<std::string_view, 3>>{
           {"&lt;", "<", "m.xml: line 6: this is not well-formed XML"},
           {"</Blocks>", "", "not well-formed"},
           {"<FlowModelInfo>", "<?xml version='1.0' encoding='ISO-8859-1'?><FlowModelInfo><Note>1 < 2</Note>",
            "XML in or after Note"},
           {"</FlowModelInfo>", "</FlowModelInfo><FlowModelInfo/>", "a file holds one model"},
           {"f</FunctionName>\n<LangType>SHADERLANG_OPENCL1.0", "</FunctionName><LangType>SHADERLANG_ASM",
            "cannot be run"},
           {"FlowModelInfo", "Model", "line 1: Model: a flow-model's root is FlowModelInfo"},
           {"<NumInput>1</NumInput>", "", "the element NumInput is missing"},
           {"<NumInput>1", "<NumInput>1</NumInput><NumInput>2", "line 4: NumInput: it is there twice"},
           {"<NumInput>1", "<NumInput>-1", "line 4: NumInput: \"-1\" is not a whole number"},
           {"<NumOutput>1", "<NumOutput>0", "m.xml: NumOutput: 0 is not from 1"},
           {">8<", ">1,024<", "line 2: NumData: \"1,024\""},
           {">FLOAT<", ">REAL<", "line 3: DataType: \"REAL\" is not one of FLOAT, DOUBLE"},
           {">f<", "><", "line 7: FunctionName: it is empty"},
           {">f<", ">g<", "FunctionName: kernel 'g'"},
           {"&lt; k[0]", "<k/>", "line 6: ShaderProgram: it holds the element k"},
           {"OPENCL1.0", "CG", "LangType: SHADERLANG_CG cannot be run, so add a Program"},
           {"<NumConstant>1", "<NumConstant>2", "ConstTypes: it lists 1, and NumConstant is 2"},
           {"<NumConstant>1</NumConstant>", "", "NumConstant is missing"},
           {",-3,4", "", "line 14: ConstValues: 2 values are too few"},
           {"0.5,2,-3,4", "0,5;2;-3;4,1,1", "\"5;2;-3;4\" is not a number"},
           {"FLOAT4", "INT4", "\"0.5\" is not a number of type INT"},
           {"<Dimension>1", "<Dimension>4", "line 15: Dimension"},
           {"8,1,1", "8,2,1", "line 16: Threads: \"8,2,1\" does not suit a Dimension of 1"},
           {"4,1,1", "3,1,1", "Blocks: it gives the work-items of one group, and 3 does not divide the 8"}}) {
    const std::string xml = scaling_with(old, changed);
    EXPECT_THAT([&] { return flow_model::from_xml(xml, "m.xml"); },
                throws_with<file_error>(std::string(cause)));
  }
  EXPECT_THAT([] { return flow_model::load("/absent.xml"); },
              throws_with<file_error>("/absent.xml: No such file"));
  EXPECT_THAT([] { return flow_model::load("/dev/zero"); }, throws_with<file_error>("64 MiB"));
  EXPECT_THAT([] { flow_model(scaling()).save("/absent/m.xml"); }, throws_with<file_error>("/absent/m.xml"));
}

TEST(flow_model_files, load_back_equal) {
  flow_description all = scaling();
  all.type = flow_type::uint64;
  all.programs.push_back({"\n __global__ void g(int** a) { if (a[a[0][0]]>a[1] && 1 < 2) {} } // é & \"\t\n",
                          "g", "SHADERLANG_CUDA"});
  all.programs.push_back({"void main()\r\n{\r}", "main", "SHADERLANG_GLSL", "RUNTIME_OPENGL", "1.2"});
  all.constants.insert(all.constants.end(), {{"third", std::vector{1.0 / 3, -1e300}},
                                             {"tenth", std::vector{0.1F}},
                                             {"bytes", std::vector<std::int8_t>{-128, 65}},
                                             {"most", std::vector{UINT64_MAX}}});
  all.threads = {8, 6};
  all.blocks = {4, 3};
  const support::scratch_folder folder;
  for (const flow_description& each : {all, scaling()}) {
    flow_model(each).save(folder.path() / "m.xml");
    EXPECT_EQ(flow_model::load(folder.path() / "m.xml"), flow_model(each));
  }
  EXPECT_NE(flow_model(all), flow_model(scaling()));
}

}  // namespace
}  // namespace yoke
