// A chain as the plans of `map` and `reduce` take it.
#include "c/passes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include <yoke/core/counters.hpp>
#include <yoke/core/detail/immortal.hpp>
#include <yoke/skeletons/data/detail/elementwise.hpp>
#include <yoke/skeletons/data/reduce.hpp>

#include "c/chain_loop.hpp"

namespace yoke::detail::c {
namespace {

// Writing an element and reading it again costs about this many additions. Computing it again is chosen until
// that has cost as much, so neither choice loses more than a factor of two.
constexpr std::uint64_t cost_of_storing = 40;

// Beside this much, storing hardly counts. Only a reduction then risks computing an array twice, and only
// until it has seen that function's results used again.
constexpr std::uint64_t costly = 100;

struct engine_state {
  std::set<const yoke_function*> reused;
  std::map<std::vector<std::uintptr_t>, fold_cache> caches;
  std::uint64_t passes = 0;
  std::uint64_t arrays_stored = 0;
};

fold_cache& cache_for(const chain& calls, const yoke_function* operation) {
  std::vector<std::uintptr_t> form = calls.form();
  form.push_back(reinterpret_cast<std::uintptr_t>(operation));
  return immortal<engine_state>().caches[std::move(form)];
}

// How many elements the engine's own loops add at once; 0 if the operation is not for them.
std::uint64_t subtree_of(const yoke_function& operation) {
  const std::string_view type = operation.is_sum != 0 ? operation.result.name : "";
  return type == "float" ? subtree_size<float, add> : type == "double" ? subtree_size<double, add> : 0;
}

class chain_folding final : public folding {
 public:
  chain_folding(const chain& calls, const yoke_function& operation)
      : folding({.cache = &cache_for(calls, &operation),
                 .shape = {calls.root().length, 1},
                 .size = operation.result.size,
                 .is_number = operation.result.is_number != 0,
                 .subtree = subtree_of(operation),
                 .is_portable = true}),
        calls_(&calls),
        operation_(&operation),
        loop_(calls) {
    if (!calls.steps().empty()) facts.loop = &loop_;
  }

  [[nodiscard]] const void* elements() const override {
    return facts.loop == nullptr ? host_elements<std::byte>(calls_->root().elements) : nullptr;
  }

  // `facts.reads_leaves` is false, so no plan calls it.
  void fold_leaves(index_range /*range*/, std::uint64_t /*length*/, std::uint64_t /*leaf*/,
                   void* /*out*/) const override {}

  void fold_subtrees(const void* in, std::uint64_t /*first*/, std::uint64_t lines, std::uint64_t length,
                     void* out) const override {
    if (facts.size == sizeof(float)) {
      fold_stored_subtrees<add>(static_cast<const float*>(in), lines, length, static_cast<float*>(out));
    } else {
      fold_stored_subtrees<add>(static_cast<const double*>(in), lines, length, static_cast<double*>(out));
    }
  }

  void fold_runs(const void* in, value_runs runs, void* out) const override {
    operation_->fold(out, in, runs.count, runs.length, runs.stride, runs.step);
  }

  [[nodiscard]] std::shared_ptr<void> make_array(std::size_t count) const override {
    return uninitialised_memory(count * facts.size, alignof(std::max_align_t));
  }

  [[nodiscard]] stored_type type() const override { return type_on_devices(operation_->result); }

  [[nodiscard]] std::string write_element(kernel_writer& writer) const override {
    declare_function(writer, *operation_);
    return calls_->write(writer, operation_->result);
  }

  [[nodiscard]] std::string write_operation(kernel_writer& /*writer*/) const override {
    return fmt::format("{}((a), (b))", operation_->name);
  }

 private:
  const chain* calls_;
  const yoke_function* operation_;
  chain_loop loop_;
};

// The latest node of a chain that is worth storing before its pass, among those that will outlive the pass.
// What was spent on a node that only the chain refers to counts for those that take it.
node* due_for_storing(const chain& calls, bool stores_root) {
  std::set<const yoke_function*>& reused = immortal<engine_state>().reused;
  const std::vector<chain::step>& steps = calls.steps();
  std::vector<std::uint64_t> spent;
  spent.reserve(steps.size());
  const chain::step* due = nullptr;
  for (const chain::step& each : steps) {
    std::uint64_t own = each.made->spent;
    for (const chain::source& from : each.sources) {
      if (from.is_step && steps[from.number].other_owners == 0) own = std::max(own, spent[from.number]);
    }
    spent.push_back(own);
    if (&each == &steps.back() ? stores_root : each.other_owners == 0) continue;
    const bool is_costly = each.cost >= costly;
    if (is_costly && own >= cost_of_storing) reused.insert(each.made->function);
    if (own >= cost_of_storing || (is_costly && (stores_root || reused.contains(each.made->function))))
      due = &each;
  }
  return due != nullptr ? due->made : nullptr;
}

chain next_chain(node& wanted, bool stores_root) {  // NOLINT(misc-no-recursion)
  while (true) {
    chain calls(wanted);
    node* const due = due_for_storing(calls, stores_root);
    if (due == nullptr) return calls;
    store(*due);
  }
}

void count_pass(const chain& calls) {
  ++immortal<engine_state>().passes;
  for (const chain::step& each : calls.steps()) each.made->spent += each.cost;
}

void run_map(const chain& calls, const array_view& target) {
  const yoke_type& result = calls.root().function->result;
  const chain_loop loop(calls);
  const auto write = [&](kernel_writer& writer) -> std::optional<map_text> {
    return map_text{{calls.write(writer, result), type_on_devices(result)}};
  };
  plan steps("map", calls.operands());
  run_elementwise(steps, {&cache_for(calls, nullptr).programs, &loop, result.size, false, write},
                  {&target, 1});
  count_pass(calls);
  ++immortal<engine_state>().arrays_stored;
}

}  // namespace

void store(node& wanted) {  // NOLINT(misc-no-recursion)
  if (wanted.is_stored()) return;
  if (!wanted.elements.data)
    wanted.elements = array_view::fresh(tensor_shape::of({wanted.length}), wanted.element_size);
  if (wanted.length != 0) run_map(next_chain(wanted, true), wanted.elements);
  wanted.function = nullptr;
  wanted.arguments.clear();
}

// The longest operand goes first, which may be enough.
void shorten(node& made) {
  const auto steps_in = [](const call_argument& each) {
    return each.array ? chain(*each.array).steps().size() : 0;
  };
  while (chain(made).is_too_long()) {
    const call_argument& longest = *std::ranges::max_element(made.arguments, {}, steps_in);
    if (steps_in(longest) == 0) return;
    store(*longest.array);
  }
}

void reduce_node(node& source, const yoke_function& operation, void* total) {
  const chain calls = next_chain(source, false);
  plan steps("reduce", calls.operands());
  reduce_all(steps, chain_folding(calls, operation), total);
  count_pass(calls);
}

yoke_activity activity_so_far() noexcept {
  const engine_state& state = immortal<engine_state>();
  const activity on_devices = counters();
  return {state.passes, state.arrays_stored, on_devices.kernels_launched, on_devices.buffers_taken};
}

}  // namespace yoke::detail::c
