// Frames of 3840 by 2160 bytes in pinned memory through two hybrid stages, beside CUDA by hand.
#include "peers/video.hpp"

#include <memory>
#include <numeric>
#include <ranges>

#include "busy_work.hpp"
#include "contest.hpp"
#include "examples/video_frames.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

constexpr std::size_t film_frames = 600;

const std::uint8_t* frame_at(std::size_t number) {
  constexpr std::size_t distinct = 16;
  static const pinned_vector<std::uint8_t> film = [] {
    const on pinning("auto");
    pinned_vector<std::uint8_t> all(distinct * peers::frame_bytes);
    const on cores("cpu");
    wrap(all) = map(random_word, indices(all.size())) % 256U;
    return all;
  }();
  return &film[number % distinct * peers::frame_bytes];
}

void outlines_with_yoke(std::size_t count, const peers::frame_source& source, const peers::frame_sink& sink) {
  const auto wrapped = [&](std::size_t i) {
    return wrap(std::span(source(i), peers::frame_bytes), peers::frame_rows, peers::frame_columns);
  };
  run(pipe(wrapped, example::outlines()), index_range{0, count},
      [&](const example::frame& outline) { sink(outline.read().data()); });
}

// One row of each result is read.
std::function<trial()> showing(decltype(&outlines_with_yoke) outlines) {
  return [outlines] {
    const auto digest = std::make_shared<std::uint32_t>();
    const auto call = [=] {
      std::size_t shown = 0;
      *digest = 0;
      outlines(film_frames, frame_at, [&](const std::uint8_t* pixels) {
        const std::span row(pixels + shown++ * 17 % peers::frame_rows * peers::frame_columns,
                            peers::frame_columns);
        *digest = 3 * *digest + std::reduce(row.begin(), row.end(), 0U);
      });
    };
    return trial{call, [=] { return 1.0 + *digest; }};
  };
}

}  // namespace

std::vector<target> add_video() {
  const std::string cuda = first_gpu(backend::cuda);
  add_contest("video",
              {{"cuda", cuda, showing(outlines_with_yoke)},
               {"auto", cuda.empty() ? "" : "auto", showing(outlines_with_yoke)},
               {"by hand", cuda, showing(peers::outlines_in_cuda)}},
              1e-12);
  std::vector<target> targets{
      no_loss_from_sharing("frames through two hybrid stages under auto", "video/auto", {"video/cuda"})};
  for (const std::string placement : {"cuda", "auto"}) {
    targets.push_back({"frames through two hybrid stages, against CUDA by hand: " + placement,
                       "video/" + placement,
                       {"video/by hand"},
                       target::sense::at_least,
                       0.9});
  }
  return targets;
}

}  // namespace yoke::bench
