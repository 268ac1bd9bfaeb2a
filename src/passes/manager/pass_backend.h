#pragma once

#include "passes/manager/pass_runner.h"

namespace sheen {

// What `backend` does after it has inlined and optimised.
void lower_for_back_end(PassRunner& runner, const LoweringOptions::Backend& steps);

}  // namespace sheen
