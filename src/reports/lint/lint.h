// Runs the rules. Those about declarations see a shader as it was read. The others see each entry point with its calls
// inlined, its variables turned into values and its constants folded, but with the control flow of its source.
#pragma once

#include "ir/target_env.h"
#include "reports/lint/rule_table.h"

namespace sheen::linking {
struct Stage;
}

namespace sheen::linting {

// What to make of several shaders.
enum class Grouping : uint8_t {
  Apart,
  Together,    // it is a StageError if they are not the stages of one graphics pipeline
  IfPipeline,  // together if they are the stages of one, and otherwise each alone
};

// It uses the shaders up. The findings are in no order, and may repeat.
std::vector<Finding> find_bugs(std::vector<linking::Stage> stages, Grouping grouping, const RuleSet& rules,
                               const TargetEnv& target);

}  // namespace sheen::linting
