// The memory that an item holds, by which a stream is bounded.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <ranges>
#include <type_traits>
#include <variant>

#include <yoke/skeletons/stream/detail/members.hpp>

namespace yoke::detail {

template <class T>
concept tells_its_bytes = requires(const T& item) {
  { item.bytes_held() } -> std::convertible_to<std::size_t>;
};

/// Its footprint is its size.
template <class T>
concept holds_nothing = std::is_trivially_destructible_v<T> && !tells_its_bytes<T>;

/// One of Yoke's containers, or a view of one.
template <class T>
concept is_array_of_yoke = requires(const T& item) { item.as_view().data, item.size(); };

template <class T>
concept smart_pointer = requires(const T& owner) {
  typename T::element_type;
  owner.get(), !owner;
} && (requires(const T& owner) { owner.use_count(); } || requires { typename T::deleter_type; });

template <class T>
concept inspectable = requires { sizeof(T); } && !std::same_as<std::remove_cv_t<T>, std::FILE>;

template <class... Members>
constexpr bool are_trivially_destructible(std::type_identity<std::tuple<Members...>> /*members*/) {
  return (std::is_trivially_destructible_v<Members> && ...);
}

/// A destructor of the user's own releases something that the members do not show.
template <class T>
concept is_just_its_members =
    plain_structure<T> && !detail::are_trivially_destructible(std::type_identity<members_of<T>>());

/// Estimates footprints from what types show in public.
struct scales {
  /// For a class that hides its members and can be copied, so probably holds only memory.
  static constexpr std::size_t opaque_bytes = std::size_t{32} << 10;

  /// For one that cannot, such as a file or a socket.
  std::size_t resource_bytes = opaque_bytes;

  template <int Depth = deepest_part, class T>
  [[nodiscard]] std::size_t of([[maybe_unused]] const T& item) const {
    if constexpr (holds_nothing<T> || Depth == 0) {
      return sizeof(T);
    } else {
      return sizeof(T) + beyond<Depth - 1>(item);
    }
  }

 private:
  static constexpr std::size_t most_samples = 32;

  template <int Depth, class T>
  [[nodiscard]] std::size_t beyond(const T& item) const {
    if constexpr (tells_its_bytes<T>) {
      return item.bytes_held();
    } else if constexpr (is_array_of_yoke<T>) {
      return item.size() * sizeof(typename T::value_type);
    } else if constexpr (requires { item.native().size(); }) {  // a path, which is a range of paths
      return item.native().size();
    } else if constexpr (std::ranges::forward_range<const T> && !std::ranges::view<T> &&
                         std::ranges::sized_range<const T>) {
      return of_elements<Depth>(item);
    } else if constexpr (requires { item.valueless_by_exception(), sizeof(std::variant_size<T>); }) {
      return item.valueless_by_exception() ? 0
                                           : std::visit([&](auto& held) { return of<Depth>(held); }, item);
    } else if constexpr (smart_pointer<T>) {
      return item ? owned_by<Depth>(item) : 0;
    } else if constexpr (is_just_its_members<T> || (shows_members<T> && !plain_structure<T>)) {
      return beyond_members<Depth>(item);
    } else {
      return std::copy_constructible<T> && !plain_structure<T> ? opaque_bytes : resource_bytes;
    }
  }

  // What a reference names is not the item's.
  template <int Depth, class T>
  [[nodiscard]] std::size_t beyond_members(const T& item) const {
    std::size_t all = 0;
    detail::any_member(item, [&]<class Member>([[maybe_unused]] const Member& each) {
      if constexpr (!holds_nothing<Member>) {
        if (detail::lies_in(std::addressof(each), std::addressof(item), 1))
          all += of<Depth>(each) - sizeof each;
      }
      return false;
    });
    return all;
  }

  template <int Depth, class Pointer>
  [[nodiscard]] std::size_t owned_by([[maybe_unused]] const Pointer& owner) const {
    if constexpr (requires { owner.use_count(); }) {
      return owner.use_count() == 1 ? behind<Depth>(owner) : 0;  // other owners keep it anyway
    } else if constexpr (std::same_as<typename Pointer::deleter_type,
                                      std::default_delete<typename Pointer::element_type>>) {
      return behind<Depth>(owner);
    } else {
      return resource_bytes;
    }
  }

  template <int Depth, class Pointer>
  [[nodiscard]] std::size_t behind([[maybe_unused]] const Pointer& owner) const {
    if constexpr (inspectable<typename Pointer::element_type> && !requires { owner[0]; }) {
      return of<Depth>(*owner.get());
    } else {
      return resource_bytes;
    }
  }

  // A long range is judged by some of its elements.
  template <int Depth, class Range>
  [[nodiscard]] std::size_t of_elements(const Range& all) const {
    using element = std::ranges::range_value_t<const Range>;
    const auto size = static_cast<std::size_t>(std::ranges::size(all));
    if constexpr (holds_nothing<element>) {
      if constexpr (requires { all.capacity(); }) return all.capacity() * sizeof(element);
      return size * sizeof(element);
    } else {
      const std::size_t samples = std::min(size, most_samples);
      if (samples == 0) return 0;
      const std::size_t stride = std::ranges::random_access_range<const Range> ? size / samples : 1;
      std::size_t sampled = 0;
      auto at = std::ranges::begin(all);
      for (std::size_t i = 0; i < samples; ++i, std::ranges::advance(at, static_cast<std::ptrdiff_t>(stride)))
        sampled += of<Depth>(*at);
      return sampled / samples * size;
    }
  }
};

}  // namespace yoke::detail
