// C++ for an OpenCL driver for the CPU that takes LLVM's code, by way of clang.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "opencl/runtime.hpp"

namespace yoke::detail::opencl {

/// The clang whose SPIR that device can load, if there is one.
[[nodiscard]] std::optional<std::filesystem::path> clang_for(cl_device_id device);

/// Throws `compile_error`, which names `device_name`.
[[nodiscard]] std::string compile_to_spir(const std::filesystem::path& clang, const source_code& source,
                                          std::string_view device_name);

constexpr const char* spir_options = "-x spir -spir-std=1.2";

}  // namespace yoke::detail::opencl
