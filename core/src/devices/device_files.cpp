// Looking through /dev.
#include "devices/device_files.hpp"

#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

namespace yoke::detail {
namespace {

gpu_files find_gpu_files() {
  namespace fs = std::filesystem;
  std::error_code absent;
  gpu_files found{.of_nvidia =
                      fs::exists("/dev/nvidiactl", absent) || fs::exists("/proc/driver/nvidia", absent)};

  // AMD's, WSL's, and those of Arm's, Qualcomm's and Vivante's own drivers. All others have a render node.
  for (const char* name :
       {"/dev/kfd", "/dev/dxg", "/dev/mali0", "/dev/mali", "/dev/kgsl-3d0", "/dev/galcore"})
    found.of_others = found.of_others || fs::exists(name, absent);
  for (const fs::directory_entry& entry : fs::directory_iterator("/dev/dri", absent)) {
    const fs::path node = entry.path().filename();
    if (!node.string().starts_with("render")) continue;
    std::string vendor;
    std::ifstream("/sys/class/drm" / node / "device/vendor") >> vendor;
    (vendor == "0x10de" ? found.of_nvidia : found.of_others) = true;
  }
  return found;
}

}  // namespace

const gpu_files& gpu_files_here() {
  static const gpu_files found = find_gpu_files();
  return found;
}

}  // namespace yoke::detail
