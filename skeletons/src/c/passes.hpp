// Running chains, and deciding which nodes to store. The caller holds the interface's lock.
#pragma once

#include "c/node.hpp"

namespace yoke::detail::c {

/// Computes the node's elements into memory, unless they are there.
void store(node& wanted);

/// Stores operands of a new node until one pass can give it.
void shorten(node& made);

/// For a node that has elements.
void reduce_node(node& source, const yoke_function& operation, void* total);

[[nodiscard]] yoke_activity activity_so_far() noexcept;

}  // namespace yoke::detail::c
