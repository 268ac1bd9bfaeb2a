// Finds what each entry point uses, before or after lowering.
#pragma once

#include "ir/shader.h"
#include "sheen/summary.h"

namespace sheen {

// In the order of the entry points.
std::vector<EntrySummary> gather_summaries(Shader& shader);

std::string summaries_as_json(const std::vector<EntrySummary>& summaries);

}  // namespace sheen
