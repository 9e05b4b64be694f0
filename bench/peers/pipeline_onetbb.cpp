// The farm as a tbb::parallel_pipeline.
#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include "peers/pipelines.hpp"

namespace yoke::bench {
namespace {

template <class Message>
void through_filters(pipeline_shape shape, const auto& source, const auto& middle, const auto& sink) {
  using enum tbb::filter_mode;
  tbb::task_arena(static_cast<int>(shape.threads)).execute([&] {
    tbb::parallel_pipeline(shape.tokens, tbb::make_filter<void, Message>(serial_in_order, source) &
                                             tbb::make_filter<Message, Message>(parallel, middle) &
                                             tbb::make_filter<Message, void>(serial_in_order, sink));
  });
}

word filters_by_item(item_work work, word items, pipeline_shape shape) {
  word digest = 0;
  word next = 0;
  const auto source = [&](tbb::flow_control& control) {
    if (next == items) control.stop();
    return item_at(next++);
  };
  through_filters<word>(shape, source, work, [&](word result) { digest = digested(digest, result); });
  return digest;
}

word filters_by_batch(item_work work, word items, pipeline_shape shape) {
  using batch = std::vector<word>;
  word digest = 0;
  word next = 0;
  const auto source = [&](tbb::flow_control& control) {
    batch made(std::min(shape.batch, items - next));
    std::ranges::generate(made,
                          [i = std::exchange(next, next + made.size())]() mutable { return item_at(i++); });
    if (made.empty()) control.stop();
    return made;
  };
  const auto middle = [work](batch own) {
    std::ranges::transform(own, own.begin(), work);
    return own;
  };
  through_filters<batch>(shape, source, middle, [&](const batch& own) {
    digest = std::accumulate(own.begin(), own.end(), digest, digested);
  });
  return digest;
}

}  // namespace

pipelines onetbb_pipelines() { return {filters_by_item, filters_by_batch}; }

}  // namespace yoke::bench
