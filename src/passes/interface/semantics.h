// The passes that change which of SPIR-V's rules and extensions a shader relies on. They take any IR before lowering.
#pragma once

#include "passes/edit/pass_context.h"

namespace sheen {

// From the GLSL450 memory model to Vulkan's: Coherent and Volatile move from variables to their accesses. A module
// older than SPIR-V 1.3 becomes that.
bool upgrade_memory_model(Shader& shader);
// Marks the built-ins that can change while a ray-tracing shader runs, and from SPIR-V 1.6 HelperInvocation.
bool mark_volatile_built_ins(Shader& shader);

struct MaximalReconvergence {
  bool enable = true;
};
bool set_maximal_reconvergence(Shader& shader, MaximalReconvergence options);

// If all entry points have one stage, gives what that stage cannot compute (derivatives, mostly) a constant.
bool replace_invalid_ops(Shader& shader);
// Passes a local variable, copied in and out, in place of a pointer into one.
bool copy_pointer_arguments(Shader& shader);
// SPV_AMD_shader_ballot, SPV_AMD_gcn_shader and SPV_AMD_shader_trinary_minmax. The first needs SPIR-V 1.3, which an
// older module becomes.
bool replace_amd_extensions(Shader& shader);

}  // namespace sheen
