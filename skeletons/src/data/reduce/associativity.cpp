// Only neighbours are combined, as in the reduction itself, and every doubt is decided for the operation.
#include "data/reduce/associativity.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include <fmt/format.h>

#include <yoke/core/engine/part.hpp>
#include <yoke/core/error.hpp>

namespace yoke::detail {
namespace {

constexpr int most_trials = 32;                // on elements that settle nothing, such as zeros
constexpr std::uint64_t many_elements = 4096;  // beside which one more trial costs nothing

// A trial's sums, in the order in which they lie.
enum place : std::uint8_t { a, b, c, ab, bc, from_left, from_right, places };

// A structure's number is held to a wide margin, since an error in a mean, say, is multiplied in a variance.
bool is_beyond_rounding(double left, double right, double scale, bool is_structure) {
  constexpr double rounding =
      16 * std::numeric_limits<float>::epsilon();  // the operation may work in float inside
  const double margin = 1e-4 * scale + rounding * (is_structure ? 1 + scale * scale : 1);
  return std::abs(left - right) > margin;
}

class trial {
 public:
  explicit trial(const folding& fold)
      : fold_(&fold), layout_(fold.facts.layout), memory_(fold.make_array(places)) {}

  [[nodiscard]] std::byte* sum(place which) const {
    return static_cast<std::byte*>(memory_.get()) + which * fold_->facts.size;
  }

  // With `a`, `b` and `c` in place.
  [[nodiscard]] bool differs() const {
    combine(a, b, ab);
    combine(b, c, bc);
    combine(ab, c, from_left);
    combine(a, bc, from_right);
    double scale = 0;
    for (std::uint8_t which = a; which < places; ++which) {
      for (std::size_t i = 0; i < layout_->numbers.size(); ++i) {
        const double own = real(static_cast<place>(which), i);
        if (!std::isfinite(own)) return false;
        scale = std::max(scale, std::abs(own));
      }
    }
    for (std::size_t i = 0; i < layout_->numbers.size(); ++i) {
      const bool is_off =
          layout_->numbers[i].kind == number_type::family::floating
              ? is_beyond_rounding(real(from_left, i), real(from_right, i), scale,
                                   layout_->numbers.size() > 1)
              : std::memcmp(number(from_left, i), number(from_right, i), layout_->numbers[i].bytes) != 0;
      if (is_off) return true;
    }
    return false;
  }

  [[nodiscard]] bool has_no_zeros() const {
    const auto is_zero = [&](place which) {
      return std::all_of(sum(which), sum(which) + fold_->facts.size,
                         [](std::byte each) { return each == std::byte{0}; });
    };
    return !is_zero(b) && !is_zero(c);
  }

 private:
  void combine(place left, place right, place to) const {
    const std::shared_ptr<void> pair = fold_->make_array(2);
    std::memcpy(pair.get(), sum(left), fold_->facts.size);
    std::memcpy(static_cast<std::byte*>(pair.get()) + fold_->facts.size, sum(right), fold_->facts.size);
    fold_->fold_runs(pair.get(), {}, sum(to));
  }

  [[nodiscard]] const std::byte* number(place which, std::size_t index) const {
    return sum(which) + layout_->offsets[index];
  }

  // 0 for an integer.
  [[nodiscard]] double real(place which, std::size_t index) const {
    const auto read = [&](auto value) {
      std::memcpy(&value, number(which, index), sizeof value);
      return static_cast<double>(value);
    };
    const number_type type = layout_->numbers[index];
    if (type.kind != number_type::family::floating) return 0;
    return type.bytes == sizeof(float) ? read(0.F) : type.bytes == sizeof(double) ? read(0.0) : read(0.L);
  }

  const folding* fold_;
  const value_layout* layout_;
  std::shared_ptr<void> memory_;
};

void read_element(const plan& steps, const folding& fold, std::uint64_t index, std::byte* to) {
  fetch_element(steps.run(), steps.inputs(), fold.facts.shape.size(), index);
  if (const void* all = fold.elements()) {
    std::memcpy(to, static_cast<const std::byte*>(all) + index * fold.facts.size, fold.facts.size);
  } else {
    fold.facts.loop->evaluate(to, fold.facts.size, {index, index + 1});
  }
}

}  // namespace

void check_associative(const plan& steps, const folding& fold, const reduction_layout& layout) {
  const fold_facts& sums = fold.facts;
  std::atomic<int>& trials = sums.cache->trials;
  if (sums.layout == nullptr || sums.layout->offsets.empty() ||
      (sums.has_one_operation && trials >= most_trials))
    return;

  const trial tried(fold);
  bool is_settled = false;
  const auto try_from = [&](std::uint64_t line, std::uint64_t first, place first_place) {
    for (std::uint8_t which = first_place; which <= c; ++which, ++first)
      read_element(steps, fold, layout.by_column ? first * layout.lines + line : line * layout.length + first,
                   tried.sum(static_cast<place>(which)));
    if (tried.differs()) {
      throw argument_error(
          fmt::format("{}: the operation is not associative: (a op b) op c differs from a op (b op c) on "
                      "these elements. It also combines "
                      "partial results, so map the elements first, as in reduce(x * x, 0, plus); if any "
                      "grouping will do, pass yoke::associative(op)",
                      steps.name()));
    }
    is_settled = is_settled || tried.has_no_zeros();
  };
  if (sums.start != nullptr && layout.length >= 2) {
    std::memcpy(tried.sum(a), sums.start, sums.size);
    try_from(0, 0, b);
  }
  if (layout.length >= 3) try_from(layout.lines / 2, (layout.length - 3) / 2, a);
  if (layout.length >= 3 && layout.lines * layout.length >= many_elements)
    try_from(layout.lines - 1, layout.length - 3, a);
  if (sums.has_one_operation && layout.length >= 2) trials += is_settled ? most_trials : 1;
}

}  // namespace yoke::detail
