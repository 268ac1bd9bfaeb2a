// The arguments of passes, and their spelling in a list of passes: `name(key=value,key=value)`.
#pragma once

#include "passes/interface/interface.h"
#include "passes/opt/passes.h"
#include "sheen/lowering.h"
#include "sheen/specialize.h"

namespace sheen {

// A member for each pass that takes any.
struct PassArguments : LoweringOptions {
  Unrolling unroll;
  KeptDeclarations kept{.outputs = true};
  DescriptorSetMove set_move;
  std::vector<SpecValue> spec_defaults;
};

// Sets the arguments that `call` gives. Throws a CompileError for a key that its pass lacks, or a bad value.
void read_pass_arguments(std::string_view call, PassArguments& arguments);

}  // namespace sheen
