// The little of libclang that `yoke cc` needs. The library is loaded by the first call, so no other command
// starts it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <clang-c/Index.h>

namespace yoke::apps::cc {

class cursor;

/// A type without its typedefs. An enumeration is its integer type.
class c_type {
 public:
  explicit c_type(CXType given);

  [[nodiscard]] CXTypeKind kind() const noexcept { return type_.kind; }
  [[nodiscard]] bool is_pointer() const noexcept { return kind() == CXType_Pointer; }
  [[nodiscard]] bool is_record() const noexcept { return kind() == CXType_Record; }
  [[nodiscard]] bool is_real() const noexcept { return kind() == CXType_Float || kind() == CXType_Double; }
  [[nodiscard]] bool is_array() const noexcept;
  [[nodiscard]] bool is_union() const;
  [[nodiscard]] bool is_const() const;
  [[nodiscard]] bool is_aggregate() const noexcept { return is_record() || kind() == CXType_ConstantArray; }

  /// libclang gives a parameter that was declared as an array, and each use of it, that array's type.
  [[nodiscard]] bool is_pointer_or_array() const noexcept { return is_pointer() || is_array(); }

  [[nodiscard]] std::string spelling() const;
  [[nodiscard]] std::int64_t size() const;

  /// What it points to, or an array's element.
  [[nodiscard]] c_type inner() const;

  [[nodiscard]] cursor declaration() const;
  [[nodiscard]] std::vector<cursor> fields() const;

  /// An aggregate's elements or fields.
  [[nodiscard]] std::size_t member_count() const;
  [[nodiscard]] c_type member(std::size_t number) const;

 private:
  CXType type_;
};

/// Offsets in the preprocessed text.
struct text_range {
  unsigned first = 0;
  unsigned last = 0;

  friend bool operator==(text_range, text_range) = default;
};

using constant_value = std::variant<std::int64_t, std::uint64_t, double>;

/// A node of the syntax tree.
class cursor {
 public:
  explicit cursor(CXCursor given) noexcept : cursor_(given) {}

  [[nodiscard]] CXCursorKind kind() const noexcept { return cursor_.kind; }
  [[nodiscard]] bool is_expression() const;
  [[nodiscard]] std::string name() const;
  [[nodiscard]] c_type type() const;
  [[nodiscard]] std::vector<cursor> children() const;

  /// Visits each node below it, with the nodes that lead there from this one, itself last.
  void walk(const std::function<void(const std::vector<cursor>& path)>& visit) const;

  /// `file:line`, as before preprocessing.
  [[nodiscard]] std::string place() const;
  [[nodiscard]] text_range range() const;
  [[nodiscard]] bool is_in_system_header() const;

  /// Where the tokens with that spelling lie within it.
  [[nodiscard]] std::vector<unsigned> offsets_of(std::string_view token) const;

  /// A conversion that C makes by itself, the reading of an object included.
  [[nodiscard]] bool is_implicit_cast() const;

  /// Without those, and without parentheses.
  [[nodiscard]] cursor bare() const;

  [[nodiscard]] std::string operator_spelling() const;
  [[nodiscard]] CXUnaryOperatorKind unary_operator() const;
  [[nodiscard]] std::optional<constant_value> evaluate() const;

  // Of declarations, and of what refers to them.
  [[nodiscard]] cursor referenced() const;
  [[nodiscard]] cursor first_declaration() const;
  [[nodiscard]] std::optional<cursor> definition() const;
  [[nodiscard]] std::optional<cursor> initialiser() const;
  [[nodiscard]] bool is_external() const;
  [[nodiscard]] bool has_static_storage() const;
  [[nodiscard]] bool is_declared_extern() const;
  [[nodiscard]] bool is_bit_field() const;
  [[nodiscard]] std::int64_t field_offset() const;  ///< In bytes.
  [[nodiscard]] c_type result_type() const;
  [[nodiscard]] std::vector<cursor> parameters() const;
  [[nodiscard]] bool is_variadic() const;

  [[nodiscard]] CXTranslationUnit unit() const;
  bool operator==(const cursor& other) const;

 private:
  CXCursor cursor_;
};

/// Throws `data_error` with the node's file and line.
[[noreturn]] void refuse(const cursor& where, std::string_view cause);

/// A preprocessed file. Its cursors live as long as it does.
class translation_unit {
 public:
  struct fault {
    unsigned offset = 0;
    std::string message;  ///< With its place.
    bool is_in_system_header = false;
  };

  /// Throws `data_error` if libclang cannot be loaded, with what to install.
  translation_unit(const std::string& file, const std::vector<std::string>& flags);

  [[nodiscard]] cursor root() const;
  [[nodiscard]] const std::vector<fault>& faults() const noexcept { return faults_; }

 private:
  std::shared_ptr<void> index_;
  std::shared_ptr<CXTranslationUnitImpl> unit_;
  std::vector<fault> faults_;
};

}  // namespace yoke::apps::cc
