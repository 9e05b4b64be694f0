// Matching a linked program's uniforms with a model's inputs and constants, and setting them.
#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "shaders/program.hpp"

namespace yoke::detail::opengl {

struct uniform_type {
  GLenum code;
  std::string_view shape;  ///< As in `glUniform4fv` or `glUniformMatrix2x3fv`.
  std::size_t numbers;
  GLenum number;
};

namespace {

constexpr auto uniform_types = std::to_array<uniform_type>({
    {GL_FLOAT, "1", 1, GL_FLOAT},
    {GL_FLOAT_VEC2, "2", 2, GL_FLOAT},
    {GL_FLOAT_VEC3, "3", 3, GL_FLOAT},
    {GL_FLOAT_VEC4, "4", 4, GL_FLOAT},
    {GL_FLOAT_MAT2, "Matrix2", 4, GL_FLOAT},
    {GL_FLOAT_MAT3, "Matrix3", 9, GL_FLOAT},
    {GL_FLOAT_MAT4, "Matrix4", 16, GL_FLOAT},
    {GL_FLOAT_MAT2x3, "Matrix2x3", 6, GL_FLOAT},
    {GL_FLOAT_MAT2x4, "Matrix2x4", 8, GL_FLOAT},
    {GL_FLOAT_MAT3x2, "Matrix3x2", 6, GL_FLOAT},
    {GL_FLOAT_MAT3x4, "Matrix3x4", 12, GL_FLOAT},
    {GL_FLOAT_MAT4x2, "Matrix4x2", 8, GL_FLOAT},
    {GL_FLOAT_MAT4x3, "Matrix4x3", 12, GL_FLOAT},
    {GL_DOUBLE, "1", 1, GL_DOUBLE},
    {GL_DOUBLE_VEC2, "2", 2, GL_DOUBLE},
    {GL_DOUBLE_VEC3, "3", 3, GL_DOUBLE},
    {GL_DOUBLE_VEC4, "4", 4, GL_DOUBLE},
    {GL_INT, "1", 1, GL_INT},
    {GL_INT_VEC2, "2", 2, GL_INT},
    {GL_INT_VEC3, "3", 3, GL_INT},
    {GL_INT_VEC4, "4", 4, GL_INT},
    {GL_BOOL, "1", 1, GL_INT},
    {GL_BOOL_VEC2, "2", 2, GL_INT},
    {GL_BOOL_VEC3, "3", 3, GL_INT},
    {GL_BOOL_VEC4, "4", 4, GL_INT},
    {GL_UNSIGNED_INT, "1", 1, GL_UNSIGNED_INT},
    {GL_UNSIGNED_INT_VEC2, "2", 2, GL_UNSIGNED_INT},
    {GL_UNSIGNED_INT_VEC3, "3", 3, GL_UNSIGNED_INT},
    {GL_UNSIGNED_INT_VEC4, "4", 4, GL_UNSIGNED_INT},
});

struct active_uniform {
  std::string name;  // with no `[0]` at its end
  std::string own_name;
  GLenum type = 0;
  GLint elements = 0;  // of an array, up to the last that is used
  GLint location = -1;
};

std::vector<active_uniform> active_uniforms(GLuint program, const fragment& text) {
  GLint count = 0;
  gl().get_program(program, GL_ACTIVE_UNIFORMS, &count);
  std::vector<active_uniform> all;
  for (GLuint i = 0; i < static_cast<GLuint>(count); ++i) {
    active_uniform own;
    std::array<char, 1025> name{};  // GLSL's longest
    gl().get_active_uniform(program, i, name.size(), nullptr, &own.elements, &own.type, name.data());
    own.name = name.data();
    if (own.name.starts_with("gl_") || own.name == side_uniform) continue;
    own.location = gl().get_uniform_location(program, name.data());
    if (own.name.ends_with("[0]")) own.name.resize(own.name.size() - 3);
    own.own_name = own.name;
    for (const auto& [renamed, before] : text.own_name_of) {
      if (own.name == renamed || own.name.starts_with(renamed + '.') || own.name.starts_with(renamed + '['))
        own.own_name = before + own.name.substr(renamed.size());
    }
    all.push_back(std::move(own));
  }
  return all;
}

// An input's texture unit has its number.
void bind_sampler(const active_uniform& own, const fragment& text, std::size_t inputs) {
  const auto first = text.input_of.find(own.name);
  if (first == text.input_of.end())
    throw does_not_suit(
        fmt::format("declare the sampler {} by itself, outside any function or structure", own.own_name));
  if ((own.type == GL_SAMPLER_2D_RECT) != text.has_rectangles)
    throw does_not_suit("its samplers must all be sampler2D, or all sampler2DRect");
  std::vector<GLint> units(static_cast<std::size_t>(own.elements));
  if (const std::size_t last = first->second + units.size() - 1; last >= inputs) {
    throw does_not_suit(fmt::format("the sampler {} reads input {}, counted from 0, and NumInput is {}",
                                    own.own_name, last, inputs));
  }
  std::iota(units.begin(), units.end(), static_cast<GLint>(first->second));
  gl().uniform_ints(own.location, own.elements, units.data());
}

void check_constant(const active_uniform& own, const uniform_type& type, const shader_constant& given,
                    const fragment& text) {
  using enum shader_constant::sort;
  const auto taken = type.number == GL_FLOAT ? float32 : type.number == GL_DOUBLE ? float64 : integer;
  if (given.kind != taken) {
    constexpr std::array names{"FLOAT", "DOUBLE", "whole numbers"};
    throw does_not_suit(fmt::format("the uniform {} takes {}, but ConstTypes gives {}; nothing is converted",
                                    given.name, names.at(static_cast<std::size_t>(taken)),
                                    names.at(static_cast<std::size_t>(given.kind))));
  }
  const auto declared = text.declared_lengths.find(given.name);
  const std::size_t numbers =
      type.numbers * std::max(static_cast<std::size_t>(own.elements),
                              declared != text.declared_lengths.end() ? declared->second : 1);
  if (given.values.size() != numbers) {
    throw does_not_suit(fmt::format("the uniform {} takes {} {}, but ConstTypes gives {}", given.name,
                                    numbers, numbers == 1 ? "number" : "numbers", given.values.size()));
  }
}

template <class T>
void set_numbers(const uniform_slot& slot, const shader_constant& constant, std::string_view letters) {
  std::vector<T> values;
  for (const double each : constant.values) {
    if (std::integral<T> && (each < std::numeric_limits<T>::lowest() || each > std::numeric_limits<T>::max()))
      throw does_not_suit(fmt::format("the uniform {} cannot hold {}", constant.name, each));
    values.push_back(static_cast<T>(each));
  }
  const std::string function = fmt::format("glUniform{}{}v", slot.type->shape, letters);
  if (slot.type->shape.starts_with("Matrix")) {
    entry_point<void (*)(GLint, GLsizei, GLboolean, const T*)>(function.c_str())(slot.location, slot.elements,
                                                                                 GL_FALSE, values.data());
  } else {
    entry_point<void (*)(GLint, GLsizei, const T*)>(function.c_str())(slot.location, slot.elements,
                                                                      values.data());
  }
}

}  // namespace

std::vector<uniform_slot> bind_uniforms(GLuint program, const fragment& text, const shader_source& source) {
  std::vector<uniform_slot> slots;
  for (const active_uniform& own : active_uniforms(program, text)) {
    if (own.type == GL_SAMPLER_2D || own.type == GL_SAMPLER_2D_RECT) {
      bind_sampler(own, text, source.inputs);
      continue;
    }
    const auto* const type = std::ranges::find(uniform_types, own.type, &uniform_type::code);
    if (type == uniform_types.end()) {
      throw does_not_suit(fmt::format(
          "the uniform {} is neither numbers nor a two-dimensional sampler of floats", own.own_name));
    }
    if (own.location == -1)
      throw does_not_suit(fmt::format("declare the uniform {} outside a block", own.own_name));
    const auto given = std::ranges::find(source.constants, own.own_name, &shader_constant::name);
    if (given != source.constants.end()) {
      check_constant(own, *type, *given, text);
      slots.push_back(
          {own.location, own.elements, type, static_cast<std::size_t>(given - source.constants.begin())});
    } else if (!text.with_defaults.contains(variable_of(own.name)) && text.is_read(own.name)) {
      throw does_not_suit(fmt::format("the uniform {} is not in ConstNames{}{}", own.own_name,
                                      text.undeclared.empty() ? "" : ", which has ",
                                      fmt::join(text.undeclared, ", ")));
    }
  }
  return slots;
}

void set_uniform(const uniform_slot& slot, const shader_constant& constant) {
  switch (slot.type->number) {
    case GL_FLOAT: set_numbers<GLfloat>(slot, constant, "f"); break;
    case GL_DOUBLE: set_numbers<GLdouble>(slot, constant, "d"); break;
    case GL_INT: set_numbers<GLint>(slot, constant, "i"); break;
    default: set_numbers<GLuint>(slot, constant, "ui"); break;
  }
}

}  // namespace yoke::detail::opengl
