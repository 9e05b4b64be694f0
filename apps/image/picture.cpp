// A picture's memory, and widening it.
#include "image/picture.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include <sys/mman.h>

#include <yoke/yoke.hpp>

namespace yoke::apps::image {
namespace {

std::shared_ptr<sample> new_samples(std::size_t count, memory kind) {
  if (pinned_allocator<sample> pinned; kind == memory::pinned)
    return {pinned.allocate(count), [=](sample* all) mutable { pinned.deallocate(all, count); }};
  const std::size_t bytes = count == 0 ? 1 : count * sizeof(sample);
  void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  madvise(pages, bytes, MADV_HUGEPAGE);  // first touching small pages would take longer than blurring them
  return {static_cast<sample*>(pages), [bytes](sample* all) { munmap(all, bytes); }};
}

}  // namespace

picture::picture(const layout& shape, colour_space space, memory kind)
    : shape_(shape),
      space_(std::move(space)),
      kind_(kind),
      samples_(new_samples(shape.planes() * shape.pixels(), kind)) {}

bool picture::is_opaque() const {
  if (!shape_.has_alpha) return true;
  const on cores("cpu");  // since an upload would take longer
  return all_of(array(shape_.colours), [top = shape_.top()](sample alpha) { return alpha == top; });
}

picture picture::widened_to(const layout& wider) const {
  if (wider == shape_) return *this;
  picture wide(wider, space_, kind_);
  const auto deepened = [by = wider.top() / shape_.top()](sample own) {
    return static_cast<sample>(own * by);
  };
  for (std::size_t colour = 0; colour < wider.colours; ++colour)
    std::ranges::transform(plane(colour % shape_.colours), wide.plane(colour).begin(), deepened);
  if (shape_.has_alpha) {
    std::ranges::transform(plane(shape_.colours), wide.plane(wider.colours).begin(), deepened);
  } else if (wider.has_alpha) {
    std::ranges::fill(wide.plane(wider.colours), wider.top());
  }
  return wide;
}

}  // namespace yoke::apps::image
