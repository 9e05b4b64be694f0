// `yoke image`.
#pragma once

#include <span>

#include "common/outcome.hpp"
#include "image/files/image_file.hpp"

namespace yoke::apps::image {

struct task {
  std::vector<std::string> inputs;  ///< One, or two to merge.
  std::string output;
  std::optional<file_format> format;  ///< Nothing for that of the first input.
};

struct task_list {
  std::vector<task> tasks;
  std::optional<std::string> folder;  ///< Of the outputs, unless the one output was named itself.
};

/// A folder stands for the PNG and JPEG files in it, by name. Both throw `std::invalid_argument` or
/// `data_error`.
[[nodiscard]] task_list tasks_for_each(const std::vector<std::string>& inputs, const std::string& out);
[[nodiscard]] task_list tasks_for_pairs(const std::string& fronts, const std::string& backs,
                                        const std::string& out);

enum class filter_kind : std::uint8_t { blur, sobel, merge };

struct request {
  filter_kind filter = filter_kind::blur;
  std::size_t radius = 9;
  std::size_t repeats = 1;
  std::size_t quality = usual_quality;
  std::size_t threads = 0;
};

/// An image that cannot be read or written is named on standard error, and the others are done.
[[nodiscard]] outcome command(std::span<const task> tasks, const request& asked, bool json);

}  // namespace yoke::apps::image
