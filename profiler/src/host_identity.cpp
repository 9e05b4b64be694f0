// Asking Linux about the program's files and the processor.
#include "host_identity.hpp"

#include <filesystem>
#include <fstream>
#include <system_error>

#include <dlfcn.h>
#include <link.h>

namespace yoke::detail {

std::string program_holding(const void* address) {
  namespace fs = std::filesystem;
  Dl_info unused{};
  void* module = nullptr;
  dladdr1(address, &unused, &module, RTLD_DL_LINKMAP);
  const bool is_library = module != nullptr && *static_cast<link_map*>(module)->l_name != '\0';
  const fs::path file = is_library ? static_cast<link_map*>(module)->l_name : "/proc/self/exe";
  std::error_code gone;
  return fs::canonical(file, gone).filename();
}

std::string processor_model() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name") || line.starts_with("CPU part")) return line;
  }
  return {};
}

}  // namespace yoke::detail
