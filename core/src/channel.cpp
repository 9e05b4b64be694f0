// Copies through the two halves of a channel's staging memory.
#include "channel.hpp"

#include <algorithm>

#include "counters.hpp"

namespace yoke::detail {
namespace {

constexpr std::size_t half_bytes = std::size_t{2} << 20;
constexpr std::size_t mailbox_bytes = std::size_t{32} << 10;

}  // namespace

std::span<std::byte> channel::half(std::size_t which) {
  if (staging_.empty()) staging_ = commands_->pin(2 * half_bytes + mailbox_bytes);
  return staging_.subspan(which % 2 * half_bytes, half_bytes);
}

std::span<std::byte> channel::mailbox(std::size_t bytes) {
  if (bytes > mailbox_bytes || !commands_->kernels_reach_pinned_memory()) return {};
  return {half(0).data() + 2 * half_bytes, bytes};
}

void channel::upload(std::span<const std::byte> from, void* to, std::size_t offset) {
  add_to_counter(&activity::bytes_uploaded, from.size());
  for (std::size_t done = 0; done < from.size(); done += half_bytes) {
    const auto piece = from.subspan(done, std::min(half_bytes, from.size() - done));
    const bool change_half = used_ + piece.size() > half_bytes;
    if (change_half) {
      ++current_half_;
      used_ = 0;
    }
    const auto staged = half(current_half_).subspan(used_, piece.size());
    std::ranges::copy(piece, staged.begin());
    // Waiting here, after the copy above has overlapped the device's, frees the other half for the next
    // change.
    if (change_half) commands_->wait();
    commands_->upload(staged, to, offset + done);
    used_ += piece.size();
  }
}

void channel::download(void* from, std::size_t offset, std::span<std::byte> to) {
  if (to.empty()) return;
  add_to_counter(&activity::bytes_downloaded, to.size());
  const auto staged = [&](std::size_t done) {
    return half(done / half_bytes).first(std::min(half_bytes, to.size() - done));
  };
  commands_->download(from, offset, staged(0));
  for (std::size_t done = 0; done < to.size(); done += half_bytes) {
    commands_->wait();
    const std::size_t next = done + half_bytes;
    if (next < to.size()) commands_->download(from, offset + next, staged(next));
    std::ranges::copy(staged(done), to.subspan(done).begin());
  }
  used_ = 0;
}

}  // namespace yoke::detail
