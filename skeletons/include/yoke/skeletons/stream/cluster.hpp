// `cluster`: the parts of one item at once.
#pragma once

#include <cstddef>
#include <functional>
#include <utility>

#include <yoke/core/detail/team.hpp>
#include <yoke/skeletons/stream/detail/copies.hpp>
#include <yoke/skeletons/stream/detail/split_join.hpp>
#include <yoke/skeletons/stream/func.hpp>

namespace yoke {
namespace detail {

template <class Inner, class Split, class Join>
class cluster_skeleton : public skeleton_base {
 public:
  cluster_skeleton(Inner inner, Split split, Join join)
      : inner_(std::move(inner)), split_(std::move(split)), join_(std::move(join)) {}

  template <class In>
  [[nodiscard]] auto worker() const {
    using part = part_of<Split, In>;
    using result = result_of<Inner, part>;
    return
        [workers = copies(inner_.template worker<part>()), split = split_, join = join_](In&& item) mutable {
          auto parts = split_item<join_needs_item<Join, result>>(split, item);
          slots<result> results(parts.size());
          const std::stop_token& stop = current_context().stop;
          parallel_ranges(parts.size(), [&](std::size_t first, std::size_t last) {
            workers.with_one([&](auto& one) {
              for (std::size_t i = first; i < last; ++i) {
                throw_if_stopped(stop);
                results[i].emplace(one(std::move(parts[i])));
              }
            });
          });
          return join_results(join, item, take_all(results));
        };
  }

  template <class In>
  void add_to(graph& stages) const {
    add_worker<In>(stages, worker<In>());
  }

  [[nodiscard]] std::size_t width() const noexcept { return any_width; }

 private:
  Inner inner_;
  Split split_;
  Join join_;
};

}  // namespace detail

/// For one item at a time: `split` cuts it into a vector of parts, copies of `inner` run on them in parallel,
/// and `join` gets a vector of their results, in order, also when there are none. If `join` takes two
/// arguments, the first is the item. Parts may be views of the item.
template <stage Inner, std::copy_constructible Split, std::copy_constructible Join>
[[nodiscard]] auto cluster(Inner inner, Split split, Join join) {
  return detail::cluster_skeleton(func(std::move(inner)), std::move(split), std::move(join));
}

/// Maps the elements of an item, which is any range, to a vector, in parallel.
template <stage Inner>
[[nodiscard]] auto cluster(Inner inner) {
  return yoke::cluster(std::move(inner), std::identity(), detail::keep_results());
}

}  // namespace yoke
