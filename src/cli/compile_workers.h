#pragma once

#include "sheen/batch.h"

namespace sheen::cli {

using CompileJob = std::function<Result(const Job&)>;
using ReportJob = std::function<void(const Job&, const Result&)>;

inline std::string name_in_messages(const std::string& input) { return input == "-" ? "<stdin>" : input; }

// As run_batch, but `compile` runs in child processes, so that a file which crashes glslang fails alone. It writes its
// own output: Result::output does not come back.
bool compile_in_workers(std::span<const Job> jobs, const CompileJob& compile, unsigned workers,
                        const ReportJob& report);

}  // namespace sheen::cli
