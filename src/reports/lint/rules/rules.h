// The rules, a family in each file. reports/lint/lint.cpp calls them, and says what state the code is then in.
#pragma once

#include "ir/target_env.h"
#include "passes/link/link.h"
#include "reports/lint/subject.h"

namespace sheen::linting {

// On shaders as they were read.

struct PipelineStage {
  Subject& subject;
  linking::Stage& copy;  // in which every id means the same, and which may be changed
};
void check_stages(std::span<const PipelineStage> pipeline);
void check_bindings(Subject& subject);
void check_locations(Subject& subject);
void check_limits(Subject& subject, const TargetEnv& target);
void check_mediump_constants(Subject& subject, Id function);

// These add marks (reports/lint/marks.h), in this order.

// Before inlining.
void mark_missing_values(Subject& subject, Id function);
// Before variables are split. It turns the outputs into local variables.
void mark_outputs(Subject& subject, Id entry_point);
// Before variables are promoted.
void mark_unwritten_variables(Subject& subject, Id function);
// Before the code is simplified, which merges accesses with and without NonUniform.
void mark_descriptor_indices(Subject& subject, Id function);
// Likewise before that, which would fold some to infinities.
void pin_divisions_by_zero(Subject& subject, Id function);
// Likewise. These are the sides of each Select, and the arithmetic that leads to them.
SideTable<bool> find_alternatives(Shader& shader, Id function);

// On simplified code.

// Either the alternatives or the rest.
void check_arithmetic(Subject& subject, Id function, const SideTable<bool>& is_alternative, bool wanted);
void check_indices(Subject& subject, Id function);
void check_unwritten_values(Subject& subject, Id function);
void check_scratch_arrays(Subject& subject, Id function);
void check_barriers(Subject& subject, Id entry_point);
void check_derivatives(Subject& subject, Id entry_point);
void check_descriptor_indices(Subject& subject, Id entry_point);
void check_shared_memory(Subject& subject, Id entry_point);

}  // namespace sheen::linting
