// The images' stream: decoded and encoded on the cores, and filtered wherever that is quickest.
#include "image/command.hpp"

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <set>

#include <yoke/yoke.hpp>

#include "common/data_error.hpp"
#include "common/interrupt.hpp"
#include "common/json.hpp"
#include "common/progress.hpp"
#include "common/remark.hpp"
#include "common/text.hpp"
#include "common/usage.hpp"
#include "image/filters/filters.hpp"

namespace yoke::apps::image {
namespace {

struct image_in_flight {
  std::string output;
  stored_image image;
  std::vector<frame> backs;  // to merge: one, or one for each frame
};

// Both get one layout and one colour space. A still image stands for every frame.
void pair_up(stored_image& front, stored_image& back, const std::string& name_of_back) {
  const picture first = front.frames.front().pixels;
  const picture second = back.frames.front().pixels;
  const layout& a = first.shape();
  const layout& b = second.shape();
  if (a.width != b.width || a.height != b.height)
    throw cell_error(fmt::format("its size is {}x{}, and that of {} is {}x{}", a.width, a.height,
                                 name_of_back, b.width, b.height));
  if (front.frames.size() != back.frames.size() && std::min(front.frames.size(), back.frames.size()) > 1)
    throw cell_error(fmt::format("it has {} frames, and {} has {}", front.frames.size(), name_of_back,
                                 back.frames.size()));
  const layout both{a.width, a.height, std::max(a.colours, b.colours), a.has_alpha || b.has_alpha,
                    std::max(a.depth, b.depth)};
  const colour_space& space = (a.colours == both.colours ? first : second).space();
  for (std::vector<frame>* frames : {&front.frames, &back.frames}) {
    for (frame& each : *frames) each.pixels = converted(each.pixels, space, both.colours).widened_to(both);
  }
  if (front.frames.size() < back.frames.size()) {
    const picture still = front.frames.front().pixels;
    front = {front.format, back.frames, back.plays};
    for (frame& each : front.frames) each.pixels = still;
  }
}

image_in_flight decoded_image(const task& own) try {
  stored_image front = read_image(own.inputs.front());
  front.format = own.format.value_or(front.format);
  if (own.inputs.size() == 1) return {own.output, std::move(front)};
  stored_image back = read_image(own.inputs.back());
  pair_up(front, back, own.inputs.back());
  return {own.output, std::move(front), std::move(back.frames)};
} catch (const cell_error& fault) {
  throw data_error(own.inputs.front(), fault.what());
}

image_in_flight filtered(const image_in_flight& read, const request& asked) {
  stored_image result = read.image;
  for (std::size_t i = 0; i < result.frames.size(); ++i) {
    picture& own = result.frames[i].pixels;
    if (asked.filter == filter_kind::blur) own = blur(own, asked.radius, asked.repeats);
    if (asked.filter == filter_kind::sobel) own = sobel(own);
    if (asked.filter == filter_kind::merge) own = merge(own, read.backs[i % read.backs.size()].pixels);
  }
  return {read.output, std::move(result)};
}

std::string written_file(const image_in_flight& done, std::size_t quality) {
  const std::string& path = done.output;
  write_image(path, done.image, quality);
  if (done.image.format != file_format::jpeg) return path;
  const picture& result = done.image.frames.front().pixels;
  if (done.image.frames.size() > 1)
    remark("{}: a JPEG has no animation, so only the first frame is kept", path);
  if (!result.is_opaque()) remark("{}: a JPEG has no transparency, so the image is shown on white", path);
  if (result.shape().depth > 8) remark("{}: a JPEG has only 8 bits a colour", path);
  return path;
}

double samples_in(const image_in_flight& read) {
  const layout& shape = read.image.frames.front().pixels.shape();
  return static_cast<double>(read.image.frames.size() * shape.planes() * shape.pixels());
}

struct workload {
  std::size_t threads = 1;
  std::size_t images_in_flight = 1;
  std::size_t samples_a_thread = 1;
};

// Enough images to keep every thread busy, unless so many of the largest would take too much memory.
workload workload_of(std::span<const task> tasks, std::size_t threads) {
  constexpr std::size_t budget = std::size_t{4} << 30;
  constexpr std::size_t copies_an_input = 3;
  std::size_t largest = 1;
  std::size_t total = 1;
  const auto count = [&](const layout& shape) {
    largest = std::max(largest, shape.planes() * shape.pixels());
    total += shape.planes() * shape.pixels();
    return false;
  };
  for (const task& each : tasks) {
    try {  // but not a pipe, which can be read only once
      if (std::filesystem::is_regular_file(each.inputs.front())) read_image(each.inputs.front(), count);
    } catch (const data_error&) {  // NOLINT(bugprone-empty-catch): it is named when its turn comes
    }
  }
  const on cores("cpu");
  if (threads == 0) threads = this_device().info().units;
  const std::size_t bytes_each = largest * tasks.front().inputs.size() * copies_an_input * sizeof(sample);
  const std::size_t images = std::clamp<std::size_t>(budget / bytes_each, 1, 2 * threads);
  return {threads, images, std::min(total, images * largest) / threads + 1};
}

// A CPU worker is one core, so a large image gets a run of its own, whose threads share each stencil. It has
// the same share of the threads as of the samples in flight: all if it is alone, and one among many.
image_in_flight filtered_on_cores(const image_in_flight& read, const request& asked, const workload& load) {
  const auto share =
      static_cast<std::size_t>(samples_in(read) / static_cast<double>(load.samples_a_thread) + 0.2);
  if (share <= 1) return filtered(read, asked);
  const on host(this_device());
  const auto filter = [&](const image_in_flight& own) { return filtered(own, asked); };
  return run(filter, std::span(&read, 1), {.threads = std::min(share, load.threads)}).front();
}

// Each cost model is saved under its own name.
std::string name_of(const request& asked, bool has_few_images) {
  const std::string few = has_few_images ? " of few images" : "";
  if (asked.filter == filter_kind::blur) return fmt::format("blur {}x{}{}", asked.radius, asked.repeats, few);
  return (asked.filter == filter_kind::sobel ? "sobel" : "merge") + few;
}

}  // namespace

outcome command(std::span<const task> tasks, const request& asked, bool json) {
  std::vector<std::string> written;
  std::set<std::string> skipped;
  std::mutex mutex;
  const auto skip = [&](const std::exception_ptr& failure, std::uint64_t position) {
    try {
      std::rethrow_exception(failure);
    } catch (const std::runtime_error& cause) {
      const std::scoped_lock lock(mutex);
      remark("{}; skipped", cause.what());
      skipped.insert(tasks[position].inputs.front());
    }
  };

  profile usage;
  const workload load = workload_of(tasks, asked.threads);
  const auto on_cores = [&](const image_in_flight& read) { return filtered_on_cores(read, asked, load); };
  const auto on_gpu = [&](const image_in_flight& read) { return filtered(read, asked); };
  const auto encode = [&](const image_in_flight& done) { return written_file(done, asked.quality); };
  const std::string name = name_of(asked, std::min(tasks.size(), load.images_in_flight) < load.threads);
  const auto work = pipe(farm(decoded_image).named("decode").on_error(skip),
                         hyb_farm(on_cores, on_gpu).weight(samples_in).retryable().record(usage).named(name),
                         farm(encode).named("encode").on_error(skip));
  try {
    const auto done = [&] { return static_cast<double>(usage.items()) / static_cast<double>(tasks.size()); };
    const progress_line progress("filtering images", done);
    run(work, tasks, [&](const std::string& path) { written.push_back(path); },
        {.threads = asked.threads, .max_in_flight = load.images_in_flight, .stop = stop_on_interrupt()});
  } catch (const cancelled&) {
    remark("interrupted; every image that was written is whole");
  }

  const json_value fields{
      {"written", written}, {"skipped", skipped}, {"devices", usage_as_json(usage.devices())}};
  const std::string text = fmt::format("{} written{}\n{}", counted(written.size(), "image"),
                                       skipped.empty() ? "" : fmt::format(", {} skipped", skipped.size()),
                                       written.empty() ? "" : usage_as_text(usage.devices()));
  return {json ? json_text(fields) : text, skipped.empty()};
}

}  // namespace yoke::apps::image
