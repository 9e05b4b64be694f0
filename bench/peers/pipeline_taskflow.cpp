// The farm as a tf::Pipeline, whose lines each have a buffer.
#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <vector>

#include <taskflow/taskflow.hpp>
// The pipeline's header needs the one above.
#include <taskflow/algorithm/pipeline.hpp>

#include "peers/pipelines.hpp"

namespace yoke::bench {
namespace {

// Its threads outlive a run, as oneTBB's do.
tf::Executor& executor_of(std::size_t threads) {
  static std::map<std::size_t, tf::Executor> all;
  return all.try_emplace(threads, threads).first->second;
}

// `source` returns whether it has filled the buffer.
template <class Buffer>
void through_lines(pipeline_shape shape, const auto& source, const auto& middle, const auto& sink) {
  std::vector<tf::CachelineAligned<Buffer>> buffers(shape.tokens);
  const auto on_its_buffer = [&](const auto& stage) {
    return [&](tf::Pipeflow& token) { stage(buffers[token.line()].data); };
  };
  const auto first = [&](tf::Pipeflow& token) {
    if (!source(token.token(), buffers[token.line()].data)) token.stop();
  };
  tf::Pipeline stages(shape.tokens, tf::Pipe{tf::PipeType::SERIAL, std::ref(first)},
                      tf::Pipe{tf::PipeType::PARALLEL, on_its_buffer(middle)},
                      tf::Pipe{tf::PipeType::SERIAL, on_its_buffer(sink)});
  tf::Taskflow graph;
  graph.composed_of(stages);
  executor_of(shape.threads).run(graph).wait();
}

word lines_by_item(item_work work, word items, pipeline_shape shape) {
  word digest = 0;
  const auto source = [items](word index, word& item) {
    item = item_at(index);
    return index < items;
  };
  through_lines<word>(
      shape, source, [work](word& item) { item = work(item); },
      [&](word result) { digest = digested(digest, result); });
  return digest;
}

word lines_by_batch(item_work work, word items, pipeline_shape shape) {
  using batch = std::vector<word>;
  word digest = 0;
  const auto source = [=](word index, batch& own) {
    const word first = std::min(index * shape.batch, items);
    own.resize(std::min(shape.batch, items - first));
    std::ranges::generate(own, [i = first]() mutable { return item_at(i++); });
    return !own.empty();
  };
  through_lines<batch>(
      shape, source, [work](batch& own) { std::ranges::transform(own, own.begin(), work); },
      [&](const batch& own) { digest = std::accumulate(own.begin(), own.end(), digest, digested); });
  return digest;
}

}  // namespace

pipelines taskflow_pipelines() { return {lines_by_item, lines_by_batch}; }

}  // namespace yoke::bench
