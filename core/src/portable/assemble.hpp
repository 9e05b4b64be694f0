// From a kernel's text to the sources that back ends compile.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <yoke/core/detail/function_ref.hpp>

#include "devices/backend.hpp"

namespace yoke::detail {

/// A kernel in each language that it has.
class assembled_kernel {
 public:
  /// Reads what the text includes, and tells its language. The shared dialect gets, ahead of it, the bindings
  /// and every definition that it reaches by name. A skeleton gives the `forms` of its text. Throws
  /// `compile_error` if the text has no kernel called `entry`.
  assembled_kernel(std::string_view text, const std::string& entry, std::span<const binding> bindings,
                   const source_file& scope, std::optional<accessor_forms> forms = {});

  /// The function, all that it needs, and a kernel that only names it.
  explicit assembled_kernel(const definition& function);

  /// The one that a device with C++ tries first.
  [[nodiscard]] const source_code& preferred() const noexcept { return sources_.front(); }

  /// Null if that device takes none.
  [[nodiscard]] const source_code* first_for(const device_info& target) const noexcept;

  /// Gives `compile` each whole source that the device takes, until one throws no `compile_error`. Throws
  /// that of the last, or one that says why there is none.
  void compile_for(const device_info& target, function_ref<void(const source_code&)> compile) const;

 private:
  std::vector<source_code> sources_;
  std::optional<std::string> need_for_cpp_;
  std::optional<std::string> refusal_;  // on every device
};

[[nodiscard]] bool takes_language(backend target, language text) noexcept;

/// For the host's C++ compiler: the function, and `text`, which calls it as `yoke_function`.
[[nodiscard]] std::string assemble_for_host(const definition& function, std::string_view text);

}  // namespace yoke::detail
