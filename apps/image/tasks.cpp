// Listing folders, pairing their files, and naming the outputs.
#include <algorithm>
#include <filesystem>

#include "common/data_error.hpp"
#include "common/remark.hpp"
#include "common/text.hpp"
#include "image/command.hpp"

namespace yoke::apps::image {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> images_in(const std::string& path) {
  if (!fs::is_directory(path) && path.ends_with('/')) throw data_error(path, "there is no such folder");
  if (!fs::is_directory(path)) return {path};
  std::vector<std::string> images;
  std::vector<std::string> others;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    if (entry.path().filename().string().starts_with('.')) continue;
    (format_named_by(entry.path()) && !entry.is_directory() ? images : others).push_back(entry.path());
  }
  if (images.empty())
    throw data_error(path, "the folder holds no file whose name ends in .png, .jpg or .jpeg");
  if (!others.empty()) {
    remark("{}: leaving out {} not named as PNG or JPEG files, such as {}", path,
           counted(others.size(), "item"), fs::path(std::ranges::min(others)).filename().string());
  }
  std::ranges::sort(images);
  return images;
}

task_list with_outputs(std::vector<task> tasks, bool are_many, const std::string& out) {
  if (!are_many && !out.ends_with('/') && !fs::is_directory(out)) {
    tasks.front().output = out;
    tasks.front().format = format_named_by(out);
    if (!tasks.front().format)
      throw std::invalid_argument(
          fmt::format("--out {}: end a file's name in .png or .jpg, or a folder's in /", out));
    return {std::move(tasks)};
  }
  if (!fs::is_directory(out) && (out.empty() || fs::exists(out) || format_named_by(out)))
    throw std::invalid_argument(
        fmt::format("--out {}: for several images, or a folder of them, name a folder", out));
  for (task& each : tasks) each.output = out / fs::path(each.inputs.front()).filename();
  return {std::move(tasks), out};
}

}  // namespace

task_list tasks_for_each(const std::vector<std::string>& inputs, const std::string& out) {
  std::vector<task> tasks;
  for (const std::string& input : inputs) {
    for (std::string& file : images_in(input)) tasks.push_back({{std::move(file)}});
  }
  return with_outputs(std::move(tasks), inputs.size() > 1 || fs::is_directory(inputs.front()), out);
}

task_list tasks_for_pairs(const std::string& fronts, const std::string& backs, const std::string& out) {
  if (fs::is_directory(fronts) != fs::is_directory(backs)) {
    throw std::invalid_argument(fmt::format("merge takes two files or two folders, and {} is no folder",
                                            fs::is_directory(fronts) ? backs : fronts));
  }
  const std::vector<std::string> front = images_in(fronts);
  const std::vector<std::string> back = images_in(backs);
  if (front.size() != back.size()) {
    throw data_error(fmt::format("{} holds {} and {} holds {}, so they cannot be paired in name order",
                                 fronts, counted(front.size(), "image"), backs, back.size()));
  }
  std::vector<task> tasks(front.size());
  for (std::size_t i = 0; i < tasks.size(); ++i) tasks[i].inputs = {front[i], back[i]};
  return with_outputs(std::move(tasks), fs::is_directory(fronts), out);
}

}  // namespace yoke::apps::image
