// Interning programs by their text.
#include <list>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include <yoke/core/detail/immortal.hpp>
#include <yoke/core/engine/pass.hpp>

namespace yoke::detail {
namespace {

struct known_programs {
  std::mutex mutex;
  std::list<program> all;
  std::map<std::pair<std::string_view, std::string_view>, program*> by_name_and_text;
};

// Empty for dense operands with no windows, and functions that their types tell apart.
std::vector<std::uint64_t> forms_of(std::span<const operand> inputs) {
  std::vector<std::uint64_t> forms;
  for (const operand& each : inputs) {
    if (each.is_strided) forms.push_back(each.array->repeating_slots());
    if (each.use == operand_access::function)
      forms.push_back(reinterpret_cast<std::uintptr_t>(each.value.data()));
    if (each.window == nullptr) continue;
    forms.insert(forms.end(), each.window->reach.begin(), each.window->reach.end());
    forms.push_back(static_cast<std::uint64_t>(each.window->edge));
  }
  return forms;
}

}  // namespace

program::program(std::string_view name, std::optional<kernel> device_code, const void* origin)
    : name_(name),
      name_on_the_cores_(name_ + " (not portable, so on the cores)"),
      device_code_(std::move(device_code)),
      origin_(origin) {}

program& program::intern(std::string_view name, std::optional<kernel> device_code, const void* origin) {
  auto& known = immortal<known_programs>();
  const std::scoped_lock lock(known.mutex);
  if (!device_code) return known.all.emplace_back(name, std::nullopt, origin);
  if (const auto found = known.by_name_and_text.find({name, text_of(*device_code)});
      found != known.by_name_and_text.end())
    return *found->second;
  program& made = known.all.emplace_back(name, std::move(device_code), origin);
  known.by_name_and_text[{made.name(), text_of(*made.device_code())}] = &made;
  return made;
}

struct program_cache::entry {
  kernel_tuning tuned;
  std::vector<std::uint64_t> forms;
  variant which;
  program* found;
  const entry* next;
};

program& program_cache::get(std::string_view name, const kernel_tuning& tuned,
                            std::span<const operand> inputs, const variant& which,
                            function_ref<std::optional<kernel>()> write) {
  const std::vector<std::uint64_t> forms = forms_of(inputs);
  for (const entry* each = first_; each != nullptr; each = each->next) {
    if (each->which == which && each->tuned == tuned && each->forms == forms && each->found->name() == name)
      return *each->found;
  }
  // NOLINTNEXTLINE(cppcoreguidelines-owning-memory): never destroyed, like the program
  auto* const added = new entry{tuned, forms, which, &program::intern(name, write(), this), first_};
  while (!first_.compare_exchange_weak(added->next, added)) continue;
  return *added->found;
}

}  // namespace yoke::detail
