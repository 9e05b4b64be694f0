// An expression and an associative operation, with their types erased: what the plans of reductions and scans
// work on.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <yoke/core/detail/value_layout.hpp>
#include <yoke/core/engine/kernel_writer.hpp>
#include <yoke/core/engine/pass.hpp>
#include <yoke/core/engine/program.hpp>
#include <yoke/skeletons/data/detail/host_loop.hpp>

namespace yoke::detail {

/// Of a reduction of many small structures.
constexpr std::uint64_t usual_leaf = 16;

/// `count` runs of `length` values. A run's values lie `step` apart, and it begins `stride` after the one
/// before.
struct value_runs {
  std::uint64_t count = 1;
  std::uint64_t length = 2;
  std::uint64_t stride = 1;
  std::uint64_t step = 1;
};

/// What one instantiation keeps from call to call.
struct fold_cache {
  program_cache programs;
  std::atomic<int> trials =
      0;  ///< Of the operation's associativity, with a great weight for one that settles it.
};

struct fold_facts {
  fold_cache* cache = nullptr;
  extent shape;  ///< The elements as the rows and columns that are reduced.
  const host_loop* loop =
      nullptr;           ///< That stores them as sums, unless they lie in an array of sums already.
  std::size_t size = 0;  ///< Of a sum: the type in which elements are combined.
  bool is_number = false;
  bool is_integer = false;
  std::uint64_t subtree = 0;    ///< As `subtree_size`.
  bool reads_subtrees = false;  ///< Whether `fold_subtrees` takes the elements themselves.
  bool reads_leaves = false;    ///< Whether `fold_leaves` may be called.
  bool is_portable = false;
  bool checks_reads = false;
  const void* start = nullptr;  ///< A sum; null if there is none.

  const value_layout* layout = nullptr;     ///< Of a sum, if the operation is the user's and can be tried.
  std::span<const operand> of_operation{};  ///< Which every pass that combines sums must have.
  bool has_one_operation = false;           ///< Whether the operation's type tells all about it.
};

/// Every pointer is to sums. Any thread may call it.
class folding : immovable {
 public:
  explicit folding(const fold_facts& given) noexcept : facts(given) {}

  /// Null if there is a `facts.loop`.
  [[nodiscard]] virtual const void* elements() const = 0;

  /// `range` is lines of `length`, and each `leaf` of a line is folded left to
  /// right.
  virtual void fold_leaves(index_range range, std::uint64_t length, std::uint64_t leaf, void* out) const = 0;

  /// Gives a total for each `facts.subtree` of each line, and may overwrite seven places more. The lines lie
  /// in `in`, or if that is null are the elements from `first` on.
  virtual void fold_subtrees(const void* in, std::uint64_t first, std::uint64_t lines, std::uint64_t length,
                             void* out) const = 0;

  /// Folds each run left to right. `out` may be `in` if the stride is 1.
  virtual void fold_runs(const void* in, value_runs runs, void* out) const = 0;

  [[nodiscard]] virtual std::shared_ptr<void> make_array(std::size_t count) const = 0;

  /// For one that is portable: a sum's type; an element, whose operands this declares; and the operation on
  /// `a` and `b`.
  [[nodiscard]] virtual stored_type type() const = 0;
  [[nodiscard]] virtual std::string write_element(kernel_writer& writer) const = 0;
  [[nodiscard]] virtual std::string write_operation(kernel_writer& writer) const = 0;

  fold_facts facts;

 protected:
  ~folding() = default;
};

/// Those, and then the operation's.
[[nodiscard]] operand_list with_operation(std::span<const operand> operands, const fold_facts& sums);

/// For a kernel's argument, which is zeros if there is no start.
[[nodiscard]] std::vector<std::byte> bytes_of_start(const fold_facts& sums);

}  // namespace yoke::detail
