// Which member each expression of a C initialiser is for, whatever designators and braces it has.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "cc/libclang.hpp"

namespace yoke::apps::cc {

/// From an aggregate down to one of its members: the number of an element or a field at each level.
using member_path = std::vector<std::size_t>;

[[nodiscard]] c_type type_at(c_type whole, const member_path& path);

/// Through any members that have no name. Empty if the record has no such field.
[[nodiscard]] member_path path_to_field(const c_type& record, const cursor& field);

class initialiser {
 public:
  /// `given` is a list in braces, or an expression.
  initialiser(const c_type& whole, const cursor& given);

  /// A member comes before any of its own members that is given again.
  [[nodiscard]] const std::map<member_path, cursor>& values() const noexcept { return values_; }

  /// Whether it gives that member, or any within it.
  [[nodiscard]] bool reaches(const member_path& path) const;

  /// The member that it chooses of the union at `path`.
  [[nodiscard]] std::size_t member_of_union(const member_path& path) const;

 private:
  void read(const c_type& type, const member_path& path, const cursor& given);
  void forget(const member_path& path);

  std::map<member_path, cursor> values_;
};

}  // namespace yoke::apps::cc
