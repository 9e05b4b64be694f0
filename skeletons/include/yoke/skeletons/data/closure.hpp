// `YOKE_CLOSURE`: a portable function that captures numbers, structures and containers.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include <yoke/skeletons/data/detail/arguments.hpp>
#include <yoke/skeletons/data/detail/calls.hpp>

namespace yoke {
namespace detail {

template <class T, std::size_t Rank>
auto captured_node(const elements<T, Rank>& values) {
  if constexpr (Rank == 0) {
    return single_node<std::remove_const_t<T>>(watched_array(values.as_view()));
  } else {
    return whole_node<std::remove_const_t<T>>(watched_array(values.as_view()));
  }
}

template <class T>
whole_node<T> captured_node(const whole_node<T>& values) {
  return values;
}

template <class T>
  requires(!requires(const T& given) { given.as_view(); })
value_node<T> captured_node(const T& value) {
  static_assert(portable_value<T>,
                "yoke: a closure captures numbers, portable structures and containers; for a range, capture "
                "yoke::wrap(range)");
  return {{}, value};
}

/// What a closure's body gets for a variable of that type.
template <class T>
using captured = typename decltype(detail::captured_node(std::declval<const T&>()))::value_type;

/// Has the host hold those containers' elements. Throws `argument_error` if one has been written since it was
/// captured.
void fetch_captured(const operand_list& captures);

template <class Node>
concept is_watched = requires(const Node& each) { each.was_written(); };

/// `F` takes the captures after its other parameters.
template <class F, class... Nodes>
class closure {
 public:
  static constexpr bool has_device_text = true;
  static constexpr bool has_arrays = (Nodes::may_stray || ...);

  explicit closure(F f, Nodes... nodes) : f_(std::move(f)), nodes_(std::move(nodes)...) {}

  template <class... Args>
    requires std::invocable<const F&, const Args&..., const typename Nodes::value_type&...>
  YOKE_DETAIL_INLINED auto operator()(const Args&... arguments) const {
    if constexpr (has_containers) {
      if (!is_on_host_->load(std::memory_order_acquire) || is_stale()) [[unlikely]]
        fetch();
    }
    return std::apply(
        [&](const Nodes&... each) YOKE_DETAIL_INLINED {
          return detail::apply_function(f_, arguments...,
                                        each.template cursor<reads::checked>({}, nullptr)(0, 0)...);
        },
        nodes_);
  }

  [[nodiscard]] const F& with_captures_as_parameters() const noexcept { return f_; }
  [[nodiscard]] const std::tuple<Nodes...>& captures() const noexcept { return nodes_; }

  /// Each skeleton calls it first. The caller's own memory may have changed since the last one.
  void collect(operand_list& all) const {
    const std::size_t first = all.size();
    std::apply([&](const Nodes&... each) { (each.collect(all), ...); }, nodes_);
    for (operand& each : std::span(all).subspan(first)) each.is_captured = true;
    if constexpr (has_containers) *is_on_host_ = false;
  }

  template <class Result, class... Args>
  std::string write_for(kernel_writer& writer, const std::vector<std::string>& arguments) const {
    const auto write = [&] {
      std::vector<std::string> all;
      while (all.size() < arguments.size()) all.push_back('$' + std::to_string(all.size()));
      std::apply([&](const Nodes&... each) { (all.push_back(each.write(writer)), ...); }, nodes_);
      return detail::write_call<Result, Args..., typename Nodes::value_type...>(writer, f_, all);
    };
    return writer.call_closure(detail::stored_type_of<Result>(), {detail::stored_type_of<Args>()...}, write,
                               arguments);
  }

 private:
  static constexpr bool has_containers = (is_watched<Nodes> || ...);

  [[nodiscard]] YOKE_DETAIL_INLINED bool is_stale() const noexcept {
    const auto is_own_stale = []<class Node>([[maybe_unused]] const Node& each) {
      if constexpr (is_watched<Node>) return each.was_written();
      return false;
    };
    return std::apply([&](const Nodes&... each) { return (is_own_stale(each) || ...); }, nodes_);
  }

  [[gnu::noinline]] void fetch() const {
    operand_list all;
    std::apply([&](const Nodes&... each) { (each.collect(all), ...); }, nodes_);
    detail::fetch_captured(all);
    is_on_host_->store(true, std::memory_order_release);
  }

  F f_;
  std::tuple<Nodes...> nodes_;
  std::shared_ptr<std::atomic<bool>> is_on_host_ =
      has_containers ? std::make_shared<std::atomic<bool>>() : nullptr;
};

template <class F, class... Captures>
[[nodiscard]] auto close_over(F f, const Captures&... captures) {
  return closure(std::move(f), detail::captured_node(captures)...);
}

}  // namespace detail

/// The same for a closure whose parameters are not `auto`.
template <class F, class... Nodes>
std::vector<std::string> check_portable(const detail::closure<F, Nodes...>& function) {
  return yoke::check_portable(function.with_captures_as_parameters());
}

}  // namespace yoke

// Each rescan takes one more name, and these allow for 20.
#define YOKE_DETAIL_RESCAN_1(...) __VA_ARGS__
#define YOKE_DETAIL_RESCAN_4(...) \
  YOKE_DETAIL_RESCAN_1(YOKE_DETAIL_RESCAN_1(YOKE_DETAIL_RESCAN_1(YOKE_DETAIL_RESCAN_1(__VA_ARGS__))))
#define YOKE_DETAIL_RESCAN_16(...) \
  YOKE_DETAIL_RESCAN_4(YOKE_DETAIL_RESCAN_4(YOKE_DETAIL_RESCAN_4(YOKE_DETAIL_RESCAN_4(__VA_ARGS__))))
#define YOKE_DETAIL_CALL_LATER ()
#define YOKE_DETAIL_DECLARE_MORE() YOKE_DETAIL_DECLARE_EACH
#define YOKE_DETAIL_DECLARE_EACH(name, ...)                                           \
  , [[maybe_unused]] const ::yoke::detail::captured<decltype(name)>& name __VA_OPT__( \
        YOKE_DETAIL_DECLARE_MORE YOKE_DETAIL_CALL_LATER(__VA_ARGS__))
#define YOKE_DETAIL_DECLARE_ALL(...) __VA_OPT__(YOKE_DETAIL_RESCAN_16(YOKE_DETAIL_DECLARE_EACH(__VA_ARGS__)))

#define YOKE_DETAIL_BARE(...) __VA_ARGS__
#define YOKE_DETAIL_AFTER_A_COMMA(...) __VA_OPT__(, ) __VA_ARGS__
#define YOKE_DETAIL_SPLIT(...) (__VA_ARGS__),
#define YOKE_DETAIL_LAMBDA_OF(captures, parameters, ...) \
  [](YOKE_DETAIL_BARE parameters YOKE_DETAIL_DECLARE_ALL captures) __VA_ARGS__
#define YOKE_DETAIL_LAMBDA(...) YOKE_DETAIL_LAMBDA_OF(__VA_ARGS__)

/// A function object for every processor that captures the variables in its first list:
/// `YOKE_CLOSURE((scale, table), (int i) { return scale * table[i]; })`. Numbers and structures are copied,
/// and become a kernel's arguments, so a new value compiles nothing. A container is held as by `whole`, and a
/// `scalar` is its value. It takes one parameter at least.
#define YOKE_CLOSURE(captures, ...)                                                                      \
  ::yoke::detail::close_over(                                                                            \
      YOKE_DETAIL_FUNCTION(#__VA_ARGS__, #captures,                                                      \
                           _Pragma("GCC diagnostic push")                                                \
                               _Pragma("GCC diagnostic ignored \"-Wshadow\"") return YOKE_DETAIL_LAMBDA( \
                                   captures, YOKE_DETAIL_SPLIT __VA_ARGS__);                             \
                           _Pragma("GCC diagnostic pop")) YOKE_DETAIL_AFTER_A_COMMA captures)
