// `pipe`: stages one after another.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <yoke/skeletons/stream/func.hpp>

namespace yoke {
namespace detail {

template <class First, class Rest>
class pipe_skeleton : public skeleton_settings<pipe_skeleton<First, Rest>> {
 public:
  static constexpr stream_traits traits = First::traits | Rest::traits;
  static constexpr bool takes_tags = true;

  pipe_skeleton(First first, Rest rest) : first_(std::move(first)), rest_(std::move(rest)) {}

  template <class In>
  [[nodiscard]] auto worker(const stage_policy& outer) const {
    return worker_chain{first_.template worker<In>(this->within(outer)),
                        rest_.template worker<result_of<First, In>>(this->within(outer))};
  }

  template <class In>
  void add_to(graph& stages, const stage_policy& outer) const {
    if constexpr (requires { first_.template add_fused<In>(stages, outer, rest_); }) {
      if (first_.template add_fused<In>(stages, this->within(outer), rest_)) return;
    }
    detail::add_stages<In>(first_, stages, this->within(outer));
    detail::add_stages<result_of<First, In>>(rest_, stages, this->within(outer));
  }

  template <class In>
  void connect(remote_run& own_part, const stage_policy& outer) {
    if constexpr (First::traits.is_remote) first_.template connect<In>(own_part, this->within(outer));
    if constexpr (Rest::traits.is_remote)
      rest_.template connect<result_of<First, In>>(own_part, this->within(outer));
  }

  [[nodiscard]] auto for_all_keys(std::size_t /*workers*/, const auto& convert) const {
    detail::pipe_skeleton<decltype(convert(first_)), decltype(convert(rest_))> made(convert(first_),
                                                                                    convert(rest_));
    made.own_stage_policy = this->own_stage_policy;
    return made;
  }

  [[nodiscard]] const First& first() const noexcept { return first_; }
  [[nodiscard]] const Rest& rest() const noexcept { return rest_; }

  [[nodiscard]] std::size_t width() const noexcept {
    return std::min(first_.width() + rest_.width(), any_width);
  }

  [[nodiscard]] std::size_t asked_threads() const noexcept {
    return std::min(first_.asked_threads() + rest_.asked_threads(), any_width);
  }

 private:
  First first_;
  Rest rest_;
};

}  // namespace detail

/// The stages run at once, each on the results of the one before.
template <stage First, stage... Rest>
[[nodiscard]] auto pipe(First first, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return yoke::func(std::move(first));
  } else {
    return detail::pipe_skeleton(yoke::func(std::move(first)), yoke::pipe(std::move(rest)...));
  }
}

}  // namespace yoke
