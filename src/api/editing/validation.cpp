// Vulkan has many rules about declarations that the verifier does not know, so the validator has the last word.
#include "api/module_state.h"
#include "external/spirv_tools/spirv_tools.h"
#include "spirv/bytes.h"
#include "support/located_error.h"

namespace sheen {

void ir::State::validate_edits(std::string_view output) {
  const Options& options = session->options();
  const TargetEnv& env =
      options.target_env.empty() ? oldest_vulkan_for(shader.version) : find_target_env(options.target_env);
  const auto fault_of = [&](std::string_view module, const LayoutRules& rules) -> std::exception_ptr {
    try {
      validate_spirv(module, env, rules, "the edited module");
    } catch (const LocatedError&) {
      return std::current_exception();
    } catch (const CompileError&) {
      return nullptr;  // there is no validator
    }
    return nullptr;
  };
  // The input may count on a layout that the caller has not named.
  LayoutRules scalar = options.layout;
  scalar.scalar_block = scalar.workgroup_scalar_block = true;
  for (const LayoutRules& rules : {has_scalar_layout ? scalar : options.layout, scalar}) {
    const std::exception_ptr fault = fault_of(output, rules);
    if (!fault) return;
    if (!input) std::rethrow_exception(fault);
    Shader original = input->original();
    if (!fault_of(module_of(original), rules)) std::rethrow_exception(fault);
  }
}

}  // namespace sheen
