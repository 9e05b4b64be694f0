// A stencil: its source is computed into a small window with its edges filled in, and the function reads
// that.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <yoke/core/detail/immortal.hpp>
#include <yoke/skeletons/data/detail/call_node.hpp>
#include <yoke/skeletons/data/edge.hpp>

namespace yoke::detail {

/// A stencil's data as rows, of which a vector is one.
struct stencil_plane {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  radius reach;
  int edge_mode = 0;

  /// Throws `argument_error` for a window of over 16,384 elements or 128 KiB, or a radius in rows on a
  /// vector.
  stencil_plane(extent shape, std::size_t rank, radius wanted, int mode, std::size_t element_size);

  struct rectangle {
    index_range rows;
    index_range columns;
  };

  /// The elements of a part, which is whole rows unless there is only one.
  [[nodiscard]] rectangle area_of(index_range part) const noexcept;
  [[nodiscard]] std::uint64_t grain() const noexcept {
    return rows > 1 ? static_cast<std::uint64_t>(columns) : 1;
  }
  [[nodiscard]] halo around() const noexcept;

  /// How many results a core computes from each row of its window.
  [[nodiscard]] std::int64_t window_width(std::size_t element_size) const noexcept;
};

/// `result` is the function's text on the neighbours `p`; `outside` that of a constant edge's value.
[[nodiscard]] built_kernel build_stencil(device_code& code, const std::string& value, const stored_type& type,
                                         const std::string& outside, const std::string& result,
                                         const stored_type& target, const stencil_plane& plane);
void launch_stencil(const built_kernel& built, const device_piece& piece, const stencil_plane& plane);

template <class F, class Node, class... Extra>
class stencil_of {
  using element = typename Node::value_type;

 public:
  using value_type = applied<F, neighbours<element>, typename Extra::value_type...>;
  static constexpr std::size_t rank = Node::rank;

  stencil_of(F f, Node source, radius reach, int edge_mode, element outside, std::tuple<Extra...> extra)
      : f_(std::move(f)),
        source_(std::move(source)),
        plane_(source_.shape(), rank, reach, edge_mode, sizeof(element)),
        outside_{{}, outside},
        extra_(std::move(extra)) {
    const auto compare = [&]<class Other>(const Other& other) {
      if constexpr (Other::rank != 0) check_same_shape("map_overlap", shape(), other.shape());
    };
    std::apply([&](const auto&... each) { (compare(each), ...); }, extra_);
  }

  [[nodiscard]] extent shape() const noexcept { return source_.shape(); }

  template <std::constructible_from<value_type> T>
  void write_to(const region& target) const {
    operand_list inputs = operands_of(source_);
    outside_.collect(inputs);
    std::apply([&](const auto&... each) { (each.collect(inputs), ...); }, extra_);
    write_safely(target, std::move(inputs), false,
                 [&](const region& safe, const operand_list& all) { run<T>(safe, all); });
  }

 private:
  static constexpr bool is_portable = runs_on_devices<F> && Node::is_portable && (Extra::is_portable && ...);

  // The radius and the edge are compile-time constants on a device, so that the window can stay in registers.
  template <class T>
  [[nodiscard]] const built_kernel* device_form() const {
    if constexpr (is_portable && is_device_type<T> && is_device_type<element>) {
      struct built_so_far {
        std::mutex mutex;
        std::map<std::tuple<radius, int, bool>, built_kernel> kernels;
      };
      auto& [mutex, kernels] = immortal<built_so_far>();
      const std::scoped_lock lock(mutex);
      const std::tuple key(plane_.reach, plane_.edge_mode, plane_.rows > 1);
      if (const auto found = kernels.find(key); found != kernels.end()) return &found->second;

      device_code code;
      const std::string value = source_.write(code);
      const std::string outside = outside_.write(code);
      const auto call = [&](const auto&... each) { return code.call(f_, {"(p)", each.write(code)...}); };
      const std::string result = converted<T>(std::apply(call, extra_));
      return &kernels
                  .emplace(key, build_stencil(code, value, stored_type_of<element>(), outside, result,
                                              stored_type_of<T>(), plane_))
                  .first->second;
    } else {
      return nullptr;
    }
  }

  [[nodiscard]] position position_of(std::int64_t row, std::int64_t column) const noexcept {
    return {static_cast<std::uint64_t>(row * plane_.columns + column), static_cast<std::uint64_t>(row),
            static_cast<std::uint64_t>(column)};
  }

  // Fills one row of the window with the source's columns from `first` up to `last`, which may lie outside.
  template <bool Checked, class Cursor>
  YOKE_DETAIL_INLINED void fill_row(const Cursor value_at, std::int64_t wanted_row, std::int64_t first,
                                    std::int64_t last, element* line) const {
    const std::int64_t row = yoke_index_within_edges(wanted_row, plane_.rows, plane_.edge_mode);
    const auto beyond_edge = [&](std::int64_t wanted) {
      const std::int64_t column = yoke_index_within_edges(wanted, plane_.columns, plane_.edge_mode);
      line[wanted - first] = row < 0 || column < 0 ? outside_.value : value_at(position_of(row, column));
    };
    const std::int64_t begin = row < 0 ? last : std::max<std::int64_t>(first, 0);
    const std::int64_t end = row < 0 ? last : std::min(last, plane_.columns);
    for (std::int64_t column = first; column < begin; ++column) beyond_edge(column);
    const position start = position_of(row, begin);
    element* const inside = line + (begin - first);
    for_each_lane<Node::is_portable && !Checked>(static_cast<std::uint64_t>(end - begin),
                                                 [=](std::uint64_t i) { inside[i] = value_at(start + i); });
    for (std::int64_t column = end; column < last; ++column) beyond_edge(column);
  }

  template <bool Checked, class T, class... Cursors>
  YOKE_DETAIL_INLINED void apply_row(const element* centres, std::ptrdiff_t stride, position start,
                                     std::uint64_t count, T* results, const Cursors... extra) const {
    const radius* const checked = Checked ? &plane_.reach : nullptr;
    for_each_lane<is_portable && !Checked>(count, [=, f = &f_](std::uint64_t i) {
      results[start.index + i] = static_cast<T>(
          apply_function(*f, neighbours<element>(centres + i, stride, checked), extra(start + i)...));
    });
  }

  template <bool Checked, class T>
  YOKE_DETAIL_INLINED void run_area(stencil_plane::rectangle area, T* results) const {
    const auto value_at = source_.template cursor<Checked>();
    const auto above = static_cast<std::int64_t>(plane_.reach.rows);
    const auto aside = static_cast<std::int64_t>(plane_.reach.columns);
    const auto last_row = static_cast<std::int64_t>(area.rows.last);
    const auto last_column = static_cast<std::int64_t>(area.columns.last);
    const std::int64_t tall =
        std::min(std::max<std::int64_t>(16, 4 * above), static_cast<std::int64_t>(area.rows.size()));
    const std::int64_t wide = plane_.window_width(sizeof(element));
    const std::int64_t stride = wide + 2 * aside;
    using uninitialised = element[];  // NOLINT(*-avoid-c-arrays): a true array, even of `bool`
    const auto window =
        std::make_unique_for_overwrite<uninitialised>(static_cast<std::size_t>((tall + 2 * above) * stride));

    for (auto top = static_cast<std::int64_t>(area.rows.first); top < last_row; top += tall) {
      for (auto left = static_cast<std::int64_t>(area.columns.first); left < last_column; left += wide) {
        const std::int64_t bottom = std::min(top + tall, last_row);
        const std::int64_t right = std::min(left + wide, last_column);
        const auto line = [&](std::int64_t row) { return window.get() + (row - top + above) * stride; };
        for (std::int64_t row = top - above; row < bottom + above; ++row)
          fill_row<Checked>(value_at, row, left - aside, right + aside, line(row));
        for (std::int64_t row = top; row < bottom; ++row) {
          const auto apply = [&]<std::size_t... I>(std::index_sequence<I...>) {
            apply_row<Checked>(line(row) + aside, stride, position_of(row, left),
                               static_cast<std::uint64_t>(right - left), results,
                               std::get<I>(extra_).template cursor<Checked>()...);
          };
          apply(std::index_sequence_for<Extra...>());
        }
      }
    }
  }

  template <class T>
  void run(const region& target, const operand_list& operands) const {
    const built_kernel* built = device_form<T>();
    const auto on_core = [&](index_range part, bool is_checked) {
      run_on_core(is_checked,
                  [&](auto checked) { run_area<checked>(plane_.area_of(part), host_elements<T>(target)); });
    };
    execute({.name = "map_overlap",
             .shape = shape(),
             .grain = plane_.grain(),
             .around = plane_.around(),
             .operands = operands,
             .kind = &kind_of_pass<T, stencil_of>,
             .on_core = on_core,
             .device_kernel = code_of(built),
             .on_device = [&](const device_piece& piece) { launch_stencil(*built, piece, plane_); }});
  }

  F f_;
  Node source_;
  stencil_plane plane_;
  scalar_node<element> outside_;
  std::tuple<Extra...> extra_;
};

}  // namespace yoke::detail
