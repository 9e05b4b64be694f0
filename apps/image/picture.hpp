// A decoded, upright image.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>

#include <yoke/core/view.hpp>

namespace yoke::apps::image {

/// Of either depth, so that each filter is written once.
using sample = std::uint16_t;

struct layout {
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t colours = 3;  ///< Or 1 for grey, or 4 for inks that are yet to be converted.
  bool has_alpha = false;
  unsigned depth = 8;  ///< Or 16.

  [[nodiscard]] std::size_t pixels() const noexcept { return width * height; }
  [[nodiscard]] std::size_t planes() const noexcept { return colours + (has_alpha ? 1 : 0); }
  [[nodiscard]] sample top() const noexcept { return static_cast<sample>((1U << depth) - 1); }

  friend bool operator==(const layout&, const layout&) = default;
};

/// What a file says of how its samples are to be shown.
struct colour_space {
  std::string icc_profile;
  std::map<std::string, std::string> png_chunks;  ///< The data of gAMA, cHRM, sRGB and their kin, by type.
};

enum class memory : std::uint8_t { ordinary, pinned };

/// A plane for each colour, and then one for alpha. Like a span, it is a handle: copies share their samples.
class picture {
 public:
  /// Ordinary samples start as 0, and pinned ones are left to be written.
  explicit picture(const layout& shape, colour_space space = {}, memory kind = memory::ordinary);

  [[nodiscard]] const layout& shape() const noexcept { return shape_; }
  [[nodiscard]] const colour_space& space() const noexcept { return space_; }
  [[nodiscard]] colour_space& space() noexcept { return space_; }

  /// Row after row.
  [[nodiscard]] std::span<sample> plane(std::size_t number) const noexcept {
    return {samples_.get() + number * shape_.pixels(), shape_.pixels()};
  }

  /// A plane as an operand or a target of the data-parallel skeletons.
  [[nodiscard]] auto array(std::size_t number) const {
    return wrap(plane(number), shape_.height, shape_.width);
  }

  /// Another of this kind, to be written.
  [[nodiscard]] picture blank() const { return picture(shape_, space_, kind_); }

  /// Whether no pixel lets anything through, with or without a plane for alpha.
  [[nodiscard]] bool is_opaque() const;

  /// The same image with at least as many colours, planes and bits.
  [[nodiscard]] picture widened_to(const layout& wider) const;

 private:
  layout shape_;
  colour_space space_;
  memory kind_;
  std::shared_ptr<sample> samples_;
};

/// In that space, with that many colours. An image whose own space means the same is returned as it is.
/// Throws `cell_error` for a space that is damaged or not known, as does the next.
[[nodiscard]] picture converted(const picture& image, const colour_space& space, std::size_t colours);

/// In sRGB or with an ICC profile, which are all that a JPEG can say of its colours.
[[nodiscard]] picture without_png_chunks(const picture& image);

}  // namespace yoke::apps::image
