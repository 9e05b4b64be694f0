// Keys and their order, with the types erased: what the plans of sorts and merges work on.
#pragma once

#include <memory>
#include <string>

#include <yoke/skeletons/algorithms/detail/order.hpp>

namespace yoke::detail {

/// Any thread may call it.
class ordering : immovable {
 public:
  [[nodiscard]] virtual bool is_less(const void* a, const void* b) const = 0;

  /// The same for the keys `a` and `b` in a kernel, if it is portable.
  [[nodiscard]] virtual std::string write_less(kernel_writer& writer) const = 0;

  stored_type key;
  bool is_portable = false;
  program_cache* programs = nullptr;
  operand_list of_function;

 protected:
  ordering() = default;
  ~ordering() = default;
};

/// `less` must outlive it.
template <class Key, class Less>
class typed_ordering final : public ordering {
 public:
  explicit typed_ordering(const Less& less) : less_(std::addressof(less)) {
    key = detail::stored_type_of<Key>();
    is_portable = runs_on_devices<Less> && is_device_type<Key>;
    programs = &cache;
    detail::collect_function(less, of_function);
  }

  [[nodiscard]] bool is_less(const void* a, const void* b) const override {
    bool result = false;
    detail::run_on_core([&] {
      result = detail::apply_function(*less_, *static_cast<const Key*>(a), *static_cast<const Key*>(b));
    });
    return result;
  }

  [[nodiscard]] std::string write_less([[maybe_unused]] kernel_writer& writer) const override {
    if constexpr (runs_on_devices<Less>)
      return detail::write_call<bool, Key, Key>(writer, *less_, {"(a)", "(b)"});
    return {};
  }

 private:
  static constinit inline program_cache cache;  // NOLINT(*-avoid-non-const-global-variables)

  const Less* less_;
};

}  // namespace yoke::detail
