// The plan of a map: one pass that stores each element's value.
#pragma once

#include <optional>
#include <span>
#include <string>

#include <yoke/scheduler/detail/plan.hpp>
#include <yoke/skeletons/data/detail/call_node.hpp>

namespace yoke::detail {

/// Where some of a value's bytes go.
struct stored_field {
  stored_type type;
  std::size_t offset = 0;
};

/// A map's device code. With no fields, all of the value goes to one target.
struct map_text {
  typed_text value;
  std::vector<stored_field> fields{};
};

/// A map with its types erased.
struct elementwise {
  program_cache* programs = nullptr;
  const host_loop* loop = nullptr;
  std::size_t value_size = 0;
  bool checks_reads = false;

  /// Declares the inputs. Nothing if it is not portable.
  function_ref<std::optional<map_text>(kernel_writer&)> write;
};

/// The places are those that the plan gave for the targets.
void run_elementwise(plan& steps, const elementwise& work, std::span<const array_view> places);

/// Adds the kernel that it launches for a dense target, if the map needs no coordinates.
void add_line_kernel(const plan& steps, const elementwise& work, std::vector<kernel>& needed);

/// As `run_elementwise`, for a stencil that is taken `count` times, where `repeats_in_a_pass` allows that
/// many. Its first window is on an array, and the place is dense.
void run_repeatedly(plan& steps, const elementwise& work, const array_view& place, std::uint64_t count);
[[nodiscard]] std::uint64_t repeats_in_a_pass(const plan& steps, const elementwise& work);

/// What the passes that store a node's values as `T` have in common. The node must outlive it.
template <class T, class Node>
class typed_map : immovable {
 public:
  explicit typed_map(const Node& source)
      : steps(Node::has_window ? "map_overlap" : "map", detail::operands_of(source)),
        source_(&source),
        checks_reads_(detail::needs_checks(source)),
        loop_(source, checks_reads_) {}

  [[nodiscard]] elementwise erased() const { return {&programs, &loop_, sizeof(T), checks_reads_, *this}; }

  std::optional<map_text> operator()([[maybe_unused]] kernel_writer& writer) const {
    if constexpr (Node::is_portable && is_device_type<T>) {
      return map_text{{detail::write_converted<T, typename Node::value_type>(writer, source_->write(writer)),
                       detail::stored_type_of<T>()}};
    }
    return std::nullopt;
  }

  void write_to(const array_view& target) {
    const array_view place = steps.place_for(target, checks_reads_);
    detail::run_elementwise(steps, erased(), {&place, 1});
    steps.deliver(place, target);
  }

  plan steps;

 private:
  static constinit inline program_cache programs;  // NOLINT(*-avoid-non-const-global-variables)

  const Node* source_;
  bool checks_reads_;
  storing_loop<T, Node> loop_;
};

}  // namespace yoke::detail
