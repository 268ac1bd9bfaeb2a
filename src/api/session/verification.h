// Options::verify: has the interpreter compare a shader with its optimised form, and finds the pass to blame.
#pragma once

#include <functional>

#include "passes/manager/pipeline.h"
#include "sheen/compile.h"

namespace sheen {

struct Verification {
  std::string_view path;
  std::function<Shader()> read_input;
  PipelineOptions pipeline;
  std::function<bool(Shader&, const PipelineOptions&)> optimise = run_pipeline;
};

// `output` is what became of the input. Adds a line to the result's trace for each entry point that agrees, and a
// warning for each that could not be checked. On a difference, it sets the reproducer and throws.
void verify_output(const Verification& verification, Shader output, Result& result);

}  // namespace sheen
