// What Linux shows of a machine's GPUs, with no driver loaded.
#pragma once

namespace yoke::detail {

/// A driver needs a device file to reach its GPU, so where both are false OpenCL has only the CPU to offer.
struct gpu_files {
  bool of_nvidia = false;
  bool of_others = false;
};

[[nodiscard]] const gpu_files& gpu_files_here();

}  // namespace yoke::detail
