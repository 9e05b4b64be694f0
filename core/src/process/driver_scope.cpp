// Finding the signal handlers that a driver has installed.
#include "process/driver_scope.hpp"

#include <atomic>
#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include <dlfcn.h>
#include <link.h>

#include <yoke/core/detail/immortal.hpp>

namespace yoke::detail {
namespace {

using object_names = std::set<std::string, std::less<>>;

// By file name, which for the program itself is empty.
const object_names& objects_before_any_driver() {
  return immortal([] {
    object_names names;
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t, void* all) {
          static_cast<object_names*>(all)->emplace(object->dlpi_name);
          return 0;
        },
        &names);
    return names;
  });
}

// A driver may start in the background while the program installs a handler, which must then stay. A signal
// handler calls this, so it allocates nothing.
bool belongs_to_a_driver(void* code) {
  Dl_info place{};
  link_map* object = nullptr;
  if (dladdr1(code, &place, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0) return false;
  const std::string_view name = object->l_name;
  return !objects_before_any_driver().contains(name) || name.find("libLLVM") != std::string_view::npos ||
         name.find("libpocl") != std::string_view::npos;
}

struct division_handlers {
  std::atomic<void (*)(int, siginfo_t*, void*)> of_the_driver = nullptr;
  struct sigaction of_the_program{};
};

// A fault that is the program's comes again after the return, and then finds the program's handler.
void on_division(int number, siginfo_t* fault, void* registers) {
  auto& handlers = immortal<division_handlers>();
  if (belongs_to_a_driver(fault->si_addr)) {
    handlers.of_the_driver.load()(number, fault, registers);
  } else {
    sigaction(SIGFPE, &handlers.of_the_program, nullptr);
  }
}

}  // namespace

driver_scope::driver_scope() {
  objects_before_any_driver();
  for (std::size_t number = 1; number < handlers_.size(); ++number)
    sigaction(static_cast<int>(number), nullptr, &handlers_.at(number));
  sigaltstack(nullptr, &signal_stack_);
}

driver_scope::~driver_scope() {
  for (std::size_t number = 1; number < handlers_.size(); ++number) {
    struct sigaction now{};
    sigaction(static_cast<int>(number), nullptr, &now);
    if (now.sa_handler == handlers_.at(number).sa_handler ||
        !belongs_to_a_driver(reinterpret_cast<void*>(now.sa_handler)))
      continue;
    sigaction(static_cast<int>(number), &handlers_.at(number), nullptr);
    auto& kept = immortal<division_handlers>().of_the_driver;
    if (number == SIGFPE && (now.sa_flags & SA_SIGINFO) != 0 && kept == nullptr) kept = now.sa_sigaction;
  }
  sigaltstack(&signal_stack_, nullptr);
}

cpu_kernel_scope::cpu_kernel_scope() {
  auto& handlers = immortal<division_handlers>();
  struct sigaction own{};
  own.sa_sigaction = on_division;
  own.sa_flags = SA_SIGINFO;
  struct sigaction before{};
  if (handlers.of_the_driver != nullptr && sigaction(SIGFPE, &own, &before) == 0 &&
      before.sa_sigaction != on_division)
    handlers.of_the_program = before;
}

cpu_kernel_scope::~cpu_kernel_scope() {
  struct sigaction now{};
  sigaction(SIGFPE, nullptr, &now);
  if (now.sa_sigaction == on_division)
    sigaction(SIGFPE, &immortal<division_handlers>().of_the_program, nullptr);
}

}  // namespace yoke::detail
