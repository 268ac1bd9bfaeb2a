// What the command needs beyond sheen/lint.h.
#pragma once

#include "reports/lint/lint.h"

namespace sheen {

LintResult lint_inputs(std::span<const LinkInput> inputs, linting::Grouping grouping, const Options& options,
                       const LintOptions& linting);

// A finding or a message that several give, as from a file that they all include, is kept once.
LintResult joined_results(std::vector<LintResult> results);

}  // namespace sheen
