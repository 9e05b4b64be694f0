// A bit for each element, and the elements whose bits are set: the two passes under every kind of selection.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <yoke/skeletons/algorithms/detail/order.hpp>
#include <yoke/skeletons/algorithms/detail/source.hpp>

namespace yoke::detail {

struct mask {
  std::uint64_t size = 0;
  std::uint64_t block = 0;  ///< In elements, a multiple of 8.
  array_view bits;          ///< Bytes, in which the lowest bit comes first.

  /// For each block the bits that are set before it, and then all that are.
  std::vector<std::uint64_t> set_before{0};

  [[nodiscard]] std::uint64_t count() const noexcept { return set_before.back(); }
  [[nodiscard]] index_range bytes_of(index_range blocks) const noexcept {
    return {blocks.first * block / 8, blocks.last * block / 8};
  }
};

/// How a bit follows from the source, where that is not the bit itself.
struct marking {
  /// Stores a 0 or a 1 for each index. `room` holds one element more than that.
  function_ref<void(index_range indices, void* room, std::uint8_t* flags)> on_core;

  /// If given, a bit depends on the elements `before` and `own`, and the first is set. This writes its text.
  std::optional<function_ref<std::string(kernel_writer&)>> of_neighbours{};

  program_cache* programs = nullptr;  ///< Null if no device can run it.
  operand_list of_function{};         ///< That `of_neighbours` calls.
};

/// The source's operands, and the marking's if there is one.
[[nodiscard]] operand_list operands_for(const element_source& source, const marking* how);

[[nodiscard]] mask make_mask(std::string_view name, const element_source& source,
                             const marking* how = nullptr);

/// Stores in `target` the source's elements whose bit is `wanted`.
void compact(std::string_view name, const element_source& source, const mask& marks, bool wanted,
             const array_view& target);

/// The positions of the bits that are set, as 32-bit numbers if they fit, and otherwise as 64-bit ones.
[[nodiscard]] array_view positions_of(std::string_view name, const mask& marks);

/// For each position, the bit that is `ahead` places on. It is 0 beyond the end.
[[nodiscard]] vector<std::uint8_t> flags_of(const mask& marks, std::uint64_t ahead);

/// The elements of a source that are marked by flags, or else that begin runs.
struct selection {
  const element_source* source = nullptr;
  const element_source* flags = nullptr;
  const marking* runs = nullptr;
  program_cache* programs = nullptr;  ///< Null if no device can run it.

  /// Resizes the vector of results, and returns it.
  function_ref<const array_view&(std::uint64_t)> resized;
  bool with_positions = false;
};

/// Returns what `positions_of` would, if that is asked for.
array_view store_selection(std::string_view name, const selection& wanted);

template <class T>
[[nodiscard]] auto resizer_of(vector<T>& results) {
  return [&results](std::uint64_t size) -> const array_view& {
    results.resize(size);
    return results.as_view();
  };
}

template <class Node>
[[nodiscard]] mask mark_where(std::string_view name, const Node& flags) {
  return detail::make_mask(name, typed_source<bool, Node>(flags));
}

template <class Node, class Flags>
[[nodiscard]] auto kept_where(std::string_view name, const Node& node, const Flags& flags) {
  static constinit program_cache programs;
  const typed_source source(node);
  const typed_source<bool, Flags> marks(flags);
  vector<typename Node::value_type> kept;
  detail::store_selection(name, {&source, &marks, nullptr, &programs, detail::resizer_of(kept)});
  return kept;
}

/// Calls `use(source, marking)`. That marks the first element, and each for which `begins(the one before,
/// it)`.
template <class Node, class Begins, class Use>
auto with_runs(const Node& node, const Begins& begins, const Use& use) {
  using element = typename Node::value_type;
  const typed_source source(node);
  const auto on_core = [&](index_range indices, void* room, std::uint8_t* flags) {
    if (indices.first == 0) *flags++ = 1, ++indices.first;
    const auto* const values =
        static_cast<const element*>(source.elements({indices.first - 1, indices.last}, room));
    detail::run_on_core([&begins, values, flags, count = indices.size()] {
      detail::for_each_lane<runs_on_devices<Begins>>(count, [&begins, values, flags](std::uint64_t i) {
        flags[i] = detail::apply_function(begins, values[i], values[i + 1]) ? 1 : 0;
      });
    });
  };
  const auto write = [&]([[maybe_unused]] kernel_writer& writer) {
    if constexpr (runs_on_devices<Begins>)
      return detail::write_call<bool, element, element>(writer, begins, {"(before)", "(own)"});
    return std::string();
  };
  static constinit program_cache programs;
  return use(source, marking{on_core, write, runs_on_devices<Begins> ? &programs : nullptr,
                             detail::with_function({}, begins)});
}

/// The `begins` for runs of equal elements.
template <class T, class Equal>
[[nodiscard]] auto difference_for(const Equal& equal) {
  const auto same = detail::comparison_for<T>(equal);
  return negated<std::remove_const_t<decltype(same)>>{same};
}

template <class Node, class Begins>
[[nodiscard]] mask mark_runs(std::string_view name, const Node& node, const Begins& begins) {
  return detail::with_runs(node, begins, [&](const element_source& source, const marking& how) {
    return detail::make_mask(name, source, &how);
  });
}

/// Each run's first element. Unless `positions` is null, it gets theirs.
template <class Node, class Begins>
[[nodiscard]] auto first_of_runs(std::string_view name, const Node& node, const Begins& begins,
                                 array_view* positions = nullptr) {
  vector<typename Node::value_type> kept;
  const array_view found =
      detail::with_runs(node, begins, [&](const element_source& source, const marking& how) {
        return detail::store_selection(
            name, {&source, nullptr, &how, how.programs, detail::resizer_of(kept), positions != nullptr});
      });
  if (positions != nullptr) *positions = found;
  return kept;
}

template <class Node>
[[nodiscard]] auto compacted(std::string_view name, const Node& source, const mask& marks,
                             bool wanted = true) {
  vector<typename Node::value_type> kept(wanted ? marks.count() : marks.size - marks.count());
  detail::compact(name, typed_source(source), marks, wanted, kept.as_view());
  return kept;
}

}  // namespace yoke::detail
