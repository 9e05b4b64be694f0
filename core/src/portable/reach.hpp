// The definitions that a kernel needs: those that its bindings and its text name, and so on.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <yoke/core/kernel.hpp>

#include "portable/outline.hpp"

namespace yoke::detail {

struct reached_definition {
  definition defined;
  std::string name;       ///< Empty for a `YOKE_CODE`.
  bool is_bound = false;  ///< So only the kernel's text knows that name.
  namespace_path space{};
  word_list words{};

  /// What other definitions may name, with whole paths.
  std::vector<declared_name> declares{};
};

class reach {
 public:
  /// A binding hides a definition from `words`, the kernel's own. A generated kernel's text names no
  /// `YOKE_CODE`. Throws `compile_error` if one name has two meanings.
  reach(std::span<const binding> bindings, word_span words, const source_file& scope, bool is_generated);

  /// In the order of their source files.
  [[nodiscard]] const std::vector<reached_definition>& all() const noexcept { return all_; }

  /// Those that declare it for other definitions, and the namespaces in which they do.
  [[nodiscard]] std::vector<const reached_definition*> declaring(std::string_view name) const;
  [[nodiscard]] std::vector<namespace_path> namespaces_with(std::string_view name) const;

 private:
  std::vector<reached_definition> all_;
};

/// Whether a type, or one of its members' types, has that word in its text.
[[nodiscard]] bool type_mentions(const type_spelling& type, const source_file& scope, std::string_view word);

}  // namespace yoke::detail
