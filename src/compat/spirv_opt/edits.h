// The passes of spirv-opt that change what a module declares, and that Sheen's own pipelines have no use for.
#pragma once

#include "compat/spirv_opt/recipe.h"

namespace sheen::spirv_opt {

void merge_returns(Shader& shader, std::string_view value);
void remove_unreferenced_constants(Shader& shader, std::string_view value);
void remove_unreferenced_variables(Shader& shader, std::string_view value);
void set_defaults(Shader& shader, std::string_view value);
void strip_non_semantic(Shader& shader, std::string_view value);
void switch_descriptor_set(Shader& shader, std::string_view value);

}  // namespace sheen::spirv_opt
