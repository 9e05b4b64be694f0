// Frames blurred and their edges found in CUDA by hand, with pinned memory on three streams.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace yoke::bench::peers {

constexpr int frame_rows = 2160;
constexpr int frame_columns = 3840;
constexpr std::size_t frame_bytes = std::size_t{frame_rows} * frame_columns;

using frame_source = std::function<const std::uint8_t*(std::size_t)>;  ///< Of pinned memory.
using frame_sink = std::function<void(const std::uint8_t*)>;

void outlines_in_cuda(std::size_t count, const frame_source& source, const frame_sink& sink);

}  // namespace yoke::bench::peers
