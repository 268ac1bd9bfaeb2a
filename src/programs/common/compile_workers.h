#pragma once

#include "sheen/batch.h"

namespace sheen::cli {

using CompileJob = std::function<Result(const Job&)>;
using ReportJob = std::function<void(const Job&, const Result&)>;

// As run_batch, but `compile` runs in workers, so that a file which crashes glslang fails alone. It writes its
// own output: Result::output does not come back.
bool compile_in_workers(std::span<const Job> jobs, const CompileJob& compile, unsigned workers,
                        const ReportJob& report);

// The same, one job after another. A worker starts only once a job needs glslang or the assembler, which unlike Sheen's
// own readers are not safe on any bytes. That job is begun again, so it must do nothing lasting before it needs them.
bool compile_in_turn(std::span<const Job> jobs, const CompileJob& compile, const ReportJob& report);

enum class Restart : uint8_t { IsHarmless, IsNot };

// Runs the rest of a command, in a child process if its inputs need one, so that a crash gets a message. `command`
// prints its own messages, throws nothing of its own, and returns whether it succeeded. This returns the exit status.
int run_contained(std::span<const std::string> inputs, const std::function<bool()>& command,
                  Restart restart = Restart::IsHarmless);

}  // namespace sheen::cli
