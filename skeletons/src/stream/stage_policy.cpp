// Naming a stage's exception, and handing it to its handler.
#include <algorithm>
#include <list>
#include <mutex>

#include <fmt/format.h>

#include <yoke/core/detail/context.hpp>
#include <yoke/core/detail/failure.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/core/error.hpp>
#include <yoke/skeletons/stream/detail/lifetime.hpp>
#include <yoke/skeletons/stream/detail/stage_policy.hpp>

namespace yoke::detail {

namespace {

// Every later item would fail too, and so quickly that a broken side would be given most of them. An item may
// well be too large for a device, though.
bool is_fault_of_the_stage(const std::exception_ptr& failure) try {
  std::rethrow_exception(failure);
} catch (const out_of_memory&) {
  return false;
} catch (const placement_error&) {
  return true;
} catch (const signature_mismatch&) {
  return true;
} catch (...) {
  return is_device_fault(failure);
}

bool is_blamed_on_a_stage(const std::exception_ptr& failure) {
  active_run* const run = current_context().run.get();
  if (run == nullptr) return false;
  const std::scoped_lock lock(run->mutex);
  return std::ranges::count(run->stage_faults, failure) != 0;
}

}  // namespace

void throw_as_fault_of_the_stage(const std::exception_ptr& failure) {
  if (active_run* const run = current_context().run.get()) {
    const std::scoped_lock lock(run->mutex);
    run->stage_faults.push_back(failure);
  }
  std::rethrow_exception(failure);
}

void refuse_view_of_item() {
  throw_as_fault_of_the_stage(std::make_exception_ptr(argument_error(
      "run: a result or a key points into its item, which is about to be destroyed; return a copy")));
}

struct stage_policy::serial_handler {
  // Each run gets a fresh copy, kept under its stop token. A token that is stopped, or has lost its source,
  // is that of a run that has ended.
  handler& of_run(const std::stop_token& run) {
    copies.remove_if([&](const auto& each) {
      return each.first != run && (!each.first.stop_possible() || each.first.stop_requested());
    });
    const auto found = std::ranges::find(copies, run, [](const auto& each) { return each.first; });
    return (found != copies.end() ? *found : copies.emplace_back(run, original)).second;
  }

  handler original;
  std::mutex mutex;
  std::list<std::pair<std::stop_token, handler>> copies;
};

stage_policy::stage_policy() noexcept = default;
stage_policy::stage_policy(const stage_policy&) noexcept = default;
stage_policy& stage_policy::operator=(const stage_policy&) noexcept = default;
stage_policy::stage_policy(stage_policy&&) noexcept = default;
stage_policy& stage_policy::operator=(stage_policy&&) noexcept = default;
stage_policy::~stage_policy() = default;

stage_label stage_policy::label(std::string_view kind) const { return {name_ ? *name_ : "", kind}; }

void stage_policy::set_name(std::string name) {
  name_ = std::make_shared<const std::string>(std::move(name));
}

void stage_policy::set_handler(handler handle) {
  handler_ = std::make_shared<serial_handler>();
  handler_->original = std::move(handle);
}

stage_policy stage_policy::within(const stage_policy& outer) const {
  stage_policy both = *this;
  if (!name_) both.name_ = outer.name_;
  if (!handler_) both.handler_ = outer.handler_;
  return both;
}

stage_policy stage_policy::named_with(const stage_policy& next) const {
  stage_policy both;
  both.name_ = name_ ? name_ : next.name_;
  if (name_ && next.name_) both.set_name(*name_ + " + " + *next.name_);
  return both;
}

void stage_policy::recover(std::uint64_t position) const {
  std::exception_ptr failure = std::current_exception();
  if (current_context().stop.stop_requested())
    std::rethrow_exception(handler_ ? std::make_exception_ptr(cancelled()) : failure);
  if (current_context().hands_back_faults && is_device_fault(failure)) std::rethrow_exception(failure);
  const bool stops_the_run = is_blamed_on_a_stage(failure) || is_fault_of_the_stage(failure);
  if (name_) {
    log_info(fmt::format("stage '{}' threw at item {}", *name_, position));
    failure = current_failure_named(*name_);
  }
  if (stops_the_run) throw_as_fault_of_the_stage(failure);
  if (!handler_) std::rethrow_exception(failure);
  const std::scoped_lock lock(handler_->mutex);
  handler_->of_run(current_context().stop)(failure, position);
}

}  // namespace yoke::detail
