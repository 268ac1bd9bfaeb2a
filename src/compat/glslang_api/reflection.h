// TProgram's reflection, which is made from Sheen's own.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "ir/stages.h"
#include "sheen/glslang/calls.h"

namespace sheen::glslang_calls {

struct StageModule {
  Stage stage;
  std::string module;
};

struct ReflectedObject {
  std::string name;
  SheenGlslangObject numbers;  // without its name
};

struct Reflection {
  std::array<std::vector<ReflectedObject>, SHEEN_GLSLANG_LIST_COUNT> lists;
  std::array<unsigned, 3> local_size{};
};

// Both take the stages in their order, and throw a CompileError. `options` are bits of EShReflectionOptions.
Reflection reflect_stages(std::span<const StageModule> stages, unsigned options);
// Whether two stages declare a uniform, or an output and the next one's input, by one name and in different ways.
bool stages_may_disagree(std::span<const StageModule> stages);

}  // namespace sheen::glslang_calls
