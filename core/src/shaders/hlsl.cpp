// HLSL to SPIR-V by glslang's program, and on to GLSL by SPIRV-Cross, which is loaded on first use.
#include <algorithm>
#include <charconv>
#include <memory>

#include <dlfcn.h>
#include <fmt/format.h>
#include <spirv_cross/spirv_cross_c.h>

#include <yoke/core/detail/ascii.hpp>

#include "portable/tokens.hpp"
#include "process/compiler.hpp"
#include "shaders/fragment.hpp"

namespace yoke::detail::opengl {
namespace {

void* spirv_cross() {
  static void* const library = dlopen("libspirv-cross-c-shared.so.0", RTLD_NOW);
  if (library != nullptr) return library;
  throw placement_error("flow_model: a shader in HLSL needs SPIRV-Cross; install libspirv-cross-c-shared0");
}

void* spirv_cross_function(const char* name) {
  if (void* const found = dlsym(spirv_cross(), name)) return found;
  throw placement_error(fmt::format("flow_model: SPIRV-Cross lacks {}; install a newer one", name));
}

#define YOKE_SPVC(name) reinterpret_cast<decltype(&spvc_##name)>(spirv_cross_function("spvc_" #name))

const std::filesystem::path& glslang() {
  static const std::optional<std::filesystem::path> found = find_program({"glslangValidator", "glslang"});
  if (found) return *found;
  throw placement_error("flow_model: a shader in HLSL needs glslangValidator in PATH; install glslang-tools");
}

std::string entry_of(const shader_source& source) { return source.entry.empty() ? "main" : source.entry; }

// glslang's messages name the temporary file, which its first line gives.
compile_error refusal_by_glslang(std::string log, std::string_view text) {
  log.erase(0, log.find('\n') + 1);
  const std::string file = log.substr(0, log.find('\n'));
  if (file.ends_with("/input")) {
    log.erase(0, file.size() + 1);
    replace_all(log, file, "0");
  }
  log.erase(std::min(log.find("\nSPIR-V is not generated"), log.size()));
  constexpr std::string_view opening = "ERROR: 0:";
  std::size_t line = 0;
  if (const std::size_t at = log.find(opening); at != std::string::npos)
    std::from_chars(log.data() + at + opening.size(), log.data() + log.size(), line);
  return does_not_compile(log, text, line);
}

// The first word of each instruction that has that operation.
std::vector<SpvId*> instructions(std::span<SpvId> module, SpvOp operation) {
  constexpr std::size_t header = 5;
  std::vector<SpvId*> found;
  for (std::size_t at = header; at < module.size(); at += std::max(module[at] >> SpvWordCountShift, 1U)) {
    if ((module[at] & SpvOpCodeMask) == operation) found.push_back(&module[at]);
  }
  return found;
}

// `shown` is the text that a message's line is quoted from.
std::vector<SpvId> compiled(const std::string& text, std::string_view shown, const std::string& entry,
                            bool is_for_direct3d_9, bool is_optimized) {
  std::vector<std::string> command{glslang(),
                                   "-D",
                                   "-V",
                                   "-S",
                                   "frag",
                                   "--auto-map-bindings",
                                   "--auto-map-locations",
                                   "-fhlsl_functionality1",
                                   "-e",
                                   entry};
  if (!is_optimized) command.emplace_back("-Od");
  if (is_for_direct3d_9) command.emplace_back("--hlsl-dx9-compatible");
  try {
    const std::string bytes = run_compiler(temporary_folder(), std::move(command), text, "glslang");
    std::vector<SpvId> words(bytes.size() / sizeof(SpvId));
    std::ranges::copy(std::as_bytes(std::span(bytes)).first(words.size() * sizeof(SpvId)),
                      std::as_writable_bytes(std::span(words)).begin());
    return words;
  } catch (const compile_error& cause) {
    std::string log = cause.what();
    replace_all(log, "Entry point not found", fmt::format("it has no function {}; see FunctionName", entry));
    throw refusal_by_glslang(std::move(log), shown);
  }
}

// `text` has been mended and has lost its lines, so the user's own is compiled first, for its messages.
std::vector<SpvId> spirv_of(const shader_source& source, std::string text, bool is_for_direct3d_9) {
  const std::string entry = entry_of(source);
  compiled(without_effect_syntax(source.text, source.constants), source.text, entry, is_for_direct3d_9,
           false);
  std::vector<SpvId> module = compiled(text, text, entry, is_for_direct3d_9, true);

  // HLSL's `%` and `fmod` have the sign of the dividend, and glslang gives them that of the divisor.
  for (SpvId* each : instructions(module, SpvOpFMod)) *each ^= SpvOpFMod ^ SpvOpFRem;
  for (SpvId* each : instructions(module, SpvOpSMod)) *each ^= SpvOpSMod ^ SpvOpSRem;

  // glslang takes `*` between matrices for `mul`. Such a product goes when each `*` is made a `+`.
  if (instructions(module, SpvOpMatrixTimesMatrix).empty()) return module;
  const auto count_products = [&] {
    std::vector<SpvId> plain = compiled(text, text, entry, is_for_direct3d_9, false);
    return instructions(plain, SpvOpMatrixTimesMatrix).size();
  };
  const std::size_t products = count_products();
  std::ranges::replace(text, '*', '+');
  if (count_products() == products) return module;
  throw does_not_suit(
      "glslang gets * between two matrices wrong; multiply them row by row, or call mul for their product");
}

// A module on its way to GLSL. Its variables get names of Yoke's, since GLSL reserves some that HLSL does
// not.
class translation {
 public:
  explicit translation(std::span<const SpvId> module) {
    spvc_context made = nullptr;
    if (YOKE_SPVC(context_create)(&made) != SPVC_SUCCESS) throw std::bad_alloc();
    context_.reset(made);
    spvc_parsed_ir parsed = nullptr;
    require(YOKE_SPVC(context_parse_spirv)(made, module.data(), module.size(), &parsed));
    require(YOKE_SPVC(context_create_compiler)(made, SPVC_BACKEND_GLSL, parsed,
                                               SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler_));
    spvc_set used = nullptr;
    require(YOKE_SPVC(compiler_get_active_interface_variables)(compiler_, &used));
    require(YOKE_SPVC(compiler_create_shader_resources_for_active_variables)(compiler_, &resources_, used));
  }

  /// The texture or sampler of the HLSL, by each sampler of the GLSL.
  std::map<std::string, std::string> name_samplers() {
    spvc_variable_id for_loads = 0;
    require(YOKE_SPVC(compiler_build_dummy_sampler_for_combined_images)(compiler_, &for_loads));
    require(YOKE_SPVC(compiler_build_combined_image_samplers)(compiler_));
    const spvc_combined_image_sampler* pairs = nullptr;
    std::size_t count = 0;
    require(YOKE_SPVC(compiler_get_combined_image_samplers)(compiler_, &pairs, &count));
    std::map<std::string, std::string> names;
    for (const spvc_combined_image_sampler& each : std::span(pairs, count))
      names[rename(each.combined_id)] = YOKE_SPVC(compiler_get_name)(compiler_, each.image_id);
    for (const spvc_reflected_resource& each : all(SPVC_RESOURCE_TYPE_SAMPLED_IMAGE))
      names[rename(each.id)] = each.name;
    return names;
  }

  /// The constant, by each uniform of the GLSL.
  std::map<std::string, std::string> name_uniforms() {
    std::map<std::string, std::string> names;
    for (const spvc_reflected_resource& block : all(SPVC_RESOURCE_TYPE_UNIFORM_BUFFER)) {
      const std::string owner = rename(block.id);
      const spvc_type type = YOKE_SPVC(compiler_get_type_handle)(compiler_, block.base_type_id);
      for (unsigned i = 0; i < YOKE_SPVC(type_get_num_member_types)(type); ++i) {
        const std::string member = fmt::format("member{}", i);
        names[fmt::format("{}.{}", owner, member)] =
            YOKE_SPVC(compiler_get_member_name)(compiler_, block.base_type_id, i);
        YOKE_SPVC(compiler_set_member_name)(compiler_, block.base_type_id, i, member.c_str());
      }
    }
    return names;
  }

  /// glslang numbers a structure's `COLORn` by their order, and not by n.
  void number_outputs() {
    for (const spvc_reflected_resource& each : all(SPVC_RESOURCE_TYPE_STAGE_OUTPUT)) {
      const auto [meaning, number] = semantic_of(each);
      if (!is_one_of(meaning, {"color", "sv_target"}))
        throw does_not_suit(fmt::format("the output {} needs the semantic COLORn or SV_Targetn", each.name));
      YOKE_SPVC(compiler_set_decoration)(compiler_, each.id, SpvDecorationLocation, number);
    }
  }

  /// For each input, its new name and the line that computes it from the texel's position.
  std::map<std::string, std::string> define_inputs() {
    std::map<std::string, std::string> lines;
    for (const spvc_reflected_resource& each : all(SPVC_RESOURCE_TYPE_STAGE_INPUT)) {
      const std::string meaning = semantic_of(each).first;
      if (!is_one_of(meaning, {"texcoord", "vpos"})) {
        throw does_not_suit(
            fmt::format("nothing gives the input {} a value; use TEXCOORDn, VPOS or SV_Position", each.name));
      }
      const unsigned width =
          YOKE_SPVC(type_get_vector_size)(YOKE_SPVC(compiler_get_type_handle)(compiler_, each.type_id));
      const std::string name = rename(each.id);
      lines[name] = fmt::format(
          "{0} {1} = {0}(vec4({2}, 0.0, 1.0));", width == 1 ? "float" : fmt::format("vec{}", width), name,
          meaning == "vpos" ? "floor(gl_FragCoord.xy)" : fmt::format("gl_FragCoord.xy / {}", side_uniform));
    }
    return lines;
  }

  std::string glsl() {
    spvc_compiler_options options = nullptr;
    require(YOKE_SPVC(compiler_create_compiler_options)(compiler_, &options));
    require(YOKE_SPVC(compiler_options_set_uint)(options, SPVC_COMPILER_OPTION_GLSL_VERSION, 410));
    const auto set = YOKE_SPVC(compiler_options_set_bool);
    require(set(options, SPVC_COMPILER_OPTION_GLSL_ES, SPVC_FALSE));
    require(set(options, SPVC_COMPILER_OPTION_GLSL_ENABLE_420PACK_EXTENSION, SPVC_FALSE));
    require(set(options, SPVC_COMPILER_OPTION_GLSL_EMIT_UNIFORM_BUFFER_AS_PLAIN_UNIFORMS, SPVC_TRUE));
    require(set(options, SPVC_COMPILER_OPTION_FORCE_ZERO_INITIALIZED_VARIABLES, SPVC_TRUE));
    require(YOKE_SPVC(compiler_install_compiler_options)(compiler_, options));
    require(YOKE_SPVC(compiler_add_header_line)(compiler_,
                                                fmt::format("uniform float {};", side_uniform).c_str()));
    const char* text = nullptr;
    require(YOKE_SPVC(compiler_compile)(compiler_, &text));
    return text;
  }

 private:
  void require(spvc_result result) const {
    if (result != SPVC_SUCCESS)
      throw does_not_compile(
          fmt::format("SPIRV-Cross: {}", YOKE_SPVC(context_get_last_error_string)(context_.get())), "", 0);
  }

  [[nodiscard]] std::span<const spvc_reflected_resource> all(spvc_resource_type type) const {
    const spvc_reflected_resource* first = nullptr;
    std::size_t count = 0;
    require(YOKE_SPVC(resources_get_resource_list_for_type)(resources_, type, &first, &count));
    return {first, count};
  }

  [[nodiscard]] std::pair<std::string, unsigned> semantic_of(const spvc_reflected_resource& own) const {
    const std::string whole = ascii_lower_case(
        YOKE_SPVC(compiler_get_decoration_string)(compiler_, own.id, SpvDecorationUserSemantic));
    const std::size_t digits = whole.find_last_not_of("0123456789") + 1;
    unsigned number = 0;
    std::from_chars(whole.data() + digits, whole.data() + whole.size(), number);
    return {whole.substr(0, digits), number};
  }

  std::string rename(SpvId variable) {
    std::string name = fmt::format("hlsl{}", variable);
    YOKE_SPVC(compiler_set_name)(compiler_, variable, name.c_str());
    return name;
  }

  std::unique_ptr<spvc_context_s, void (*)(spvc_context)> context_{nullptr, YOKE_SPVC(context_destroy)};
  spvc_compiler compiler_ = nullptr;
  spvc_resources resources_ = nullptr;
};

#undef YOKE_SPVC

// The entry's parameters may be samplers and constants too.
std::vector<global> globals_and_parameters(std::string_view text, std::string_view entry) {
  const word_list words = words_of_shader(text);
  std::vector<global> all;
  for (const global& each : globals_in(words)) {
    if (each.type != "()" && !each.is("static") && !each.is("typedef")) all.push_back(each);
    if (each.type != "()" || each.name != entry) continue;
    for (const word_span parameter : split_at(inside(words, each.first), ","))
      std::ranges::copy_if(globals_in(parameter), std::back_inserter(all),
                           [](const global& own) { return own.is("uniform"); });
  }
  return all;
}

void replace_declaration(std::string& text, const std::string& name, const std::string& line) {
  const std::size_t at = text.find(fmt::format(" {};\n", name));
  if (at == std::string::npos) return;
  const std::size_t first = text.rfind('\n', at) + 1;
  text.replace(first, text.find('\n', at) - first, line);
}

}  // namespace

void require_hlsl_tools() {
  glslang();
  spirv_cross();
}

fragment fragment_from_hlsl(const shader_source& source) {
  const std::string text = without_effect_syntax(with_mended_arithmetic(source.text), source.constants);
  const std::vector<global> globals = globals_and_parameters(text, entry_of(source));

  // From Direct3D 10 on, a stream is a texture, and a sampler only says how to read one.
  const bool is_for_direct3d_9 =
      std::ranges::none_of(globals, [](const global& each) { return each.type.starts_with("Texture"); });
  std::vector<global> samplers;
  std::vector<global> uniforms;
  for (const global& each : globals) {
    (each.type.starts_with(is_for_direct3d_9 ? "sampler" : "Texture") ? samplers : uniforms).push_back(each);
  }

  translation module(spirv_of(source, text, is_for_direct3d_9));
  const std::map<std::string, std::string> sampler_names = module.name_samplers();
  std::map<std::string, std::string> uniform_names = module.name_uniforms();
  module.number_outputs();
  const std::map<std::string, std::string> inputs = module.define_inputs();
  std::string glsl = module.glsl();
  for (const auto& [name, line] : inputs) replace_declaration(glsl, name, line);

  fragment made = fragment_around(glsl, "main", source.outputs);
  bind_globals(samplers, uniforms, source, made);
  const std::map<std::string, std::size_t> by_own_names = std::exchange(made.input_of, {});
  for (const auto& [in_glsl, own] : sampler_names) {
    if (const auto input = by_own_names.find(own); input != by_own_names.end())
      made.input_of[in_glsl] = input->second;
  }
  made.own_name_of = std::move(uniform_names);
  made.own_name_of.insert(sampler_names.begin(), sampler_names.end());
  return made;
}

}  // namespace yoke::detail::opengl
