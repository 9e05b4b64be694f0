// Listing the devices, trying them and the settings, and saying how to mend what does not work.
#include "machine.hpp"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <random>
#include <stdexcept>
#include <system_error>

#include <fmt/format.h>
#include <unistd.h>

#include <yoke/yoke.hpp>

#include "cc/command.hpp"
#include "common/json.hpp"
#include "flow/commands.hpp"

namespace yoke::apps {
namespace {

YOKE_DEF(doctors_word, (uint32_t seed, uint64_t index) { return yoke::rng_at(seed, index, 0).x; });

// A kernel with a constant of its own, so that it is compiled now and not read from the cache.
std::vector<std::uint32_t> words_from_a_kernel(std::uint32_t seed, std::size_t count) {
  const kernel fill(R"(
    YOKE_KERNEL void fill(YOKE_GLOBAL uint32_t* words, uint64_t count) {
      if (global_id() < count) words[global_id()] = doctors_word(chosen_seed, global_id());
    })",
                    "fill", {{"chosen_seed", seed}});
  std::vector<std::uint32_t> words(count);
  const std::size_t group = std::min<std::size_t>(fill.max_group_size(), 64);
  fill({.groups = count / group + 1, .group_size = group}, out(words), std::uint64_t{count});
  return words;
}

std::string try_device(device where) {
  const std::uint32_t seed = std::random_device()();
  std::vector<std::uint32_t> expected(100'003);
  std::uint32_t sum = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) sum += expected[i] = doctors_word(seed, i);

  const on scope(where);
  if (!where.is_host() && words_from_a_kernel(seed, expected.size()) != expected)
    throw std::runtime_error("a kernel gave wrong numbers");
  if (reduce(wrap(expected), 0U, plus) != sum) throw std::runtime_error("a sum is wrong");
  return where.description();
}

std::string remedy_for(device where) {
  if (where.is_host()) return "Build Yoke again, with g++ 12, clang 19 or later and no -ffast-math.";
  return fmt::format(
      "Update {}, or leave this device out with --devices or YOKE_DEVICES.",
      where.info().backend == backend::cuda ? "the NVIDIA driver and the CUDA toolkit" : "its OpenCL driver");
}

std::string try_cache() {
  const std::filesystem::path folder = cache_folder();
  if (folder.empty()) throw std::runtime_error("there is no home folder");
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure || access(folder.c_str(), W_OK | X_OK) != 0)
    throw std::runtime_error(fmt::format("cannot write to {}", folder.string()));
  return folder.string();
}

}  // namespace

std::string describe_devices(bool json) {
  constexpr double gibibyte = 1 << 30;
  const device_list found = devices();
  json_value fields{{"devices", json_value::array()}, {"absent", json_value::array()}};
  std::string text;
  for (const device each : found) {
    const device_info& info = each.info();
    fields["devices"].push_back({{"name", info.name}, {"description", info.description}});
    text += fmt::format("{:<10}{}", info.name, info.description);
    if (info.is_gpu) text += fmt::format(", {:.0f} GiB", static_cast<double>(info.memory) / gibibyte);
    text += info.is_gpu || each.is_host() ? "\n" : "; really the CPU, so auto leaves it out\n";
  }
  for (const auto& [name, reason] : found.absent) {
    fields["absent"].push_back({{"name", name}, {"reason", reason}});
    text += fmt::format("{:<10}absent: {}\n", name, reason);
  }
  return json ? json_text(fields) : text;
}

outcome examine_machine(bool json) {
  json_value checks = json_value::array();
  outcome report;
  const auto add = [&](const std::string& name, std::string_view state, const std::string& detail) {
    checks.push_back({{"name", name}, {"state", state}, {"detail", detail}});
    report.printed += fmt::format("{:<11}{:<8}{}\n", name, state, detail);
  };
  const auto attempt = [&](const std::string& name, const auto& trial, const std::string& remedy,
                           bool is_optional = false) {
    try {
      add(name, "ok", trial());
    } catch (const std::exception& failure) {
      const bool is_absent = is_optional && dynamic_cast<const placement_error*>(&failure) != nullptr;
      add(name, is_absent ? "absent" : "failed",
          is_absent ? failure.what() : fmt::format("{}. {}", failure.what(), remedy));
      report.is_complete &= is_absent;
    }
  };
  const device_list found = devices();
  for (const device each : found) attempt(each.name(), [&] { return try_device(each); }, remedy_for(each));
  for (const auto& [name, reason] : found.absent) add(name, "absent", reason);
  attempt("glsl", [] { return flow::try_shaders("GLSL"); }, "Update the OpenGL driver.", true);
  attempt("hlsl", [] { return flow::try_shaders("HLSL"); }, "Update the OpenGL driver.", true);
  const auto try_placement = [] { return "work starts on " + this_device().name(); };
  attempt("placement", try_placement, "Correct YOKE_DEVICES, or unset it.");
  attempt("cache", try_cache,
          "Set YOKE_CACHE_DIR to a folder of yours, or every run compiles and learns afresh.");
  attempt("cc", try_cc, "It needs gcc or clang as cc, or in YOKE_CC, and the C library's headers.", true);
  if (json) report.printed = json_text({{"checks", checks}});
  return report;
}

}  // namespace yoke::apps
