// A shader's entry points, and their execution modes.
#pragma once

#include <algorithm>

#include "ir/shader.h"
#include "ir/stages.h"
#include "ir/strings.h"

namespace sheen {

inline spv::ExecutionModel model_of(const Shader& shader, Id entry_point) {
  return static_cast<spv::ExecutionModel>(shader[entry_point].literal(0));
}
inline std::string_view entry_point_name(const Inst& entry_point) {
  return string_in(entry_point.literals().subspan(1));
}
inline bool lists_variable(const Inst& entry_point, Id variable) {
  return std::ranges::count(entry_point.operands(), variable) != 0;
}
inline bool has_stage(const Shader& shader, Stage stage) {
  return std::ranges::any_of(shader.entry_points, [&](Id id) { return stage_of(model_of(shader, id)) == stage; });
}

inline spv::ExecutionMode execution_mode_of(const Inst& mode) {
  return static_cast<spv::ExecutionMode>(mode.literal(0));
}

}  // namespace sheen
