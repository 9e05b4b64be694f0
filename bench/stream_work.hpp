// The items of a farm's benchmark, the work on each, and the digest that checks results and their order.
#pragma once

#include <array>
#include <cstdint>

namespace yoke::bench {

using word = std::uint64_t;

// Steps of a congruential generator. Any number of them is also one step, by which results are checked.
struct stride {
  word factor = 6364136223846793005;
  word addend = 1;

  [[nodiscard]] word repeated(word x, word times) const {
    for (; times != 0; --times) x = x * factor + addend;
    return x;
  }

  [[nodiscard]] stride times(word count) const {
    return {repeated(1, count) - repeated(0, count), repeated(0, count)};
  }
};

inline word item_at(word index) { return (index * 0x9E3779B97F4A7C15 ^ index << 17) * 0xBF58476D1CE4E5B9; }
inline word digested(word digest, word result) { return 3 * digest + result; }

// One item in a hundred takes `rare` steps.
struct item_work {
  word usual = 0;
  word rare = 0;

  [[nodiscard]] static bool is_rare(word item) { return item < UINT64_MAX / 100; }
  word operator()(word item) const { return stride().repeated(item, is_rare(item) ? rare : usual); }

  [[nodiscard]] word digest_of(word items) const {
    const std::array whole{stride().times(usual), stride().times(rare)};
    word digest = 0;
    for (word i = 0; i < items; ++i)
      digest = digested(digest, whole.at(is_rare(item_at(i)) ? 1 : 0).repeated(item_at(i), 1));
    return digest;
  }
};

}  // namespace yoke::bench
