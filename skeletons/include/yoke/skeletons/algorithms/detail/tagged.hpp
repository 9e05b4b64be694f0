// A value with a number beside it, as a type that every processor knows.
#pragma once

#include <concepts>
#include <string>
#include <vector>

#include <yoke/core/engine/kernel_writer.hpp>

namespace yoke::detail {

/// A structure with the members `yoke_value` and `yoke_tag`.
[[nodiscard]] stored_type tagged_type(const stored_type& value, const stored_type& tag, std::size_t size);

/// The text of one. Without a size, it is for a work-item's own use, and the host has no such type.
[[nodiscard]] typed_text write_tagged(kernel_writer& writer, const typed_text& value, const typed_text& tag,
                                      std::size_t size = 0);

template <class T, std::unsigned_integral Tag>
struct tagged {
  explicit constexpr operator T() const { return value; }

  /// A work-item holds several copies, so larger ones would overflow its stack.
  static stored_type on_devices()
    requires(is_device_type<T> && sizeof(T) <= 4096)
  {
    return detail::tagged_type(detail::stored_type_of<T>(), detail::stored_type_of<Tag>(), sizeof(tagged));
  }

  /// The text of its conversion.
  static std::string write_as_value(const std::string& text) { return text + ".yoke_value"; }

  T value;
  Tag tag;
};

template <class T, std::unsigned_integral Tag>
struct with_tag {
  static constexpr bool has_device_text = is_device_type<tagged<T, Tag>>;

  constexpr tagged<T, Tag> operator()(const T& value, Tag tag) const { return {value, tag}; }
  static std::string write(kernel_writer& writer, const std::vector<std::string>& arguments) {
    return detail::write_tagged(writer, {arguments[0], detail::stored_type_of<T>()},
                                {arguments[1], detail::stored_type_of<Tag>()}, sizeof(tagged<T, Tag>))
        .value;
  }
};

}  // namespace yoke::detail
