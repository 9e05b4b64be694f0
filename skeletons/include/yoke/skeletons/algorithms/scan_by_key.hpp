// Scans that start afresh with each run of equal keys.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include <yoke/skeletons/algorithms/detail/mask.hpp>
#include <yoke/skeletons/algorithms/detail/tagged.hpp>
#include <yoke/skeletons/data/deferred.hpp>
#include <yoke/skeletons/data/scan.hpp>

namespace yoke {
namespace detail {

/// Wide enough to leave no padding at the end of a structure.
template <class Sum>
using restart_flag = std::conditional_t<(alignof(Sum) > sizeof(std::uint32_t)), std::uint64_t, std::uint32_t>;

/// `op` on tagged sums, where one whose tag is set ignores all before it. That is associative if `op` is.
template <class Sum, class Op>
struct restarting {
  using flagged = tagged<Sum, restart_flag<Sum>>;
  static constexpr bool has_device_text = runs_on_devices<Op> && is_device_type<flagged>;

  constexpr flagged operator()(const flagged& a, const flagged& b) const {
    return b.tag != 0 ? b : flagged{detail::combine(op, a.value, b.value), a.tag};
  }
  std::string write(kernel_writer& writer, const std::vector<std::string>& arguments) const {
    const stored_type type = detail::stored_type_of<flagged>();
    const std::string both =
        detail::write_call<Sum, Sum, Sum>(writer, op, {"$0.yoke_value", "$1.yoke_value"});
    return writer.call_text(type, {type, type},
                            "if ($1.yoke_tag) return $1; $0.yoke_value = " + both + "; return $0;",
                            arguments);
  }
  [[nodiscard]] constexpr const Op& inner() const noexcept { return op; }

  Op op;
};

/// An element as a sum; or, with a third argument, that where the flag is set.
template <class Sum, class Element>
struct sum_or_start {
  static constexpr bool has_device_text = is_device_type<Sum> && is_device_type<Element>;

  constexpr Sum operator()(const Element& value) const { return detail::converted<Sum>(value); }
  constexpr Sum operator()(const Element& value, bool flag, const Sum& start) const {
    return flag ? start : (*this)(value);
  }
  static std::string write(kernel_writer& writer, const std::vector<std::string>& arguments) {
    const std::string sum = detail::write_converted<Sum, Element>(writer, arguments[0]);
    return arguments.size() == 1 ? sum : '(' + arguments[1] + " ? " + arguments[2] + " : " + sum + ')';
  }
};

/// With a start, each run's last element gives way to that, and the scan is exclusive.
template <class Sum, class Keys, class Values, class Op, class Equal, class... Start>
[[nodiscard]] deferred<Sum> scan_runs(const Keys& keys, const Values& values, const Op& op,
                                      const Equal& equal, const Start&... start) {
  using flagged = tagged<Sum, restart_flag<Sum>>;
  constexpr std::string_view name = sizeof...(start) == 0 ? "inclusive_scan_by_key" : "exclusive_scan_by_key";
  detail::check_same_size(name, keys.shape().size(), values.shape().size());
  const auto compute = [=](const std::array<array_view, 1>& target) {
    const vector<std::uint8_t> line = detail::flags_of(
        detail::mark_runs(name, keys, detail::difference_for<typename Keys::value_type>(equal)),
        sizeof...(start));
    const element_node<std::uint8_t, Values::rank> flags(
        watched_array(detail::with_shape(line.as_view(), values.shape())));
    const auto sums = [&] {
      const sum_or_start<Sum, typename Values::value_type> convert;
      if constexpr (sizeof...(start) == 0)
        return yoke::map(convert, values);
      else
        return yoke::map(convert, values, flags, start...);
    }();
    const auto node = yoke::map(with_tag<Sum, restart_flag<Sum>>(), sums, flags);
    using plain = restarting<Sum, Op>;
    using lifted =
        std::conditional_t<built_in<Op> || requires { Op::is_vouched_for; }, vouched_for<plain>, plain>;
    scan_of<flagged, lifted, std::remove_const_t<decltype(node)>>(
        node, lifted{plain{op}}, std::optional<flagged>(flagged{start, 1}...))
        .template write_to<Sum>(detail::with_shape(target[0], values.shape()));
  };
  return {values.shape().size(), compute};
}

/// Like a plain scan, it combines numbers in its target's type where that is wider.
template <class Sum, class Op, class Rescan>
class keyed_scan : public deferred<Sum> {
 public:
  /// `rescan(std::type_identity<S>())` gives the scan in sums of type `S`.
  explicit keyed_scan(Rescan rescan)
      : deferred<Sum>(rescan(std::type_identity<Sum>())), rescan_(std::move(rescan)) {}

  template <std::constructible_from<Sum> T>
  void write_to(const array_view& target) const {
    using wide = typename widened<Sum, T, Op>::type;
    if constexpr (std::same_as<wide, Sum>) {
      deferred<Sum>::template write_to<T>(target);
    } else {
      rescan_(std::type_identity<wide>()).template write_to<T>(target);
    }
  }

 private:
  Rescan rescan_;
};

template <class Sum, class Keys, class Values, class Op, class Equal, class... Start>
[[nodiscard]] auto scan_by_key(const Keys& keys, const Values& values, const Op& op, const Equal& equal,
                               const Start&... start) {
  auto rescan = [=, keys = detail::repeatable_node(keys),
                 values = detail::fused_node(values)]<class S>(std::type_identity<S>) {
    return detail::scan_runs<S>(keys, values, op, equal, detail::converted<S>(start)...);
  };
  return keyed_scan<Sum, Op, decltype(rescan)>(std::move(rescan));
}

}  // namespace detail

/// `inclusive_scan` within each run of equal keys. `equal` is as for `unique`. Throws `argument_error` if the
/// sizes differ.
template <detail::sequence_source Keys, detail::sequence_source Values, std::copy_constructible Op,
          detail::comparison_of<Keys> Equal = detail::equality>
[[nodiscard]] auto inclusive_scan_by_key(const Keys& keys, const Values& values, Op op, Equal equal = {}) {
  using sum = detail::accumulator<Op, typename Values::value_type, Values>;
  return detail::scan_by_key<sum>(keys, values, op, equal);
}

/// `exclusive_scan` within each run, from `start` each time.
template <detail::sequence_source Keys, detail::sequence_source Values, std::copyable Start,
          std::copy_constructible Op, detail::comparison_of<Keys> Equal = detail::equality>
[[nodiscard]] auto exclusive_scan_by_key(const Keys& keys, const Values& values, const Start& start, Op op,
                                         Equal equal = {}) {
  using sum = detail::accumulator<Op, Start, Values>;
  return detail::scan_by_key<sum>(keys, values, op, equal, start);
}

}  // namespace yoke
