#pragma once

#include <vector>

#include "reports/lint/invocation_ids.h"

namespace sheen::linting {

// The comparisons of divergent values that all of a workgroup answers alike, or is clearly meant to. `causes` is from
// trace_divergence.
std::vector<Id> find_agreed_comparisons(Shader& shader, Id function, const SideTable<Id>& causes,
                                        const InvocationIds& ids);

}  // namespace sheen::linting
