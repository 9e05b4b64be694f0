// Decoded frames in pinned memory through a `hyb_farm`, each blurred nine times.
#include <algorithm>
#include <ranges>
#include <stdexcept>

#include <yoke/yoke.hpp>

#include "contest.hpp"
#include "image/filters/filters.hpp"
#include "support/pictures.hpp"
#include "targets.hpp"

namespace yoke::bench {
namespace {

using apps::image::picture;

picture nine_times_blurred(const picture& frame) { return blur(frame, 9, 9); }

struct test_frames {
  std::vector<picture> sources;
  std::vector<picture> results;
};

const test_frames& some_frames() {
  static const test_frames made = [] {
    test_frames all;
    for (unsigned seed = 0; seed < 16; ++seed) {
      const on pinning("auto");
      all.sources.push_back(support::random_picture({1920, 1080}, seed, apps::image::memory::pinned));
      const on cores("cpu");
      all.results.push_back(nine_times_blurred(all.sources.back()));
    }
    return all;
  }();
  return made;
}

// One row of each result is checked, since more would keep a core from the work.
double frames_a_second(std::size_t count) {
  const auto& [sources, results] = some_frames();
  std::size_t done = 0;
  const auto check = [&, &expected = results](const picture& frame) {
    const auto row_of = [&](const picture& own) {
      return own.plane(done % 3).subspan(done % 1080 * 1920, 1920);
    };
    if (!std::ranges::equal(row_of(frame), row_of(expected[done % expected.size()])))
      throw std::runtime_error("a blurred frame is wrong\n");
    ++done;
  };
  const auto frame_at = [&all = sources](std::size_t i) { return all[i % all.size()]; };
  return static_cast<double>(count) / seconds_of([&] {
           run(hyb_farm(nine_times_blurred),
               std::views::iota(std::size_t{0}, count) | std::views::transform(frame_at), check);
         });
}

}  // namespace

std::vector<target> add_image_frames() {
  const std::string cuda = first_gpu(backend::cuda);
  const auto add = [&](const std::string& name, const std::string& placement) {
    if (cuda.empty()) return;
    add_measurement("frames/" + name, [=] {
      static_cast<void>(some_frames());
      const on scope(placement);
      const std::size_t count = placement == "cpu" ? 12 * detail::core_count() : 2000;
      frames_a_second(placement == "auto" ? count
                                          : 64);  // which pins the 2 GiB of results that wait their turn
      return frames_a_second(count);
    });
  };
  add("cpu", "cpu");
  add("cuda", cuda);
  add("auto", "auto");
  return {{"frames blurred nine times, a second: the cores", "frames/cpu"},
          {"the GPU", "frames/cuda"},
          no_loss_from_sharing("frames in a hyb_farm", "frames/auto", {"frames/cpu", "frames/cuda"}),
          {"frames in a hyb_farm, against the sum of both sides' rates",
           "frames/auto",
           {"frames/cpu", "frames/cuda"},
           target::sense::at_least,
           0.85,
           true}};
}

}  // namespace yoke::bench
