// The definitions that window.cl expects. All windows of a kernel have one size, that of the widest.
#include <algorithm>

#include <fmt/format.h>

#include <yoke/core/engine/kernel_writer.hpp>

namespace yoke::detail {

std::string kernel_writer::window(const window_form& form, const typed_text& source,
                                  const std::string& outside) {
  const std::size_t number = windows_.size();
  windows_.push_back(form);
  define_type(fmt::format("yoke_window_type_{}", number), source.type);
  define_macro(fmt::format("YOKE_SOURCE_{}", number), source.value);
  define_macro(fmt::format("YOKE_OUTSIDE_{}", number), outside);
  define_macro(fmt::format("YOKE_EDGE_{}", number), std::to_string(form.edge));
  define_macro(fmt::format("YOKE_RADIUS_{}", number), fmt::format("{{{{{}}}}}", fmt::join(form.reach, ", ")));
  return fmt::format("YOKE_NEIGHBOURS({})", number);
}

void kernel_writer::tile_windows(const coordinates& tile, std::string_view memory) {
  tile_ = tile;
  forms_.window_memory = memory;
}

void kernel_writer::define_windows() {
  coordinates reach{};
  std::string each;
  for (std::size_t i = 0; i < windows_.size(); ++i) {
    std::ranges::transform(reach, windows_[i].reach, reach.begin(), std::ranges::max);
    each += fmt::format("apply({}) ", i);
  }
  const auto define_by_slot = [&](std::string_view head, const coordinates& values) {
    define_macro(head, fmt::format("((slot) == 0 ? {} : (slot) == 1 ? {} : (slot) == 2 ? {} : {})", values[0],
                                   values[1], values[2], values[3]));
  };
  const coordinates sizes = with_halo(tile_, reach);
  const coordinates strides = dense_strides(sizes);
  define_macro("YOKE_EACH_WINDOW(apply)", each);
  define_by_slot("YOKE_REACH(slot)", reach);
  define_by_slot("YOKE_RESULTS(slot)", tile_);
  define_by_slot("YOKE_WINDOW(slot)", sizes);
  define_by_slot("YOKE_STRIDE(slot)", strides);
  for (std::size_t slot = 0; slot < column_slot; ++slot)
    define_constant(fmt::format("yoke_stride_{}", slot), strides[slot]);
  if (!forms_.window_memory.empty()) define_macro("YOKE_WINDOWS_ARE_SHARED", "");
  bindings_.emplace(bindings_.begin(), "yoke_index_within_edges", yoke_index_within_edges);
}

}  // namespace yoke::detail
