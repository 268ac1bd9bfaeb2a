#pragma once

#include "sheen/batch.h"

namespace sheen::cli {

using CompileJob = std::function<Result(const Job&)>;
using ReportJob = std::function<void(const Job&, const Result&)>;

// Sheen's own readers are safe on any bytes, but glslang and the assembler are not.
bool is_read_safely(const std::string& input);

// As run_batch, but `compile` runs in child processes, so that a file which crashes glslang fails alone. It writes its
// own output: Result::output does not come back.
bool compile_in_workers(std::span<const Job> jobs, const CompileJob& compile, unsigned workers,
                        const ReportJob& report);

// Runs the rest of a command, in a child process unless all its inputs are read safely, so that a crash gets a message.
// `command` prints its own messages, must not throw, and returns whether it succeeded. This returns the exit status.
int run_contained(std::span<const std::string> inputs, const std::function<bool()>& command);

}  // namespace sheen::cli
