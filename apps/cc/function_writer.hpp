// Writing a C function, and all that it uses, as portable text.
//
// The text leaves a compiler no choice that C would: conversions are written out, operands with side effects
// go from left to right, and initialisers become assignments. A helper is written once for each way in which
// its pointers point into a device's kinds of memory.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cc/portable_text.hpp"
#include "cc/sources.hpp"

namespace yoke::apps::cc {

struct written_function {
  std::string name;
  std::vector<memory> parameters_point_into;  ///< With what the body has told of those that were given null.
  memory result_points_into = memory::unknown;
  std::uint64_t cost = 0;  ///< As `yoke_function` has it.
};

/// What the functions of one site share.
struct translation {
  struct helper {
    cursor definition;
    std::vector<memory> parameters;
    written_function written;
  };

  const sources* program = nullptr;
  portable_text text{};
  std::vector<helper> helpers{};
  std::vector<cursor> callers{};  ///< The functions that are being written.
};

/// Every member throws `data_error`, with a file and a line, for what a device cannot run.
class function_writer {
 public:
  /// `points_into` is for each parameter.
  function_writer(translation& site, std::vector<cursor> parameters, std::vector<memory> points_into);

  /// `body` is a block, or an expression to return. `named` has the name to begin with, and the place to
  /// blame.
  [[nodiscard]] written_function write(const cursor& named, const c_type& result, const cursor& body);

 private:
  struct code {
    std::string text;
    memory lies_in = memory::own;          // if it is an object
    memory points_into = memory::unknown;  // if it is a pointer or an array
    bool has_effects = false;
  };

  struct variable {
    cursor declared;
    std::string name;
    memory points_into = memory::unknown;
    bool is_pointer = false;
  };

  // statements.cpp
  std::string statement(const cursor& node);
  std::string block(const cursor& node);
  std::string for_loop(const cursor& node);
  std::string statement_expression(const cursor& node);
  std::string returned(const cursor& value);
  std::string local_declaration(const cursor& declared);
  std::vector<std::string> initialise(const std::string& object, const c_type& type, const cursor& given);
  void add_zeros(const initialiser& given, const std::string& object, const c_type& type, member_path& path,
                 std::vector<std::string>& assignments);
  variable& variable_for(const cursor& declared);
  std::string temporary(const c_type& type, const cursor& user, memory points_into = memory::own);
  static void unite(memory& known, memory found, const cursor& where);
  code pointer_into(memory where, code value, const cursor& node);

  // expressions.cpp
  code expression(const cursor& node);
  code converted(const cursor& node, const c_type& type);
  code converted(code value, const c_type& from, const c_type& to, const cursor& where);
  code named(const cursor& node);
  code member(const cursor& node);
  code element(const cursor& node);
  code unary(const cursor& node);
  code binary(const cursor& node);
  code assignment(const cursor& node);
  code choice(const cursor& node);
  code compound_literal(const cursor& node);
  code condition(const cursor& node);
  std::string in_order(std::span<code> operands, std::span<const c_type> types, const cursor& where);
  static code object(std::string text, memory lies_in, const c_type& type, bool has_effects);
  static void check_writable(const code& target, const cursor& where);

  // calls.cpp
  code call(const cursor& node);
  code call_helper(const cursor& node, const cursor& definition, std::span<const cursor> arguments);
  std::optional<code> call_library(const cursor& node, std::string name, std::span<const cursor> arguments);
  code call_on_bytes(const cursor& node, const std::string& name, std::span<const cursor> arguments);
  code call_text(const std::string& name, std::vector<code> arguments, std::span<const c_type> types,
                 const cursor& where);
  std::string bytes_function(bool copies, memory source);

  translation* site_;
  std::vector<cursor> parameters_;
  std::vector<variable> variables_;
  std::optional<c_type> result_;
  memory result_points_into_ = memory::unknown;
  std::string temporaries_;
  std::size_t temporary_count_ = 0;
  std::uint64_t cost_ = 0;
};

}  // namespace yoke::apps::cc
