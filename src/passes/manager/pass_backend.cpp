// The order in which `backend` lowers an optimised shader to scalar registers.
#include "passes/manager/pass_runner.h"

#include "ir/preamble.h"

namespace sheen {
namespace {

// Whether pointers may be values that are chosen, stored or held in composites.
bool computes_with_pointers(const Shader& shader) {
  return shader.has_capability(spv::Capability::PhysicalStorageBufferAddresses) || has_variable_pointers(shader);
}

void lower_variables(PassRunner& runner) {
  runner.run("lower-var-copies");
  runner.run("lower-indirect-derefs");
  runner.run("split-variables");
  runner.run("promote-variables");
  runner.run("lower-large-values");
  runner.run("lower-scratch");
}

}  // namespace

void lower_for_back_end(PassRunner& runner, const LoweringOptions::Backend& steps) {
  const auto clean_up = [&] {
    runner.run("simplify-lowered");
    runner.run("dce");
  };
  const auto scalarize = [&] {
    runner.run("scalarize-params");
    runner.run("scalarize");
  };
  // A back end can have the rest of what OpenGL has.
  runner.run_as("lower-atomic-counters",
                [&] { return lower_atomic_counters(runner.context(), runner.arguments().atomic_counters); });
  runner.run("allow-small-arithmetic");
  runner.run("lower-matrices");
  runner.run("lower-std450");
  lower_variables(runner);
  runner.run("lower-system-values");
  runner.run("lower-io");
  // Scalarising brings the pointers in composites to light.
  if (computes_with_pointers(runner.context().shader)) {
    scalarize();
    runner.run("dce");
  }
  runner.run("lower-explicit-io");
  if (steps.bounds_checks) runner.run("lower-bounds-checks");
  scalarize();
  clean_up();

  bool changed = runner.run("lower-division");
  if (steps.split_int64) changed |= runner.run("lower-int64");
  if (changed) clean_up();
  changed = runner.run("shrink-stores");
  changed |= runner.run("merge-accesses");
  if (steps.buffer_addresses) changed |= runner.run("lower-buffer-addresses");
  if (changed) {
    runner.run("scalarize");
    runner.run("dce");
  }
  runner.run("from-ssa");
}

}  // namespace sheen
