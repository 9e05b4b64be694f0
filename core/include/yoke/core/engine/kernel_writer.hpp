// Writing a pass's kernel: the declarations of its operands, its expression, and the text that goes around
// them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <yoke/core/detail/array_view.hpp>
#include <yoke/core/detail/function_ref.hpp>
#include <yoke/core/engine/tuning.hpp>
#include <yoke/core/engine/window.hpp>
#include <yoke/core/kernel.hpp>

namespace yoke::detail {

/// A type as it lies in device memory, where there is no `bool`.
struct stored_type {
  std::string name;
  std::size_t size = 0;
  std::optional<binding> structure{};  ///< The user's class that it is or holds.
  std::string declaration{};           ///< If Yoke makes the type up.
};

/// The parameter that takes a `table` of that type.
[[nodiscard]] stored_type pointer_to(stored_type elements);

/// `type` is never destroyed.
[[nodiscard]] stored_type stored_class(const type_spelling& type, const source_file& scope);

struct typed_text {
  std::string value;
  stored_type type;
};

/// Whether a device knows the type.
template <class T>
constexpr bool is_device_type = portable_value<T> || requires { T::on_devices(); };

/// It has no name unless a device knows it.
template <class T>
stored_type stored_type_of() {
  if constexpr (!is_device_type<T>) {
    return {{}, sizeof(T)};
  } else if constexpr (device_number<T>) {
    return {detail::device_type<std::conditional_t<std::same_as<T, bool>, std::uint8_t, T>>(), sizeof(T)};
  } else if constexpr (portable_value<T>) {
    return detail::stored_class(spelling_of<T>, this_source_file);
  } else {
    return T::on_devices();
  }
}

/// A kernel's text begins `YOKE_KERNEL void name(YOKE_PIECE, its own numbers YOKE_PARAMETERS)`, and
/// the texts in core/src/engine have what it may use. Operands must be declared in the order of the pass's.
class kernel_writer {
 public:
  /// `width` is the pass's `pack_width`.
  kernel_writer(const kernel_tuning& tuned, std::size_t width, bool checks_reads);

  /// Each of these declares an operand, and returns the text of its value in the expression.
  std::string element(const stored_type& type);
  std::string strided_element(const stored_type& type, const array_view& array);
  std::string single(const stored_type& type);
  std::string whole(const stored_type& type);
  std::string value(const stored_type& type);

  /// Declares the pass's extents, as `YOKE_SHAPE`, unless that has been done. Whatever needs coordinates
  /// calls it first.
  void shape(std::size_t rank);

  /// The text of an element's coordinate in that slot, and of its number in a layout. The latter's operands
  /// are the layout's `first` and its strides.
  std::string coordinate(const tensor_shape& extents, std::size_t slot);
  std::string number_in(const strided_layout& layout);

  /// The text of the `neighbours` in a window on `source`, whose operands are declared already. A constant
  /// edge gives `outside`.
  std::string window(const window_form& form, const typed_text& source, const std::string& outside);

  /// Has the windows hold that many results' neighbours. `memory` is `YOKE_LOCAL` or
  /// `YOKE_GLOBAL`, or empty for a work-item's own. Without this call a work-item has windows for one result.
  void tile_windows(const coordinates& tile, std::string_view memory);

  /// An array that the kernel's own text reads anywhere, or that it writes. Each returns the text of its
  /// pointer.
  std::string table(const stored_type& type);
  std::string output(const stored_type& type);

  /// The same for an input that has `ranges`; and a table as two arguments, its pointer and its size.
  std::string ranged_input(const stored_type& type);
  std::string table_and_size(const stored_type& type);

  /// The same for an output with strides. It returns the text of its element at the position `here`.
  std::string strided_output(const stored_type& type, const array_view& array);

  /// The pass's one output, for `YOKE_STORE(here, value)`. A dense one is also `YOKE_TARGET(at)`, with the
  /// types `yoke_target` and `yoke_target_pack`.
  void target(const stored_type& type);
  void strided_target(const stored_type& type, const array_view& array);

  /// From now on, an operand that repeats along one of the last two axes alone is `YOKE_STAGED(n, slot)`,
  /// where `slot` is the other axis, as long as such operands' elements have no more bytes together. The
  /// kernel's text may redefine that. `YOKE_EACH_STAGED(apply)` lists them, and `YOKE_UNSTAGED_n` is each
  /// one's load.
  void stage_repeats(std::size_t most_bytes) noexcept { bytes_to_stage_ = most_bytes; }

  /// The launch's scratch memory, as `yoke_scratch`, an array of that type.
  void scratch(std::string_view type);

  /// The text of a call of a portable function.
  std::string call(const definition& function, const std::vector<std::string>& arguments);

  /// The same for a function with that body, in which `$0` and so on are its parameters, `$R` is its result's
  /// type, and other names of its own begin with `$` too.
  std::string call_text(const stored_type& result, const std::vector<stored_type>& parameters,
                        std::string_view body, const std::vector<std::string>& arguments);

  /// The same for a closure that an operation calls. `write` declares its captured operands, and gives the
  /// text of the call from `$0` and so on. A function of the kernel's text in which that stands takes
  /// `YOKE_PARAMETERS`, or else `YOKE_CAPTURES`, for which it is given `YOKE_CAPTURED`.
  std::string call_closure(const stored_type& result, const std::vector<stored_type>& parameters,
                           function_ref<std::string()> write, const std::vector<std::string>& arguments);

  /// A number's text as that type. From floating point to an integer it saturates.
  std::string convert(scalar_type from, scalar_type to, std::string_view value);

  /// Gives the kernel's text a name for a type, a pack of elements that is moved as one, a constant, or a
  /// macro.
  void define_type(std::string_view name, const stored_type& type);
  void define_pack(std::string_view name, std::string_view element_type, std::size_t element_size,
                   std::string_view length);
  void define_constant(std::string name, std::size_t value);
  void define_macro(std::string_view head, std::string_view body);

  /// For costly text that is not in a binding, whose cost the writer cannot judge: loops unroll it less.
  void mark_costly() noexcept { is_costly_ = true; }

  /// In place of the tuning's. The text has it as `yoke_group_size`; a small device's groups may be smaller.
  void set_group_size(std::size_t size) noexcept { group_size_ = size; }

  [[nodiscard]] const kernel_tuning& tuned() const noexcept { return *tuned_; }

  /// `value` is the expression, of that type. `text` may use the portable definitions of `scope`.
  [[nodiscard]] kernel build(const std::string& value, const stored_type& type, std::string_view text,
                             std::string_view name, const source_file& scope = this_source_file);

 private:
  // Each begins with a comma, unless it is empty.
  struct parameter_list {
    std::string declared;
    std::string passed;
  };

  [[nodiscard]] parameter_list captures() const;
  void introduce(const stored_type& type);
  std::string next_operand(const stored_type& type);
  void declare(std::string_view type, std::string_view name);
  std::string declare_array(const stored_type& type, std::string_view qualifier);
  std::string declare_strides(const array_view& array, std::string_view position);
  void define_loader(const std::string& number, std::size_t size);
  void define_windows();

  const kernel_tuning* tuned_;
  std::size_t width_;
  std::size_t group_size_;
  accessor_forms forms_;
  std::vector<binding> bindings_;
  std::string types_;
  parameter_list parameters_;
  parameter_list captured_;
  std::string packed_loads_;
  std::size_t bytes_to_stage_ = 0;
  std::string staged_;
  std::string notes_;
  std::string reports_;
  std::string shape_;  // its text, once it is declared
  std::size_t rank_ = 1;
  std::vector<window_form> windows_;
  coordinates tile_{1, 1, 1, 1};
  std::size_t operands_ = 0;
  std::size_t own_functions_ = 0;
  bool is_costly_ = false;
};

}  // namespace yoke::detail
