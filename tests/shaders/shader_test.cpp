// Flow-models in GLSL and HLSL: their results, their use among threads and streams, and their refusals.
#include <array>
#include <future>

#include <yoke/yoke.hpp>

#include "shaders/fixture.hpp"
#include "support/devices.hpp"
#include "support/helpers.hpp"

namespace yoke::shader_tests {
namespace {

using support::throws_with;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;
using floats = std::vector<float>;
using textures = std::vector<floats>;
using shaders = support::shader_test;

flow_program glsl(std::string text, std::string entry = "") {
  return {std::move(text), std::move(entry), "SHADERLANG_GLSL"};
}
flow_program hlsl(std::string text, std::string entry = "") {
  return {std::move(text), std::move(entry), "SHADERLANG_HLSL"};
}

flow_model model_of(flow_program program, std::size_t side, std::size_t inputs, std::size_t outputs,
                    std::vector<flow_constant> constants = {}) {
  return flow_model({.size = side,
                     .inputs = inputs,
                     .outputs = outputs,
                     .programs = {std::move(program)},
                     .constants = std::move(constants)});
}

textures some_textures(std::size_t count, std::size_t side) {
  textures all(count, floats(4 * side * side));
  std::size_t next = 0;
  for (floats& each : all) {
    for (float& number : each) number = static_cast<float>(next++ * 37 % 101) / 64 - 0.75F;
  }
  return all;
}

floats only_texel(flow_program program, std::vector<flow_constant> constants = {}) {
  return model_of(std::move(program), 1, 0, 1, std::move(constants))(textures{}).front();
}

// y = k.x * x + k.y * (y_before to the left) + k.z * (y_before in the row before), clamped; k.w is the side.
const flow_program filter_in_glsl = glsl(R"(
  uniform sampler2D x;
  uniform sampler2D y_before;
  uniform vec4 k;
  void main() {
    vec2 at = gl_TexCoord[0].xy;
    float texel = 1 / k.w;
    gl_FragData[0] = k.x * texture2D(x, at) + k.y * texture2D(y_before, at - vec2(texel, 0.0f)) +
                     k.z * texture2D(y_before, at - vec2(0, texel));
  })");
const flow_program filter_in_hlsl = hlsl(R"(
  sampler x : register(s0);
  sampler y_before : register(s1);
  float4 k : register(c0);
  void filter(in float2 at : TEXCOORD0, out float4 y : COLOR0) {
    y = k.x * tex2D(x, at) + k.y * tex2D(y_before, at - float2(1 / k.w, 0)) +
        k.z * tex2D(y_before, at - float2(0, 1 / k.w));
  })",
                                         "filter");
const flow_program filter_as_a_kernel{R"(
  YOKE_KERNEL void filter(YOKE_GLOBAL const float* x, YOKE_GLOBAL const float* y_before,
                          YOKE_GLOBAL const float* k, YOKE_GLOBAL float* y) {
    const uint64_t i = global_id(), row = 4 * (uint64_t)k[3];
    y[i] = k[0] * x[i] + k[1] * y_before[i % row < 4 ? i : i - 4] + k[2] * y_before[i < row ? i : i - row];
  })",
                                      "filter"};

flow_model filter_model(std::vector<flow_program> programs, std::size_t side) {
  return flow_model({.size = side,
                     .inputs = 2,
                     .programs = std::move(programs),
                     .constants = {{"k", floats{0.3F, 0.45F, 0.2F, static_cast<float>(side)}}},
                     .threads = {4 * side * side},
                     .blocks = {4}});
}

floats plain_filter(const textures& in, std::size_t side, std::size_t steps) {
  floats y = in[1];
  for (std::size_t step = 0; step < steps; ++step) {
    const floats before = y;
    for (std::size_t i = 0, row = 4 * side; i < y.size(); ++i)
      y[i] = 0.3F * in[0][i] + 0.45F * before[i % row < 4 ? i : i - 4] + 0.2F * before[i < row ? i : i - row];
  }
  return y;
}

YOKE_ON_EVERY_DEVICE(shaders_and_kernels);

TEST_P(shaders_and_kernels, give_one_recursive_filter_with_and_without_swap) {
  YOKE_NEEDS_SHADERS_ON(gpu());
  const on scope(gpu());
  for (const std::size_t side : {1U, 7U, 67U}) {
    const textures in = some_textures(2, side);
    for (const flow_program& program : {filter_in_glsl, filter_in_hlsl, filter_as_a_kernel}) {
      SCOPED_TRACE(program.language + ' ' + std::to_string(side));
      const flow_model model = filter_model({program}, side);
      EXPECT_EQ(model.target().name(), gpu());
      EXPECT_THAT(model.iterations(4)(in)[0], Pointwise(FloatNear(5e-6F), plain_filter(in, side, 1)));
      for (const std::size_t steps : {1U, 2U, 51U})
        EXPECT_THAT(model.swap(0, 1).iterations(steps)(in)[0],
                    Pointwise(FloatNear(5e-6F), plain_filter(in, side, steps)));
    }
  }
}

TEST_F(shaders, copy_nothing_for_a_swap_and_compile_once) {
  const textures in = some_textures(2, 5);
  static_cast<void>(filter_model({filter_in_glsl}, 3)(some_textures(2, 3)));
  const activity before = counters();
  static_cast<void>(filter_model({filter_in_glsl}, 5).swap(0, 1).iterations(100)(in));
  EXPECT_EQ(counters() - before,
            (activity{.bytes_uploaded = 800, .bytes_downloaded = 400, .kernels_launched = 100}));
}

TEST_F(shaders, have_the_row_at_0_first) {
  constexpr std::size_t side = 5;
  floats expected;
  for (std::size_t i = 0; i < side * side; ++i) {
    const auto [y, x] = std::div(static_cast<int>(i), side);
    for (const int each : {x, y, x, y}) expected.push_back(static_cast<float>(each));
  }
  for (const flow_program& program :
       {glsl("void main() { gl_FragColor = vec4(gl_FragCoord.xy, 5.0 * gl_TexCoord[0].st) - 0.5; }"),
        glsl("varying vec2 at; void own() { gl_FragColor = vec4(gl_FragCoord.xy, 5.0 * at) - 0.5; }", "own"),
        glsl("\n// a note\n#version 330 core // another\nin vec2 at; out vec4 y;\n"
             "void main() { y = vec4(gl_FragCoord.xy, 5.0 * at) - 0.5; }"),
        glsl("#version 410\nlayout(location = 2) in vec2 at; layout(location = 0) out vec4 y;\n"
             "void main() { y = vec4(gl_FragCoord.xy, 5.0 * at) - 0.5; }"),
        hlsl("float4 main(float2 p : VPOS, float4 at : TEXCOORD) : COLOR { return float4(p, 5 * at.xy - "
             "0.5); }"),
        hlsl("float4 main(float4 p : SV_Position, float2 at : TEXCOORD0) : SV_Target {\n"
             "  return float4(p.xy, mad(at, 5, 0)) - 0.5; }")})
    EXPECT_THAT(model_of(program, side, 0, 1)(textures{})[0], Pointwise(FloatNear(1e-5F), expected))
        << program.text;
}

// Each has the inputs z, unused, b and a, and gives z - 2 b, a + 1 and b, whatever its names and registers.
TEST_F(shaders, bind_inputs_by_declaration_and_outputs_by_number) {
  const textures in = some_textures(4, 3);
  textures expected{in[0], in[3], in[2]};
  for (int step = 0; step < 3; ++step) {
    for (std::size_t i = 0; i < in[0].size(); ++i) {
      expected[0][i] -= 2 * in[2][i];
      expected[1][i] += 1;
    }
  }
  for (const flow_program& program : {glsl(R"(
    #extension GL_ARB_draw_buffers : enable
    #define INPUT(name) uniform sampler2D name;
    // uniform sampler2D in_a_comment;
    #if 0
    uniform sampler2D left_out;
    #endif
    uniform sampler2D z, unused;
    vec4 at(sampler2D own) { return texture2D(own, gl_TexCoord[0].xy); }
    INPUT(b) INPUT(a)
    void main(void) { gl_FragData[2] = at(b); gl_FragData[1] = at(a) + 1; gl_FragData[0] = at(z) - 2 * at(b); })"),
                                      glsl(R"(
    #extension GL_ARB_texture_rectangle : enable
    const int count = 2;
    #ifdef GL_ARB_texture_rectangle
    uniform sampler2DRect z[count], rest[2];
    #endif
    #define AT(own) texture2DRect(own, gl_TexCoord[0].xy)
    void main() {
      for (int i = 0; i < 3; ++i) gl_FragData[i] = i == 0 ? AT(z[0]) - 2 * AT(rest[0]) : AT(rest[0]);
      gl_FragData[1] = AT(rest[1]) + 1;
    })"),
                                      glsl(R"(#version 130
    uniform sampler2D z, unused, b, a;
    out vec4 y;
    out vec4 more[2];
    #define AT(own) texelFetch(own, ivec2(gl_FragCoord.xy), 0)
    void main() { more[1] = AT(b); more[0] = AT(a) + 1; y = AT(z) - 2 * AT(b); })"),
                                      hlsl(R"(
    texture picture;
    sampler2D z : register(s3) = sampler_state { Texture = <picture>; MinFilter = Point; AddressU = CLAMP; };
    sampler unused, b;
    sampler a : register(s0);
    struct results { float4 third : COLOR2; float4 first : COLOR0; float4 second : COLOR1; };
    float4 read(sampler own, float2 at) { return tex2D(own, at); }
    results main(float2 at : TEXCOORD0) {
      results y;
      y.first = read(z, at) - 2 * read(b, at); y.second = tex2Dlod(a, float4(at, 0, 0)) + 1; y.third = read(b, at);
      return y;
    }
    technique only { pass one { PixelShader = compile ps_3_0 main(); } })"),
                                      hlsl(R"(
    struct vertex { float4 position : POSITION; float3 normal : NORMAL; float2 at : TEXCOORD0; };
    sampler z <string label = "first";>;
    void main(vertex own, uniform sampler2D unused, uniform sampler2D b, uniform sampler2D a,
              out half4 y[3] : COLOR0) {
      y[0] = tex2D(z, own.at) - 2 * tex2D(b, own.at); y[1] = tex2D(a, own.at) + 1; y[2] = tex2D(b, own.at);
    })"),
                                      hlsl(R"(
    Texture2D<float4> z; SamplerState nearest; Texture2D unused; Texture2D rest[2];
    struct texel { float4 p : SV_Position; float2 at : TEXCOORD0; };
    void main(texel own, out float4 second : SV_Target1, out float4 first : SV_Target0, out float4 third : SV_Target2) {
      first = z.Sample(nearest, own.at) - 2 * rest[0].Load(int3(own.p.xy, 0));
      second = rest[1][uint2(own.p.xy)] + 1;
      third = rest[0].SampleLevel(nearest, own.at, 0);
    })")})
    EXPECT_EQ(model_of(program, 3, 4, 3).swap(0, 0).swap(1, 3).iterations(3)(in), expected) << program.text;
}

TEST_F(shaders, take_constants_of_every_shape_by_name) {
  const std::vector<flow_constant> constants{
      {"taps", floats{1, 2, 3, 4}}, {"m", floats{1, 2, 3, 4, 5, 6}},
      {"n", std::vector{-3, 4}},    {"on", std::vector<std::uint8_t>{1}},
      {"pair.second", floats{0.5}}, {"pair.first", floats{8}},
      {"unread", floats{0}},        {"given", floats{7}}};
  const std::string body =
      "(taps[0] + taps[2], m[1][2] + m[0][1] * pair.first, on ? n.x * n.y : 0, kept * given + pair.second);";
  for (const flow_program& program :
       {glsl("struct two { float first, second; }; uniform two pair; uniform float taps[4], unread, kept = "
             "2.0, given = 1.0;\n"
             "uniform mat2x3 m; uniform ivec2 n; uniform bool on; void main() { gl_FragColor = vec4" +
             body + "}"),
        hlsl("struct two { float first, second; }; two pair; float taps[4], unread, unset; uniform float "
             "kept = 2;\n"
             "const float given = 1; cbuffer more { float2x3 m; int2 n; };\n"
             "float4 main(uniform bool on) : COLOR { return float4" +
             body + "}")})
    EXPECT_THAT(only_texel(program, constants), ElementsAre(4, 22, -12, 14.5)) << program.text;

  const flow_program product = hlsl(
      "float2x2 m; row_major float2x2 r; static const float2 v = {1, 10};\n"
      "float4 main() : COLOR { return float4(mul(m, v), mul(v, r)); }");
  EXPECT_THAT(only_texel(product, {{"m", floats{1, 2, 3, 4}}, {"r", floats{1, 2, 3, 4}}}),
              ElementsAre(21, 43, 31, 42));
}

TEST_F(shaders, in_hlsl_have_its_remainders) {
  const flow_program program = hlsl(
      "float a <string label = \"a\"; float most = 1;>; int n;\n"
      "float4 main() : COLOR { return float4(fmod(a, 2), a % 4, n % 3, n / 2); }");
  EXPECT_THAT(only_texel(program, {{"a", floats{-5.5}}, {"n", std::vector{-5}}}),
              ElementsAre(-1.5, -1.5, -2, -2));
}

TEST_F(shaders, in_hlsl_have_its_arithmetic_where_glslang_has_another) {
  const auto texel = [](const std::string& globals, const std::string& body) {
    return only_texel(hlsl(globals + "\nfloat4 main() : COLOR { " + body + " }"));
  };
  EXPECT_THAT(texel("#define REST (-5.5 % 2)\nstatic const float a = fmod(55e-1f, -2); float b = -7;",
                    "return float4(fmod(-5., 2.), REST, a, b % 4);"),
              ElementsAre(-1, -1.5, 1.5, -3));
  EXPECT_THAT(texel("#define ODD (7 % 2)\n#if ODD\nstatic const int n = 5 % 3;\n#endif",
                    "float w[n + ODD] = {1, 2, 3}; switch (n) { case 6 % 4: return w[2]; } return 0;"),
              Each(3));
  EXPECT_THAT(
      texel("", "return float4(round(2.5), max(round(-1.5), -1.#INF), ldexp(3, 0.5), lit(1, 0.5, 3).z);"),
      Pointwise(FloatNear(1e-5F), floats{2, -2, 4.24264F, 0.125F}));
  EXPECT_THAT(texel("float round(float x) { return 9; }",
                    "int i = 3, k = 0; int2 v[2] = {{8, 8}, {8, 8}}; i *= 0.5; v[1].y /= i > 0 ? 2.5 : 1; "
                    "v[k++].x += 1;\n"
                    "return float4(i, v[1].y, v[0].x + k, round(1.0));"),
              ElementsAre(1, 3, 10, 9));
}

TEST_F(shaders, in_hlsl_never_take_a_star_for_the_matrix_product) {
  const auto texel = [](const std::string& value) {
    return only_texel(
        hlsl("float2x2 m; static const float2x2 c = {1, 2, 3, 4};\nfloat4 main() : COLOR { float2x2 p = " +
             value + "; return float4(p[0], p[1]); }"),
        {{"m", floats{1, 2, 3, 4}}});
  };
  EXPECT_THAT(texel("mul(m, m) * 2"), ElementsAre(14, 20, 30, 44));
  for (const std::string value :
       {"mul(m, m) * m", "c * c", "float2x2(float2x2(1, 2, 3, 4)) * float2x2(1, 2, 3, 4)"})
    EXPECT_THAT([&] { return texel(value); }, throws_with<argument_error>("* between two matrices")) << value;
}

TEST_F(shaders, never_prefer_a_default_to_a_constant) {
  EXPECT_THAT(only_texel(hlsl("#define GAIN k\nstruct two { float a, b; }; two s = {1, 2}; float GAIN = 3;\n"
                              "float4 main() : COLOR { return float4(s.a, s.b, k, 0); }"),
                         {{"s.a", floats{4}}, {"s.b", floats{5}}, {"k", floats{6}}}),
              ElementsAre(4, 5, 6, 0));
  for (const flow_program& program :
       {glsl("uniform float w[2] = float[](1., 2.); void main() { gl_FragColor = vec4(w[1]); }"),
        hlsl("float w[2] = {1, 2}; float4 main() : COLOR { return w[1]; }")})
    EXPECT_THAT([&] { return only_texel(program, {{"w[1]", floats{7}}}); },
                throws_with<argument_error>("uniform w is not in ConstNames"));
}

TEST_F(shaders, find_their_samplers_as_their_own_compilers_do) {
  for (const flow_program& program :
       {glsl("#version 330\n#if defined GL_core_profile && !defined __OPENCL_VERSION__\nuniform sampler2D "
             "s;\n#endif\n"
             "out vec4 y; void main() { y = texture(s, vec2(0)); }"),
        hlsl("Texture a; Texture2D b; sampler2D s = sampler_state { Texture = <b>; };\n"
             "float4 main(float2 at : TEXCOORD0) : COLOR { return tex2D(s, at); }")})
    EXPECT_THAT(model_of(program, 1, 1, 1)(floats{1, 2, 3, 4}), ElementsAre(1, 2, 3, 4)) << program.text;
}

TEST_F(shaders, leave_zeros_where_they_do_not_write) {
  const textures in = some_textures(2, 2);
  static_cast<void>(filter_model({filter_in_glsl}, 2)(in));  // so that the textures have been used
  ::testing::internal::CaptureStderr();
  const textures out =
      model_of(glsl("void main() { if (gl_FragCoord.y < 1.0) discard; gl_FragData[2].y = -1e30; }"), 2, 0, 3,
               {{"spare", floats{1}}})(textures{});
  EXPECT_THAT(::testing::internal::GetCapturedStderr(),
              ::testing::AllOf(HasSubstr("never writes output 1"), HasSubstr("no uniform spare")));
  EXPECT_THAT(
      out, ElementsAre(Each(0), Each(0), floats{0, 0, 0, 0, 0, 0, 0, 0, 0, -1e30F, 0, 0, 0, -1e30F, 0, 0}));
  EXPECT_THAT(only_texel(hlsl("void main(out float4 y : COLOR) { y.z = 3; }")), ElementsAre(0, 0, 3, 0));
}

TEST_F(shaders, refuse_loops_that_the_driver_would_cut_short) {
  YOKE_NEEDS_SHADERS_ON("cpu");
  const on scope("cpu");
  // Only the first iteration counts, and a later one or a discard could hide that it was cut short.
  for (const std::string ending : {"", "if (sum < float(n)) discard; else"}) {
    const flow_program counting = glsl(
        "uniform sampler2D x; uniform int n; void main() { float sum = texture2D(x, vec2(0)).x;\n"
        "if (sum < 1.0) for (int i = 0; i < n; ++i) sum = abs(sum) + 1.0;\n" +
        ending + " gl_FragColor = vec4(max(sum, 1.0)); }");
    const auto count_to = [&](int n) {
      return model_of(counting, 1, 1, 1, {{"n", std::vector{n}}}).swap(0, 0).iterations(2)(floats(4, 0.5));
    };
    try {
      EXPECT_THAT(count_to(70'000), Each(70'000.5)) << ending;
    } catch (const device_error& refusal) {
      EXPECT_THAT(refusal.what(), HasSubstr("65,535 turns"));
    }
    EXPECT_THAT(count_to(60'000), Each(60'000.5)) << ending;
  }
  EXPECT_THAT(
      only_texel(glsl("void main() { gl_FragColor = vec4(1); while (gl_FragCoord.x < 1.0) discard; }")),
      Each(0));
}

TEST_F(shaders, run_on_many_threads_and_in_streams) {
  const std::array models{filter_model({filter_in_glsl}, 9), filter_model({filter_in_hlsl}, 4)};
  std::array<std::future<void>, 4> callers;
  for (std::size_t i = 0; i < callers.size(); ++i) {
    callers.at(i) = std::async(std::launch::async, [i, &model = models.at(i % 2)] {
      const std::size_t side = model.description().size;
      const textures in = some_textures(2, side);
      for (std::size_t steps = 1 + i; steps < 20; ++steps)
        EXPECT_THAT(model.swap(0, 1).iterations(steps)(in)[0],
                    Pointwise(FloatNear(1e-5F), plain_filter(in, side, steps)));
    });
  }
  for (std::future<void>& each : callers) each.get();

  const flow_model negate = model_of(
      glsl("uniform sampler2D x; void main() { gl_FragColor = -texture2D(x, gl_TexCoord[0].xy); }"), 2, 1, 1);
  const textures items = some_textures(30, 2);
  EXPECT_EQ(run(pipe(negate, farm(negate)), items), items);
  YOKE_NEEDS_SHADERS_ON("cpu");
  EXPECT_EQ(run(pipe(negate, hyb_farm(negate, negate)), items), items);
  YOKE_NEEDS_POCL();
  const on scope("cpu," + support::cpu_through_opencl()->name());
  EXPECT_EQ(run(pipe(negate, hyb_farm(negate, negate)), items), items);
}

TEST_F(shaders, on_llvmpipe_share_one_context_among_threads) {
  YOKE_NEEDS_SHADERS_ON("cpu");
  const flow_model model =
      model_of(glsl("void main() { gl_FragColor = vec4(41); }"), 1, 0, 1).iterations(200);
  const activity before = counters();
  std::array<std::future<void>, 4> callers;
  for (std::future<void>& each : callers) {
    each = std::async(std::launch::async, [&] {
      const on scope("cpu");
      EXPECT_THAT(model(textures{})[0], Each(41));
    });
  }
  for (std::future<void>& each : callers) each.get();
  EXPECT_LE((counters() - before).kernels_compiled, 1U);
}

TEST_F(shaders, end_their_iterations_when_the_run_is_stopped) {
  std::stop_source stop;
  const std::jthread stopper([&, before = counters().kernels_launched] {
    EXPECT_TRUE(support::eventually([&] { return counters().kernels_launched > before + 10; }));
    stop.request_stop();
  });
  const flow_model model = filter_model({filter_in_glsl}, 2).swap(0, 1);
  detail::context stoppable = detail::current_context();
  stoppable.stop = stop.get_token();
  const textures in = some_textures(2, 2);
  {
    const detail::context_scope scope(stoppable);
    EXPECT_THROW(static_cast<void>(model.iterations(std::uint64_t{1} << 50)(in)), cancelled);
  }
  EXPECT_THAT(model(in)[0], Pointwise(FloatNear(1e-5F), plain_filter(in, 2, 1)));
}

TEST_F(shaders, follow_the_placement_and_give_way_to_a_kernel) {
  YOKE_NEEDS_SHADERS_ON("cpu");
  YOKE_NEEDS_POCL();
  const device pocl = *support::cpu_through_opencl();
  const flow_model alone = filter_model({filter_in_glsl}, 2);
  for (const std::string& word : {std::string("seq"), std::string("cpu"), pocl.name()}) {
    const on scope(word);
    EXPECT_EQ(alone.target().name(), word);
    EXPECT_THAT(alone.check(), ElementsAre(ElementsAre(word)));
  }
  const on scope("cpu");
  EXPECT_EQ(filter_model({filter_in_glsl, filter_as_a_kernel}, 2).target(), pocl);
  const flow_program for_cuda{"__global__ void f(float** x, float* k, float** y) {}", "f", "SHADERLANG_CUDA"};
  const textures in = some_textures(2, 2);
  EXPECT_THAT(filter_model({for_cuda, filter_in_hlsl}, 2)(in)[0],
              Pointwise(FloatNear(1e-5F), plain_filter(in, 2, 1)));
}

TEST_F(shaders, that_do_not_compile_give_the_message_with_its_line) {
  for (const flow_program& program : {glsl("\nvoid main() {\n  gl_FragColor = nonsense;\n}"),
                                      glsl("#version 120\nvoid main() {\n  gl_FragColor = nonsense;\n}"),
                                      glsl("#version 330\nout vec4 y; void main() {\n  y = nonsense;\n}"),
                                      glsl("/* a\n note */\n#error nonsense\n"),
                                      hlsl("texture t; sampler s = sampler_state {\n Texture = <t>; }; "
                                           "float4 main() : COLOR {\n  return nonsense;\n}")}) {
    const flow_model model = model_of(program, 1, 0, 1);
    const auto is_refusal = ::testing::ThrowsMessage<compile_error>(
        ::testing::ContainsRegex("ShaderProgram.*0[:(]3[:()][^\n]*nonsense.*\nline 3 \\| [^\n]*nonsense"));
    EXPECT_THAT([&] { return model(textures{}); }, is_refusal) << program.text;
    EXPECT_THAT([&] { return model.check(); }, is_refusal) << program.text;
  }
  EXPECT_THAT([] { return only_texel(hlsl("float4 f() : COLOR { return 1; }", "g")); },
              throws_with<compile_error>("no function g"));
}

TEST_F(shaders, that_do_not_suit_their_model_are_refused_with_the_cause) {
  const auto writing = [](const std::string& globals, const std::string& value) {
    return glsl(globals + " void main() { gl_FragData[0] = vec4(" + value + "); }");
  };
  const std::string read = "texture2D(b, vec2(0))";
  for (const auto& [program, cause] : std::vector<std::pair<flow_program, std::string>>{
           {writing("", "1"), "NumInput is 1, and it declares samplers for 0"},
           {writing("uniform sampler2D a, b;", read), "the sampler b reads input 1"},
           {writing("uniform sampler1D a;", "texture1D(a, 0.)"), "uniform a is neither"},
           {writing("uniform sampler2D a; uniform vec4 kk;", "kk"),
            "uniform kk is not in ConstNames, which has k"},
           {writing("uniform sampler2D a; uniform vec2 k;", "k, k"),
            "k takes 2 numbers, but ConstTypes gives 4"},
           {writing("uniform sampler2D a; uniform ivec4 k;", "k"),
            "k takes whole numbers, but ConstTypes gives FLOAT"},
           {writing("uniform sampler2D a; varying vec3 normal;", "normal, 1"),
            "nothing gives the input normal"},
           {glsl("uniform sampler2D a; void main() { gl_FragData[1] = vec4(1); }"), "it writes output 1"},
           {writing("uniform sampler2D a;", "gl_Color"), "nothing gives the input gl_Color"},
           {glsl("#version 430\nuniform sampler2D a; layout(std430) buffer b { vec4 v[]; }; out vec4 y; void "
                 "main() { y = v[0]; }"),
            "nothing gives a storage buffer"},
           {writing("#version 100\nuniform sampler2D a;", "1"), "it is for OpenGL ES"},
           {glsl("uniform sampler2D a; void main() {}"), "it writes no output"},
           {glsl("uniform sampler2D a; void f() { gl_FragColor = vec4(1); }", "g"), "no function main or g"},
           {hlsl("sampler a; float4 other; float4 main() : COLOR { return other; }"),
            "uniform other is not in ConstNames"},
           {hlsl("sampler a; float4 main(float4 c : COLOR) : COLOR { return c; }"),
            "nothing gives the input c"},
           {hlsl("sampler a; float4 main() : COLOR1 { return 1; }"), "it writes output 1"},
           {hlsl("sampler a = sampler_state { AddressU = WRAP; };"), "a asks for AddressU = WRAP"}}) {
    const flow_model model = model_of(program, 1, 1, 1, {{"k", floats(4)}});
    EXPECT_THAT([&] { return model(floats(4)); }, throws_with<argument_error>("ShaderProgram", cause))
        << program.text;
  }
  EXPECT_THAT([] { return model_of(glsl("void main() { gl_FragColor = vec4(1); }"), 1, 0, 2).check(); },
              throws_with<argument_error>("write gl_FragData[i]"));
  EXPECT_THAT([] { return filter_model({filter_in_glsl}, 3)(textures(2, floats(3))); },
              throws_with<argument_error>("a shader's stream has 36"));
}

TEST_F(shaders, beyond_the_drivers_limits_are_refused) {
  const flow_program any = glsl("void main() { gl_FragData[0] = vec4(1); }");
  EXPECT_THAT([&] { return model_of(any, 1 << 20, 0, 1)(textures{}); },
              throws_with<argument_error>("NumData is 1048576", "limit"));
  EXPECT_THAT([&] { return model_of(any, 1 << 20, 1, 1)(floats(4)); },
              throws_with<argument_error>("NumData", "limit"));
  EXPECT_THAT([&] { return model_of(any, 1, 0, 60).check(); },
              throws_with<argument_error>("NumOutput is 60", "limit"));
}

TEST(shader_files, round_trip_with_or_without_a_grid) {
  for (const flow_model& model :
       {model_of(hlsl("a < b && c ]]> d", "f"), 3, 2, 1, {{"k", floats{0.1F, 2}}}),
        model_of(filter_in_glsl, 3, 0, 2), filter_model({filter_in_hlsl, filter_in_glsl}, 2)})
    EXPECT_EQ(flow_model::from_xml(model.to_xml()), model);

  std::string xml = model_of(filter_in_glsl, 3, 2, 1).to_xml();
  xml.insert(xml.find("<NumData>"), "<Dimension>0</Dimension><Threads/><Blocks>0,0,0</Blocks>");
  EXPECT_EQ(flow_model::from_xml(xml), model_of(filter_in_glsl, 3, 2, 1));
  xml.replace(xml.find("FLOAT"), 5, "INT");
  EXPECT_THAT([&] { return flow_model::from_xml(xml); },
              throws_with<file_error>("DataType: a shader's streams are FLOAT"));
}

}  // namespace
}  // namespace yoke::shader_tests
