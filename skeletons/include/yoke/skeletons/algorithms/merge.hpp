// `merge` and the set operations, on sorted inputs.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>

#include <yoke/skeletons/algorithms/detail/mask.hpp>
#include <yoke/skeletons/algorithms/detail/merge_sort.hpp>
#include <yoke/skeletons/algorithms/detail/ordering.hpp>
#include <yoke/skeletons/algorithms/search.hpp>
#include <yoke/skeletons/data/deferred.hpp>

namespace yoke {
namespace detail {

using core_merge =
    function_ref<void(const void* a, std::size_t a_size, const void* b, std::size_t b_size, void* out)>;

/// All three are lines, and the target may overlap the others.
void merge_compared(std::string_view name, const ordering& order, core_merge on_core, const array_view& a,
                    const array_view& b, const array_view& target);

template <class Key, class Less>
void merge_stored(std::string_view name, const Less& less, const array_view& a, const array_view& b,
                  const array_view& target) {
  const auto on_core = [&](const void* first, std::size_t first_size, const void* second,
                           std::size_t second_size, void* out) {
    detail::run_on_core([&] {
      detail::merge_on_core<Key>({static_cast<const Key*>(first), first_size},
                                 {static_cast<const Key*>(second), second_size}, static_cast<Key*>(out),
                                 less);
    });
  };
  detail::merge_compared(name, typed_ordering<Key, Less>(less), on_core, a, b, target);
}

/// Whether a key of `a` has a partner in `b`. The n-th of some equal keys has the n-th there.
template <class Key, class Less>
struct has_partner {
  static constexpr bool has_device_text = runs_on_devices<Less> && is_device_type<Key>;

  /// `in_a` and `in_b` are its lower bounds.
  bool operator()(std::span<const Key> b, const Key& key, std::uint64_t position, std::uint64_t in_a,
                  std::uint64_t in_b) const {
    const std::uint64_t partner = in_b + position - in_a;
    return partner < b.size() && !detail::apply_function(less, key, b[partner]);
  }
  std::string write(kernel_writer& writer, const std::vector<std::string>& arguments) const {
    const stored_type key = detail::stored_type_of<Key>();
    const stored_type count = detail::stored_type_of<std::uint64_t>();
    const std::string is_less = detail::write_call<bool, Key, Key>(writer, less, {"$2", "$0[$partner]"});
    return writer.call_text(
        detail::stored_type_of<bool>(), {detail::pointer_to(key), count, key, count, count, count},
        "const uint64_t $partner = $5 + $3 - $4; return $partner < $1 && !" + is_less + ';', arguments);
  }
  [[nodiscard]] constexpr const Less& inner() const noexcept { return less; }

  Less less;
};

/// The elements of `a` that have a partner in `b`, or those that have none. A work-item searches for its key,
/// and a core searches once and then walks along both.
template <class Key, class Less>
[[nodiscard]] vector<Key> select_by_partner(std::string_view name, const Less& less, const array_view& a,
                                            const array_view& b, bool wanted) {
  const auto keys = detail::node_on<Key>(a);
  const auto partnered =
      yoke::map(has_partner<Key, Less>{less}, table_node<Key>(b), keys, yoke::indices(a.shape.size()),
                detail::bounds_in<Key>(a, keys, less), detail::bounds_in<Key>(b, keys, less));
  const auto on_core = [&](index_range own, void* /*room*/, std::uint8_t* flags) {
    const std::span ours(detail::host_elements<const Key>(a), a.shape.size());
    const std::span theirs(detail::host_elements<const Key>(b), b.shape.size());
    detail::run_on_core([&, ours, theirs, own, flags] {
      const bound<Key, Key, Less> lower{less};
      const Key& first = ours[own.first];
      std::uint64_t i = own.first;
      std::uint64_t j = std::min(lower(theirs, first) + i - lower(ours.first(i), first),
                                 bound<Key, Key, negated<reversed<Less>>>{{{less}}}(theirs, first));
      while (i < own.last && j < theirs.size()) {
        const std::uint8_t is_less = detail::apply_function(less, ours[i], theirs[j]) ? 1 : 0;
        const std::uint8_t is_greater = detail::apply_function(less, theirs[j], ours[i]) ? 1 : 0;
        flags[i - own.first] = is_less ^ 1U;
        i += (is_greater ^ 1U) | is_less;
        j += is_less ^ 1U;
      }
      std::fill(flags + (i - own.first), flags + own.size(), 0);
    });
  };
  const typed_source source(partnered);
  const marking how{on_core, std::nullopt, source.programs};
  return detail::compacted(name, keys, detail::make_mask(name, source, &how), wanted);
}

template <class A, class B>
concept same_elements = sequence_source<B> && std::same_as<typename A::value_type, typename B::value_type>;

/// Calls `use(less, a, b)` with both as lines.
template <class A, class B, class Less, class Use>
auto with_sorted(std::string_view name, const A& a, const B& b, const Less& less, const Use& use) {
  using key = typename A::value_type;
  return use(detail::comparison_for<key>(less), detail::stored<key>(name, detail::to_node(a)),
             detail::stored<key>(name, detail::to_node(b)));
}

}  // namespace detail

/// The elements of two sorted inputs, in order, as a `deferred` vector. Of equal ones, `a`'s come first.
/// `less` is as for `lower_bound`. If an input is not sorted, the result is some permutation.
template <detail::sequence_source A, detail::sequence_source B,
          detail::comparison_of<A> Less = detail::ascending>
  requires detail::same_elements<A, B>
[[nodiscard]] deferred<typename A::value_type> merge(const A& a, const B& b, Less less = {}) {
  return {a.shape().size() + b.shape().size(), [a = detail::to_node(a), b = detail::to_node(b),
                                                less](const std::array<detail::array_view, 1>& to) {
            detail::with_sorted("merge", a, b, less, [&](const auto&... inputs) {
              detail::merge_stored<typename A::value_type>("merge", inputs..., to[0]);
            });
          }};
}

/// As `std::set_intersection`: a vector of the elements of `a` that have an equal one in `b`, each of which
/// serves once.
template <detail::sequence_source A, detail::sequence_source B,
          detail::comparison_of<A> Less = detail::ascending>
  requires detail::same_elements<A, B>
[[nodiscard]] auto set_intersection(const A& a, const B& b, Less less = {}) {
  return detail::with_sorted("set_intersection", a, b, less, [](const auto&... inputs) {
    return detail::select_by_partner<typename A::value_type>("set_intersection", inputs..., true);
  });
}

/// As `std::set_difference`: the other elements of `a`.
template <detail::sequence_source A, detail::sequence_source B,
          detail::comparison_of<A> Less = detail::ascending>
  requires detail::same_elements<A, B>
[[nodiscard]] auto set_difference(const A& a, const B& b, Less less = {}) {
  return detail::with_sorted("set_difference", a, b, less, [](const auto&... inputs) {
    return detail::select_by_partner<typename A::value_type>("set_difference", inputs..., false);
  });
}

/// As `std::set_union`: `a`, merged with the difference of `b` and `a`.
template <detail::sequence_source A, detail::sequence_source B,
          detail::comparison_of<A> Less = detail::ascending>
  requires detail::same_elements<A, B>
[[nodiscard]] auto set_union(const A& a, const B& b, Less less = {}) {
  using key = typename A::value_type;
  return detail::with_sorted(
      "set_union", a, b, less, [](const auto& order, const auto& first, const auto& second) {
        const vector<key> rest = detail::select_by_partner<key>("set_union", order, second, first, false);
        vector<key> all(first.shape.size() + rest.size());
        detail::merge_stored<key>("set_union", order, first, rest.as_view(), all.as_view());
        return all;
      });
}

}  // namespace yoke
