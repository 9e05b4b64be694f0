// A function applied to other nodes: what fuses a chain of maps into one pass.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/core/detail/immortal.hpp>
#include <yoke/skeletons/data/detail/loops.hpp>

namespace yoke::detail {

// Arguments convert to the function's parameters as they do on a device, where a 64-bit index may become an
// `int`.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
template <class F, class... Args>
YOKE_DETAIL_INLINED constexpr auto apply_function(const F& f, const Args&... arguments) {
  static_assert(
      std::is_invocable_v<const F&, const Args&...>,
      "yoke: the function must take one argument for each operand, and two for indices(rows, columns)");
  return f(arguments...);  // NOLINT(*-narrowing-conversions)
}
#pragma GCC diagnostic pop

template <class F, class... Args>
using applied = decltype(apply_function(std::declval<const F&>(), std::declval<const Args&>()...));

/// A value's text as a `T`, converted as the host's `static_cast` would.
template <class T>
std::string converted(const std::string& value) {
  if constexpr (scalar<T>) {
    return cast_text(device_type<T>(), value);
  } else {
    return value;
  }
}

/// The device code of a call whose result is a `Result`.
template <class Result, class F>
std::string write_call(device_code& code, const F& f, const std::vector<std::string>& arguments) {
  if constexpr (built_in<F>) {
    return converted<Result>(
        code.call(f, {converted<Result>(arguments.front()), converted<Result>(arguments.back())}));
  } else {
    return code.call(f, arguments);
  }
}

template <class F, class... Nodes>
class call_node : public node_base {
 public:
  using value_type = applied<F, typename Nodes::value_type...>;
  static constexpr std::size_t rank = std::max({std::size_t{0}, Nodes::rank...});
  static constexpr bool is_portable = runs_on_devices<F> && (Nodes::is_portable && ...);
  static constexpr std::size_t leaves = (Nodes::leaves + ... + 0);
  static constexpr bool needs_rows = (Nodes::needs_rows || ...);
  static_assert(rank != 0, "yoke: a map needs a container, an expression or indices(...) to go over");
  static_assert(((Nodes::rank == 0 || Nodes::rank == rank) && ...),
                "yoke: a map cannot mix vectors and matrices");

  call_node(F f, std::tuple<Nodes...> nodes) : f_(std::move(f)), nodes_(std::move(nodes)) {
    std::optional<extent> seen;
    const auto compare = [&]<class Node>(const Node& each) {
      if constexpr (Node::rank != 0) {
        shape_ = seen.value_or(each.shape());
        seen = shape_;
        check_same_shape("map", shape_, each.shape());
      }
    };
    std::apply([&](const auto&... each) { (compare(each), ...); }, nodes_);
  }

  [[nodiscard]] extent shape() const noexcept { return shape_; }

  void collect(operand_list& all) const {
    std::apply([&](const auto&... each) { (each.collect(all), ...); }, nodes_);
  }

  std::string write(device_code& code) const {
    return std::apply(
        [&](const auto&... each) { return write_call<value_type>(code, f_, {each.write(code)...}); }, nodes_);
  }

  template <bool Checked>
  [[nodiscard]] auto cursor() const {
    const auto join = [f = &f_](auto... cursors) {
      return [f, cursors...](position at) YOKE_DETAIL_INLINED { return apply_function(*f, cursors(at)...); };
    };
    return std::apply([&](const auto&... each) { return join(each.template cursor<Checked>()...); }, nodes_);
  }

 private:
  F f_;
  std::tuple<Nodes...> nodes_;
  extent shape_;
};

/// The kernel that `make()` builds, once for each such call in a program; null unless `IsPortable`.
template <bool IsPortable, class Make>
const built_kernel* kernel_once([[maybe_unused]] const Make& make) {
  if constexpr (IsPortable) {
    return &immortal([&]() -> built_kernel { return make(device_code()); });
  } else {
    return nullptr;
  }
}

inline const kernel* code_of(const built_kernel* built) noexcept {
  return built != nullptr ? &built->code : nullptr;
}

}  // namespace yoke::detail
