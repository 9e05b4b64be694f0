// A random chain of passes and algorithms on one container, beside the same on a `std::vector`.
#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "rounds.hpp"

namespace yoke::soak {
namespace {

struct twins {
  vector<std::uint32_t> own;
  words plain;
};

void stir_each(twins& x) {
  x.own = map(stir, x.own);
  for (std::uint32_t& each : x.plain) each = stir(each);
}

void add_the_total(twins& x) {
  x.own = x.own + reduce(x.own, 0U, plus);
  const std::uint32_t total = std::reduce(x.plain.begin(), x.plain.end(), 0U);
  for (std::uint32_t& each : x.plain) each += total;
}

void add_up(twins& x) {
  x.own = inclusive_scan(x.own, plus);
  std::inclusive_scan(x.plain.begin(), x.plain.end(), x.plain.begin());
}

void mix_neighbours(twins& x) {
  static constexpr auto mixed = YOKE_FN((neighbours<uint32_t> p) { return p(-1) + 3 * p(1); });
  x.own = map_overlap(mixed, x.own, 1, edge::cyclic);
  const words before = x.plain;
  const std::size_t size = before.size();
  for (std::size_t i = 0; i < size; ++i)
    x.plain[i] = before[(i + size - 1) % size] + 3 * before[(i + 1) % size];
}

void put_in_order(twins& x) {
  x.own = sort(x.own);
  std::ranges::sort(x.plain);
}

void drop_some(twins& x) {
  static constexpr auto is_kept = YOKE_FN((uint32_t word) { return word % 7 != 0; });
  x.own = select(x.own, is_kept);
  std::erase_if(x.plain, std::not_fn(is_kept));
}

void add_by_key(twins& x) {
  static constexpr auto key_of = YOKE_FN((uint32_t word) { return word >> 16; });
  vector<std::uint32_t> keys;
  vector<std::uint32_t> sums;
  tie(keys, sums) = group_by(map(key_of, x.own), x.own, plus);
  x.own = std::move(sums);
  std::map<std::uint32_t, std::uint32_t> groups;
  for (const std::uint32_t each : std::exchange(x.plain, {})) groups[key_of(each)] += each;
  for (const auto& [key, sum] : groups) x.plain.push_back(sum);
}

void write_on_the_host(twins& x) {
  if (!x.plain.empty()) x.own.set(x.plain.size() / 2, ++x.plain[x.plain.size() / 2]);
}

}  // namespace

std::string play_arrays(std::mt19937_64& random) {
  constexpr std::array steps{stir_each,    add_the_total, add_up,     mix_neighbours,
                             put_in_order, drop_some,     add_by_key, write_on_the_host};
  words start(draw_size(random, 300'000));
  std::ranges::generate(start, [&] { return static_cast<std::uint32_t>(random()); });
  twins x{vector<std::uint32_t>(start), start};
  for (std::uint64_t left = draw_size(random, 40); left != 0; --left) steps.at(random() % steps.size())(x);
  require(std::ranges::equal(x.own.read(), x.plain), "passes and algorithms give what the standard's do");
  return "passes and algorithms: finished";
}

}  // namespace yoke::soak
