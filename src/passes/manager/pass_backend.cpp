// The order in which `backend` lowers an optimised shader to scalar registers.
#include "passes/manager/pass_runner.h"

#include <algorithm>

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

// Each may make work for those after it.
void lower_resources_and_subgroups(PassRunner& runner, const LoweringOptions::Backend& steps) {
  bool changed = steps.shared_initializers && runner.run("lower-shared-initializers");
  changed |= steps.input_attachments && runner.run("lower-input-attachments");
  changed |= steps.non_uniform && runner.run("lower-non-uniform");
  changed |= steps.textures && runner.run("lower-textures");
  changed |= steps.subgroups && runner.run("lower-subgroups");
  if (changed) runner.run("dce");
}

// Returns whether that took new arithmetic.
bool fit_accesses(PassRunner& runner, const LoweringOptions::Backend& steps) {
  const bool resized = steps.access_sizes && runner.run("lower-access-sizes");
  if (resized) {
    runner.run("simplify-lowered");
    runner.run("merge-accesses");
  }
  const bool is_flat = runner.arguments().buffer_addresses.format == LoweringOptions::BufferAddresses::Format::Flat;
  return (steps.buffer_addresses && runner.run("lower-buffer-addresses") && is_flat) || resized;
}

}  // namespace

bool is_step_of_back_end(std::string_view pass) {
  constexpr std::string_view steps[] = {"lower-atomic-counters",
                                        "lower-input-attachments",
                                        "lower-non-uniform",
                                        "lower-textures",
                                        "lower-subgroups",
                                        "lower-indirect-derefs",
                                        "lower-scratch",
                                        "lower-system-values",
                                        "lower-io",
                                        "lower-explicit-io",
                                        "lower-bounds-checks",
                                        "scalarize",
                                        "lower-bit-sizes",
                                        "merge-accesses",
                                        "lower-access-sizes",
                                        "lower-buffer-addresses",
                                        "late-algebra"};
  return std::ranges::count(steps, pass) != 0;
}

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
  lower_resources_and_subgroups(runner, steps);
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

  bool changed = steps.bit_sizes && runner.run("lower-bit-sizes");
  changed |= runner.run("lower-division");
  if (steps.split_int64) changed |= runner.run("lower-int64");
  if (changed) clean_up();
  changed = runner.run("shrink-stores");
  changed |= runner.run("merge-accesses");
  if (fit_accesses(runner, steps)) {
    if (steps.split_int64) runner.run("lower-int64");
    runner.run("scalarize");
    if (steps.bit_sizes) runner.run("lower-bit-sizes");
    clean_up();
  } else if (changed) {
    runner.run("scalarize");
    runner.run("dce");
  }
  if (runner.run("late-algebra")) {
    runner.run("scalarize");
    clean_up();
  }
  runner.run("from-ssa");
}

}  // namespace sheen
