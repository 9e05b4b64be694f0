// `gather`: the elements at given positions.
#pragma once

#include <string>

#include <yoke/skeletons/algorithms/detail/positions.hpp>

namespace yoke {
namespace detail {

template <class T, class Index>
inline constexpr auto checked_element =
    YOKE_FN((array<T> yoke_all, Index yoke_at) { return yoke_all[yoke_at]; });

template <class T>
struct element_of {
  static constexpr bool has_device_text = is_device_type<T>;

  template <std::integral Index>
  constexpr T operator()(array<T> all, Index index) const {
    return all[index];
  }
  static std::string write(kernel_writer& writer, const std::vector<std::string>& arguments) {
    return detail::write_call<T, array<T>, std::uint64_t>(writer, checked_element<T, std::uint64_t>,
                                                          arguments);
  }
};

/// Its positions have been checked, so a pass need not check its reads, unless they could change unseen.
template <class T, class Positions>
class gather_node : public call_node<element_of<T>, whole_node<T>, Positions> {
  using call = call_node<element_of<T>, whole_node<T>, Positions>;

 public:
  gather_node(const array_view& table, const Positions& positions)
      : call({}, {whole_node<T>(watched_array(table), true), positions}),
        may_change_(detail::has_the_callers_memory(detail::operands_of(positions))) {}

  template <reads Mode, class Area = area>
  [[nodiscard]] auto cursor(const Area& own, const strided_memory* staged) const {
    auto value_at = call::template cursor<Mode>(own, staged);
    if constexpr (Mode == reads::probed) {
      return [this, value_at](std::uint64_t row, std::uint64_t column) {
        return may_change_ ? value_at(row, column) : detail::unknown<T>(this);
      };
    } else {
      return value_at;
    }
  }

 private:
  bool may_change_;
};

}  // namespace detail

/// An expression of `positions`' shape, whose element `i` is `source[positions[i]]`. Throws `argument_error`
/// if a position is out of range. A container of positions is checked once, for as long as it is not written.
template <detail::sequence_source Source, detail::integer_source Positions>
[[nodiscard]] auto gather(const Source& source, const Positions& positions) {
  using element = typename Source::value_type;
  const auto at = detail::repeatable_node(positions);
  detail::check_indices("gather", at, source.shape().size());
  return expression(detail::gather_node<element, std::remove_const_t<decltype(at)>>(
      detail::stored<element>("gather", detail::to_node(source)), at));
}

}  // namespace yoke
