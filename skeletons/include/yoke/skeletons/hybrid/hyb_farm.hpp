// `hyb_farm`: whole items, each on a core or on a GPU.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <yoke/skeletons/hybrid/detail/sides.hpp>
#include <yoke/skeletons/hybrid/hybrid_settings.hpp>

namespace yoke {

/// What `hyb_farm` returns.
template <class Sides>
class hybrid_farm : public hybrid_settings<hybrid_farm<Sides>> {
 public:
  explicit hybrid_farm(Sides both)
      : hybrid_settings<hybrid_farm>(both.default_rules()), sides_(std::move(both)) {}

  template <class In>
  [[nodiscard]] auto worker() const {
    return [crew = start<In>()](In&& item) {
      std::optional<typename running<In>::result> result;
      crew->run(
          1, [&](detail::seat& where, index_range) { result.emplace(crew->apply(where, std::move(item))); });
      return *std::move(result);  // NOLINT(bugprone-unchecked-optional-access): `run` throws unless it is set
    };
  }

  template <class In>
  void add_to(detail::graph& stages) const {
    stages.add_asynchronous([crew = start<In>()](detail::payload& batch, detail::graph::completion done) {
      auto& items = batch.as<std::vector<In>>();
      auto results = std::make_shared<detail::slots<typename running<In>::result>>(items.size());
      crew->submit(items.size(), crew->each_of(items, *results),
                   [&batch, results, done = std::move(done)](std::exception_ptr failure, double seconds) {
                     try {
                       if (!failure) batch = detail::payload::of(detail::take_all(*results));
                     } catch (...) {
                       failure = std::current_exception();
                     }
                     results->clear();  // now, since the run may return as soon as it is told
                     done(std::move(failure), seconds);
                   });
    });
  }

 private:
  template <class In>
  using running = detail::running_sides<In, Sides>;

  template <class In>
  [[nodiscard]] std::shared_ptr<running<In>> start() const {
    return std::make_shared<running<In>>(sides_, this->rules_);
  }

  Sides sides_;
};

/// Each item goes to the side where it will finish first, as learnt from the items before it, and results
/// keep the input's order. Both sides take the same item and return the same type.
///
/// A CPU worker is one core with its own copy of `cpu`. A GPU worker has two threads, each with its own copy
/// of `gpu` and its own stream, so that one item's copies overlap another's kernel.
template <stage Cpu, stage Gpu>
[[nodiscard]] auto hyb_farm(Cpu cpu, Gpu gpu) {
  return hybrid_farm(detail::make_sides(std::move(cpu), std::move(gpu)));
}

/// One body for both sides. Its kernels run on the worker's own processor, `this_device()`.
template <stage Body>
[[nodiscard]] auto hyb_farm(Body body) {
  Body copy = body;
  return yoke::hyb_farm(std::move(body), std::move(copy));
}

}  // namespace yoke
