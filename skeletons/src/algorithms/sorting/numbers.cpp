// A sort of numbers: by vectors on a core, and by the digits of their ranks on a device.
#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

#include <yoke/core/detail/arithmetic.hpp>

#include "algorithms/elements.hpp"
#include "algorithms/ranks.hpp"
#include "algorithms/sorting/cub_sort.hpp"
#include "algorithms/sorting/sort_job.hpp"
#include "algorithms/sorting/vector_sort.hpp"

namespace yoke::detail {
namespace {

constexpr std::string_view radix_text =
#include "radix.cl.inc"
    ;

constexpr std::uint64_t digit_bits = 8;
constexpr std::uint64_t digit_values = 1 << digit_bits;
constexpr std::uint64_t team_size = 32;

enum class radix_step : std::uint8_t { count, scan, move };

bool stages_values(std::size_t size) { return size != 0 && size <= sizeof(std::uint64_t); }

// Fewer for wide keys or values, so that a tile fits in a group's memory.
std::uint64_t radix_rounds_for(const kernel_tuning& tuned, std::size_t key_size, std::size_t value_size) {
  const bool is_wide = std::max(key_size, stages_values(value_size) ? value_size : 0) > sizeof(std::uint32_t);
  return is_wide ? divide_up(3 * std::uint64_t{tuned.radix_rounds}, 4) : tuned.radix_rounds;
}

kernel write_radix_step(const kernel_tuning& tuned, radix_step which, std::size_t key_size,
                        std::size_t value_size) {
  kernel_writer writer(tuned, 1, false);
  const auto declare = [&](std::string_view macro, std::size_t size, bool is_output) {
    if (size != 0)
      writer.define_macro(
          macro, is_output ? writer.output(opaque_type(size)) : writer.ranged_input(opaque_type(size)));
  };
  if (which == radix_step::scan) {
    declare("YOKE_COUNTS", sizeof(std::uint32_t), false);
    declare("YOKE_STARTS", sizeof(std::uint32_t), true);
    return writer.build("0", stored_type_of<int>(), radix_text, "yoke_radix_scan");
  }
  define_rank(writer, key_size);
  declare("YOKE_KEYS", key_size, false);
  if (which == radix_step::count) {
    declare("YOKE_COUNTS", sizeof(std::uint32_t), true);
    declare("YOKE_DIFFERENCES", sizeof(std::uint64_t), true);
    return writer.build("0", opaque_type(key_size), radix_text, "yoke_radix_count");
  }
  declare("YOKE_VALUES", value_size, false);
  declare("YOKE_STARTS", sizeof(std::uint32_t), false);
  declare("YOKE_SORTED_KEYS", key_size, true);
  declare("YOKE_SORTED_VALUES", value_size, true);
  if (stages_values(value_size)) writer.define_macro("YOKE_STAGES_VALUES", "");
  writer.define_type("yoke_staged",
                     opaque_type(stages_values(value_size) ? value_size : sizeof(std::uint16_t)));
  writer.define_constant("yoke_teams", divide_up(tuned.group_size, team_size));
  writer.define_constant("yoke_rounds", radix_rounds_for(tuned, key_size, value_size));
  return writer.build("0", opaque_type(key_size), radix_text, "yoke_radix_move");
}

// The lowest bit of each digit, for the fewest digits that hold all bits in which ranks differ.
std::vector<std::uint64_t> shifts_for(const array_view& differences) {
  const guard<const std::uint64_t> found(differences, host_device(), access::read);
  std::vector<std::uint64_t> shifts;
  for (std::uint64_t left = std::reduce(found.begin(), found.end(), std::uint64_t{0}, std::bit_or());
       left != 0; left &= ~((digit_values - 1) << shifts.back()))
    shifts.push_back(static_cast<std::uint64_t>(std::countr_zero(left)));
  return shifts;
}

template <class Bits>
class number_sort final : public sort_job {
 public:
  number_sort(number_order order, std::size_t value_size)
      : order_(order), rank_(order), value_size_(value_size) {}

  [[nodiscard]] bool is_less(const void* a, const void* b) const override {
    return rank_(*static_cast<const Bits*>(a)) < rank_(*static_cast<const Bits*>(b));
  }

  void sort_on_core(void* keys, std::uint32_t* origins, std::size_t count) const override {
    vector_sort(order_, keys, origins, count);
  }

  [[nodiscard]] bool needs_no_room(const void* keys, std::size_t count) const override {
    return are_told_by_rank(order_, keys, count);
  }

  [[nodiscard]] program& main_program(std::string_view name, const kernel_tuning& tuned) const override {
    return program_for(name, tuned, radix_step::move);
  }

  [[nodiscard]] bool try_a_library(const device_steps& on, const sort_arrays& from,
                                   const sort_arrays& to) const override {
    return try_sort_by_cub(on, order_, from, to);
  }

  void sort_on_device(std::string_view name, const device_steps& on, ping_pong& keys,
                      ping_pong& values) const override {
    const kernel_tuning& tuned = on.tuned().kernels;
    program& counting = program_for(name, tuned, radix_step::count);
    program& scanning = program_for(name, tuned, radix_step::scan);
    program& moving = program_for(name, tuned, radix_step::move);
    const std::uint64_t size = keys.current().shape.size();
    const std::size_t group_size = on.group_size_for(moving);
    const std::uint64_t span = round_up(divide_up(size, on.tuned().radix_groups),
                                        radix_rounds_for(tuned, sizeof(Bits), value_size_) * group_size);
    const std::uint64_t groups = divide_up(size, span);
    const array_view counts = on.fresh(digit_values * groups, sizeof(std::uint32_t));
    const array_view starts = on.fresh(digit_values * (groups + 1), sizeof(std::uint32_t));
    const array_view differences = on.fresh(groups, sizeof(std::uint64_t));
    const auto shape_for = [&](std::uint64_t shift) {
      return launch_shape{groups,
                          {size, span, shift, rank_.sign, rank_.infinity, rank_.last_positive, rank_.flip}};
    };
    const auto count = [&](std::uint64_t shift) {
      on.launch(counting, shape_for(shift), on.group_size_for(counting), {keys.current()},
                {counts, differences});
    };

    count(0);
    const std::vector<std::uint64_t> shifts = shifts_for(differences);
    keys.expect(shifts.size());
    values.expect(shifts.size());
    for (const std::uint64_t shift : shifts) {
      if (shift != 0) count(shift);
      on.launch(scanning, {digit_values, {groups}}, on.group_size_for(scanning), {counts}, {starts});
      on.launch(moving, shape_for(shift), group_size, {keys.current(), values.current(), starts},
                {keys.next(), values.next()});
      keys.flip();
      values.flip();
    }
  }

 private:
  [[nodiscard]] program& program_for(std::string_view name, const kernel_tuning& tuned,
                                     radix_step which) const {
    static constinit program_cache programs;
    const std::size_t value_size = which == radix_step::move ? value_size_ : 0;
    return programs.get(name, tuned, {}, {static_cast<int>(which), value_size}, [&] {
      return std::optional(write_radix_step(tuned, which, sizeof(Bits), value_size));
    });
  }

  number_order order_;
  ranking<Bits> rank_;
  std::size_t value_size_;
};

}  // namespace

void sort_numbers(std::string_view name, number_order order, const sort_arrays& from, const sort_arrays& to) {
  with_unsigned(order.type.bytes, [&]<class Bits>(Bits /*zero*/) {
    run_sort(name, number_sort<Bits>(order, from.has_values() ? from.values.data->element_size() : 0), from,
             to);
  });
}

}  // namespace yoke::detail
