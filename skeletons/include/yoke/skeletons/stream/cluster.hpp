// `cluster`: the parts of one item at once.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <utility>

#include <yoke/core/detail/thread_pool.hpp>
#include <yoke/skeletons/stream/detail/copies.hpp>
#include <yoke/skeletons/stream/detail/earliest_failure.hpp>
#include <yoke/skeletons/stream/detail/split_join.hpp>
#include <yoke/skeletons/stream/func.hpp>

namespace yoke {
namespace detail {

template <class Inner, class Split, class Join>
class cluster_skeleton : public serial_skeleton<cluster_skeleton<Inner, Split, Join>> {
  static_assert(
      !Inner::traits.gathers,
      "yoke: a window or fold in a cluster would see only the parts that its worker happened to get: "
      "combine the results in the join");
  static_assert(detail::check_may_be_copied<Inner>() && detail::check_has_no_keys<Inner>());

 public:
  cluster_skeleton(Inner inner, Split split, Join join)
      : inner_(std::move(inner)), split_(std::move(split)), join_(std::move(join)) {}

  template <class In>
  [[nodiscard]] auto worker(const stage_policy& outer) const {
    using part = part_of<Split, In>;
    using result = result_of<Inner, part>;
    auto step = [workers = copies(inner_.template worker<part>(stage_policy())), split = split_,
                 join = join_](In& item, const auto& position) mutable {
      auto parts = detail::split_item<join_needs_item<Join, result>>(split, item);
      std::vector<yield<result, Inner::traits.expands>> results(parts.size());
      const context& run = current_context();
      const std::stop_token& stop = run.stop;
      earliest_failure failed;
      detail::parallel_ranges(run, parts.size(), [&](std::size_t next, std::size_t last) {
        try {
          workers.with_one([&](auto& one) {
            for (; next < last && failed.allows(next); ++next) {
              throw_if_stopped(stop);
              detail::fill_yield(results[next], one, static_cast<part>(std::move(parts[next])), position());
            }
          });
        } catch (...) {
          failed.note(next, std::current_exception());
        }
      });
      if (failed.thrown()) std::rethrow_exception(failed.thrown());
      return detail::join_results(join, item, detail::take_all(results));
    };
    return detail::make_worker<In>(std::move(step), this->within(outer));
  }

  [[nodiscard]] const Inner& inner() const noexcept { return inner_; }

  [[nodiscard]] static std::size_t width() noexcept { return any_width; }

  [[nodiscard]] std::size_t asked_threads() const noexcept { return inner_.asked_threads(); }

 private:
  Inner inner_;
  Split split_;
  Join join_;
};

}  // namespace detail

/// For one item at a time: `split` cuts it into a vector of parts, copies of `inner` run on them in parallel,
/// and `join` gets a vector of their results, in order, also when there are none. If `join` takes two
/// arguments, the first is the item. Parts may be views of the item, and each may have any number of results.
template <stage Inner, std::copy_constructible Split, std::copy_constructible Join>
[[nodiscard]] auto cluster(Inner inner, Split split, Join join) {
  return detail::cluster_skeleton(yoke::func(std::move(inner)), std::move(split), std::move(join));
}

/// Maps the elements of an item, which is any range, to a vector, in parallel.
template <stage Inner>
[[nodiscard]] auto cluster(Inner inner) {
  return yoke::cluster(std::move(inner), std::identity(), detail::keep_results());
}

}  // namespace yoke
