// What windows by time mean, said by brute force and with none of Yoke's code.
#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

namespace yoke::support::meaning {

template <class Item>
class windows {
 public:
  struct window {
    int key;
    long begin;
    long end;
    long opened;
    std::vector<std::pair<long, Item>> arrivals{};

    [[nodiscard]] std::vector<Item> items() const {
      std::vector<Item> all;
      all.reserve(arrivals.size());
      for (const auto& each : arrivals) all.push_back(each.second);
      return all;
    }
  };

  /// A step of 0 stands for sessions.
  windows(long size, long step, long lateness) : size_(size), step_(step), lateness_(lateness) {}

  /// Returns false if the item is late.
  bool add(int key, long time, const Item& item) {
    ++arrival_;
    const bool is_taken = step_ == 0 ? add_to_session(key, time, item) : add_to_each(key, time, item);
    watermark_ = std::max(watermark_, time - lateness_);
    return is_taken;
  }

  std::vector<window> take_closed(bool at_end) {
    std::ranges::sort(open_, {}, [](const window& each) { return std::tuple(each.end, each.opened); });
    const auto stays =
        std::ranges::find_if(open_, [&](const window& each) { return !at_end && each.end > watermark_; });
    std::vector<window> closed(open_.begin(), stays);
    open_.erase(open_.begin(), stays);
    return closed;
  }

 private:
  bool add_to_each(int key, long time, const Item& item) {
    const auto other = std::ranges::find(open_, key, &window::key);
    const long opened = other != open_.end() ? other->opened : arrival_;
    bool is_taken = false;
    for (long begin = time - size_ + 1; begin <= time; ++begin) {
      if (begin % step_ != 0 || begin + size_ <= watermark_) continue;
      auto own = std::ranges::find_if(
          open_, [&](const window& each) { return each.key == key && each.begin == begin; });
      if (own == open_.end()) own = open_.insert(own, {key, begin, begin + size_, opened});
      own->arrivals.emplace_back(arrival_, item);
      is_taken = true;
    }
    return is_taken;
  }

  bool add_to_session(int key, long time, const Item& item) {
    window joined{key, time, time + size_, arrival_, {{arrival_, item}}};
    std::erase_if(open_, [&](const window& each) {
      if (each.key != key || each.end <= time || time + size_ <= each.begin) return false;
      joined.begin = std::min(joined.begin, each.begin);
      joined.end = std::max(joined.end, each.end);
      joined.opened = std::min(joined.opened, each.opened);
      joined.arrivals.insert(joined.arrivals.end(), each.arrivals.begin(), each.arrivals.end());
      return true;
    });
    if (joined.end <= watermark_) return false;
    std::ranges::sort(joined.arrivals, {}, [](const auto& each) { return each.first; });
    open_.push_back(joined);
    return true;
  }

  long size_;
  long step_;
  long lateness_;
  long watermark_ = INT32_MIN;
  long arrival_ = 0;
  std::vector<window> open_;
};

}  // namespace yoke::support::meaning
