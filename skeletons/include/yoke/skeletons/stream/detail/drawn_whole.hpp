// All of an item's results as one.
#pragma once

#include <utility>
#include <vector>

#include <yoke/skeletons/stream/func.hpp>

namespace yoke::detail {

/// `Inner` expands.
template <class Inner>
class drawn_whole : public serial_skeleton<drawn_whole<Inner>> {
 public:
  static constexpr stream_traits traits{.has_keys = Inner::traits.has_keys};

  explicit drawn_whole(Inner inner) : inner_(std::move(inner)) {}

  template <class In>
  [[nodiscard]] auto worker(const stage_policy& outer) const {
    const auto step = [own = inner_.template worker<In>(outer)](In& item, const auto& position) mutable {
      std::vector<result_of<Inner, In>> all;
      detail::fill_yield(all, own, std::move(item), position());
      return all;
    };
    return detail::make_worker<In>(step, stage_policy());
  }

 private:
  Inner inner_;
};

}  // namespace yoke::detail
