#pragma once

#include "sheen/batch.h"

namespace sheen::cli {

// As run_batch, but in child processes, so that a file which crashes glslang fails alone.
bool compile_in_workers(std::span<const Job> jobs, const Options& options, unsigned workers,
                        const std::function<void(const Job&, const Result&)>& report);

}  // namespace sheen::cli
