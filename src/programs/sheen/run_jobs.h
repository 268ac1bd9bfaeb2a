#pragma once

#include "sheen/batch.h"

namespace sheen::cli {

// A usage error if `output` is a terminal and the format is binary.
void refuse_binary_on_terminal(const std::string& output, Format format);

struct BuildFlags {
  std::vector<std::string> axes;  // if there are any, each job's output is a manifest of permutations
  std::string depfile;
};

// Runs a batch, with messages on standard error and, if that is a terminal, a progress bar. Returns the exit status.
int run_jobs(const Batch& batch, const Options& options, unsigned threads, const BuildFlags& build = {});

}  // namespace sheen::cli
