// The arguments of `yoke image`.
#include <memory>

#include "cli/options.hpp"
#include "image/command.hpp"
#include "image/filters/filters.hpp"

namespace yoke::apps {
namespace {

struct image_arguments {
  image::request asked;
  std::vector<std::string> inputs;
  std::string out;
  running_options running;
};

outcome filter_images(const image_arguments& given) {
  const image::task_list list =
      given.asked.filter == image::filter_kind::merge
          ? image::tasks_for_pairs(given.inputs.front(), given.inputs.back(), given.out)
          : image::tasks_for_each(given.inputs, given.out);
  command_files files{.folder = list.folder};
  for (const image::task& each : list.tasks) {
    files.inputs.insert(files.inputs.end(), each.inputs.begin(), each.inputs.end());
    files.outputs.push_back({each.output, image::written_image});
  }
  const action work = [&] { return image::command(list.tasks, given.asked, given.running.json); };
  return run_as_asked(given.running, std::move(files), work);
}

}  // namespace

void add_image_commands(CLI::App& program, action& chosen) {
  using image::filter_kind;
  const auto given = std::make_shared<image_arguments>();
  CLI::App& group = *program.add_subcommand("image", "Filter PNG and JPEG files, or folders of them");
  group.require_subcommand(0, 1);
  const auto add = [&](const std::string& name, filter_kind filter, const std::string& help) -> CLI::App& {
    CLI::App& added = *group.add_subcommand(name, help)->callback([=, &chosen] {
      given->asked.filter = filter;
      chosen = [=] { return filter_images(*given); };
    });
    if (filter == filter_kind::merge) {
      added.add_option("A_AND_B", given->inputs, "Two files, or two folders to pair in name order")
          ->expected(2)
          ->required();
    } else {
      added.add_option("INPUT", given->inputs, "Files, or folders of them")->required();
    }
    added.add_option("--out", given->out, "A file for one image, and a folder for more")
        ->type_name("PATH")
        ->required();
    add_count(added, "--quality", given->asked.quality, 100, "Of the JPEG files that are written [92]");
    add_running_options(added, given->running, given->asked.threads);
    return added;
  };

  CLI::App& blur = add("blur", filter_kind::blur, "Blur with binomial weights, which are nearly Gaussian");
  add_count(blur, "--radius", given->asked.radius, image::largest_radius, "Taps on either side [9]", 0);
  add_count(blur, "--repeat", given->asked.repeats, 1e4, "How many times [1]");
  set_examples(blur, {"image blur photo.jpg --out soft.jpg", "image blur photos --radius 4 --out softer"});
  set_examples(add("sobel", filter_kind::sobel, "Show the edges"), {"image sobel photo.jpg --out edges.png"});
  set_examples(add("merge", filter_kind::merge, "Fill A's near-black and pure white pixels with B's"),
               {"image merge front.png back.png --out both.png", "image merge fronts backs --out merged"});
  set_examples(group, {"image blur photo.jpg --out soft.jpg", "image sobel photos --out edges"});
}

}  // namespace yoke::apps
