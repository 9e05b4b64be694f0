// Writing an expression as device code, and the kernels that are built around it.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <yoke/core/kernel.hpp>
#include <yoke/skeletons/data/detail/job.hpp>

namespace yoke::detail {

/// An operation of one or two numbers, whose device form is a pattern, such as `({} + {})`.
template <class F>
concept built_in = requires { F::device_pattern; };

template <class F>
concept runs_on_devices = built_in<F> || portable_function<F>;

/// A type as it lies in device memory, where there is no `bool`.
struct stored_type {
  std::string name;
  std::size_t size = 0;
};

template <class T>
stored_type stored_type_of() {
  return {device_type<std::conditional_t<std::same_as<T, bool>, std::uint8_t, T>>(), sizeof(T)};
}

[[nodiscard]] std::string cast_text(std::string_view type, std::string_view value);

/// Operands are declared in the order in which they are collected. Each call returns the text of a value.
class device_code {
 public:
  std::string element(const stored_type& type);
  std::string whole(const stored_type& type);
  std::string scalar(const stored_type& type);

  /// An element's `row` or `column`. The operand is the number of columns.
  std::string coordinate(std::string_view which);

  /// The array that results go to. It is the last operand.
  void target(const stored_type& type);

  /// One of several such arrays. Returns the text that stores its element `at` from that `address`.
  std::string further_target(const stored_type& type, std::string_view address);

  template <runs_on_devices F>
  std::string call(const F& f, const std::vector<std::string>& arguments) {
    if constexpr (built_in<F>) {
      return fill(F::device_pattern, arguments);
    } else {
      return call_bound(binding("yoke_function_" + std::to_string(bindings_.size()), f), arguments);
    }
  }

  /// Gives the kernel's text a name for a type, a pack of elements that is moved as one, a constant, or a
  /// macro.
  void define_type(std::string_view name, const stored_type& type);
  void define_pack(std::string_view name, std::string_view element_type, std::size_t element_size,
                   std::string_view length);
  void define_constant(std::string name, std::size_t value);
  void define_macro(std::string_view head, std::string_view body);

  /// How many elements a work-item takes at once, so that it loads 16 bytes where it can.
  [[nodiscard]] std::size_t width() const noexcept;
  [[nodiscard]] bool has_whole() const noexcept { return has_whole_; }

  /// `value` is the expression, and becomes the function `yoke_value_at`; kernels/expression.cl has the rest.
  [[nodiscard]] kernel build(const std::string& value, const stored_type& type, std::string_view text,
                             std::string name);

 private:
  static std::string fill(std::string_view pattern, const std::vector<std::string>& arguments);
  std::string call_bound(binding function, const std::vector<std::string>& arguments);
  std::string alias_of(const stored_type& type);
  std::string declare_array(const stored_type& type, std::string_view qualifier);

  std::vector<binding> bindings_;
  std::string types_;
  std::string parameters_;
  std::string arguments_;
  std::string packed_loads_;
  std::size_t operands_ = 0;
  std::size_t smallest_element_ = 0;
  bool has_whole_ = false;
};

/// A kernel, with the figures that its launches need.
struct built_kernel {
  kernel code;
  std::size_t width = 1;
  std::size_t group_size = 1;
  std::size_t height = 1;  ///< A work-item's results are `height` rows of `width`.

  [[nodiscard]] std::size_t group_size_on(device where) const;
  [[nodiscard]] grid grid_of(std::uint64_t work_items, device where) const;
  [[nodiscard]] grid group_a_block(const device_piece& piece, std::uint64_t block) const;
};

}  // namespace yoke::detail
