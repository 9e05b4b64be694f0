// What each stream skeleton means, said sequentially and with none of Yoke's code.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "support/plain_windows.hpp"

namespace yoke::support::meaning {

struct datum {
  std::uint32_t value = 0;
  int fuel = 0;  ///< Rounds that a feedback may still take. No stage raises it inside one.

  friend auto operator<=>(const datum&, const datum&) = default;
};

using data = std::vector<datum>;

/// Gives an item's results, or for null those of the end. Each copy has its own state.
using machine = std::function<data(const datum*)>;

inline void append(data& all, const data& more) { all.insert(all.end(), more.begin(), more.end()); }

inline machine of_each(std::function<data(datum)> f) {
  return [f = std::move(f)](const datum* item) { return item != nullptr ? f(*item) : data(); };
}

inline machine pipe(machine first, machine second) {
  return [first = std::move(first), second = std::move(second)](const datum* item) {
    data all;
    for (const datum& each : first(item)) append(all, second(&each));
    if (item == nullptr) append(all, second(nullptr));
    return all;
  };
}

inline machine keyed(machine inner, std::uint32_t keys) {
  return [inner = std::move(inner), keys, order = std::vector<std::uint32_t>(),
          by_key = std::map<std::uint32_t, machine>()](const datum* item) mutable {
    if (item != nullptr) {
      const auto [own, is_new] = by_key.try_emplace(item->value % keys, inner);
      if (is_new) order.push_back(own->first);
      return own->second(item);
    }
    data all;
    for (const std::uint32_t key : order) append(all, by_key[key](nullptr));
    return all;
  };
}

inline machine cluster(machine inner, data (*split)(datum), datum (*join)(datum, const data&)) {
  return of_each([inner = std::move(inner), split, join](datum item) {
    data all;
    for (const datum& part : split(item)) append(all, inner(&part));
    return data{join(item, all)};
  });
}

inline machine feedback(machine inner, bool (*again)(datum)) {
  return of_each([inner = std::move(inner), again](datum item) {
    data latest = inner(&item);
    while (!latest.empty() && again(latest.front())) latest = inner(latest.data());
    return latest;
  });
}

inline machine window(std::size_t size, std::size_t step, datum (*sum)(const data&)) {
  return of_each([size, step, sum, seen = data()](datum item) mutable {
    seen.push_back(item);
    if (seen.size() < size || (seen.size() - size) % step != 0) return data();
    return data{sum({seen.end() - static_cast<std::ptrdiff_t>(size), seen.end()})};
  });
}

inline machine route(std::vector<machine> branches) {
  return [branches = std::move(branches)](const datum* item) {
    if (item != nullptr) return branches[item->value % branches.size()](item);
    data all;
    for (const machine& each : branches) append(all, each(nullptr));
    return all;
  };
}

inline machine orbit(data (*next)(datum), datum (*sum)(const data&)) {
  return of_each([next, sum](datum item) {
    data all{item};
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (const datum each : next(all[i])) {
        if (std::ranges::count(all, each) == 0) all.push_back(each);
      }
    }
    return data{sum(all)};
  });
}

inline machine batch(std::size_t size, datum (*sum)(const data&)) {
  return [size, sum, held = data()](const datum* item) mutable {
    if (item != nullptr) held.push_back(*item);
    if (held.empty() || (item != nullptr && held.size() < size)) return data();
    return data{sum(std::exchange(held, {}))};
  };
}

/// An item's value is its time, and its key modulo `keys`. Each key has its own `before` and `after`. The
/// first is one to one, and the second gives nothing at the end.
inline machine keyed_windows(windows<datum> all, std::uint32_t keys, machine before, machine after,
                             datum (*sum)(const data&)) {
  return
      [=, befores = std::vector(keys, before), afters = std::vector(keys, after)](const datum* item) mutable {
        if (item != nullptr) {
          const std::uint32_t key = item->value % keys;
          for (const datum each : befores[key](item)) all.add(static_cast<int>(key), each.value, each);
        }
        data results;
        for (const auto& closed : all.take_closed(item == nullptr)) {
          const datum whole = sum(closed.items());
          append(results, afters[static_cast<std::size_t>(closed.key)](&whole));
        }
        return results;
      };
}

inline machine fold(datum sum, datum (*op)(datum, datum)) {
  return [sum, op](const datum* item) mutable {
    if (item == nullptr) return data{sum};
    sum = op(sum, *item);
    return data();
  };
}

}  // namespace yoke::support::meaning
