// What a window makes of its items: a vector, or their fold.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <type_traits>
#include <utility>
#include <vector>

#include <yoke/skeletons/stream/fold.hpp>

namespace yoke::detail {

struct no_fold {};
struct no_merge {};

template <class Init, class Op, class Merge>
struct window_fold {
  Init init;
  Op op;
  Merge merge;
};

template <class Item, class Fold>
struct window_contents {
  using value = std::vector<Item>;
  static constexpr bool merges = false;

  window_contents(no_fold /*none*/, const stage_policy& /*watch*/) {}

  static value start() { return {}; }
  static void add(value& all, Item& item) { all.push_back(std::move(item)); }
};

/// Keys share copies of the functions as the threads happen to, so those are called as constants.
template <class Item, class Init, class Op, class Merge>
class window_contents<Item, window_fold<Init, Op, Merge>> {
 public:
  using value = typename folder<Item, Init, const Op>::sum;
  static constexpr bool merges = !std::same_as<Merge, no_merge>;

  window_contents(const window_fold<Init, Op, Merge>& given, const stage_policy& watch)
      : start_(static_cast<value>(given.init)), folder_(given.op, watch), merge_(given.merge) {}

  [[nodiscard]] value start() const { return start_; }
  void add(value& sum, Item& item) { folder_.add(sum, item); }

  /// For an item that other windows need too.
  void add_copy(value& sum, const Item& item) {
    if constexpr (takes_constants) {
      folder_.add(sum, item);
    } else {
      Item copy = item;
      folder_.add(sum, copy);
    }
  }

  [[nodiscard]] value merged(value earlier, const value& later) const {
    if constexpr (std::invocable<const Merge&, value, const value&>) {
      static_assert(
          !std::is_void_v<std::invoke_result_t<const Merge&, value, const value&>>,
          "yoke: this merge changes nothing: take the earlier fold by reference, or return both as one");
      return std::invoke(merge_, std::move(earlier), later);
    } else {
      static_assert(std::invocable<const Merge&, value&, const value&>,
                    "yoke: a window's merge takes two of its folds, the earlier first");
      std::invoke(merge_, earlier, later);
      return earlier;
    }
  }

 private:
  // A generic `Op` is not tried with a constant, since its body might then not compile.
  static constexpr bool takes_constants = requires(const Op& op, value& sum, const Item& item) {
    &Op::operator();
    op(sum, item);
  };

  value start_;
  folder<Item, Init, const Op> folder_;
  Merge merge_;
};

/// Adds an item to the value at `begin`, or to a new one. If that throws, no empty value is left.
template <class Value, class Start, class Add>
Value& add_at(std::map<std::int64_t, Value>& all, std::int64_t begin, const Start& start, const Add& add) {
  const auto at = all.empty() || all.rbegin()->first < begin ? all.end() : all.lower_bound(begin);
  if (at != all.end() && at->first == begin) return add(at->second), at->second;
  Value made = start();
  add(made);
  return all.emplace_hint(at, begin, std::move(made))->second;
}

}  // namespace yoke::detail
