// One item through a `hyb_cluster`: cut it, have the crew run the parts, and join their results.
#pragma once

#include <concepts>
#include <memory>
#include <utility>

#include <yoke/skeletons/hybrid/detail/cuts.hpp>
#include <yoke/skeletons/hybrid/detail/joins.hpp>
#include <yoke/skeletons/hybrid/detail/sides.hpp>

namespace yoke::detail {

/// For an item that is a range of indices, which the crew cuts where it likes.
template <class In, class Sides, class Cut, class Join>
class cluster_worker {
  static_assert(
      requires(Cut& cut, const In& item) { cut.size(item); },
      "yoke: hyb_cluster cuts a vector or an index_range; for other items, add .over(size_of) or "
      ".split(split)");
  static_assert(Sides::traits.keeps_count(),
                "yoke: a filter or flat_map in a hyb_cluster would get parts that are cut by timing: add "
                ".split(split), or drop and add elements in the side's own vector");

  using part = decltype(Cut::part(std::declval<const In&>(), index_range()));
  using running = running_sides<part, Sides>;

 public:
  cluster_worker(const Sides& both, const sharing& rules, Cut cut, Join join)
      : crew_(std::make_shared<running>(both, rules)), cut_(std::move(cut)), join_(std::move(join)) {
    if (rules.how == sharing::method::round_robin) {
      throw argument_error("hyb_cluster: round_robin deals the parts of a split; for a range, use ratio");
    }
  }

  template <class Position>
  auto operator()(In& item, const Position& position) {
    part_results<typename running::result, Join> results(join_);
    crew_->run(crew_->size_of(item, cut_.size(item)), [&](seat& where, index_range own) {
      part some = Cut::part(item, own);
      auto done = crew_->apply(where, some, position());
      if (!done)
        throw argument_error(
            "hyb_cluster: a side's on_error dropped a part; give the hyb_cluster the handler");
      results.add(own, *std::move(done));
    });
    return join_results(join_, item, results.in_order());
  }

  void calibrate(const In& sample) {
    crew_->calibrate(cut_.size(sample), [&](seat& where, index_range own) {
      part some = Cut::part(sample, own);
      crew_->apply(where, some, 0);
    });
  }

  [[nodiscard]] std::shared_ptr<const crew> workers() const noexcept { return crew_; }

 private:
  std::shared_ptr<running> crew_;
  Cut cut_;
  Join join_;
};

/// For an item that the user cuts. The crew deals its parts as a farm's items.
template <class In, class Sides, class Split, class Join>
class cluster_worker<In, Sides, cut_by_user<Split>, Join> {
  using running = running_sides<part_of<Split, In>, Sides>;
  using result = typename running::result;

 public:
  cluster_worker(const Sides& both, const sharing& rules, cut_by_user<Split> cut, Join join)
      : crew_(std::make_shared<running>(both, rules)), split_(std::move(cut.split)), join_(std::move(join)) {}

  template <class Position>
  auto operator()(In& item, const Position& position) {
    auto parts = split_item<join_needs_item<Join, result>>(split_, item);
    std::vector<typename running::part_yield> results(parts.size());
    const auto keep = [&](std::size_t i, auto own) { move_into(results[i], std::move(own)); };
    crew_->run(crew_->size_of(parts), crew_->each_of(parts, [&](std::size_t) { return position(); }, keep));
    if constexpr (std::same_as<Join, concatenate> && !sequence<result>) {
      return keep_results()(take_all(results));
    } else {
      return join_results(join_, item, take_all(results));
    }
  }

  void calibrate(In sample) {
    const auto parts = split_item<false>(split_, sample);
    crew_->calibrate(parts.size(), [&](seat& where, index_range own) {
      for (const std::uint64_t i : own) {
        part_of<Split, In> copy = parts[i];
        crew_->apply(where, copy, 0);
      }
    });
  }

  [[nodiscard]] std::shared_ptr<const crew> workers() const noexcept { return crew_; }

 private:
  std::shared_ptr<running> crew_;
  Split split_;
  Join join_;
};

}  // namespace yoke::detail
