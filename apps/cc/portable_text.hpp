// The declarations that one site needs, in text that means the same in C, OpenCL C and CUDA C++.
//
// Each is named after its own text, and has an include guard. So equal declarations from several files are
// one, and others never collide.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cc/initialiser.hpp"

namespace yoke::apps::cc {

/// Where an object lies. OpenCL C makes that part of a pointer's type.
enum class memory : std::uint8_t {
  unknown,  ///< For a null pointer, and until an assignment tells.
  own,      ///< A call's variables.
  array,    ///< An array that a function gets whole.
  constant
};

class portable_text {
 public:
  /// Stands for a declaration's own name in its text.
  static constexpr char own_name = '\1';

  [[nodiscard]] const std::string& all() const noexcept { return text_; }

  /// Adds it unless it is there, and returns its name.
  std::string add(std::string_view stem, std::string_view text);

  /// What goes before the type that a pointer into that memory points to.
  std::string qualifier_of(memory where);

  /// The text that declares `name`, or a type name if that is empty. A pointer points into that memory.
  /// Refuses, at `user`, a type that devices lack.
  std::string declare(const c_type& type, const std::string& name, const cursor& user,
                      memory points_into = memory::own);

  /// The same for a pointer to `target`.
  std::string declare_pointer(const c_type& target, const std::string& name, const cursor& user,
                              memory points_into);

  /// The same for a value, so an array becomes a pointer.
  std::string declare_value(const c_type& type, const std::string& name, const cursor& user,
                            memory points_into);

  /// Adds a string literal, or a variable with static storage, as a constant, and returns its name.
  std::string add_constant(const cursor& definition);

 private:
  struct record_text {
    cursor declared;
    std::string name;
    std::vector<bool> is_padded{};  // before each field, and after the last
  };

  const record_text& record(const c_type& type, const cursor& user);
  std::string constant_at(const initialiser* given, const c_type& type, member_path& path,
                          const cursor& user);

  std::string text_;
  std::set<std::string> names_;
  std::vector<record_text> records_;
  std::vector<cursor> open_records_;
};

/// What follows an object's text to select that member, such as `.m1[2]`.
[[nodiscard]] std::string selector_of(c_type whole, const member_path& path);

/// The value, as C converts it to that type.
[[nodiscard]] std::string literal_of(const constant_value& value, const c_type& type, const cursor& user);

/// The same for an expression, which is refused unless it is constant.
[[nodiscard]] std::string constant_text(const cursor& expression, const c_type& type);

/// A constant for each element of the array that the string literal initialises.
[[nodiscard]] std::vector<std::string> characters_of(const cursor& string, const c_type& array);

[[nodiscard]] bool holds_a_pointer(const c_type& type);

/// Sixteen hexadecimal digits, which are the same in every run.
[[nodiscard]] std::string digest_of(std::string_view text);

}  // namespace yoke::apps::cc
