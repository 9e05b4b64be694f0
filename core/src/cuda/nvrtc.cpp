// Loading NVRTC, and compiling with it.
#include "cuda/nvrtc.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>
#include <type_traits>
#include <vector>

#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/detail/log.hpp>
#include <yoke/core/error.hpp>

namespace yoke::detail {
namespace cuda {
namespace {

struct nvrtc_library {
  void* handle = nullptr;
  std::string release =
      "no NVRTC";  // nvrtcVersion leaves out the update, so its file's name and size count too
};

// NVRTC opens its built-ins by their bare name, which the loader finds only if they are on its path or
// already loaded. So they are loaded here, from beside it.
nvrtc_library load_with_built_ins(const char* name) {
  void* const handle = dlopen(name, RTLD_NOW);
  auto* const version =
      reinterpret_cast<decltype(&nvrtcVersion)>(handle != nullptr ? dlsym(handle, "nvrtcVersion") : nullptr);
  int major = 0;
  int minor = 0;
  Dl_info place{};
  if (version != nullptr && version(&major, &minor) == NVRTC_SUCCESS &&
      dladdr(reinterpret_cast<void*>(version), &place) != 0) {
    std::error_code gone;
    const std::filesystem::path file = std::filesystem::canonical(place.dli_fname, gone);
    const std::string built_ins = fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
    if (dlopen((file.parent_path() / built_ins).c_str(), RTLD_NOW) != nullptr ||
        dlopen(built_ins.c_str(), RTLD_NOW) != nullptr)
      return {handle, fmt::format("{} {}.{} of {} bytes", file.filename().string(), major, minor,
                                  file_size(file, gone))};
  }
  if (handle != nullptr) dlclose(handle);
  return {};
}

// From the loader's path, or else from the toolkit that built Yoke.
const nvrtc_library& library() {
  return immortal([] {
    const nvrtc_library found = load_with_built_ins(YOKE_NVRTC_NAME);
    return found.handle != nullptr ? found : load_with_built_ins(YOKE_NVRTC_FOLDER "/" YOKE_NVRTC_NAME);
  });
}

template <class Function>
Function* symbol(const char* name) {
  void* address = library().handle != nullptr ? dlsym(library().handle, name) : nullptr;
  if (address == nullptr)
    throw device_error("cuda: kernels need NVRTC, and " YOKE_NVRTC_NAME
                       " or its built-ins do not load: install the CUDA toolkit, or add its lib64 folder to "
                       "LD_LIBRARY_PATH");
  return reinterpret_cast<Function*>(address);
}

#define YOKE_NVRTC(function) symbol<decltype(function)>(#function)

void check_nvrtc(nvrtcResult result) {
  if (result != NVRTC_SUCCESS)
    throw device_error(fmt::format("cuda: {}", YOKE_NVRTC(nvrtcGetErrorString)(result)));
}

std::vector<int> known_architectures() {
  int count = 0;
  check_nvrtc(YOKE_NVRTC(nvrtcGetNumSupportedArchs)(&count));
  std::vector<int> known(static_cast<std::size_t>(count));
  check_nvrtc(YOKE_NVRTC(nvrtcGetSupportedArchs)(known.data()));
  return known;
}

// A driver rejects PTX that is newer than itself, so PTX is only for a card that NVRTC does not know.
std::string architecture_option(int architecture) {
  const std::vector<int> known = known_architectures();
  const auto newer = std::ranges::upper_bound(known, architecture);
  if (newer == known.begin()) {
    throw device_error(fmt::format("cuda: this card (sm_{}) is too old for " YOKE_NVRTC_NAME, architecture));
  }
  const int nearest = *std::prev(newer);
  return fmt::format("--gpu-architecture={}_{}", nearest == architecture ? "sm" : "compute", nearest);
}

std::string output_of(nvrtcProgram program, decltype(&nvrtcGetPTXSize) get_size, decltype(&nvrtcGetPTX) get) {
  std::size_t size = 0;
  check_nvrtc(get_size(program, &size));
  std::string bytes(size, '\0');
  if (size != 0) check_nvrtc(get(program, bytes.data()));
  return bytes;
}

}  // namespace

constexpr std::array usual_options{"--device-as-default-execution-space", "--disable-warnings"};

constexpr const char* no_contraction = "--fmad=false";

std::string compile(const source_code& source, int architecture) {
  if (source.language == language::ptx) return source.entry + '\0' + source.text;

  nvrtcProgram program = nullptr;
  check_nvrtc(YOKE_NVRTC(nvrtcCreateProgram)(&program, source.text.c_str(), source.entry.c_str(), 0, nullptr,
                                             nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            YOKE_NVRTC(nvrtcDestroyProgram));
  // The dialect's kernels have C's linkage.
  if (!source.is_dialect()) check_nvrtc(YOKE_NVRTC(nvrtcAddNameExpression)(program, source.entry.c_str()));

  const std::string target = architecture_option(architecture);
  std::vector options{target.c_str(),
                      source.language == language::dialect_in_cpp ? "--std=c++20" : "--std=c++17"};
  options.insert(options.end(), usual_options.begin(), usual_options.end());
  if (source.is_dialect()) options.push_back(no_contraction);
  if (YOKE_NVRTC(nvrtcCompileProgram)(program, static_cast<int>(options.size()), options.data()) !=
      NVRTC_SUCCESS) {
    const std::string log =
        output_of(program, YOKE_NVRTC(nvrtcGetProgramLogSize), YOKE_NVRTC(nvrtcGetProgramLog));
    throw compile_error(fmt::format("kernel '{}' does not compile for CUDA:\n{}", source.entry, log.c_str()));
  }

  const char* mangled = source.entry.c_str();
  if (!source.is_dialect())
    check_nvrtc(YOKE_NVRTC(nvrtcGetLoweredName)(program, source.entry.c_str(), &mangled));
  std::string image = output_of(program, YOKE_NVRTC(nvrtcGetCUBINSize), YOKE_NVRTC(nvrtcGetCUBIN));
  if (image.empty()) image = output_of(program, YOKE_NVRTC(nvrtcGetPTXSize), YOKE_NVRTC(nvrtcGetPTX));
  return std::string(mangled) + '\0' + image;
}

std::string compiler_version() {
  return fmt::format("{} {} {}", library().release, fmt::join(usual_options, " "), no_contraction);
}

}  // namespace cuda

bool check_with_nvrtc(const source_code& source) {
  if (cuda::library().handle == nullptr || source.language == language::ptx) return false;
  log_debug(fmt::format("NVRTC: checking kernel '{}'", source.entry));
  return !cuda::compile(source, cuda::known_architectures().front()).empty();
}

}  // namespace yoke::detail
