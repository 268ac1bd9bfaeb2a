#pragma once

#include "sheen/batch.h"

namespace sheen::cli {

// A usage error if `output` is a terminal and the format is binary.
void refuse_binary_on_terminal(const std::string& output, Format format);

// Runs a batch, with messages on standard error and, if that is a terminal, a progress bar. Returns the exit status.
int run_jobs(const Batch& batch, const Options& options, unsigned threads);

}  // namespace sheen::cli
