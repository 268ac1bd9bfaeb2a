// GLSL's own constants, such as gl_MaxDrawBuffers and gl_ScopeDevice.
#pragma once

#include "glsl/check/checker.h"

namespace sheen::glsl {

// In no scope yet; null if there is none of the name. It reports a version or extension that the constant needs.
Variable* make_builtin_constant(Checker& checker, Name name, Location location);
void add_builtin_constant_names(std::vector<std::string_view>& names);

// Gives gl_WorkGroupSize, if it has been named, the size that the layouts so far have set.
void update_workgroup_size(Checker& checker);

}  // namespace sheen::glsl
