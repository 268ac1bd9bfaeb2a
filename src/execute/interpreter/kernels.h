// Loops over whole rows for the ops that shaders spend their time in.
#pragma once

#include "execute/interpreter/program.h"

namespace sheen::run::cpu {

// The details of a step that runs a componentwise op.
struct Componentwise {
  bool on_floats = false;
  bool marks_undefined = false;  // see Options::undefined_results
  uint8_t width = 0;
  uint8_t b_width = 0;
  uint8_t result_width = 0;
  std::array<uint8_t, 4> strides{};  // 0 for a scalar that serves every component, and for an absent operand
};

// Runs any such op, one lane at a time.
void run_componentwise(Subgroup& group, const Step& step);
// A faster action with the same results, or else the above.
Step::Action componentwise_action(Op op, const Componentwise& details);

}  // namespace sheen::run::cpu
