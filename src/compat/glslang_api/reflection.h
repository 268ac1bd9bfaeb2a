// TProgram's reflection, which is made from Sheen's own.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "compat/common/stages_agree.h"
#include "sheen/glslang/calls.h"

namespace sheen::glslang_calls {

struct ReflectedObject {
  std::string name;
  SheenGlslangObject numbers;  // without its name
};

struct Reflection {
  std::array<std::vector<ReflectedObject>, SHEEN_GLSLANG_LIST_COUNT> lists;
  std::array<unsigned, 3> local_size{};
};

// Takes the stages in their order, and throws a CompileError. `options` are bits of EShReflectionOptions.
Reflection reflect_stages(std::span<const StageModule> stages, unsigned options);

}  // namespace sheen::glslang_calls
