// The ways in which `hyb_cluster` puts the parts' results together.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include <yoke/core/index_range.hpp>
#include <yoke/skeletons/stream/detail/split_join.hpp>

namespace yoke::detail {

template <class T>
concept sequence = requires(T& all, T& more) { all.insert(all.end(), more.begin(), more.end()); };

/// The default join of a range's parts.
struct concatenate {
  template <class Result>
  Result operator()(std::vector<Result>&& parts) const {
    static_assert(sequence<Result> || std::same_as<Result, nothing>,
                  "yoke: hyb_cluster concatenates vectors; for other results, add .join(f) or .reduce(op)");
    if constexpr (sequence<Result>) {
      if (parts.size() == 1) return std::move(parts.front());
      Result all;
      if constexpr (requires { all.reserve(0); }) {
        std::size_t size = 0;
        for (const Result& part : parts) size += part.size();
        all.reserve(size);
      }
      for (Result& part : parts)
        all.insert(all.end(), std::move_iterator(part.begin()), std::move_iterator(part.end()));
      return all;
    } else {
      return {};
    }
  }
};

/// For `.reduce(op)`.
template <class Op>
struct reduce_with {
  Op op;

  template <class Result>
  Result operator()(std::vector<Result> parts) {
    if (parts.empty()) return Result{};
    Result all = std::move(parts.front());
    for (std::size_t i = 1; i < parts.size(); ++i) all = std::invoke(op, std::move(all), std::move(parts[i]));
    return all;
  }
};

template <class Join, class Result>
constexpr bool combines_pairs = std::same_as<Join, concatenate> && std::same_as<Result, nothing>;
template <class Op, class Result>
constexpr bool combines_pairs<reduce_with<Op>, Result> = true;

/// Holds the results of a range's parts, which come in any order and from any thread. Where the join allows
/// it, neighbours are combined at once, so that no more are held than there are parts running between them.
template <class Result, class Join>
class part_results {
 public:
  explicit part_results(Join& join) : join_(&join) {}

  void add(index_range own, Result result) {
    const std::scoped_lock lock(mutex_);
    const auto added = by_first_.emplace(own.first, entry{own.last, std::move(result)}).first;
    if constexpr (combines_pairs<Join, Result>) {
      absorb_next(added);
      if (added != by_first_.begin()) absorb_next(std::prev(added));
    }
  }

  [[nodiscard]] std::vector<Result> in_order() {
    std::vector<Result> all;
    all.reserve(by_first_.size());
    for (auto& [first, held] : by_first_) all.push_back(std::move(held.result));
    return all;
  }

 private:
  struct entry {
    std::uint64_t last;
    Result result;
  };

  void absorb_next(typename std::map<std::uint64_t, entry>::iterator left) {
    const auto right = std::next(left);
    if (right == by_first_.end() || right->first != left->second.last) return;
    std::vector<Result> pair;
    pair.push_back(std::move(left->second.result));
    pair.push_back(std::move(right->second.result));
    left->second = {right->second.last, (*join_)(std::move(pair))};
    by_first_.erase(right);
  }

  Join* join_;
  std::mutex mutex_;
  std::map<std::uint64_t, entry> by_first_;
};

}  // namespace yoke::detail
