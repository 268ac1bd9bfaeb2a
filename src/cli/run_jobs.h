#pragma once

#include "sheen/batch.h"

namespace sheen::cli {

// Runs a batch, with messages on standard error and, if that is a terminal, a progress bar. Returns the exit status.
int run_jobs(const Batch& batch, const Options& options, unsigned threads);

}  // namespace sheen::cli
