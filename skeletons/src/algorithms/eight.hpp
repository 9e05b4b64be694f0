// Passes in which a work-item takes eight consecutive elements at a time.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <yoke/skeletons/algorithms/detail/mask.hpp>
#include <yoke/skeletons/algorithms/detail/tagged.hpp>

namespace yoke::detail {

/// The kernel's text may call what `kernels/eight.cl` has. Blocks must be multiples of `widest_load`.
class eight_writer : public kernel_writer {
 public:
  /// Declares the source's operands.
  eight_writer(const kernel_tuning& tuned, const element_source& source)
      : eight_writer(tuned, source, source.operands, source.checks_reads) {}

  /// For a kernel with more inputs than the source's.
  eight_writer(const kernel_tuning& tuned, const element_source& source, std::span<const operand> inputs,
               bool checks_reads)
      : kernel_writer(tuned, std::min<std::size_t>(pack_width(tuned, inputs, source.element_size), 8),
                      checks_reads),
        value_(source.write(*this)) {}

  [[nodiscard]] const stored_type& type() const noexcept { return value_.type; }

  /// Gives the text `yoke_marks_of`. Without `how`, a value is its own mark.
  void define_marks(const marking* how) {
    constexpr std::string_view marks_text =
#include "marks.cl.inc"
        ;
    if (how != nullptr && how->of_neighbours)
      define_macro("YOKE_BEGINS(before, own)", (*how->of_neighbours)(*this));
    define_macro("YOKE_IS_MARKED(own)", is_tagged_ ? "(own).yoke_tag" : "(own)");
    marks_ = marks_text;
  }

  /// Declares the flags' operands, and makes each value `tagged` by its flag.
  void tag_with(const element_source& flags) {
    value_ = write_tagged(*this, value_, flags.write(*this));
    is_tagged_ = true;
  }

  [[nodiscard]] kernel build_around(std::string_view text, std::string_view name) {
    constexpr std::string_view eight_text =
#include "eight.cl.inc"
        ;
    return build(value_.value, value_.type, std::string(eight_text).append(marks_).append(text), name);
  }

 private:
  typed_text value_;
  bool is_tagged_ = false;
  std::string_view marks_;
};

}  // namespace yoke::detail
