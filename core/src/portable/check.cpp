// What `check_portable` does.
#include "portable/check.hpp"

#include <yoke/core/portable.hpp>

#include "analysis/doubles.hpp"
#include "devices/faults.hpp"
#include "devices/processor.hpp"
#include "portable/assemble.hpp"

namespace yoke::detail {

bool check_for_cuda(const assembled_kernel& code) {
  bool has_nvrtc = false;
  if (takes_language(backend::cuda, code.preferred().language))
    code.compile_for({.name = "cuda", .backend = backend::cuda},
                     [&](const source_code& each) { has_nvrtc = check_with_nvrtc(each); });
  return has_nvrtc;
}

std::vector<std::string> check_everywhere(const assembled_kernel& code) {
  std::vector<std::string> checked;
  if (check_for_cuda(code)) checked.emplace_back("cuda");
  if (!takes_language(backend::opencl, code.preferred().language)) return checked;
  for (const device each : listing_of(backend::opencl).devices) {
    const source_code* const first = code.first_for(each.info());
    const bool lacks_cpp = !each.info().has_cpp && code.preferred().language == language::dialect_in_cpp;
    if (lacks_cpp || (first != nullptr && !has_double(each) && computes_in_double(*first))) continue;
    code.compile_for(each.info(), [&](const source_code& own) { each.processor().load(own); });
    checked.push_back(each.name());
  }
  return checked;
}

std::vector<std::string> check_function(const definition& function) {
  return check_everywhere(assembled_kernel(function));
}

}  // namespace yoke::detail
